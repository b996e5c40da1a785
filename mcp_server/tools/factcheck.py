"""The tool that checks a claim."""

from collections import OrderedDict
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from crawler.research.factcheck import FactCheck, fact_check, render
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

MAX_KEPT_CHECKS = 16


class FactCheckReply(FactCheck):
    cursor: str | None = Field(None, description="Repeat the call with it for the rest of the evidence")
    notice: str = UNTRUSTED


def register(server: MCPServer[None], state: State) -> None:
    # A second search may find other pages, so a cursor goes on with the check that it came from.
    unfinished: OrderedDict[str, FactCheck] = OrderedDict()

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    async def fact_check_claim(
        claim: Annotated[
            str, Field(description="One plain statement, with its place and year if it has them")
        ],
        search_depth: Annotated[
            int,
            Field(alias="searchDepth", ge=2, le=8, description="Results to read from each of two searches"),
        ] = 5,
        cursor: Annotated[
            str | None, Field(description="From the previous reply, to get the next part")
        ] = None,
    ) -> Annotated[CallToolResult, FactCheckReply]:
        """Check one factual statement: search for it and for its rebuttal, and return a verdict with verbatim
        evidence. Pick it to test a claim before citing it; for an open question use deep_research. A side is
        taken only where a passage plainly states or denies the claim, so judge the `related` ones yourself."""
        app = state.app
        check = unfinished.get(cursor or "")
        if check is None:
            check = await fact_check(app.search, app.reader, claim, search_depth)
        parts = {"evidence": Part(check.evidence, share=4), "unread": Part(check.unread)}
        taken, following = take(parts, cursor, used_bytes=3000 + 4 * len(check.claim.encode()))
        step = None
        if following:
            unfinished[following] = check
            if len(unfinished) > MAX_KEPT_CHECKS:
                unfinished.popitem(last=False)
            step = f'There is more. Repeat the call with cursor "{following}".'
        result = FactCheckReply(**{**dict(check), **taken}, cursor=following)
        return reply(result, UNTRUSTED, render(result), step)
