"""Opens a connection to the very address that the rules passed, so that a second look-up can't swap it."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from ipaddress import ip_address

from crawler.net.addresses import Address, AddressRules, known_addresses

CONNECT_SECONDS = 10
FALLBACK_SECONDS = 3
"""The time that one address gets while the host has others to try."""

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

    async def dial(self, host: str, port: int) -> Connection:
        """Raises `RefusedError` or `OSError`."""
        self.rules.check(host, port)
        async with asyncio.timeout(CONNECT_SECONDS):
            *first, last = self.rules.permitted(host, port, known_addresses(host) or await self.resolve(host))
            for address in first:
                try:
                    return await asyncio.wait_for(self.connect(address, port), FALLBACK_SECONDS)
                except OSError:
                    continue
            return await self.connect(last, port)
