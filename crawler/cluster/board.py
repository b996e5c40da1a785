"""What submitters and workers keep in Redis: Celery's queue, and who wants a run, who has it, and its result.

A run is begun only under its lease, which lapses when its worker stops renewing it. So a message that comes
twice is harmless, and a submitter can send one again as soon as a lease has lapsed.
"""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from redis.lock import Lock

from crawler.cluster.broker import QUEUE_KEYS, URGENT, USUAL, Broker

TASK = "citecrawl.research.1"
"""Its number is that of the messages' format."""
KEEP_SECONDS = 14 * 24 * 3600
DRAFT_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Message:
    run_id: str
    request: dict[str, Any]
    lease_seconds: float
    """The submitter judges when a worker is lost, so it also tells the worker how long it may be silent."""


@dataclass(frozen=True, slots=True)
class Standing:
    wanted: bool
    taken: bool
    """Whether a worker has begun on it since it was last sent."""
    leased: bool
    delivered: bool


class Board:
    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self.celery = broker.celery()
        self._redis = broker.redis()

    def close(self) -> None:
        self._redis.close()
        self.celery.close()

    def standings(self, run_ids: Sequence[str]) -> list[Standing]:
        """All as of one moment."""
        with self._redis.pipeline() as pipe:
            for run_id in run_ids:
                for name in ("wanted", "taken", "lease", "result"):
                    pipe.exists(_key(name, run_id))
            found = pipe.execute()
        return [Standing(*map(bool, found[start : start + 4])) for start in range(0, len(found), 4)]

    def is_queue_empty(self) -> bool:
        return not self._redis.exists(*QUEUE_KEYS)

    def send(self, messages: Sequence[Message], urgent: bool = False) -> None:
        if not messages:
            return
        with self.celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            for message in messages:
                with self._redis.pipeline() as pipe:
                    pipe.set(_key("wanted", message.run_id), 1, ex=KEEP_SECONDS)
                    pipe.delete(_key("taken", message.run_id))
                    pipe.execute()
                self.celery.send_task(
                    TASK,
                    (message.run_id, message.request, message.lease_seconds),
                    priority=URGENT if urgent else USUAL,
                    connection=connection,
                    ignore_result=True,
                    retry=False,
                )

    def forget(self, run_id: str) -> None:
        self._redis.delete(*(_key(name, run_id) for name in ("wanted", "taken", "result")))

    def take(self, run_id: str, lease_seconds: float) -> Lock | None:
        """None if another worker has the run, or nobody waits for it any more."""
        lease: Lock = self._redis.lock(_key("lease", run_id), timeout=lease_seconds, thread_local=False)
        if not lease.acquire(blocking=False):
            return None
        (standing,) = self.standings([run_id])
        if standing.delivered or not standing.wanted:
            lease.release()
            return None
        self._redis.set(_key("taken", run_id), 1, ex=KEEP_SECONDS)
        return lease

    def give_back(self, run_id: str) -> None:
        """So that the end of its lease does not count as a lost worker."""
        self._redis.delete(_key("taken", run_id))

    def deliver(self, run_id: str, parts: Iterable[bytes]) -> None:
        """The result appears whole or not at all, and the first one stands."""
        draft = _key(f"draft:{secrets.token_hex(6)}", run_id)
        result = _key("result", run_id)
        try:
            for part in parts:
                with self._redis.pipeline() as pipe:
                    pipe.rpush(draft, part)
                    pipe.expire(draft, DRAFT_SECONDS)
                    pipe.execute()
            if self._redis.exists(_key("wanted", run_id)):
                with self._redis.pipeline() as pipe:
                    pipe.renamenx(draft, result)
                    pipe.expire(result, KEEP_SECONDS)
                    pipe.execute()
        finally:
            self._redis.delete(draft)

    def result(self, run_id: str) -> list[bytes]:
        """Fetched part by part, so that the broker never holds a second copy of the whole."""
        key = _key("result", run_id)
        return [cast(bytes, self._redis.lindex(key, position)) for position in range(self._redis.llen(key))]


def _key(name: str, run_id: str) -> str:
    return f"citecrawl:{name}:{run_id}"
