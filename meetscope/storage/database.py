"""One SQLite file, shared safely between threads and between processes."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from meetscope.errors import READ_ONLY, UnwritableError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Database:
    def __init__(self, path: Path, damaged: Callable[[], Exception]) -> None:
        """`damaged` makes the error to raise if the file turns out not to be whole."""
        self.path, self.damaged = path, damaged
        self._lock = threading.RLock()
        self._rollbacks = 0
        self._is_discarded = False
        with self._in_plain_words():
            self._connection = _connect(path)

    def run(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._in_plain_words():
            return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock, self._in_plain_words():
            self._connection.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        """Unlike SQLite's own, this stays within the transaction."""
        for statement in script.split(";"):
            self.run(statement)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._in_plain_words():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                with self._connection:
                    yield
            except BaseException:
                self._rollbacks += 1
                raise

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def create(self, schema: str, version: int = 1) -> None:
        """Lay out an empty file, unless another process just has."""
        if self.version == 0:
            with self.transaction():
                if self.version == 0:
                    self.run_script(f"{schema}; PRAGMA user_version = {version}")

    def state(self) -> tuple[int, int, int]:
        """Changes whenever this or any other process writes, and when a write is taken back."""
        with self._lock:
            others = self.value("PRAGMA data_version")
            return others, self._connection.total_changes, self._rollbacks

    def copy_to(self, path: Path) -> None:
        """As it is at one instant, whoever is writing."""
        with self._lock, self._in_plain_words(), closing(_connect(path)) as copy:
            self._connection.backup(copy)

    @contextmanager
    def changed_in_memory(self) -> Iterator[None]:
        """Go on with a copy, which takes these changes and then no more."""
        with self._lock, self._in_plain_words():
            self._connection.backup(copy := _connect(":memory:"))
            self._connection.close()
            self._connection = copy
            yield
            self.run("PRAGMA query_only = ON")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def discard(self) -> None:
        """Close and delete it, in the order that Windows needs. Other threads then find it damaged."""
        self._is_discarded = True
        self.close()
        self.path.unlink(missing_ok=True)

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # Python's own complaints, such as text that is not UTF-8, come without a code.
            code = getattr(error, "sqlite_errorcode", None)
            is_operational = isinstance(error, sqlite3.OperationalError)
            if self._is_discarded or (is_operational if code is None else code & 0xFF in _DAMAGE):
                raise self.damaged() from error
            if code and code & 0xFF == sqlite3.SQLITE_READONLY:
                raise UnwritableError(READ_ONLY) from error
            if is_operational and code != sqlite3.SQLITE_ERROR:
                raise UnwritableError(str(error)) from error
            raise


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False)
    # The default rollback journal is kept: unlike a write-ahead log it holds no removed words,
    # and a reader needs no free disk space.
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    return connection
