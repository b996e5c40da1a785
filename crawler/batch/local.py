"""Runs a batch in this process, on its one browser pool."""

from collections.abc import Callable, Sequence

from crawler.app import App
from crawler.batch.plan import Task
from crawler.errors import CitecrawlError, StoreError
from crawler.model import Request, Status
from crawler.tasks import task_group

Ended = Callable[[Task, str | None], None]
"""Hears of each task that has ended, with its error if it failed."""


async def check_ready(app: App, tasks: Sequence[Task], providers: tuple[str, ...]) -> None:
    """Raises what is no fault of any one row. `providers` are those of the rows that name none."""
    search = any(task.request.search and task.request.providers == providers for task in tasks)
    app.jobs.check(Request("", search=search, providers=providers))
    if app.settings.render != "never":
        await app.reader.browser.chromium.get()


async def run_here(app: App, tasks: Sequence[Task], at_once: int, ended: Ended) -> None:
    """A task that is interrupted has not ended, so `ended` does not hear of it."""
    waiting = iter(tasks)

    async def work() -> None:
        while not app.jobs.stopping and (task := next(waiting, None)):
            await _see_through(app, task, ended)

    async with task_group() as group:
        for _ in range(at_once):
            group.start_soon(work)


async def _see_through(app: App, task: Task, ended: Ended) -> None:
    # More than one turn only if another process had the run and left it unfinished.
    while not app.jobs.stopping:
        try:
            await app.jobs.wait(app.jobs.start_or_resume(task.request, task.run_id))
        except CitecrawlError as error:
            if isinstance(error, StoreError) and not app.store.runs.find(task.run_id):
                raise  # Such as a full disk: no later run could be stored either.
            ended(task, str(error))
            return
        run = app.store.runs.get(task.run_id)
        if run.status not in (Status.RUNNING, Status.INTERRUPTED):
            ended(task, run.error)
            return
