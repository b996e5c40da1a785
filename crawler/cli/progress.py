"""Live progress of a run, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from crawler import jobs
from crawler.store.runs import RunRecord


@contextmanager
def live_progress() -> Iterator[jobs.Progress]:
    console = Console(stderr=True)
    with Progress(
        SpinnerColumn("line" if console.options.ascii_only else "dots"),
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("Starting", total=None)

        async def update(run: RunRecord) -> None:
            total = run.request.budget.max_findings
            bar.update(task, total=total, completed=run.findings, description=jobs.describe(run))

        yield update
