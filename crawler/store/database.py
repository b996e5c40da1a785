"""The SQLite file: opened, checked and migrated, and shared safely by threads and processes."""

import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from crawler.errors import StoreError
from crawler.store.migrations import MIGRATIONS

FILE_NAME = "citecrawl.db"
BUSY_SECONDS = 30


def storable(text: str) -> str:
    """SQLite refuses half of a surrogate pair, which JSON and command lines can both carry."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._connection = sqlite3.connect(
                self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @property
    def version(self) -> int:
        with self._lock:
            return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def check(self) -> None:
        """Reads the whole file, and raises if it is damaged."""
        with self.reading() as db:
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute(begin)
            with self._connection:
                yield self._connection

    def _prepare(self) -> None:
        if self.version != len(MIGRATIONS):
            # Turning on the write-ahead log does not wait for other processes, as transactions do.
            with FileLock(self.folder / "migration.lock"):
                self._migrate()
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {pragma}")

    def _migrate(self) -> None:
        version = self.version
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} was written by a newer citecrawl (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}); upgrade citecrawl, or set CITECRAWL_HOME to another folder."
            )
        if version == 0:
            if self._connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("it holds tables that are not citecrawl's")
            self._connection.execute("PRAGMA auto_vacuum = FULL")
            self._connection.execute("PRAGMA journal_mode = WAL")
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            with self.writing() as db:
                for statement in statements:
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # Our own mistakes, not the store's.
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f"The store {self.path} can't be used ({getattr(error, 'strerror', None) or error}); "
                "check free space and permissions, or set CITECRAWL_HOME to another folder."
            ) from error
        except (sqlite3.DatabaseError, zlib.error, ValidationError) as error:
            raise StoreError(
                f"The store {self.path} is damaged ({str(error).splitlines()[0]}) and was left as it is; "
                "restore it from a backup, or move it aside to start a new one."
            ) from error
