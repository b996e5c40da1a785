"""Results go to stdout and everything else to stderr, as text that can't command the terminal."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from crawler.errors import CitecrawlError, UsageError
from crawler.plain import harmless, json_text

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def prepare_streams() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, with ? for what it can't show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def show(text: str) -> None:
    print(harmless(text).rstrip("\n"), flush=True)


def show_json(value: Any, indent: int | None = 2) -> None:
    print(json_text(value, indent), flush=True)


def tell(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def check_writable(path: Path) -> None:
    """Before the work is done, not after."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give the name of a file.")
    if not path.parent.is_dir():
        raise UsageError(f"The folder {path.parent} does not exist; create it or choose another.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"{path} can't be written; check its permissions or choose another file.")


def write(path: Path, content: str | bytes) -> None:
    from crawler.store.files import write_atomically

    try:
        write_atomically(path, content.encode() if isinstance(content, str) else content)
    except OSError as error:
        cure = "close it if another program has it open, or choose another file"
        raise CitecrawlError(f"{path} can't be written ({error.strerror}); {cure}.") from error
    tell(f"Wrote {path}")
