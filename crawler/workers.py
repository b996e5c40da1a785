"""Extraction in worker processes: off the event loop, and killable when a page hangs or crashes a parser.

`python -m crawler.workers` is a worker. It reads pickled captures from stdin and answers on stdout.
"""

import logging
import os
import pickle
import struct
import subprocess
import sys
from contextlib import suppress

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from crawler.model import Capture, Miss, Outcome, Page

EXTRACT_SECONDS = 60
PAGES_PER_WORKER = 500
MAX_WORKERS = min(4, os.cpu_count() or 1)

_LENGTH = struct.Struct("!Q")


def _frame(value: Capture | Page | Miss) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


class _Worker:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._input = process.stdin
        self._output = BufferedByteReceiveStream(process.stdout)
        self.pages = 0

    @classmethod
    async def start(cls) -> "_Worker":
        # -P: a folder named `crawler` in the user's working directory must not be imported in our place.
        command = [sys.executable, "-P", "-W", "ignore", "-m", __name__]
        env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        with anyio.CancelScope(shield=True):
            process = await anyio.open_process(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None,
                env=env,
                start_new_session=True,
            )
        return cls(process)

    async def extract(self, capture: Capture) -> Page | Miss:
        self.pages += 1
        await self._input.send(_frame(capture))
        (length,) = _LENGTH.unpack(await self._output.receive_exactly(_LENGTH.size))
        result: Page | Miss = pickle.loads(await self._output.receive_exactly(length))
        return result

    async def kill(self) -> None:
        with anyio.CancelScope(shield=True):
            with suppress(ProcessLookupError):
                self._process.kill()
            with suppress(OSError, anyio.BrokenResourceError):
                await self._process.aclose()


class Extractor:
    def __init__(self, timeout_seconds: float = EXTRACT_SECONDS) -> None:
        self._timeout_seconds = timeout_seconds
        self._slots = anyio.Semaphore(MAX_WORKERS)
        self._idle: list[_Worker] = []
        self._warmed = False

    async def warm(self) -> None:
        """Start the first worker, so that its imports overlap with the first download."""
        if not self._warmed:
            self._warmed = True
            self._idle.append(await _Worker.start())

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().kill()

    async def extract(self, capture: Capture) -> Page | Miss:
        async with self._slots:
            worker = self._idle.pop() if self._idle else await _Worker.start()
            result = None
            try:
                with anyio.fail_after(self._timeout_seconds):
                    result = await worker.extract(capture)
                return result
            except TimeoutError:
                detail = f"Taking out its text took more than {self._timeout_seconds:g} seconds."
                return Miss(capture.url, Outcome.TIMEOUT, detail)
            except (anyio.IncompleteRead, anyio.BrokenResourceError, OSError):
                return Miss(capture.url, Outcome.UNREADABLE, "The text extractor crashed on it.")
            finally:
                if result is not None and worker.pages < PAGES_PER_WORKER:
                    self._idle.append(worker)
                else:
                    await worker.kill()


def _serve() -> None:
    source, sink = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library that prints must not corrupt the answers.
    logging.disable(logging.ERROR)  # What a parser makes of a bad page is in the result.
    from crawler.extract.page import extract

    with suppress(BrokenPipeError), sink:
        while header := source.read(_LENGTH.size):
            sink.write(_frame(extract(pickle.loads(source.read(*_LENGTH.unpack(header))))))
            sink.flush()


if __name__ == "__main__":
    _serve()
