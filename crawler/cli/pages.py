"""Commands that search, or read pages, without crawling."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from crawler.cli.output import AsJson, show, show_json, tell
from crawler.cli.session import with_app
from crawler.errors import CitecrawlError

if TYPE_CHECKING:
    from crawler.app import App

commands = typer.Typer()


@commands.command()
def scrape(
    addresses: Annotated[list[str], typer.Argument(metavar="URL...", help="The pages to read.")],
    as_json: AsJson = False,
) -> None:
    """Read pages and print their main text. With --json, one line per URL, in the order given."""
    from crawler import urls
    from crawler.model import Miss, Page
    from crawler.research.page import page_json

    targets = [urls.require(address) for address in addresses]
    read = 0

    def print_page(page: Page | Miss) -> None:
        nonlocal read
        read += isinstance(page, Page)
        if as_json:
            show_json(page_json(page), indent=None)
        elif isinstance(page, Miss):
            tell(f"Not read ({page.outcome}): {page.url} {page.detail}")
        else:
            space = "\n" if read > 1 else ""
            show(f"{space}==> {page.final_url} <==\n\n{page.markdown}" if len(targets) > 1 else page.markdown)
            for gap in page.gaps:
                tell(f"Incomplete: {page.url} {gap}")

    async def work(app: "App") -> None:
        async with app.reader.session() as session:
            await session.read_all(targets, print_page)

    with_app(work)
    if not read and as_json:
        raise CitecrawlError("No page could be read; each line's `detail` says why.")
    if not read:
        raise typer.Exit(1)


@commands.command()
def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="Keywords or a question.")],
    count: Annotated[int, typer.Option(min=1, max=20, help="How many results.")] = 5,
    time: Annotated[
        Literal["all", "day", "week", "month", "year"],
        typer.Option(help="Only results from this past period."),
    ] = "all",
    providers: Annotated[
        list[str] | None,
        typer.Option(
            "--search", metavar="PROVIDERS", help="Use only these, comma-separated, and merge them."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Search, and print each result's title, URL and snippet. No page is read."""
    from crawler.research.web import search_markdown, search_once

    found = with_app(lambda app: search_once(app.search, query, count, time, providers or ()))
    if as_json:
        show_json(found)
    else:
        show(search_markdown(found))


@commands.command()
def transcript(
    address: Annotated[str, typer.Argument(metavar="URL", help="A YouTube video, or its id.")],
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODES", help="Best first, such as de,en. Default: as spoken."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a YouTube video's captions, with timestamps."""
    from crawler.research.web import transcript_markdown, transcript_of

    found = with_app(lambda app: transcript_of(app.reader, address, languages or ()))
    if as_json:
        show_json(found)
    else:
        show(transcript_markdown(found))
