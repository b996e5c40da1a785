"""Pacing that holds across workers: a host's turn is a key in Redis that lasts for the interval."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import anyio
from anyio.to_thread import run_sync
from redis import Redis, RedisError

from crawler.net.pacing import Pacer, host_name

TIMEOUT_SECONDS = 2
"""For the pacers' client. Pages wait for its answers."""
ALONE_SECONDS = 5
"""How long a worker paces by itself after the broker has failed it, so that an outage spoils no run."""


class SharedPacer(Pacer):
    def __init__(self, redis: Redis, name: str, patience_seconds: float) -> None:
        super().__init__(patience_seconds)
        self._redis = redis
        self._name = name
        self._alone_until = 0.0

    async def wait(self, url: str, interval_seconds: float) -> float:
        if seconds := await super().wait(url, interval_seconds):
            return seconds
        patience = self._patience_seconds
        while monotonic() >= self._alone_until:
            held, busy = await run_sync(self._try_turn, host_name(url), math.ceil(interval_seconds * 1000))
            if held > patience:
                return held
            if not (held or busy):
                break
            patience -= held
            await anyio.sleep(held or busy)
        return 0

    def hold(self, url: str, seconds: float) -> None:
        super().hold(url, seconds)
        key, ms = _hold_key(host_name(url)), math.ceil(seconds * 1000)
        with self._or_alone():
            if ms and monotonic() >= self._alone_until and ms > self._redis.pttl(key):
                self._redis.set(key, 1, px=ms)

    def _try_turn(self, host: str, interval_ms: int) -> tuple[float, float]:
        """The seconds left of the host's hold, and of another request's turn. Both are 0 if the turn is ours."""
        key = f"citecrawl:{self._name}:{host}"
        with self._or_alone():
            if (held := self._redis.pttl(_hold_key(host))) > 0:
                return held / 1000, 0
            if interval_ms and not self._redis.set(key, 1, nx=True, px=interval_ms):
                return 0, max(1, self._redis.pttl(key)) / 1000
        return 0, 0

    @contextmanager
    def _or_alone(self) -> Iterator[None]:
        try:
            yield
        except RedisError:
            self._alone_until = monotonic() + ALONE_SECONDS


def _hold_key(host: str) -> str:
    return f"citecrawl:hold:{host}"
