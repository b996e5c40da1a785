"""Commands that build, change and find source packs."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, show, show_json, tell
from crawler.cli.session import with_app

if TYPE_CHECKING:
    from crawler.store.pack_format import Pack
    from crawler.store.packs import PackStore

commands = typer.Typer()
pack = typer.Typer(help="Build, extend and find source packs.", no_args_is_help=True)
commands.add_typer(pack, name="pack")


class Depth(StrEnum):
    QUICK = "quick"
    DEEP = "deep"


PackId = Annotated[str, typer.Argument(metavar="PACK", help="The pack's id.")]
DepthOption = Annotated[Depth, typer.Option("--depth", "--search-depth", help="deep also follows links.")]


@pack.command()
def build(
    query: Annotated[str, typer.Argument(help="The subject of the pack.")],
    max_sources: Annotated[
        int | None, typer.Option(min=1, max=50, help="By default, the setting MAX_SOURCES_PER_PACK.")
    ] = None,
    depth: DepthOption = Depth.QUICK,
    as_json: AsJson = False,
) -> None:
    """Search, read the results, and save their facts as a pack."""
    from crawler.research.packs import build_pack

    built = with_app(lambda app: build_pack(app.search, app.reader, query, max_sources, depth is Depth.DEEP))
    _print(built, as_json)
    tell(f"Saved pack {built.pack_id} in {_store().folder}")


@pack.command()
def add(
    pack_id: PackId,
    url: Annotated[str, typer.Argument(help="The page to add, or to read again.")],
    depth: DepthOption = Depth.QUICK,
    as_json: AsJson = False,
) -> None:
    """Add a page to a pack, and work out its coverage again."""
    from crawler.research.packs import add_source

    changed, done = with_app(lambda app: add_source(app.reader, pack_id, url, depth is Depth.DEEP))
    _print(changed, as_json)
    tell(done)


@pack.command()
def get(pack_id: PackId, as_json: AsJson = False) -> None:
    """Print a pack."""
    _print(_store().get(pack_id), as_json)


@pack.command("list")
def list_all(
    limit: Annotated[int, typer.Option(min=1, max=200, help="The most to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List the packs, newest first."""
    from crawler.export.packs import render_list
    from crawler.research.pack_search import list_packs

    found = list_packs(_store(), limit)
    if as_json:
        show_json(found)
    else:
        show(render_list(found))


@pack.command()
def search(
    query: Annotated[str, typer.Argument(help="Words to look for.")],
    limit: Annotated[int, typer.Option(min=1, max=100, help="The most to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Find the packs that mention some words."""
    from crawler.export.packs import render_hits
    from crawler.research.pack_search import search_packs

    found = search_packs(_store(), query, limit)
    if as_json:
        show_json(found)
    else:
        show(render_hits(found))


def _store() -> "PackStore":
    from crawler import settings
    from crawler.store.packs import PackStore

    return PackStore(settings.load().packs_folder)


def _print(shown: "Pack", as_json: bool) -> None:
    from crawler.export.packs import render_pack

    if as_json:
        show_json({"pack": shown})
    else:
        show(render_pack(shown))
