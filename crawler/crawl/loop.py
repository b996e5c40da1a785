"""The crawl. One coroutine judges reads in pop order, so the same pages always give the same result."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from anyio.to_thread import run_sync

from crawler.crawl.frontier import Frontier
from crawler.crawl.window import Halt, Read, Window
from crawler.model import Lead, Miss, Outcome, Request, StopReason, Visit
from crawler.provenance.publishers import Publishers
from crawler.tasks import task_group

if TYPE_CHECKING:
    from crawler.neural.embeddings import Embedder

WINDOW = 16
"""Reads in flight. More than the browser has tabs, so that one slow page does not idle them."""


async def crawl(
    request: Request,
    seeds: Sequence[Lead],
    read: Read,
    record: Callable[[Visit], None],
    halt: Halt,
    embedder: "Embedder | None" = None,
    publishers: Publishers | None = None,
) -> StopReason:
    """With an `embedder`, meaning counts beside TF-IDF in the scores and in the choice of links."""
    budget = request.budget
    frontier = Frontier(seeds, budget)
    async with task_group() as tasks:
        window = Window(tasks, read, halt)

        def fill(width: int) -> None:
            while frontier and len(window) < width and window.started < budget.max_pages and not halt.reason:
                window.start(frontier.pop())

        fill(len(seeds))  # All of them, since the weights and the threshold are fixed from the seeds.
        await run_sync(import_module, "crawler.crawl.judge")  # scikit-learn loads while they are read.
        from crawler.crawl.judge import Judge

        judge = await run_sync(Judge, request, frontier, await window.pages(), embedder, publishers)
        cut_short = False
        while window:
            lead, result = await window.next()
            cut_short |= result is None
            if result is None and lead.depth == 0 and halt.reason is StopReason.DEADLINE:
                result = Miss(lead.url, Outcome.TIMEOUT, "The run's time ran out before it was read.")
            if result is not None:
                await run_sync(record, await run_sync(judge.judge, lead, result))
            if judge.findings >= budget.max_findings:
                tasks.cancel_scope.cancel()
                return StopReason.MAX_FINDINGS
            fill(WINDOW)
    if halt.reason and (frontier or cut_short):
        return halt.reason
    return StopReason.MAX_PAGES if frontier else StopReason.FRONTIER_EMPTY
