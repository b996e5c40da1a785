"""The tool that returns a run in another format. It writes no file."""

from typing import Annotated

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from crawler.errors import UsageError
from crawler.export import formats
from crawler.model import Status
from crawler.research.run import load
from crawler.store.folder import Store
from mcp_server.paging import Part, take
from mcp_server.replies import UNTRUSTED, reply
from mcp_server.state import State


class ExportReply(BaseModel):
    run_id: str
    format: formats.TextFormat
    file_name: str = Field(description="A name to save it under")
    text: str = Field(
        description="The export, or its next part. The parts, joined as they are, make the whole"
    )
    cursor: str | None = Field(description="Repeat the call with it for the rest")
    notice: str = UNTRUSTED


def register(server: MCPServer[None], state: State) -> None:
    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    async def research_export(
        run_id: Annotated[str, Field(description="From deep_research")],
        format: Annotated[
            str,
            Field(
                description="md, json or html: the report. ris, bibtex or csl: the sources, for a reference "
                "manager. csv: the sources as a table. figures: the figures as CSV"
            ),
        ] = "md",
        cursor: Annotated[
            str | None, Field(description="From the previous reply, to get the next part")
        ] = None,
    ) -> Annotated[CallToolResult, ExportReply]:
        """Return a run as text in another format: a bibliography for Zotero, a table, or the report. It writes
        no file. For Word or a zip with the cited pages, the user runs `citecrawl export`, which is also the
        better way to get html, since that takes many replies."""
        result = await run_sync(_export, state.app.store, run_id, formats.named(format), cursor)
        more = result.cursor and f'There is more. Repeat the call with cursor "{result.cursor}".'
        heading = f"Run {result.run_id} as {result.format}. {UNTRUSTED}"
        return reply(result, heading, result.text or "The run has no sources.", more)


def _export(store: Store, run_id: str, format: formats.Format, cursor: str | None) -> ExportReply:
    record, file_name = store.runs.get(run_id), formats.FILE_NAMES[format]
    if not formats.is_text(format):
        raise UsageError(
            f"The {format} format is not text, and this tool writes no file; "
            f"run `citecrawl export {record.id} --format {format} --output {file_name}`."
        )
    if record.status is Status.RUNNING:
        raise UsageError(f"Run {record.id} is still going; wait for it with research_get, then export it.")
    text = formats.as_text(load(store.runs, record.id), format, store)
    taken, following = take({"text": Part(text)}, cursor, used_bytes=1000)
    return ExportReply(
        run_id=record.id, format=format, file_name=file_name, text=taken["text"], cursor=following
    )
