"""Tools for one search, one page or one video."""

from collections import OrderedDict
from typing import Annotated, Generic, Literal, TypeVar

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from crawler import urls
from crawler.research.page import PageJson, abridged, page_json, page_markdown
from crawler.research.web import (
    SearchJson,
    TranscriptJson,
    read_once,
    search_markdown,
    search_once,
    transcript_markdown,
    transcript_of,
)
from crawler.search.provider import Period
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

HELD_RESULTS = 16

T = TypeVar("T")
Cursor = Annotated[str | None, Field(description="From the previous reply, to get the next part")]
_READS_THE_WEB = ToolAnnotations(read_only_hint=True, open_world_hint=True)


class _Paged(BaseModel):
    cursor: str | None = Field(None, description="Repeat the call with it for the rest")
    notice: str = UNTRUSTED


class SearchReply(_Paged, SearchJson):
    pass


class PageReply(_Paged, PageJson):
    pass


class TranscriptReply(_Paged, TranscriptJson):
    pass


class _Held(Generic[T]):
    """The results that cursors point into. Read again, with the cache off or expired, they might differ."""

    def __init__(self) -> None:
        self._results: OrderedDict[tuple[str, str], T] = OrderedDict()

    def get(self, subject: str, cursor: str | None) -> T | None:
        return self._results.get(_key(subject, cursor)) if cursor else None

    def keep(self, subject: str, cursor: str | None, result: T) -> None:
        if cursor:
            self._results[_key(subject, cursor)] = result
            self._results.move_to_end(_key(subject, cursor))
            if len(self._results) > HELD_RESULTS:
                self._results.popitem(last=False)


def _key(subject: str, cursor: str) -> tuple[str, str]:
    """All cursors into one result begin alike."""
    return subject, cursor.partition("-")[0]


def _more(cursor: str | None) -> str | None:
    return cursor and f'There is more. Repeat the call with cursor "{cursor}".'


def register(server: MCPServer[None], state: State) -> None:
    searches, pages, transcripts = _Held[SearchJson](), _Held[PageJson](), _Held[TranscriptJson]()

    @server.tool(annotations=_READS_THE_WEB)
    async def search_web(
        query: Annotated[str, Field(description="Keywords or a question")],
        count: Annotated[int, Field(ge=1, le=10, description="How many results")] = 5,
        time_filter: Annotated[
            Period,
            Field(alias="timeFilter", description="Only results from the past day, week, month or year"),
        ] = "all",
        providers: Annotated[
            list[str] | None,
            Field(
                description="Use only these, merged: brave, tavily, searxng, json, duckduckgo, "
                "federal_register, govuk, europarl, arxiv, crossref, wikipedia"
            ),
        ] = None,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, SearchReply]:
        """Search the web, or official sources, and return titles, URLs and snippets. Pick it to find a few
        pages quickly. It reads none of them: use scrape_page for one, or deep_research for a cited answer."""
        found = searches.get(query, cursor) or await search_once(
            state.app.search, query, count, time_filter, providers or ()
        )
        used_bytes = 3000 + 2 * len(found.query.encode())
        taken, following = take({"results": Part(found.results)}, cursor, used_bytes)
        searches.keep(query, following, found)
        result = SearchReply(**{**dict(found), **taken}, cursor=following)
        first = 1 + (found.results.index(result.results[0]) if result.results else 0)
        return reply(result, UNTRUSTED, await run_sync(search_markdown, result, first), _more(following))

    @server.tool(annotations=_READS_THE_WEB)
    async def scrape_page(
        url: Annotated[str, Field(description="A web page, PDF, Word file or YouTube video")],
        format: Annotated[
            Literal["markdown", "text", "full"],
            Field(description="Which field holds the page. full gives both, with headings and links"),
        ] = "markdown",
        main_only: Annotated[
            bool, Field(alias="extractMainOnly", description="False keeps menus, sidebars and footers")
        ] = True,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, PageReply]:
        """Read one URL, JavaScript sites and PDFs included, and return its text. Pick it when you know which
        page you need. If it can't be read, `outcome` is not `ok` and `detail` says why."""
        url = urls.require(url)
        page = pages.get(url, cursor) or abridged(
            page_json(await read_once(state.app.reader, url, whole=not main_only))
        )
        parts = {
            "markdown": Part("" if format == "text" else page.markdown, share=4),
            "text": Part("" if format == "markdown" else page.text, share=2, shown=format == "text"),
            "headings": Part(page.headings if format == "full" else ()),
            "links": Part(page.links if format == "full" else (), share=2),
        }
        used_bytes = 1000 + 2 * len(page.model_dump_json(exclude=set(parts)).encode())
        # A miss has no text for a cursor to point into, and its reason matters more.
        taken, following = await run_sync(take, parts, cursor if page.final_url else None, used_bytes)
        pages.keep(url, following, page)
        result = PageReply(**{**dict(page), **taken}, cursor=following)
        text = await run_sync(page_markdown, result, format == "text")
        return reply(result, UNTRUSTED, text, _more(following))

    @server.tool(annotations=_READS_THE_WEB)
    async def youtube_transcript(
        url: Annotated[str, Field(description="A watch, youtu.be, shorts or embed URL, or a video id")],
        languages: Annotated[
            list[str] | None, Field(description='Codes, best first, such as ["de", "en"]. Default: as spoken')
        ] = None,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, TranscriptReply]:
        """Return a YouTube video's captions as text with timestamps. Pick it to read or quote a speech, a
        hearing or a press conference. A video without captions can't be read."""
        whole = transcripts.get(url, cursor) or await transcript_of(state.app.reader, url, languages or ())
        taken, following = take({"text": Part(whole.text)}, cursor, used_bytes=4000)
        transcripts.keep(url, following, whole)
        result = TranscriptReply(**{**dict(whole), **taken}, cursor=following)
        return reply(result, UNTRUSTED, await run_sync(transcript_markdown, result), _more(following))
