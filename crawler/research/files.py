"""A file that the user names on the command line, as a capture. No MCP tool reaches this."""

from pathlib import Path

from crawler.errors import CitecrawlError, UsageError
from crawler.model import Capture, now
from crawler.net import limits


def capture_file(path: Path) -> Capture:
    try:
        with path.open("rb") as file:
            body = file.read(limits.MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"{path} can't be read ({error.strerror}); give a file or an http(s) URL."
        ) from error
    if not body:
        raise CitecrawlError(f"{path} is empty; save it again.")
    if miss := limits.oversize(str(path), body):
        raise CitecrawlError(f"{path} was not read. {miss.detail} Save the part that you need.")
    address = path.resolve().as_uri()
    return Capture(address, address, 200, "", body, now(), own_copy=True)
