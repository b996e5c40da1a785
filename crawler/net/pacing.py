"""Keeps the requests to one host apart, across all runs in the process."""

import math
from dataclasses import dataclass, field

import anyio

from crawler import urls

_FORGET_AFTER_SECONDS = 600


def host_name(url: str) -> str:
    """What is paced as one: a host's usual ports together, and each other port by itself."""
    port = urls.port(url)
    return urls.host(url) if port in (80, 443) else f"{urls.host(url)} {port}"


@dataclass(slots=True)
class _Host:
    lock: anyio.Lock = field(default_factory=anyio.Lock)
    free_at: float = 0
    held_until: float = 0
    held_seconds: float = 0
    """All its holds added up, which tells a waiting request how much of its wait was due to them."""

    @property
    def hold_left_seconds(self) -> float:
        return max(0, self.held_until - anyio.current_time())


class Pacer:
    def __init__(self, patience_seconds: float = math.inf) -> None:
        self._patience_seconds = patience_seconds
        self._hosts: dict[str, _Host] = {}

    async def wait(self, url: str, interval_seconds: float) -> float:
        """Returns 0 when it is this request's turn; the next turn comes `interval_seconds` later.

        If holds would keep it waiting beyond our patience, it gets no turn but the seconds still to go.
        """
        host = self._host(url)
        limit = host.held_seconds - host.hold_left_seconds + self._patience_seconds
        async with host.lock:
            while True:  # `hold` may push the turn back meanwhile.
                if (left := host.hold_left_seconds) and host.held_seconds > limit:
                    return left
                if anyio.current_time() >= host.free_at:
                    host.free_at = anyio.current_time() + interval_seconds
                    return 0
                await anyio.sleep_until(host.free_at)

    def hold(self, url: str, seconds: float) -> None:
        """Leave the host alone for a while, as it asked."""
        host = self._host(url)
        host.held_seconds += max(0, seconds - host.hold_left_seconds)
        host.held_until = max(host.held_until, anyio.current_time() + seconds)
        host.free_at = max(host.free_at, host.held_until)

    def _host(self, url: str) -> _Host:
        name = host_name(url)
        if name not in self._hosts:
            now = anyio.current_time()
            stale = now - _FORGET_AFTER_SECONDS
            self._hosts = {n: h for n, h in self._hosts.items() if h.free_at > stale or h.lock.locked()}
            self._hosts[name] = _Host(free_at=now, held_until=now)
        return self._hosts[name]
