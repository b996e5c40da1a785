"""Commands that crawl: `research` and `resume`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from crawler.cli.output import AsJson, check_writable, tell
from crawler.cli.runs import OutputFile, RunId, deliver
from crawler.cli.session import with_app

if TYPE_CHECKING:
    from crawler.app import App
    from crawler.research.run import Run

commands = typer.Typer()


@commands.command()
def research(
    query: Annotated[str, Argument(metavar="QUERY", help="The question, in quotes.")],
    depth: Annotated[
        str, Option(metavar="quick|standard|deep", help="A preset for the limits.")
    ] = "standard",
    max_depth: Annotated[int | None, Option(help="Links to follow from a seed (standard: 2).")] = None,
    max_branching: Annotated[int | None, Option(help="Links to take from one page (standard: 3).")] = None,
    max_findings: Annotated[int | None, Option(help="Stop at this many sources (standard: 40).")] = None,
    max_pages: Annotated[int | None, Option(help="Stop after this many pages (200).")] = None,
    seconds: Annotated[float | None, Option(help="Stop after this long (480).")] = None,
    threshold: Annotated[
        float | None, Option(help="The score a source needs, 0 to 1 (set from the seeds).")
    ] = None,
    seed: Annotated[list[str] | None, Option(metavar="URL", help="Start here too. Repeatable.")] = None,
    no_search: Annotated[bool, Option("--no-search", help="Start from the seeds alone.")] = False,
    search: Annotated[list[str] | None, Option(metavar="PROVIDERS", help="Search with these only.")] = None,
    also: Annotated[list[str] | None, Option(metavar="QUERY", help="Another wording or language.")] = None,
    include_domain: Annotated[list[str] | None, Option(metavar="DOMAIN", help="Read only these.")] = None,
    exclude_domain: Annotated[list[str] | None, Option(metavar="DOMAIN", help="Never read these.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Leave out pages dated before this.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Leave out pages dated after this.")] = None,
    output: OutputFile = None,
    as_json: AsJson = False,
) -> None:
    """Search, crawl, and print a cited report."""
    from crawler.research.request import make_budget, make_request

    budget = make_budget(
        depth,
        max_depth=max_depth,
        max_branching=max_branching,
        max_findings=max_findings,
        max_pages=max_pages,
        seconds=seconds,
        threshold=threshold,
    )
    request = make_request(
        query,
        budget,
        seeds=seed or (),
        search=not no_search,
        providers=search or (),
        also=also or (),
        include_domains=include_domain or (),
        exclude_domains=exclude_domain or (),
        since=since,
        until=until,
    )
    _see_through(lambda app: app.jobs.start(request), output, as_json)


@commands.command()
def resume(run: RunId, output: OutputFile = None, as_json: AsJson = False) -> None:
    """Finish a run that was stopped, without reading its stored pages again."""
    _see_through(lambda app: app.jobs.resume(run), output, as_json)


def _see_through(begin: Callable[["App"], str], output: Path | None, as_json: bool) -> None:
    from crawler.cli.progress import live_progress
    from crawler.model import Status
    from crawler.research.run import load

    async def work(app: "App") -> "Run":
        run_id = begin(app)
        with live_progress() as progress:
            await app.jobs.wait(run_id, progress=progress)
        return load(app.store.runs, run_id)

    if output:
        check_writable(output)
    run = with_app(work)
    if run.record.status is Status.INTERRUPTED:
        deliver(run, output, as_json)
        tell(f"Interrupted. Go on with: citecrawl resume {run.record.id}")
        raise typer.Exit(130)
    try:
        deliver(run, output, as_json)
    finally:
        tell(f"Stored as run {run.record.id}")
