"""Opens a connection to the very address that the rules passed, so that a second look-up can't swap it."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address

from crawler.net.addresses import Address, AddressRules, authority, known_addresses
from crawler.net.heads import head, read_head, status_of
from crawler.net.upstream import Proxy, Upstream

CONNECT_SECONDS = 10
FALLBACK_SECONDS = 3
"""The time that one address gets while the host has others to try."""
LOOK_UP_SECONDS = 3
"""Behind a proxy, a name that takes longer counts as one that does not resolve here."""

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def look_up(host: str) -> Sequence[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = dict.fromkeys(ip_address(entry[4][0]) for entry in found)
    # IPv4 first: a broken IPv6 route is common, and it hangs where a missing one fails at once.
    return sorted(addresses, key=lambda address: address.version)


async def open_connection(address: Address, port: int) -> Connection:
    return await asyncio.open_connection(str(address), port)


@dataclass(frozen=True, slots=True)
class Dialer:
    rules: AddressRules
    resolve: Callable[[str], Awaitable[Sequence[Address]]] = look_up
    connect: Callable[[Address, int], Awaitable[Connection]] = open_connection
    upstream: Upstream = field(default_factory=Upstream)

    async def dial(self, host: str, port: int) -> Connection:
        """A connection that reaches the site, through a tunnel if need be. Raises as `route` does."""
        connection, proxy = await self.route("https", host, port)
        if proxy:
            try:
                await _open_tunnel(connection, proxy, host, port)
            except BaseException:
                connection[1].close()
                raise
        return connection

    async def route(self, scheme: str, host: str, port: int) -> tuple[Connection, Proxy | None]:
        """A connection to the site, or to the proxy for it. Raises `RefusedError`, `ProxyError` or `OSError`."""
        self.rules.check(host, port)
        proxy = self.upstream.proxy_for(scheme, host, port)
        addresses: Sequence[Address] = known_addresses(host)
        if proxy is None:
            async with asyncio.timeout(CONNECT_SECONDS):
                addresses = addresses or await self.resolve(host)
            return await self._first(self.rules.permitted(host, port, addresses), port), None
        with suppress(OSError):
            addresses = addresses or await asyncio.wait_for(self.resolve(host), LOOK_UP_SECONDS)
        if addresses and all(address.is_loopback for address in addresses):
            return await self._first(self.rules.permitted(host, port, addresses), port), None
        for address in addresses:  # The proxy may pick any of them.
            self.rules.permitted(host, port, [address])
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                own = known_addresses(proxy.host) or await self.resolve(proxy.host)
            return await self._first(own, proxy.port), proxy
        except OSError:
            raise proxy.error(f"({proxy.url}) could not be reached") from None

    async def _first(self, addresses: Sequence[Address], port: int) -> Connection:
        *first, last = addresses
        async with asyncio.timeout(CONNECT_SECONDS):
            for address in first:
                with suppress(OSError):
                    return await asyncio.wait_for(self.connect(address, port), FALLBACK_SECONDS)
            return await self.connect(last, port)


async def _open_tunnel(connection: Connection, proxy: Proxy, host: str, port: int) -> None:
    reader, writer = connection
    place = authority(host, port).encode()
    writer.write(head([b"CONNECT %b HTTP/1.1" % place, b"Host: %b" % place, *proxy.header_lines]))
    try:
        status = status_of((await asyncio.wait_for(read_head(reader), CONNECT_SECONDS))[0])
    except (OSError, ValueError):
        raise proxy.error(f"did not answer the request for {host}") from None
    if not 200 <= status < 300:
        raise proxy.refusal(status, host)
