"""The application that the tools share, open for as long as the server runs."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from crawler import settings
from crawler.app import App, open_app
from crawler.errors import CitecrawlError

log = logging.getLogger(__name__)


class State:
    def __init__(self) -> None:
        self._opened: App | CitecrawlError = CitecrawlError("The server has not started yet.")

    @property
    def app(self) -> App:
        if isinstance(self._opened, CitecrawlError):
            raise self._opened
        return self._opened

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            try:
                self._opened = await stack.enter_async_context(open_app(settings.load()))
            except CitecrawlError as error:
                # Clients hide why a server quit, so it stays up and every tool gives the reason.
                log.error("%s", error)
                self._opened = CitecrawlError(f"{error} Then restart this server.")
            yield
