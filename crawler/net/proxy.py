"""The guard: a local HTTP proxy through which all page traffic leaves, Chromium's and our own.

A connection that is refused or fails is dropped, never answered with a status that could pass for the site's.
The client sees a network error, and `Guard.explain` gives the reason.
"""

import asyncio
import os
import socket
from collections import OrderedDict
from contextlib import suppress
from types import TracebackType
from typing import Self
from urllib.parse import urlsplit

from crawler import urls
from crawler.model import Miss, Outcome
from crawler.net.addresses import RefusedError, canonical_host
from crawler.net.dial import Connection, Dialer

_END_OF_HEAD = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"proxy-authorization:", b"keep-alive:")
_REMEMBERED_FAILURES = 1000
_BROKEN = (OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError)


class Guard:
    def __init__(self, dialer: Dialer) -> None:
        self._dialer = dialer
        self._failures: OrderedDict[tuple[str, int], tuple[Outcome, str]] = OrderedDict()
        self._relays: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, backlog=512)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._server.close()
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)

    def refusal(self, url: str) -> Miss | None:
        """The miss for an address that the rules refuse without a look-up."""
        try:
            self._dialer.rules.check(urls.host(url), urls.port(url))
        except RefusedError as error:
            return Miss(url, Outcome.REFUSED_ADDRESS, str(error))
        return None

    def explain(self, url: str, otherwise: str) -> Miss:
        """The miss for a request that ended in a network error."""
        failure = self._failures.get((urls.host(url), urls.port(url)))
        return Miss(url, *(failure or (Outcome.NETWORK_ERROR, otherwise)))

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        relay = asyncio.create_task(self._serve(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(RefusedError, *_BROKEN):
            request, *headers = (await reader.readuntil(_END_OF_HEAD))[:-4].split(b"\r\n")
            method, target, version = request.decode("latin-1").split(" ")
            tunnel = method == "CONNECT"
            parts = urlsplit(f"http://{target}" if tunnel else target)
            if parts.scheme != "http" or not parts.hostname:
                return
            site_reader, site_writer = await self._dial(canonical_host(parts.hostname), parts.port or 80)
            if tunnel:
                writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                path = target[len("http://") + len(parts.netloc) :] or "/"
                site_writer.write(_closing_head(f"{method} {path} {version}".encode("latin-1"), headers))
            pumps = [
                asyncio.create_task(_pump(reader, site_writer)),
                asyncio.create_task(_pump(site_reader, writer, is_reply=not tunnel)),
            ]
            try:
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
            finally:
                site_writer.transport.abort()
                for pump in pumps:
                    pump.cancel()

    async def _dial(self, host: str, port: int) -> Connection:
        try:
            connection = await self._dialer.dial(host, port)
        except (RefusedError, OSError) as error:
            self._failures[host, port] = _describe(host, error)
            if len(self._failures) > _REMEMBERED_FAILURES:
                self._failures.popitem(last=False)
            raise
        self._failures.pop((host, port), None)
        return connection


def _describe(host: str, error: RefusedError | OSError) -> tuple[Outcome, str]:
    if isinstance(error, RefusedError):
        return Outcome.REFUSED_ADDRESS, str(error)
    if isinstance(error, socket.gaierror):
        return Outcome.NETWORK_ERROR, f"The name {host} could not be resolved."
    reason = os.strerror(error.errno).lower() if error.errno else "no answer"
    return Outcome.NETWORK_ERROR, f"{host} could not be reached ({reason})."


def _closing_head(first_line: bytes, headers: list[bytes]) -> bytes:
    """One exchange per connection: a client would reuse a kept one for another host, which was not dialled."""
    kept = [header for header in headers if not header.lower().startswith(_HOP_HEADERS)]
    return b"\r\n".join([first_line, *kept, b"Connection: close"]) + _END_OF_HEAD


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter, is_reply: bool = False) -> None:
    with suppress(*_BROKEN):
        while is_reply:
            lines = []
            while line := (await source.readuntil(b"\n")).rstrip(b"\r\n"):
                lines.append(line)
                if len(lines) > 1000:
                    return
            status, *headers = lines
            sink.write(_closing_head(status, headers))
            await sink.drain()
            is_reply = status.partition(b" ")[2].startswith(b"1")  # An interim reply: the real one follows.
        while chunk := await source.read(65536):
            sink.write(chunk)
            await sink.drain()
