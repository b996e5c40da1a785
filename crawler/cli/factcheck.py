"""The command that checks a claim."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, show, show_json
from crawler.cli.session import with_app

if TYPE_CHECKING:
    from crawler.app import App

commands = typer.Typer()


@commands.command()
def check(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="One plain statement, in quotes.")],
    depth: Annotated[
        int,
        typer.Option("--search-depth", min=2, max=8, help="Results to read from each of the two searches."),
    ] = 5,
    as_json: AsJson = False,
) -> None:
    """Search for a claim and for its rebuttal, and print a verdict with quoted evidence."""
    from crawler.research.factcheck import fact_check, render

    async def work(app: "App") -> None:
        result = await fact_check(app.search, app.reader, claim, depth)
        if as_json:
            show_json(result)
        else:
            show(render(result))

    with_app(work)
