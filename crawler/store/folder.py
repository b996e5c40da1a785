"""The data folder, opened: every store that lives in it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from crawler.settings import Settings
from crawler.store.database import Database
from crawler.store.history import HistoryStore
from crawler.store.memory import MemoryStore
from crawler.store.pages import PageStore
from crawler.store.runs import RunStore


@dataclass(frozen=True, slots=True)
class Store:
    database: Database
    pages: PageStore
    runs: RunStore
    memory: MemoryStore
    history: HistoryStore


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    with closing(Database(settings.home)) as database:
        pages = PageStore(database, settings.cache_ttl_seconds, settings.cache_max_mb * 1_000_000)
        yield Store(database, pages, RunStore(database, pages), MemoryStore(database), HistoryStore(database))
