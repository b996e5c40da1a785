"""Commands that check a finished run: `verify` and `refresh`."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, show, show_json, tell
from crawler.cli.runs import RunId
from crawler.cli.session import stored, with_app
from crawler.errors import CitecrawlError
from crawler.plain import counted

if TYPE_CHECKING:
    from crawler.app import App
    from crawler.research.refresh_changes import Changes

commands = typer.Typer()


@commands.command()
def verify(
    run: RunId,
    live: Annotated[bool, typer.Option("--live", help="Also read each page as it is today.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check that each quote is in its sources. Exits 1 if one is gone."""
    from crawler.export.checks import render_verification
    from crawler.research.verify import verify_live, verify_stored

    if live:
        result = with_app(lambda app: verify_live(app.store.runs, app.reader, run))
    else:
        with stored() as store:
            result = verify_stored(store.runs, run)
    if as_json:
        show_json(result)
    else:
        show(render_verification(result))
    if result.stored.gone:
        raise CitecrawlError(
            f"{counted(result.stored.gone, 'quote')} can't be found in the stored copies; "
            "restore the data folder from a backup, or delete the run and research the question again."
        )
    if result.live and result.live.gone:
        raise CitecrawlError(
            f"{counted(result.live.gone, 'quote')} can't be found on the pages today; "
            f"`citecrawl refresh {result.run_id}` writes a new report."
        )


@commands.command()
def refresh(
    run: RunId,
    only_show: Annotated[
        bool, typer.Option("--show", help="RUN is a refresh: print its changes again, and read nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run a question again, past the cache, and print what changed."""
    from crawler.cli.progress import live_progress
    from crawler.export.checks import render_changes
    from crawler.model import Status
    from crawler.research.refresh_changes import changes

    async def work(app: "App") -> "Changes":
        run_id = app.jobs.refresh(run)
        with live_progress() as progress:
            await app.jobs.wait(run_id, progress=progress)
        return changes(app.store.runs, run_id)

    if only_show:
        with stored() as store:
            result = changes(store.runs, run)
    else:
        result = with_app(work)
    if as_json:
        show_json(result)
    else:
        show(render_changes(result))
    go_on = f"citecrawl refresh {result.run_id}"
    if result.status is Status.INTERRUPTED and not only_show:
        tell(f"Interrupted. Go on with: {go_on}")
        raise typer.Exit(130)
    if result.changed is None:
        raise CitecrawlError(f"Run {result.run_id} is not finished ({result.status}); go on with `{go_on}`.")
    tell(f"Stored as run {result.run_id}; `citecrawl show {result.run_id}` prints its report.")
