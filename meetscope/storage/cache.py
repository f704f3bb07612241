"""What is made from each meeting, stamped with what made it. Safe to delete."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from meetscope.storage.database import Database, as_json

PAGE_SIZE = 8192
PADDING = f"zeroblob({PAGE_SIZE})"
"""Stored before a value, this keeps it out of pages that hold other rows. SQLite overwrites its own
pages when it is deleted, so that no trace remains, and the large file need not be rewritten."""
_SCHEMA = """
CREATE TABLE stamps (meeting INTEGER, name TEXT, stamp TEXT, PRIMARY KEY (name, meeting));
CREATE TABLE results (
    meeting INTEGER, name TEXT, padding BLOB, data BLOB, PRIMARY KEY (meeting, name))
"""


class DamagedCacheError(Exception):
    """Something derived is not whole. Discarding it has it made afresh."""

    def __init__(self, path: Path, discard: Callable[[], None]) -> None:
        self.path, self.discard = path, discard


def open_cache(path: Path, schema: str) -> Database:
    database: Database = Database(path, lambda: DamagedCacheError(path, database.discard))
    database.run(f"PRAGMA page_size = {PAGE_SIZE}")
    database.create(schema)
    return database


class Cache:
    def __init__(self, path: Path, is_wanted: Callable[[int], bool]) -> None:
        self.db, self._is_wanted = open_cache(path, _SCHEMA), is_wanted

    def stamps(self, name: str) -> dict[int, str]:
        return dict(self.db.run("SELECT meeting, stamp FROM stamps WHERE name = ?", name))

    def stamp(self, number: int, name: str) -> str | None:
        sql = "SELECT stamp FROM stamps WHERE name = ? AND meeting = ?"
        stamp: str | None = self.db.value(sql, name, number)
        return stamp

    def result(self, number: int, name: str, stamp: str | None = None) -> bytes | None:
        """None if there is none, or if its stamp is not this one."""
        sql = """SELECT data FROM results JOIN stamps USING (meeting, name)
                 WHERE meeting = ? AND name = ? AND stamp = coalesce(?, stamp)"""
        data: bytes | None = self.db.value(sql, number, name, stamp)
        return data

    def results(self, name: str, numbers: Collection[int]) -> dict[int, bytes]:
        sql = """SELECT meeting, data FROM results
                 WHERE name = ? AND meeting IN (SELECT value FROM json_each(?))"""
        return dict(self.db.run(sql, name, as_json(list(numbers))))

    def put(self, number: int, stamp: str, results: Mapping[str, bytes]) -> None:
        """Nothing is kept for a meeting that was removed meanwhile."""
        with self.db.transaction():
            if not self._is_wanted(number):
                return
            for name, data in results.items():
                self.db.run("REPLACE INTO stamps VALUES (?, ?, ?)", number, name, stamp)
                self.db.run(f"REPLACE INTO results VALUES (?, ?, {PADDING}, ?)", number, name, data)

    def keep_only(self, numbers: Collection[int]) -> None:
        with self.db.transaction():
            gone = set(self.db.column("SELECT DISTINCT meeting FROM stamps")) - set(numbers)
            for table in ("stamps", "results"):
                self.db.run_many(f"DELETE FROM {table} WHERE meeting = ?", zip(gone))
