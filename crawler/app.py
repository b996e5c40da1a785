"""Builds every part, and closes them on every way out."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import anyio

from crawler.jobs import Jobs
from crawler.net.addresses import AddressRules
from crawler.net.pacing import Pacer
from crawler.reader import Reader, open_reader
from crawler.research.deep import Researcher
from crawler.search.client import SearchClient
from crawler.search.engine import Search, providers_for
from crawler.settings import Settings
from crawler.store.folder import Store, open_store
from crawler.tasks import task_group

OPEN_FILES = 4096


@dataclass(frozen=True, slots=True)
class App:
    settings: Settings
    store: Store
    reader: Reader
    search: Search
    jobs: Jobs


@asynccontextmanager
async def open_app(
    settings: Settings, pacers: tuple[Pacer, Pacer] | None = None, search_pacer: Pacer | None = None
) -> AsyncIterator[App]:
    """Runs that are under way when the block ends are left interrupted, and can be resumed."""
    _allow_open_files()
    with open_store(settings) as store:
        async with (
            open_reader(settings, store.pages, pacers) as reader,
            open_search(settings, search_pacer) as search,
            task_group() as tasks,
        ):
            yield App(
                settings,
                store,
                reader,
                search,
                Jobs(tasks, Researcher(search, reader, store.runs), store),
            )
            tasks.cancel_scope.cancel()


@asynccontextmanager
async def open_search(settings: Settings, pacer: Pacer | None = None) -> AsyncIterator[Search]:
    rules = AddressRules(settings.allow_hosts, settings.only_allowed_hosts)
    client = SearchClient(rules, settings.timeout_ms / 1000, pacer)
    try:
        yield Search(client, providers_for(settings), settings.search)
    finally:
        with anyio.CancelScope(shield=True):
            await client.aclose()


def _allow_open_files() -> None:
    """macOS starts a process with room for 256, and the guard holds two sockets for each of a page's."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            with suppress(ValueError, OSError):  # The hard limit is lower.
                resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, hard))
