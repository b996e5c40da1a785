"""Tools that check a finished run: its quotes, and what has changed since."""

from collections import OrderedDict
from typing import Annotated

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from crawler.app import App
from crawler.errors import CitecrawlError, NotFoundError, UsageError
from crawler.export.checks import render_changes, render_verification, verdict
from crawler.jobs import describe
from crawler.model import Status
from crawler.research.refresh_changes import Changes, changes
from crawler.research.verify import Verification, verify_live, verify_stored
from crawler.store.runs import RunRecord
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State
from mcp_server.tools.research import Cursor, RunId

MAX_WAIT_SECONDS = 40
"""Less than a run's wait, since the pages are compared after it."""
MAX_KEPT_CURSORS = 64


class VerificationReply(Verification):
    cursor: str | None = Field(None, description="Repeat the call with it for the rest of the quotes")
    next_step: str | None = None
    notice: str = UNTRUSTED


class ChangesReply(Changes):
    cursor: str | None = Field(None, description="Repeat the call with it, to wait on or for the next part")
    next_step: str | None = None
    notice: str = UNTRUSTED


def register(server: MCPServer[None], state: State) -> None:
    # Pages can change between two calls, so a cursor goes on with the check that it came from.
    unfinished: OrderedDict[tuple[str, str], Verification] = OrderedDict()

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    async def research_verify(
        run_id: RunId,
        live: Annotated[bool, Field(description="Also read each page as it is today")] = False,
        cursor: Cursor = None,
    ) -> Annotated[CallToolResult, VerificationReply]:
        """Check each quote of a finished run against the stored copy of its sources, and with `live` against
        the pages today: present, gone, or unchecked, with the reason. Pick it before citing an older run."""
        runs = state.app.store.runs
        run_id = runs.get(run_id).id
        if cursor:
            if (run_id, cursor) not in unfinished:
                raise UsageError("The cursor is not from a recent check of this run; call again without it.")
            check = unfinished[run_id, cursor]
        elif live:
            check = await verify_live(runs, state.app.reader, run_id, MAX_WAIT_SECONDS)
        else:
            check = await run_sync(verify_stored, runs, run_id)
        parts = {
            "text": Part(render_verification(check), shown=False),
            "quotes": Part(check.quotes, 2, False),
        }
        taken, following = take(parts, cursor, used_bytes=2000 + len(check.query.encode()))
        step = None
        if following:
            unfinished[run_id, following] = check
            if len(unfinished) > MAX_KEPT_CURSORS:
                unfinished.popitem(last=False)
            step = f'There is more. Call research_verify with run_id "{run_id}" and cursor "{following}".'
        text = taken.pop("text")
        result = VerificationReply(**{**dict(check), **taken}, cursor=following, next_step=step)
        return reply(result, UNTRUSTED, cursor and f"Run {run_id}, continued. {verdict(check)}", text, step)

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=True))
    async def research_refresh(
        ctx: Context,
        run_id: RunId,
        cursor: Annotated[
            str | None, Field(description="From the previous reply. With it no new crawl starts")
        ] = None,
        wait_seconds: Annotated[
            float,
            Field(alias="waitSeconds", ge=0, description="How long to wait for the refresh; at most 40"),
        ] = MAX_WAIT_SECONDS,
    ) -> Annotated[CallToolResult, ChangesReply]:
        """Run a finished run's question again as a new run, past the cache, and return the new, changed and
        vanished sources and statements. While the reply has a `cursor`, call again with it: the refresh is
        still running, or there is more. research_get gives the new report."""
        app, reported = state.app, -1

        async def progress(run: RunRecord) -> None:
            nonlocal reported
            if run.pages > reported:  # The protocol wants progress to rise with each notification.
                reported = run.pages
                await ctx.report_progress(run.pages, message=describe(run))

        # A cursor is the new run's id, and after a dot the place in its changes.
        named, _, place = (cursor or "").partition(".")
        new_id = _go_on(app, run_id, named) if cursor else app.jobs.refresh(run_id)
        await app.jobs.wait(new_id, min(wait_seconds, MAX_WAIT_SECONDS), progress)
        record = app.store.runs.get(new_id)
        if record.status is Status.FAILED:
            raise CitecrawlError(
                f'{record.error} To try again, call research_refresh with run_id "{new_id}".'
            )
        return _present(await run_sync(changes, app.store.runs, new_id), place)


def _go_on(app: App, run_id: str, named: str) -> str:
    """The refresh that a cursor names, taken up again if a restart interrupted it."""
    runs = app.store.runs
    asked = runs.get(run_id).id
    try:
        record = runs.get(named)
    except NotFoundError:
        record = None
    if not record or not record.request.refreshes or asked not in (record.request.refreshes, record.id):
        raise UsageError(f"The cursor is not from a refresh of run {asked}; pass the one in the last reply.")
    return app.jobs.resume(record.id) if record.status is Status.INTERRUPTED else record.id


def _present(found: Changes, place: str) -> CallToolResult:
    parts = {
        "text": Part(render_changes(found), share=4, shown=False),
        "statements": Part(found.statements, share=3, shown=False),
        "sources": Part(found.sources, share=2, shown=False),
        "limitations": Part(found.limitations, shown=False),
    }
    try:
        taken, following = take(parts, place, used_bytes=2000 + len(found.query.encode()))
    except UsageError:  # Its advice, to call without a cursor, would start another crawl.
        raise UsageError(
            f'The cursor does not fit these changes; start them over with cursor "{found.run_id}".'
        ) from None
    cursor, step = None, None
    if found.changed is None or following:
        cursor = f"{found.run_id}.{following}" if following and found.changed is not None else found.run_id
        step = "The refresh is still going." if found.changed is None else "There is more."
        step += f' Call research_refresh with run_id "{found.previous_run_id}" and cursor "{cursor}".'
    text = taken.pop("text")
    result = ChangesReply(**{**dict(found), **taken}, cursor=cursor, next_step=step)
    head = f"Run {found.run_id}: {found.status}. {UNTRUSTED}"
    return reply(result, head, place and f"Continued. {found.summary}", text, step)
