"""`worker`: runs the queries that `batch --broker` sends."""

import sys
from typing import Annotated

import typer

from crawler.cli.output import tell
from crawler.errors import UsageError

commands = typer.Typer()


@commands.command()
def worker(
    broker: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Redis or Valkey, as redis://HOST:6379."),
    ] = None,
    at_once: Annotated[int, typer.Option(metavar="N", help="How many queries to run at a time.")] = 2,
) -> None:
    """Run the queries that `batch --broker` sends, until Ctrl-C."""
    from crawler import settings
    from crawler.extras import require

    if sys.platform == "win32":
        raise UsageError("Celery's workers do not run on Windows; start this one on Linux, macOS or WSL.")
    require("cluster", "`citecrawl worker`")

    from crawler.cluster.broker import parse_broker
    from crawler.cluster.worker import serve
    from crawler.jobs import MAX_RUNS_AT_ONCE

    if not 1 <= at_once <= MAX_RUNS_AT_ONCE:
        raise UsageError(f"--at-once must be from 1 to {MAX_RUNS_AT_ONCE}.")
    if not (broker := settings.broker_url(broker)):
        raise UsageError("A worker needs a broker; give --broker redis://HOST:6379 or set CITECRAWL_BROKER.")
    serve(parse_broker(broker), settings.load(), at_once, tell)
