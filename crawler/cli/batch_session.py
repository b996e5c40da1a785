"""Sees a batch through, here or on workers, and keeps the user informed until its closing table."""

import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import anyio

from crawler import settings
from crawler.app import App
from crawler.batch.local import Ended, check_ready, run_here
from crawler.batch.plan import Plan, Task, planned
from crawler.batch.questions import Question
from crawler.batch.results import results
from crawler.cli.batch_tables import show_results
from crawler.cli.output import tell
from crawler.cli.progress import batch_progress
from crawler.cli.session import stored, with_app
from crawler.errors import UsageError
from crawler.extras import require
from crawler.jobs import MAX_RUNS_AT_ONCE
from crawler.model import Status
from crawler.plain import counted
from crawler.store.runs import RunStore

Runner = Callable[[Sequence[Task], Ended, Callable[[str], None]], None]
"""Takes the tasks, whom to tell of each one's end, and whom to tell what the rest are waiting for."""


def here(at_once: int, providers: tuple[str, ...]) -> Runner:
    if not 1 <= at_once <= MAX_RUNS_AT_ONCE:
        raise UsageError(f"--at-once is {at_once}; it must be from 1 to {MAX_RUNS_AT_ONCE}.")

    def run(tasks: Sequence[Task], ended: Ended, waiting: Callable[[str], None]) -> None:
        async def work(app: App) -> None:
            await check_ready(app, tasks, providers)
            waiting("")
            await run_here(app, tasks, at_once, ended)

        with_app(work)

    return run


def on_workers(broker: str) -> Runner:
    require("cluster", "--broker")
    from crawler.cluster.submit import run_on_workers

    def run(tasks: Sequence[Task], ended: Ended, waiting: Callable[[str], None]) -> None:
        before = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        try:
            with stored() as store:
                anyio.run(partial(run_on_workers, broker, store, settings.load(), tasks, ended, waiting))
        finally:
            signal.signal(signal.SIGTERM, before)

    return run


def see_through(
    file: Path, questions: Sequence[Question], runner: Runner, restart: bool, as_json: bool
) -> int:
    """Returns the exit code."""
    with stored() as store, planned(store.runs.folder, file, questions, restart) as plan:
        for question in questions:
            if question.problem:  # Now, while it is cheap to stop and put it right.
                tell(f"Line {question.line} can't be run: {question.problem}")
        ended = _ended_earlier(store.runs, plan)
        with suppress(KeyboardInterrupt):
            _run(store.runs, plan, runner, ended)
        rows = results(store.runs, questions, plan, ended)
        if len(ended) < len(plan.tasks):
            show_results(rows, as_json)
            tell("Interrupted. Run the same command again to go on, or add --restart to start anew.")
            return 130
        try:
            show_results(rows, as_json)
        finally:
            plan.finish()
    if any(row.error and row.run_id for row in rows):
        tell("Try a failed run again with: citecrawl resume RUN")
    return 1 if any(row.error for row in rows) else 0


def _ended_earlier(runs: RunStore, plan: Plan) -> dict[str, str | None]:
    """A run that failed is not among them, since its cause may have been put right."""
    begun = [run for task in plan.tasks.values() if (run := runs.find(task.run_id))]
    ended = [run.id for run in begun if run.status in (Status.DONE, Status.CANCELLED)]
    if begun:
        tell(
            f"Going on with the batch of {min(run.created_at for run in begun)[:10]}: "
            f"{len(ended)} of {len(plan.tasks)} done. --restart starts anew."
        )
    return dict.fromkeys(ended)


def _run(runs: RunStore, plan: Plan, runner: Runner, ended: dict[str, str | None]) -> None:
    """Adds to `ended` as it goes, so that an interruption loses nothing."""
    asked = {task.run_id: question for question, task in plan.tasks.items()}
    status = ""
    with batch_progress(len(asked)) as update:

        def draw() -> None:
            failed = sum(map(bool, ended.values()))
            update(len(ended), "  ".join(filter(None, [f"({failed} failed)" if failed else "", status])))

        def on_end(task: Task, error: str | None) -> None:
            ended[task.run_id] = error
            draw()
            if not sys.stderr.isatty():
                question, run = asked[task.run_id], runs.find(task.run_id)
                outcome = (
                    f"failed: {error}"
                    if error or not run
                    else f"{run.status}, {counted(run.findings, 'source')}."
                )
                tell(f"[{len(ended)}/{len(asked)}] Line {question.line} ({question.query}) {outcome}")

        def on_wait(text: str) -> None:
            nonlocal status
            if text and text != status and not sys.stderr.isatty():
                tell(text)
            status = text
            draw()

        if left := [task for task in plan.tasks.values() if task.run_id not in ended]:
            runner(left, on_end, on_wait)
