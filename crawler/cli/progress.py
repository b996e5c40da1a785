"""Live progress of a run or a batch, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

if TYPE_CHECKING:
    from crawler import jobs
    from crawler.store.runs import RunRecord


@contextmanager
def live_progress() -> Iterator["jobs.Progress"]:
    from crawler.jobs import describe

    with _bar() as bar:
        task = bar.add_task("Starting", total=None)

        async def update(run: "RunRecord") -> None:
            total = run.request.budget.max_findings
            bar.update(task, total=total, completed=run.findings, description=describe(run))

        yield update


@contextmanager
def batch_progress(total: int) -> Iterator[Callable[[int, str], None]]:
    """Takes the number of queries that have ended, and a few words on the rest."""
    with _bar() as bar:
        task = bar.add_task("Starting", total=total)
        yield lambda ended, text: bar.update(task, completed=ended, description=f"{ended}/{total} {text}")


def _bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        SpinnerColumn("line" if console.options.ascii_only else "dots"),
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
