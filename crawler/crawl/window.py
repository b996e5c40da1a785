"""Reads in flight, handed back in the order in which they were started, however fast each one is."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import anyio
from anyio.abc import TaskGroup

from crawler.model import Lead, Miss, Page, StopReason

Read = Callable[[str], Awaitable[Page | Miss]]


class Halt:
    """Stops a run's waiting from outside, and leaves it free to judge what it has already read."""

    def __init__(self) -> None:
        self.reason: StopReason | None = None
        self._scopes: set[anyio.CancelScope] = set()

    def call(self, reason: StopReason) -> None:
        self.reason = self.reason or reason
        for scope in self._scopes:
            scope.cancel()

    @contextmanager
    def scope(self) -> Iterator[None]:
        with anyio.CancelScope() as scope:
            if self.reason:
                scope.cancel()
            self._scopes.add(scope)
            try:
                yield
            finally:
                self._scopes.discard(scope)


@dataclass(slots=True)
class _Slot:
    lead: Lead
    done: anyio.Event = field(default_factory=anyio.Event)
    result: Page | Miss | None = None


class Window:
    def __init__(self, tasks: TaskGroup, read: Read, halt: Halt) -> None:
        self._tasks = tasks
        self._read = read
        self._halt = halt
        self._slots: deque[_Slot] = deque()
        self.started = 0

    def __len__(self) -> int:
        return len(self._slots)

    def start(self, lead: Lead) -> None:
        self._slots.append(_Slot(lead))
        self._tasks.start_soon(self._fill, self._slots[-1])
        self.started += 1

    async def pages(self) -> list[Page]:
        """Waits for every read in flight, and leaves them in the window."""
        for slot in self._slots:
            await slot.done.wait()
        return [slot.result for slot in self._slots if isinstance(slot.result, Page)]

    async def next(self) -> tuple[Lead, Page | Miss | None]:
        """The oldest read. Its result is None if it was halted."""
        slot = self._slots.popleft()
        await slot.done.wait()
        return slot.lead, slot.result

    async def _fill(self, slot: _Slot) -> None:
        with self._halt.scope():
            slot.result = await self._read(slot.lead.url)
        slot.done.set()
