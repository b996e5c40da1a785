"""Tools that keep notes between conversations, and find them again."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import anyio
from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from crawler.export.markdown import escape
from crawler.research.memory import (
    EMBED_SECONDS,
    MAX_TAGS,
    Hit,
    Recalled,
    Remembered,
    hit_markdown,
    quoted,
    recall,
    remember,
    saved_sentence,
)
from crawler.settings import Settings
from mcp_server.clipping import clip, head
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

if TYPE_CHECKING:
    from crawler.neural.embeddings import Embedder

LOAD_SECONDS = 25
VALUES_BYTES = 6_000
"""Shared by the results, so that one long value does not push the others out of the first reply."""
PIECE_BYTES = 2_000


class Piece(BaseModel):
    id: int = Field(description="Of the entry whose value this continues")
    text: str


class SearchReply(Recalled):
    rest: list[Piece] = Field(description="What follows, in order, in the values that are `truncated`")
    cursor: str | None = Field(description="Call again with the same arguments and this, for the next part")
    notice: str = UNTRUSTED


def register(server: MCPServer[None], state: State) -> None:
    @server.tool(
        annotations=ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)
    )
    async def memory_save(
        key: Annotated[str, Field(description="A short name for the note")],
        value: Annotated[str, Field(description="The text to keep")],
        tags: Annotated[tuple[str, ...], Field(description="Labels that memory_search can filter by")] = (),
        source: Annotated[str | None, Field(description="Where it comes from, such as a URL")] = None,
    ) -> Annotated[CallToolResult, Remembered]:
        """Keep a finding or a note for later conversations. Pick it when the user wants something remembered.
        It replaces an entry with the same key."""
        saved = await run_sync(remember, state.app.store, key, value, tags, source)
        return reply(saved, escape(saved_sentence(saved)), *map(escape, saved.limitations))

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    async def memory_search(
        query: Annotated[str, Field(description="Plain words; typing errors are allowed for")],
        tags: Annotated[list[str] | None, Field(description="Only entries with any of these tags")] = None,
        limit: Annotated[int, Field(ge=1, le=20, description="How many entries at most")] = 10,
        cursor: Annotated[
            str | None, Field(description="From the previous reply, to get the next part")
        ] = None,
    ) -> Annotated[CallToolResult, SearchReply]:
        """Search saved notes and earlier research, best match first. Pick it before searching the web, to see
        what is already known. An empty query with tags lists their newest entries."""
        app = state.app
        embedder = await _loaded(app.settings) if app.settings.semantic else None
        seconds = 0 if cursor else EMBED_SECONDS  # New vectors would change the result under the cursor.
        found = await run_sync(recall, app.store, query, tags or (), limit, embedder, seconds)
        if app.settings.semantic and not embedder:
            found.limitations.append("The model is still loading, so this search went by text only.")
        return await run_sync(present, found, cursor)


async def _loaded(settings: Settings) -> "Embedder | None":
    """None while a slow first download goes on."""
    from crawler.neural.embeddings import embedder_for

    embedder = embedder_for(settings)
    with anyio.move_on_after(LOAD_SECONDS):
        await run_sync(embedder.load, abandon_on_cancel=True)
        return embedder
    return None


def present(found: Recalled, cursor: str | None) -> CallToolResult:
    hits = [_shortened(hit, VALUES_BYTES // len(found.results)) for hit in found.results]
    pieces = [
        Piece(id=whole.id, text=text)
        for whole, shown in zip(found.results, hits, strict=True)
        for text in _pieces(whole.value, len(shown.value))
    ]
    query = clip(found.query, 500)
    taken, following = take({"results": Part(hits, share=5), "rest": Part(pieces)}, cursor, used_bytes=5000)
    result = SearchReply(**{**dict(found), "query": query, **taken}, cursor=following)
    return reply(
        result,
        f'Memory was searched by {found.method.replace("+", " and ")} for "{escape(query)}".',
        UNTRUSTED
        if hits
        else "Nothing matches. Try other words or no tags, or research it with deep_research.",
        *map(escape, found.limitations),
        *map(hit_markdown, result.results),
        *(f"## Entry {piece.id}, continued\n\n{quoted(piece.text)}" for piece in result.rest),
        following and f'There is more. Call memory_search with the same arguments and cursor "{following}".',
    )


def _shortened(hit: Hit, value_bytes: int) -> Hit:
    value = head(hit.value, value_bytes)
    return hit.model_copy(
        update={
            "key": clip(hit.key, 1500),
            "value": value,
            "truncated": value != hit.value,
            "tags": [clip(tag, 100) for tag in hit.tags[:MAX_TAGS]],
            "source": hit.source and clip(hit.source, 2000),
        }
    )


def _pieces(value: str, start: int) -> Iterator[str]:
    while piece := head(value[start : start + PIECE_BYTES], PIECE_BYTES):
        yield piece
        start += len(piece)
