"""Commands that analyse one text, or compare a few."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, show, show_json
from crawler.cli.session import with_app

if TYPE_CHECKING:
    from crawler.app import App
    from crawler.model import Page

commands = typer.Typer()


@commands.command()
def insights(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_URL", help="A file, a URL, or - for standard input.")
    ],
    goal: Annotated[str | None, typer.Option(help="What you want from the text.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the key points, statistics, dates, quotations and names of a text."""
    from crawler.export.analysis import render_insights
    from crawler.extract.media import decode
    from crawler.research.insights import insights_of, optional_query, page_at, page_of_file, page_of_text

    goal = optional_query(goal, "goal")
    path = Path(source).expanduser()
    piped = decode(sys.stdin.buffer.read(), "text/plain") if source == "-" else None

    async def work(app: "App") -> "Page":
        if piped is not None:
            return await page_of_text(app.reader, piped)
        if "://" in source:
            return await page_at(app.reader, source)
        return await page_of_file(app.reader, path)

    result = insights_of(with_app(work), goal)
    if as_json:
        show_json(result)
    else:
        show(render_insights(result))


@commands.command()
def compare(
    addresses: Annotated[list[str], typer.Argument(metavar="URL...", help="Two to five pages.")],
    focus: Annotated[str | None, typer.Option(help="The subject to compare them on.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show where pages agree, where they disagree, and what only one says."""
    from crawler.export.analysis import render_comparison
    from crawler.research import compare

    result = with_app(lambda app: compare.compare(app.reader, addresses, focus))
    if as_json:
        show_json(result)
    else:
        show(render_comparison(result))
