"""The head of an HTTP message, as the guard reads and rewrites it."""

import asyncio
from collections.abc import Sequence

MAX_HEAD_BYTES = 256 * 1024
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"proxy-authorization:", b"keep-alive:")


async def read_head(source: asyncio.StreamReader) -> list[bytes]:
    """Its lines, at least one. Raises `ValueError` for what is no head, and `ConnectionError` at the end."""
    lines, size = [], 0
    while line := await source.readline():
        size += len(line)
        if size > MAX_HEAD_BYTES:
            raise ValueError("The head is too long.")
        if line := line.rstrip(b"\r\n"):
            lines.append(line)
        elif lines:
            return lines
    raise ConnectionResetError


def status_of(line: bytes) -> int:
    return int(line.partition(b" ")[2].lstrip()[:3])


def head(lines: Sequence[bytes]) -> bytes:
    return b"\r\n".join(lines) + b"\r\n\r\n"


def closing_head(first_line: bytes, headers: Sequence[bytes], added: Sequence[bytes] = ()) -> bytes:
    """One exchange per connection: a client would reuse a kept one for another host, which was not dialled."""
    kept = [header for header in headers if not header.lower().startswith(_HOP_HEADERS)]
    return head([first_line, *kept, *added, b"Connection: close"])
