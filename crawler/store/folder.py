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

    def sizes(self) -> dict[str, int]:
        with self.database.reading() as db:
            row = db.execute(
                "SELECT count(*) AS cache_size, coalesce(sum(bytes), 0) AS cache_bytes,"
                " (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size) AS store_bytes,"
                " (SELECT count(*) FROM runs) AS runs FROM cache"
            ).fetchone()
            return dict(row)


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    with closing(Database(settings.home)) as database:
        pages = PageStore(database, settings.cache_ttl_seconds, settings.cache_max_mb * 1_000_000)
        yield Store(database, pages, RunStore(database, pages), MemoryStore(database), HistoryStore(database))
