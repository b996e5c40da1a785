"""Tools that build, change and find source packs."""

from collections.abc import Iterator
from importlib import import_module
from typing import Annotated, Literal

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field
from pydantic_core import to_json

from crawler.export.packs import render_hits, render_list, render_pack
from crawler.research.pack_search import PackHits, PackList, list_packs, search_packs
from crawler.store.pack_format import Pack, PackSource
from crawler.store.packs import PackStore
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

MAX_SOURCE_BYTES = 10_000
MAX_FOREIGN_BYTES = 2000

PackId = Annotated[str, Field(description="From pack_build, pack_list or pack_search")]
Depth = Annotated[Literal["quick", "deep"], Field(description="deep also follows links")]
Cursor = Annotated[str | None, Field(description="From the previous reply, to get the next part")]

_LOCAL = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_LISTS = ("facts", "quotes", "numbers", "dates", "primary_links")


class _Paged(BaseModel):
    cursor: str | None = None
    next_step: str | None = None
    notice: str = UNTRUSTED


class PackReply(_Paged):
    pack: Pack
    source_count: int = Field(description="In the whole pack, of which this may be a part")
    note: str | None = None


class ListReply(_Paged, PackList):
    pass


class HitsReply(_Paged, PackHits):
    pass


PackResult = Annotated[CallToolResult, PackReply]


def register(server: MCPServer[None], state: State) -> None:
    def store() -> PackStore:
        return PackStore(state.app.settings.packs_folder)

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=True))
    async def pack_build(
        query: Annotated[str, Field(description="The subject of the pack")],
        max_sources: Annotated[
            int | None, Field(ge=1, le=50, description="8, unless the server is set otherwise")
        ] = None,
        search_depth: Depth = "quick",
    ) -> PackResult:
        """Search, read the results, and save a source pack: each source's facts, quotes, numbers, dates and
        primary links, and a map of where they agree. Pick it for evidence as data that you can extend later;
        for a report to read, use deep_research."""
        await run_sync(import_module, "crawler.research.packs")
        from crawler.research.packs import build_pack

        app = state.app
        return _present(await build_pack(app.search, app.reader, query, max_sources, search_depth == "deep"))

    @server.tool(
        annotations=ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=True)
    )
    async def pack_add_source(
        pack_id: PackId,
        url: Annotated[str, Field(description="The page to add")],
        search_depth: Depth = "quick",
    ) -> PackResult:
        """Read a page into a saved pack and work out the coverage map again. Pick it for a source that the
        search missed, or to bring one up to date: a known URL is replaced."""
        await run_sync(import_module, "crawler.research.packs")
        from crawler.research.packs import add_source

        pack, done = await add_source(state.app.reader, pack_id, url, search_depth == "deep")
        return _present(pack, note=done)

    @server.tool(annotations=_LOCAL)
    async def pack_get(pack_id: PackId, cursor: Cursor = None) -> PackResult:
        """Return a saved pack, or with `cursor` the next part of a long one. Pick it when you have its id."""
        return _present(await run_sync(store().get, pack_id), cursor)

    @server.tool(annotations=_LOCAL)
    async def pack_list(
        limit: Annotated[int, Field(ge=1, le=200, description="The most to list")] = 50, cursor: Cursor = None
    ) -> Annotated[CallToolResult, ListReply]:
        """List the saved packs, newest first. Pick it to see what has been gathered before."""
        found = await run_sync(list_packs, store(), limit)
        taken, after = take({"packs": Part(found.packs), "skipped": Part(found.skipped)}, cursor, 1000)
        result = ListReply(**dict(found) | taken, cursor=after, next_step=_again("pack_list", after))
        return reply(result, render_list(result), result.next_step)

    @server.tool(annotations=_LOCAL)
    async def pack_search(
        query: Annotated[str, Field(description="Words to look for")],
        limit: Annotated[int, Field(ge=1, le=100, description="The most to list")] = 10,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, HitsReply]:
        """Find the saved packs that mention some words, with snippets. Pick it before building a new pack."""
        found = await run_sync(search_packs, store(), query, limit)
        parts = {"results": Part(found.results), "skipped": Part(found.skipped)}
        taken, after = take(parts, cursor, 1000 + 2 * len(found.query.encode()))
        result = HitsReply(**dict(found) | taken, cursor=after, next_step=_again("pack_search", after))
        return reply(result, UNTRUSTED, render_hits(result), result.next_step)


def _again(tool: str, cursor: str | None) -> str | None:
    return cursor and f'There is more. Call {tool} with the same arguments and cursor "{cursor}".'


def _present(pack: Pack, cursor: str | None = None, note: str | None = None) -> CallToolResult:
    head = {name: value for name, value in pack if name not in ("sources", "coverage_map", "limitations")}
    if bulky := [name for name in pack.model_extra or () if len(to_json(head[name])) > MAX_FOREIGN_BYTES]:
        head = {name: value for name, value in head.items() if name not in bulky}
        note = f"{note or ''} Too long to show, but kept in the file: {', '.join(bulky)}.".strip()
    parts = {
        "sources": Part([piece for source in pack.sources for piece in _pieces(source)], share=6),
        "coverage_map": Part(pack.coverage_map, share=2),
        "limitations": Part(pack.limitations),
    }
    taken, after = take(parts, cursor, 1500 + 2 * len(to_json(head)))
    step = after and f'There is more. Call pack_get with pack_id "{pack.pack_id}" and cursor "{after}".'
    part = Pack(**head, **taken)
    result = PackReply(pack=part, source_count=len(pack.sources), note=note, cursor=after, next_step=step)
    return reply(result, note, UNTRUSTED, render_pack(part), step)


def _pieces(source: PackSource) -> Iterator[PackSource]:
    """A source too long for one reply, as several entries with the same address."""
    items = [(name, item) for name in _LISTS for item in getattr(source, name)]
    if len(items) < 2 or len(to_json(source)) <= MAX_SOURCE_BYTES or len(to_json(items)) <= MAX_FOREIGN_BYTES:
        yield source
        return
    for half in (items[: len(items) // 2], items[len(items) // 2 :]):
        lists = {name: [item for owner, item in half if owner == name] for name in _LISTS}
        yield from _pieces(source.model_copy(update=lists))
