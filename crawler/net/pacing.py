"""Keeps the requests to one host apart, across all runs in the process."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

import anyio

_FORGET_AFTER_SECONDS = 600


@dataclass(slots=True)
class _Host:
    lock: anyio.Lock = field(default_factory=anyio.Lock)
    free_at: float = 0


class Pacer:
    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}

    async def wait(self, url: str, interval_seconds: float) -> None:
        """Returns when it is this request's turn; the next turn comes `interval_seconds` later."""
        host = self._host(url)
        async with host.lock:
            # A loop, since `hold` may push the turn back meanwhile.
            while anyio.current_time() < host.free_at:  # noqa: ASYNC110
                await anyio.sleep_until(host.free_at)
            host.free_at = anyio.current_time() + interval_seconds

    def hold(self, url: str, seconds: float) -> None:
        """Leave the host alone for a while, as it asked."""
        host = self._host(url)
        host.free_at = max(host.free_at, anyio.current_time() + seconds)

    def _host(self, url: str) -> _Host:
        name = urlsplit(url).netloc.rpartition("@")[2]
        if name not in self._hosts:
            stale = anyio.current_time() - _FORGET_AFTER_SECONDS
            self._hosts = {n: h for n, h in self._hosts.items() if h.free_at > stale or h.lock.locked()}
            self._hosts[name] = _Host(free_at=anyio.current_time())
        return self._hosts[name]
