"""Tools that analyse one text, or compare a few pages."""

from importlib import import_module
from typing import Annotated, Any

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from crawler.research.analysis_results import Comparison, Insights
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

Cursor = Annotated[str | None, Field(description="From the previous reply, with the same other arguments")]


class _Paged(BaseModel):
    cursor: str | None = Field(default=None, description="Call again with it for the rest")
    notice: str = UNTRUSTED


class InsightsReply(_Paged, Insights):
    pass


class ComparisonReply(_Paged, Comparison):
    pass


def register(server: MCPServer[None], state: State) -> None:
    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    async def extract_insights(
        content: Annotated[str, Field(description="The text: plain or Markdown")],
        goal: Annotated[str | None, Field(description="What you want from it; else its main subject")] = None,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, InsightsReply]:
        """Take the scored key points, statistics, dates, quotations and names out of a text, word for word, with
        its reading time. Pick it for a text that you already have; read a URL with scrape_page first."""
        await run_sync(import_module, "crawler.research.insights")
        from crawler.export.analysis import render_insights
        from crawler.research.insights import insights_of, optional_query, page_of_text

        goal = optional_query(goal, "goal")
        whole = await run_sync(insights_of, await page_of_text(state.app.reader, content), goal)
        lists = ("key_points", "statistics", "entities", "dates", "quotes")
        result = InsightsReply(**_part(whole, lists, cursor))
        return reply(result, UNTRUSTED, render_insights(result), _more("extract_insights", result.cursor))

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    async def compare_sources(
        urls: Annotated[list[str], Field(min_length=2, max_length=5, description="The pages to compare")],
        focus: Annotated[str | None, Field(description="The subject to compare them on")] = None,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, ComparisonReply]:
        """Read two to five pages and return their consensus, contradictions and unique points, each with quotes.
        Pick it when you have the URLs; to find sources first, use pack_build or deep_research."""
        await run_sync(import_module, "crawler.research.compare")
        from crawler.export.analysis import render_comparison
        from crawler.research.compare import compare

        whole = await compare(state.app.reader, urls, focus)
        result = ComparisonReply(**_part(whole, ("contradictions", "consensus", "unique_points"), cursor))
        text = render_comparison(result, whole=not (cursor or result.cursor))
        return reply(result, UNTRUSTED, text, _more("compare_sources", result.cursor))


def _part(whole: BaseModel, lists: tuple[str, ...], cursor: str | None) -> dict[str, Any]:
    fields = dict(whole)
    fixed = 2 * len(whole.model_dump_json(exclude=set(lists)).encode()) + 1000
    taken, following = take({name: Part(fields[name]) for name in lists}, cursor, used_bytes=fixed)
    return fields | taken | {"cursor": following}


def _more(tool: str, cursor: str | None) -> str | None:
    return cursor and f'There is more. Call {tool} with the same arguments and cursor "{cursor}".'
