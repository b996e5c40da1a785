"""`citecrawl batch`, from its first query to its closing table, however it is stopped on the way."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crawler.cli import app
from crawler.errors import BrowserError, UsageError
from crawler.model import Request
from crawler.store.folder import open_store
from fixtures_site.server import Response, Server
from tests.harness import COMMAND, NO_BROWSER, article, make_settings

FILE = Path("questions.csv")


class Harbours(Server):
    """Each page links to one more. Until `opened` is set, the one behind /slow does not answer."""

    def __init__(self):
        super().__init__(self.page)
        self.opened, self.reached = threading.Event(), threading.Event()

    def page(self, request):
        if request.path in ("/robots.txt", "/search"):
            return Response(status=404)
        if request.path == "/slow/more":
            self.reached.set()
            self.opened.wait(100)
        if request.path.endswith("/more"):
            return Response(
                article("Appeals", "Two firms appealed when their dredging permits were withdrawn.")
            )
        text = "Alder harbour issued 12 dredging permits to local firms in 2020."
        return Response(
            article("Alder", text, f'See more <a href="{request.path}/more">dredging permits</a>.')
        )

    def row(self, name):
        return f"dredging permits {name},{self.url('/' + name)},yes"

    def reads(self):
        return Counter(request.path for request in self.requests)


@pytest.fixture
def server(monkeypatch):
    with Harbours() as server:
        uncached = {"CITECRAWL_CACHE_TTL_SECONDS": "0", "CITECRAWL_TIMEOUT_MS": "100000"}
        search = {"CITECRAWL_SEARCH": "searxng", "CITECRAWL_SEARXNG_URL": server.url("/")}
        for name, value in {**NO_BROWSER, **uncached, **search}.items():
            monkeypatch.setenv(name, value)
        yield server
        server.opened.set()


@pytest.fixture(autouse=True)
def own_signals():
    """The command leaves the handlers as a process that is about to end may."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)


def save(*rows):
    FILE.write_text("\n".join(["query,seed,no_search", *rows]), encoding="utf-8")


def batch(*arguments):
    return CliRunner().invoke(app, ["batch", str(FILE), *arguments], catch_exceptions=False)


def stored(home):
    with open_store(make_settings(home)) as store:
        return {run.id: run for run in store.runs.all()}


def test_failed_rows_stop_no_other_and_a_batch_that_ended_starts_anew(server, home):
    save("needs search,,", "bad value,,perhaps", server.row("a"))
    first = batch("--json", "--at-once", "1")
    searched, bad, good = json.loads(first.stdout)
    assert first.exit_code == 1
    assert (searched["line"], searched["status"]) == (2, "failed")
    assert searched["error"].startswith("Search failed")
    assert (bad["line"], bad["status"], bad["run_id"]) == (3, "failed", None)
    assert stored(home)[good["run_id"]].findings == 2
    assert good | {"run_id": None} == {
        "run_id": None,
        "query": "dredging permits a",
        "status": "done",
        "findings": 2,
        "error": None,
        "line": 4,
    }
    assert "Line 3 can't be run: no_search is 'perhaps'" in first.stderr
    assert "[2/2] Line 4 (dredging permits a) done, 2 sources." in first.stderr

    table = batch().stdout.splitlines()
    line, run_id, *rest = table[-1].split()
    assert (line, rest) == ("4", ["done", "2", "dredging", "permits", "a"])
    assert run_id in stored(home).keys() - {good["run_id"]}
    assert table[-2].strip() == bad["error"]


@contextmanager
def stalled(server, stop):
    """The batch as a process of its own, held in the middle of a run and stopped when the block ends."""
    server.reached.clear()
    command = [*COMMAND, "batch", str(FILE), "--at-once", "1", "--json"]
    with (
        Path("out").open("w") as out,
        Path("err").open("w") as err,
        subprocess.Popen(command, stdout=out, stderr=err, start_new_session=True) as process,
    ):
        try:
            assert server.reached.wait(60)
            yield process
        finally:
            os.killpg(process.pid, stop)


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
def test_after_ctrl_c_and_a_kill_a_batch_goes_on_and_runs_nothing_twice_though_rows_were_added(server, home):
    rows = [server.row(name) for name in ("a", "slow", "c")]
    save(*rows)
    with stalled(server, signal.SIGINT) as process, pytest.raises(UsageError, match="is under way"):
        batch("--restart")
    assert process.returncode == 130
    assert [row["status"] for row in json.loads(Path("out").read_text())] == [
        "done",
        "interrupted",
        "waiting",
    ]
    assert "Run the same command again" in Path("err").read_text()
    begun = stored(home)
    with stalled(server, signal.SIGKILL):
        assert {stored(home)[run_id].status for run_id in begun} == {"done", "running"}

    server.opened.set()
    save(server.row("new"), *rows)
    again = batch("--json")
    after = json.loads(again.stdout)
    assert again.exit_code == 0
    assert "1 of 4 done" in again.stderr
    assert [(row["status"], row["findings"]) for row in after] == [("done", 2)] * 4
    assert {row["run_id"] for row in after[1:3]} == begun.keys()
    assert len(stored(home)) == 4
    assert [server.reads()[path] for path in ("/new", "/a", "/a/more", "/slow", "/c")] == [1] * 5


@pytest.mark.parametrize(
    ("env", "flags", "error", "cause"),
    [
        ({"CITECRAWL_RENDER": "always", "CITECRAWL_BROWSER": "/no/browser"}, [], BrowserError, "no browser"),
        ({"CITECRAWL_SEARCH": "altavista"}, [], UsageError, "not a search provider"),
        ({}, ["--search", "brave"], UsageError, "not set up"),
        ({}, ["--depth", "huge"], UsageError, "not a depth"),
        ({}, ["--at-once", "0"], UsageError, "from 1 to 16"),
    ],
)
def test_what_would_fail_every_query_is_said_before_any_runs(
    server, home, monkeypatch, env, flags, error, cause
):
    save("one,,", "two,,")
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(error, match=cause):
        batch(*flags)
    assert (stored(home), server.requests) == ({}, [])


def test_a_dry_run_shows_each_row_as_flags_and_stores_nothing(home):
    save("Fines,https://example.org/a,yes", "Water use,,perhaps")
    done = batch("--dry-run", "--depth", "quick")
    assert [line.strip() for line in done.stdout.splitlines()[1:]] == [
        "2  Fines",
        "--depth quick --no-search --seed https://example.org/a",
        "3  Water use",
        "Error: no_search is 'perhaps'; write yes or no.",
    ]
    assert (done.exit_code, home.exists()) == (1, False)


def test_a_run_id_can_be_stored_only_once(home):
    with open_store(make_settings(home)) as store:
        run_id, claim = store.runs.create(Request("first"), "abcdef012345")
        claim.release()
        with pytest.raises(UsageError, match="stored already"):
            store.runs.create(Request("second"), run_id)
        run = store.runs.get("abcdef012345")
    assert (run.request.query, run.status) == ("first", "interrupted")
