"""Gives each question of a batch its run's id, the same each time until the batch has come to its end.

So the runs themselves are all the record that is needed to go on after an interruption.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from crawler.batch.questions import Question
from crawler.errors import StoreError, UsageError
from crawler.model import Request
from crawler.store.files import write_atomically

_REQUEST = TypeAdapter(Request)


@dataclass(frozen=True, slots=True)
class Task:
    run_id: str
    request: Request


@dataclass(frozen=True, slots=True)
class Plan:
    tasks: dict[Question, Task]
    _mark: Path

    def finish(self) -> None:
        """The next batch of this file asks every question anew."""
        self._mark.unlink(missing_ok=True)


@contextmanager
def planned(home: Path, file: Path, questions: Sequence[Question], restart: bool = False) -> Iterator[Plan]:
    mark = home / "batches" / _digest(str(file.resolve()))
    lock = FileLock(mark.with_suffix(".lock"), timeout=1)
    try:
        lock.acquire()
        if restart or not mark.exists():
            write_atomically(mark, secrets.token_hex(16).encode())
        salt = mark.read_bytes().hex()
    except Timeout:
        raise UsageError(f"A batch of {file} is under way; wait for it, or stop it first.") from None
    except OSError as error:
        lock.release()
        raise StoreError(
            f"{mark} can't be written ({error.strerror}); check free space and permissions."
        ) from error
    seen: Counter[Request] = Counter()
    tasks = {}
    for question in questions:
        if request := question.request:
            seen[request] += 1
            # Without its defaults, so that a field that a later release adds changes nothing.
            asked = _REQUEST.dump_json(request, exclude_defaults=True).decode()
            tasks[question] = Task(_digest(f"{salt} {seen[request]} {asked}"), request)
    try:
        yield Plan(tasks, mark)
    finally:
        lock.release()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
