"""Commands that change a finished run's sources."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, tell
from crawler.cli.runs import RunId, deliver
from crawler.cli.session import stored, with_app
from crawler.plain import counted

if TYPE_CHECKING:
    from crawler.app import App

commands = typer.Typer()


@commands.command()
def add(
    run: RunId,
    source: Annotated[str, typer.Argument(metavar="FILE_OR_URL", help="Your own copy of a source.")],
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The address it is a copy of.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add a source to a run, and print its new report."""
    from crawler import urls
    from crawler.research import edit
    from crawler.research.run import load

    original, path = urls.require(url) if url else None, Path(source).expanduser()

    async def work(app: "App") -> None:
        runs = app.store.runs
        if "://" in source:
            added = await edit.add_url(runs, app.reader, run, urls.require(source), original)
        else:
            added = await edit.add_file(runs, app.reader, run, path, original)
        rebuilt = load(runs, run)
        deliver(rebuilt, None, as_json)
        quotes = sum(added.n in statement.sources for statement in rebuilt.report.statements)
        tell(f"Added source {added.n}, quoted in {counted(quotes, 'statement')}: {added.page.title}")

    with_app(work)


@commands.command()
def drop(
    run: RunId,
    n: Annotated[int, typer.Argument(metavar="N", help="The source's citation number.")],
    as_json: AsJson = False,
) -> None:
    """Take a source out of a run, and print its new report."""
    from crawler import settings
    from crawler.research import edit
    from crawler.research.run import load

    with stored() as store:
        dropped = edit.drop(store.runs, run, n, settings.load())
        deliver(load(store.runs, run), None, as_json)
    tell(f"Dropped source {n}: {dropped.page.title}")
