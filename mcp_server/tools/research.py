"""Tools that start, follow and stop a research run."""

from typing import Annotated, Literal

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from crawler.app import App
from crawler.errors import UsageError
from crawler.jobs import describe
from crawler.model import Status
from crawler.research.request import make_budget, make_request
from crawler.research.run import RunJson, load
from crawler.store.runs import RunRecord
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State

MAX_WAIT_SECONDS = 45

RunId = Annotated[str, Field(description="From deep_research")]
Cursor = Annotated[str | None, Field(description="From the previous reply, to get the next part")]
Wait = Annotated[
    float, Field(alias="waitSeconds", ge=0, description="How long to wait for the run to end; at most 45")
]
Words = list[str] | None


class RunReply(RunJson):
    cursor: str | None = Field(None, description="Pass it to research_get for the rest of the result")
    next_step: str | None = None
    notice: str = UNTRUSTED


RunResult = Annotated[CallToolResult, RunReply]


def register(server: MCPServer[None], state: State) -> None:
    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=True))
    async def deep_research(
        ctx: Context,
        query: Annotated[str | None, Field(description="The question to research")] = None,
        topic: Annotated[str | None, Field(description="Another name for query")] = None,
        depth: Annotated[
            Literal["quick", "standard", "deep"], Field(description="quick: up to 10 sources; else up to 40")
        ] = "standard",
        max_depth: Annotated[
            int | None, Field(alias="maxDepth", ge=0, description="Links to follow from a search result")
        ] = None,
        max_branching: Annotated[
            int | None, Field(alias="maxBranching", ge=0, description="Links to take from one page")
        ] = None,
        max_sources: Annotated[
            int | None, Field(alias="maxSources", ge=1, description="Stop at this many sources")
        ] = None,
        save_memory: Annotated[
            bool, Field(alias="saveMemory", description="Keep the report's summary for memory_search")
        ] = True,
        seeds: Annotated[Words, Field(description="URLs to start from, beside the search results")] = None,
        search: Annotated[bool, Field(description="False starts from the seeds alone")] = True,
        also: Annotated[Words, Field(description="Other wordings of the question, or translations")] = None,
        providers: Annotated[Words, Field(description="Search with these providers only")] = None,
        include_domains: Annotated[
            Words, Field(alias="includeDomains", description="Read only these")
        ] = None,
        exclude_domains: Annotated[
            Words, Field(alias="excludeDomains", description="Never read these")
        ] = None,
        since: Annotated[str | None, Field(description="Leave out pages dated before this ISO date")] = None,
        until: Annotated[str | None, Field(description="Leave out pages dated after this ISO date")] = None,
        wait_seconds: Wait = MAX_WAIT_SECONDS,
    ) -> RunResult:
        """Research a question: search, follow the best links (JavaScript sites included), and return a report
        of verbatim passages with numbered sources. Pick it when an answer needs many cited sources. A run that
        outlasts the call goes on, with status `running`; follow it with research_get."""
        if query and topic and query != topic:
            raise UsageError("query and topic are two names for one argument; give only one.")
        request = make_request(
            query or topic,
            make_budget(depth, max_depth=max_depth, max_branching=max_branching, max_findings=max_sources),
            seeds=seeds or (),
            search=search,
            providers=providers or (),
            also=also or (),
            include_domains=include_domains or (),
            exclude_domains=exclude_domains or (),
            since=since,
            until=until,
            save_memory=save_memory,
        )
        return await follow(state.app, state.app.jobs.start(request), wait_seconds, ctx)

    @server.tool(
        annotations=ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=True)
    )
    async def research_get(
        ctx: Context, run_id: RunId, cursor: Cursor = None, wait_seconds: Wait = MAX_WAIT_SECONDS
    ) -> RunResult:
        """Wait for a run and return its report, or with `cursor` the next part of a long one. A run that was
        interrupted, as by a restart, goes on where it stopped."""
        if cursor:
            return await present(state.app, run_id, cursor)
        if state.app.store.runs.get(run_id).status is Status.INTERRUPTED:
            state.app.jobs.resume(run_id)
        return await follow(state.app, run_id, wait_seconds, ctx)

    @server.tool(
        annotations=ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
    )
    async def research_cancel(
        run_id: RunId, cursor: Cursor = None, wait_seconds: Wait = MAX_WAIT_SECONDS
    ) -> RunResult:
        """Stop a run and return a report on what it has found so far. A run that has ended is left as it is."""
        await state.app.jobs.cancel(run_id, min(wait_seconds, MAX_WAIT_SECONDS))
        return await present(state.app, run_id, cursor)


async def follow(app: App, run_id: str, seconds: float, ctx: Context) -> CallToolResult:
    reported = -1

    async def progress(run: RunRecord) -> None:
        nonlocal reported
        if run.pages > reported:  # The protocol wants progress to rise with each notification.
            reported = run.pages
            await ctx.report_progress(run.pages, run.request.budget.max_pages, describe(run))

    await app.jobs.wait(run_id, min(seconds, MAX_WAIT_SECONDS), progress)
    return await present(app, run_id)


async def present(app: App, run_id: str, cursor: str | None = None) -> CallToolResult:
    run = (await run_sync(load, app.store.runs, run_id)).as_json()
    parts = {
        "report": Part(run.report, share=5),
        "findings": Part(run.findings, share=4, shown=False),
        "statements": Part(run.statements, shown=False),
        "limitations": Part(run.limitations, shown=False),
    }
    taken, following = take(parts, cursor, used_bytes=1000 + len(run.query.encode()))
    step = None
    if run.status is Status.RUNNING:
        following = None  # What it has so far changes under a cursor.
        step = f'The run is still going, and this is only a first look. Call research_get with run_id "{run.run_id}".'
    elif following:
        step = f'There is more. Call research_get with run_id "{run.run_id}" and cursor "{following}".'
    result = RunReply(**{**dict(run), **taken}, cursor=following, next_step=step)
    return reply(result, f"Run {run.run_id}: {run.status}. {UNTRUSTED}", result.report, step)
