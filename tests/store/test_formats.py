"""A sample store of every format version opens, whole.

`samples/N.db.gz` is a data folder's `citecrawl.db` as format N wrote it, with a finished run and a killed one.
`samples/N.json` is what `citecrawl show --json` printed then for the finished run.
"""

import gzip
import json
from pathlib import Path

import pytest

from crawler.model import Page, Status
from crawler.research.run import load
from crawler.store.folder import open_store
from crawler.store.migrations import MIGRATIONS
from tests.harness import make_settings

SAMPLES = Path(__file__).with_name("samples")


def holds(now, then):
    """Whether all that was there still is. New fields may have come."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_store_of_each_version_opens_with_its_reports_and_pages(home, version):
    home.mkdir()
    (home / "citecrawl.db").write_bytes(gzip.decompress((SAMPLES / f"{version}.db.gz").read_bytes()))
    then = json.loads((SAMPLES / f"{version}.json").read_text(encoding="utf-8"))
    with open_store(make_settings(home)) as store:
        assert store.database.version == len(MIGRATIONS)
        run = load(store.runs, then["run_id"])
        assert holds(run.as_json().model_dump(mode="json"), then)
        texts = {finding.n: finding.page.text for finding in store.runs.findings(then["run_id"])}
        assert run.report.statements
        assert all(s.quote == texts[s.sources[0]][s.start : s.end] for s in run.report.statements)
        (killed,) = (record for record in store.runs.all() if record.status is Status.INTERRUPTED)
        assert isinstance(store.pages.replay(killed.id, killed.seeds[0].url), Page)
        if version >= 2:
            (entry,) = store.memory.newest(5, ["ports"])
            assert (entry.key, entry.value) == ("harbour dues", "Dues rose by 4% in Malmö.")
            assert "harbour dues" in [action.query for action in store.history.newest(5)]
