"""What a client can attach to a conversation: memory, history, statistics and reports."""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError
from pydantic_core import to_json

from crawler import __version__
from crawler.errors import CitecrawlError, NotFoundError
from crawler.research.memory import entry_json
from crawler.research.run import load
from crawler.store.folder import Store
from crawler.store.node_import import import_node_files
from mcp_server.clipping import clip, head
from mcp_server.paging import REPLY_BYTES
from mcp_server.replies import UNTRUSTED
from mcp_server.state import State

LISTED = 100
JSON = "application/json"

Row = dict[str, Any]


def register(server: MCPServer[None], state: State) -> None:
    started = time.monotonic()

    async def read(render: Callable[[Store], str]) -> str:
        try:
            return await run_sync(render, state.app.store)
        except NotFoundError as error:
            raise ResourceNotFoundError(str(error)) from None
        except CitecrawlError as error:
            raise ResourceError(str(error)) from None

    @server.resource("research://memory", mime_type=JSON)
    async def memory() -> str:
        """The newest entries in memory. memory_search finds any entry, and gives it whole."""
        return await read(memory_text)

    @server.resource("research://history", mime_type=JSON)
    async def history() -> str:
        """The last 100 actions, newest first."""
        return await read(history_text)

    @server.resource("research://stats", mime_type=JSON)
    async def stats() -> str:
        """The size of the cache and of the store, and how long the server has run."""
        return await read(lambda store: stats_text(store, time.monotonic() - started))

    @server.resource("research://runs/{run_id}", mime_type="text/markdown")
    async def run(run_id: str) -> str:
        """The report of a research run."""
        return await read(lambda store: run_text(store, run_id))


def memory_text(store: Store) -> str:
    problems = import_node_files(store)
    rows = [entry_json(entry).model_dump() for entry in store.memory.newest(LISTED)]
    return _listing("memories", rows, store.memory.count(), problems, "memory_search", least_bytes=200)


def history_text(store: Store) -> str:
    problems = import_node_files(store)
    rows = [asdict(action) for action in store.history.newest(LISTED)]
    return _listing("history", rows, store.history.count(), problems, "`citecrawl history`", least_bytes=50)


def stats_text(store: Store, uptime_seconds: float) -> str:
    problems = import_node_files(store)
    sizes = {**store.sizes(), "memories": store.memory.count(), "history": store.history.count()}
    about = {"version": __version__, "uptime_seconds": round(uptime_seconds, 1)}
    return to_json({**about, **sizes, "limitations": problems}).decode()


def run_text(store: Store, run_id: str) -> str:
    run = load(store.runs, run_id).as_json()
    shown = head(run.report, REPLY_BYTES - 1000)
    if shown != run.report:
        whole_lines = shown.rpartition("\n")[0] or shown
        shown = f'{whole_lines}\n\nThe report goes on. Call research_get with run_id "{run.run_id}" for all of it.'
    return f"Run {run.run_id}: {run.status}. {UNTRUSTED}\n\n{shown}"


def _listing(
    name: str, rows: list[Row], total: int, problems: list[str], whole: str, least_bytes: int
) -> str:
    """To fit one reply, texts are cut as far as `least_bytes`, and only then are the oldest rows left out."""
    room, text_bytes = REPLY_BYTES - 1000 - len(to_json(problems)), REPLY_BYTES
    shown = list(rows)
    while len(to_json(shown)) > room:
        if text_bytes > least_bytes:
            text_bytes = max(least_bytes, text_bytes * 2 // 3)
            shown = [{field: _cut(value, text_bytes) for field, value in row.items()} for row in rows]
        else:
            shown.pop()
    limitations = list(problems)
    if len(shown) < total:
        limitations.append(f"These are the newest {len(shown)} of {total:,}; {whole} reaches the others.")
    if shown != rows[: len(shown)]:
        limitations.append(f"Long texts and lists are cut short; {whole} gives them whole.")
    return to_json({"total": total, name: shown, "limitations": limitations, "notice": UNTRUSTED}).decode()


def _cut(value: Any, max_bytes: int) -> Any:
    if isinstance(value, str):
        return clip(value, max_bytes)
    if isinstance(value, list | tuple):
        # Whole items only: half of an address leads somewhere else.
        kept = list(value[: max_bytes // 3])
        while kept and len(to_json(kept)) > max_bytes:
            kept.pop()
        return type(value)(kept)
    return value
