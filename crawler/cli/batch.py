"""The `batch` command: its flags. What it does is in `batch_session`, which loads only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from crawler.cli.output import AsJson
from crawler.errors import UsageError

AT_ONCE = 3

commands = typer.Typer()


@commands.command()
def batch(
    file: Annotated[
        Path, Argument(metavar="FILE", help="One question a line, or a CSV with a query column.")
    ],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print how each row is read, and run nothing.")
    ] = False,
    restart: Annotated[bool, Option("--restart", help="Do not go on with an interrupted batch.")] = False,
    at_once: Annotated[
        int | None, Option(metavar="N", help=f"Queries to run here at the same time ({AT_ONCE}).")
    ] = None,
    broker: Annotated[str | None, Option(metavar="URL", help="Run on this broker's workers.")] = None,
    depth: Annotated[
        str | None, Option(metavar="quick|standard|deep", help="A preset for the limits.")
    ] = None,
    max_depth: Annotated[int | None, Option(help="Links to follow from a seed.")] = None,
    max_branching: Annotated[int | None, Option(help="Links to take from one page.")] = None,
    max_findings: Annotated[int | None, Option(help="Stop a query at this many sources.")] = None,
    max_pages: Annotated[int | None, Option(help="Stop a query after this many pages.")] = None,
    seconds: Annotated[float | None, Option(help="Stop a query after this long.")] = None,
    threshold: Annotated[float | None, Option(help="The score a source needs, 0 to 1.")] = None,
    seed: Annotated[list[str] | None, Option(metavar="URL", help="Start here too. Repeatable.")] = None,
    no_search: Annotated[bool, Option("--no-search", help="Start from the seeds alone.")] = False,
    search: Annotated[list[str] | None, Option(metavar="PROVIDERS", help="Search with these only.")] = None,
    include_domain: Annotated[list[str] | None, Option(metavar="DOMAIN", help="Read only these.")] = None,
    exclude_domain: Annotated[list[str] | None, Option(metavar="DOMAIN", help="Never read these.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Leave out pages dated before this.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Leave out pages dated after this.")] = None,
    as_json: AsJson = False,
) -> None:
    """Research every question in a file.

    The flags from --depth to --until hold for the rows that leave that column empty. After an interruption,
    the same command goes on where it stopped.
    """
    from crawler.batch.questions import read_questions
    from crawler.cli.batch_tables import show_notes, show_reading
    from crawler.research.request import listed
    from crawler.settings import broker_url

    flags: dict[str, Any] = {
        "depth": depth,
        "max_depth": max_depth,
        "max_branching": max_branching,
        "max_findings": max_findings,
        "max_pages": max_pages,
        "seconds": seconds,
        "threshold": threshold,
        "seed": seed,
        "no_search": no_search,
        "search": search,
        "include_domain": include_domain,
        "exclude_domain": exclude_domain,
        "since": since,
        "until": until,
    }
    broker = broker_url(broker)
    if broker and at_once is not None:
        raise UsageError('--at-once is for a batch that runs here; leave it out, or add --broker "".')
    questions = read_questions(file, {name: value for name, value in flags.items() if value is not None})
    show_notes(questions)
    if dry_run:
        show_reading(questions.rows, as_json)
        raise typer.Exit(1 if any(row.problem for row in questions.rows) else 0)

    from crawler.cli.batch_session import here, on_workers, see_through

    runner = (
        on_workers(broker) if broker else here(AT_ONCE if at_once is None else at_once, listed(search or ()))
    )
    raise typer.Exit(see_through(file, questions.rows, runner, restart, as_json))
