"""Changes to a finished run: the user's own copy of a source goes in, or a source comes out.

The report is written again, and every other source keeps its number.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from anyio.to_thread import run_sync

from crawler import urls
from crawler.errors import CitecrawlError, NotFoundError, UsageError
from crawler.model import Finding, Miss, Outcome, Page
from crawler.provenance.publishers import load_publishers
from crawler.reader import Reader
from crawler.research.files import capture_file
from crawler.research.judges import judge_for
from crawler.research.run import conclude
from crawler.settings import Settings
from crawler.store.runs import RunRecord, RunStore
from crawler.text.fingerprints import are_copies, fingerprint


async def add_url(runs: RunStore, reader: Reader, run_id: str, url: str, original: str | None) -> Finding:
    """`original` is the address of the source that this is a copy of."""
    with _editing(runs, run_id, reader.settings) as run:
        # The session stores what it reads for the run, which must not replace a page that is cited.
        _refuse_known(runs.findings(run.id), url)
        runs.forget_read(run.id, url)
        async with reader.session(run.id, fresh=True) as session:
            page = await session.read(url)
        if isinstance(page, Miss):
            raise _not_added(url, page, "Save it from your browser and add the file.")
        return await run_sync(_add, runs, reader.settings, run, page, "by its address", original)


async def add_file(runs: RunStore, reader: Reader, run_id: str, path: Path, original: str | None) -> Finding:
    with _editing(runs, run_id, reader.settings) as run:
        capture = await run_sync(capture_file, path)
        _refuse_known(runs.findings(run.id), capture.url)
        page = await reader.extractor.extract(capture)
        if isinstance(page, Miss):
            raise _not_added(path.name, page, "Save it as a PDF, DOCX, HTML or text file and add that.")
        # A saved page mostly says where it came from.
        stated = urls.key(page.canonical_url or page.final_url)
        unread = (visit.lead.url for visit in runs.visits(run.id) if visit.outcome is not Outcome.OK)
        original = original or next((url for url in unread if urls.key(url) == stated), None)
        page = replace(page, final_url=original or page.final_url)
        await run_sync(reader.pages.keep, page, capture, None, run.id)
        return await run_sync(_add, runs, reader.settings, run, page, f"from the file {path.name}", original)


def drop(runs: RunStore, run_id: str, n: int, settings: Settings) -> Finding:
    with _editing(runs, run_id, settings) as run:
        findings = runs.findings(run.id)
        dropped = next((finding for finding in findings if finding.n == n), None)
        if dropped is None:
            raise NotFoundError(
                f"Run {run.id} has no source {n}; `citecrawl show {run.id}` lists its sources."
            )
        rest = tuple(finding for finding in findings if finding is not dropped)
        edited = _edited(run, findings, f"Source {n} was taken out by the user.")
        conclude(runs, edited, rest, judge_for(settings))
        return dropped


@contextmanager
def _editing(runs: RunStore, run_id: str, settings: Settings) -> Iterator[RunRecord]:
    load_publishers(settings.home)  # A faulty list is reported while the run still has its old labels.
    run_id = runs.get(run_id).id
    claim = runs.claim(run_id, wait_seconds=2)
    if claim is None:
        raise UsageError(f"Run {run_id} is being worked on; try again when that has ended.")
    try:
        yield runs.finished(run_id)
    finally:
        claim.release()


def _edited(run: RunRecord, findings: tuple[Finding, ...], *notes: str) -> RunRecord:
    last_number = max([run.last_number or 0, *(finding.n for finding in findings)])
    return replace(run, notes=(*run.notes, *notes), last_number=last_number)


def _not_added(name: str, miss: Miss, cure: str) -> CitecrawlError:
    return CitecrawlError(f"{name} was not added ({miss.outcome}). {miss.detail} {cure}")


def _refuse_known(findings: tuple[Finding, ...], url: str, page: Page | None = None) -> None:
    mark = fingerprint(page.text, page.language) if page else None
    for other in findings:
        same_place = urls.key(url) in (urls.key(other.page.url), urls.key(other.page.final_url))
        if same_place or (mark and are_copies(mark, fingerprint(other.page.text, other.page.language))):
            raise UsageError(f"That is already source {other.n}; to replace it, drop {other.n} first.")


def _add(
    runs: RunStore, settings: Settings, run: RunRecord, page: Page, how: str, original: str | None
) -> Finding:
    from crawler.crawl.relevance import Relevance

    findings = runs.findings(run.id)
    _refuse_known(findings, page.final_url, page)
    score = Relevance(run.request.wordings, [page, *(finding.page for finding in findings)]).score(page)
    n = (_edited(run, findings).last_number or 0) + 1
    added = Finding(n, page, score, added=how, stands_for=original)
    findings = tuple(sorted((*findings, added), key=lambda finding: -finding.score))
    conclude(runs, _edited(run, findings), findings, judge_for(settings))
    return added
