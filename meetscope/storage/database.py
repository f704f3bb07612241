"""One SQLite file, shared safely between threads and between processes."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

StorageError = sqlite3.OperationalError
"""A full disk, say, or a file that cannot be written."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(
            path, timeout=120, isolation_level=None, check_same_thread=False
        )
        # The default rollback journal is kept: unlike a write-ahead log it holds no removed words,
        # and a reader needs no free disk space.
        self._connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")

    def run(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock:
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def create(self, schema: str, version: int) -> None:
        """Lay out an empty file, unless another process just has."""
        with self.transaction():
            if self.value("PRAGMA user_version") == 0:
                for statement in schema.split(";"):
                    self.run(statement)
                self.run(f"PRAGMA user_version = {version}")

    def state(self) -> tuple[int, int]:
        """Changes whenever this or any other process writes."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    def close(self) -> None:
        self._connection.close()
