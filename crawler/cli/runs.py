"""Commands on stored runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, check_writable, show, show_json, tell, write
from crawler.cli.session import stored
from crawler.export import formats
from crawler.plain import counted

if TYPE_CHECKING:
    from crawler.research.run import Run


def _of_a_format_we_write(output: Path | None) -> Path | None:
    """Refuses a name such as brief.pdf before the crawl, not after it."""
    if output:
        formats.of_file(output)
    return output


RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or its first characters.")]
OutputFile = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write it here, as the suffix says: .md, .html, .docx, .json, .csv, .ris, .bib or .zip.",
        callback=_of_a_format_we_write,
    ),
]

commands = typer.Typer()


@commands.command("runs")
def list_runs(as_json: AsJson = False) -> None:
    """List the stored runs, newest first."""
    with stored() as store:
        records = store.runs.all()
    if as_json:
        show_json(
            [
                {
                    "run_id": run.id,
                    "query": run.request.query,
                    "status": run.status,
                    "stop_reason": run.stop_reason,
                    "created_at": run.created_at,
                    "findings": run.findings,
                }
                for run in records
            ]
        )
    elif not records:
        tell('No runs yet. Start one with: citecrawl research "your question"')
    else:
        show(f"{'RUN':12}  {'STARTED (UTC)':16}  {'STATUS':11}  SOURCES  QUERY")
        for run in records:
            started = run.created_at[:16].replace("T", " ")
            show(f"{run.id}  {started}  {run.status:11}  {run.findings:7}  {run.request.query}")


@commands.command("show")
def show_run(run: RunId, output: OutputFile = None, as_json: AsJson = False) -> None:
    """Print a stored run's report."""
    from crawler.research.run import load

    if output:
        check_writable(output)
    with stored() as store:
        loaded = load(store.runs, run)
    deliver(loaded, output, as_json)


@commands.command()
def delete(run: RunId, as_json: AsJson = False) -> None:
    """Delete a run, and the pages that only it used."""
    with stored() as store:
        run_id = store.runs.get(run).id
        pages = store.runs.delete(run_id)
    if as_json:
        show_json({"run_id": run_id, "pages_removed": pages})
    else:
        show(f"Deleted run {run_id} and {counted(pages, 'stored page')}.")


def deliver(run: "Run", output: Path | None, as_json: bool) -> None:
    if output:
        format = formats.of_file(output) or ("json" if as_json else "md")
        with stored() as store:
            write(output, formats.as_file(run, format, store))
    if as_json:
        show_json(run.as_json())
    elif not output:
        show(run.markdown)
