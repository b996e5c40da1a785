"""Commands that read pages without crawling."""

from typing import TYPE_CHECKING, Annotated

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
