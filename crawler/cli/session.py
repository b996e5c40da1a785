"""Opens the application, or only the store, for the length of one command."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from crawler.app import App
    from crawler.store.folder import Store

T = TypeVar("T")


def with_app(work: Callable[["App"], Awaitable[T]]) -> T:
    """The first Ctrl-C interrupts the runs under way, which then report what they have. The next one quits."""
    import asyncio
    import signal

    import anyio

    from crawler import settings
    from crawler.app import open_app

    async def main() -> T:
        loop = asyncio.get_running_loop()
        with anyio.CancelScope() as scope:
            async with open_app(settings.load()) as app:

                def stop() -> None:
                    if not app.jobs.interrupt():
                        scope.cancel()

                for number in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
                try:
                    return await work(app)
                finally:
                    signal.signal(signal.SIGINT, signal.SIG_DFL)
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise KeyboardInterrupt

    return anyio.run(main)


@contextmanager
def stored() -> Iterator["Store"]:
    from crawler import settings
    from crawler.store.folder import open_store

    with open_store(settings.load()) as store:
        yield store
