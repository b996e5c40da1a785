"""Builds every part, and closes them on every way out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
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


@dataclass(frozen=True, slots=True)
class App:
    settings: Settings
    store: Store
    reader: Reader
    search: Search
    jobs: Jobs


@asynccontextmanager
async def open_app(settings: Settings, pacers: tuple[Pacer, Pacer] | None = None) -> AsyncIterator[App]:
    """Runs that are under way when the block ends are left interrupted, and can be resumed."""
    with open_store(settings) as store:
        async with (
            open_reader(settings, store.pages, pacers) as reader,
            open_search(settings) as search,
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
async def open_search(settings: Settings) -> AsyncIterator[Search]:
    rules = AddressRules(settings.allow_hosts, settings.only_allowed_hosts)
    client = SearchClient(rules, settings.timeout_ms / 1000)
    try:
        yield Search(client, providers_for(settings), settings.search)
    finally:
        with anyio.CancelScope(shield=True):
            await client.aclose()
