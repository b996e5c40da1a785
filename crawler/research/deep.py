"""A research run from start to end: search, crawl, report. Running it again replays what it has stored."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from anyio.to_thread import run_sync

from crawler import urls
from crawler.crawl.filters import wanted_domain
from crawler.crawl.loop import crawl
from crawler.crawl.window import Halt
from crawler.errors import SearchError
from crawler.extras import require
from crawler.model import Lead, Request, StopReason
from crawler.provenance.publishers import load_publishers
from crawler.reader import Reader
from crawler.search.engine import Search
from crawler.search.provider import Query
from crawler.store.runs import RunRecord, RunStore
from crawler.tasks import task_group

if TYPE_CHECKING:
    from crawler.neural.embeddings import Embedder


@dataclass(frozen=True, slots=True)
class Researcher:
    search: Search
    reader: Reader
    runs: RunStore

    def check(self, request: Request) -> None:
        """Raises what can be known before a run is stored: a wrong provider, no browser, a missing extra."""
        if request.search:
            self.search.plan(request.providers)
        self.reader.check()
        load_publishers(self.reader.settings.home)
        if self.reader.settings.stance == "nli":
            require("nli", "CITECRAWL_STANCE=nli")
        if self.reader.settings.semantic:
            require("semantic", "CITECRAWL_SEMANTIC=true")

    async def explore(self, run: RunRecord, halt: Halt) -> StopReason:
        async with task_group() as tasks:
            tasks.start_soon(self.reader.warm)  # While search and robots.txt answer.
            return await self._explore(run, halt)

    async def _explore(self, run: RunRecord, halt: Halt) -> StopReason:
        publishers = await run_sync(load_publishers, self.reader.settings.home)
        embedder = None
        if self.reader.settings.semantic:
            with halt.scope():  # A first use downloads the model, which must not hold up a stop.
                embedder = await run_sync(self._embedder, abandon_on_cancel=True)
        seeds = run.seeds
        if seeds is None:
            with halt.scope():
                seeds, notes = await self._seeds(run.request)
                await run_sync(self.runs.set_seeds, run.id, seeds, notes)
        if seeds is None:
            assert halt.reason
            return halt.reason
        async with self.reader.session(run.id, fresh=bool(run.request.refreshes)) as session:
            return await crawl(
                run.request,
                seeds,
                session.read,
                partial(self.runs.add_visit, run.id),
                halt,
                embedder,
                publishers,
            )

    def _embedder(self) -> "Embedder":
        """Loaded, so that a model that can't be had fails the run before anything is searched or read."""
        from crawler.neural.embeddings import embedder_for

        embedder = embedder_for(self.reader.settings)
        embedder.load()
        return embedder

    async def _seeds(self, request: Request) -> tuple[tuple[Lead, ...], list[str]]:
        given = tuple(Lead(url, given=True) for url in request.seeds)
        if not request.search:
            return given, []
        count = request.budget.search_results
        try:
            results = await self.search.find(
                [_query(text, request) for text in request.wordings], request.providers
            )
        except SearchError as error:
            if not given:
                raise
            return given, [f"Only the given seeds were used. {error}"]
        wanted = [hit.url for hit in results.hits if wanted_domain(hit.url, request)]
        notes = list(results.notes)
        if not wanted:
            notes.append("Search found nothing" + (" in the chosen domains." if results.hits else "."))
        found = (Lead(urls.without_anchor(url)) for url in wanted[: count * len(request.wordings)])
        return (*given, *found), notes


def _query(text: str, request: Request) -> Query:
    return Query(
        text,
        request.budget.search_results,
        since=date.fromisoformat(f"{request.since}-01-01"[:10]) if request.since else None,
        until=_last_day(request.until) if request.until else None,
        include_domains=request.include_domains,
        exclude_domains=request.exclude_domains,
    )


def _last_day(written: str) -> date:
    """Of a year, a month or a day."""
    year, month, *day = map(int, (written if "-" in written else f"{written}-12").split("-"))
    return date(year, month, day[0] if day else monthrange(year, month)[1])
