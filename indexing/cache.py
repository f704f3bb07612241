"""Derived data, each piece stamped with the revision it was made from. Safe to delete."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from meetscope.indexing.concordance import ROW, Concordance
from meetscope.indexing.sounds import sound_of
from meetscope.language.tokens import tokens
from meetscope.meeting.record import Meeting
from meetscope.storage.database import Database
from meetscope.structure.topic_matrix import Rarity, terms_by_minute

_SCHEMA = """
CREATE TABLE wordings (
    meeting INTEGER PRIMARY KEY, revision INTEGER, minutes INTEGER, slots INTEGER, size INTEGER);
CREATE TABLE concordances (
    meeting INTEGER PRIMARY KEY, rows BLOB, text TEXT, speakers TEXT, ranges BLOB);
CREATE TABLE tallies (meeting INTEGER PRIMARY KEY, tally BLOB);
CREATE TABLE terms (term TEXT PRIMARY KEY, minutes INTEGER, meetings INTEGER) WITHOUT ROWID;
CREATE TABLE words (word TEXT PRIMARY KEY, sound TEXT, count INTEGER) WITHOUT ROWID;
CREATE TABLE stamps (meeting INTEGER, name TEXT, stamp TEXT, PRIMARY KEY (name, meeting));
CREATE TABLE results (meeting INTEGER, name TEXT, data BLOB, PRIMARY KEY (meeting, name))
"""
_TABLES_BY_MEETING = ("wordings", "concordances", "tallies", "stamps", "results")


class _Tally(msgspec.Struct):
    """What one meeting adds to the archive's vocabulary, kept so that it can be taken out again."""

    minutes_with: dict[str, int]
    words: dict[str, int]


@dataclass(frozen=True)
class Totals:
    meetings: int
    minutes: int
    slots: int
    terms: int


class Cache:
    def __init__(self, path: Path) -> None:
        self._db = Database(path)
        if self._db.value("PRAGMA user_version") == 0:
            # Concordances are read whole, and large pages make that a few system calls.
            self._db.run("PRAGMA page_size = 16384")
            self._db.create(_SCHEMA, 1)
        self.transaction = self._db.transaction
        self.state = self._db.state
        self.concordance = lru_cache(maxsize=256)(self._concordance)

    def revisions(self) -> dict[int, int]:
        return dict(self._db.run("SELECT meeting, revision FROM wordings"))

    def put_wording(
        self, number: int, revision: int, meeting: Meeting, concordance: Concordance
    ) -> None:
        minutes = terms_by_minute(meeting)
        words: Counter[str] = Counter()
        for word, count in Counter(meeting.word_texts).items():
            if not word.endswith("-"):
                for token in tokens(word):
                    words[token] += count
        tally = _Tally(Counter(term for minute in minutes for term in minute), words)
        sizes = sum(map(bool, minutes)), len(np.unique(concordance.slot)), len(concordance.rows)
        speakers = msgspec.json.encode(concordance.speakers)
        with self.transaction():
            self._withdraw(number)
            self._count(tally, +1)
            self._db.run("REPLACE INTO wordings VALUES (?, ?, ?, ?, ?)", number, revision, *sizes)
            self._db.run(
                "REPLACE INTO tallies VALUES (?, ?)", number, msgspec.msgpack.encode(tally)
            )
            row = (
                concordance.rows.tobytes(),
                concordance.text,
                speakers,
                concordance.ranges.tobytes(),
            )
            self._db.run("REPLACE INTO concordances VALUES (?, ?, ?, ?, ?)", number, *row)

    def forget(self, number: int) -> None:
        with self.transaction():
            self._withdraw(number)
            for table in _TABLES_BY_MEETING:
                self._db.run(f"DELETE FROM {table} WHERE meeting = ?", number)

    def compact(self) -> None:
        self._db.run("VACUUM")

    def totals(self) -> Totals:
        sql = "SELECT count(*), total(minutes), total(slots), total(size) FROM wordings"
        return Totals(*map(int, self._db.run(sql)[0]))

    def rarity(self, terms: Iterable[str]) -> Rarity:
        return Rarity(self.totals().minutes, self._look_up("minutes", terms))

    def meetings_with(self, terms: Iterable[str]) -> dict[str, int]:
        return self._look_up("meetings", terms)

    def words_by_sound(self) -> list[tuple[str, str, int]]:
        return self._db.run("SELECT word, sound, count FROM words WHERE sound != ''")

    def stamps(self, name: str) -> dict[int, str]:
        return dict(self._db.run("SELECT meeting, stamp FROM stamps WHERE name = ?", name))

    def stamp(self, number: int, name: str) -> str | None:
        sql = "SELECT stamp FROM stamps WHERE name = ? AND meeting = ?"
        stamp: str | None = self._db.value(sql, name, number)
        return stamp

    def result(self, number: int, name: str, stamp: str | None = None) -> bytes | None:
        """None if there is none, or if its stamp is not this one."""
        sql = """SELECT data FROM results JOIN stamps USING (meeting, name)
                 WHERE meeting = ? AND name = ? AND stamp = coalesce(?, stamp)"""
        data: bytes | None = self._db.value(sql, number, name, stamp)
        return data

    def results(self, name: str, numbers: list[int] | None = None) -> dict[int, bytes]:
        sql = """SELECT meeting, data FROM results
                 WHERE name = ? AND meeting IN (SELECT value FROM json_each(?))"""
        return dict(
            self._db.run(
                sql,
                name,
                msgspec.json.encode(
                    list(self.stamps(name)) if numbers is None else numbers
                ).decode(),
            )
        )

    def put_results(self, number: int, results: Mapping[str, tuple[str, bytes]]) -> None:
        """Stamps and data by name. Nothing is kept for a meeting that was removed meanwhile."""
        with self.transaction():
            if not self._db.run("SELECT 1 FROM wordings WHERE meeting = ?", number):
                return
            for name, (stamp, data) in results.items():
                self._db.run("REPLACE INTO stamps VALUES (?, ?, ?)", number, name, stamp)
                self._db.run("REPLACE INTO results VALUES (?, ?, ?)", number, name, data)

    def _concordance(self, number: int, revision: int) -> Concordance:
        """Raises LookupError until this revision of the meeting has been indexed."""
        sql = """SELECT rows, text, speakers, ranges FROM concordances JOIN wordings USING (meeting)
                 WHERE meeting = ? AND revision = ?"""
        for rows, text, speakers, ranges in self._db.run(sql, number, revision):
            names = tuple(msgspec.json.decode(speakers))
            return Concordance(
                np.frombuffer(rows, ROW),
                text,
                names,
                np.frombuffer(ranges, np.int32).reshape(-1, 2),
            )
        raise LookupError(number)

    def _look_up(self, column: str, terms: Iterable[str]) -> dict[str, int]:
        sql = f"SELECT term, {column} FROM terms WHERE term IN (SELECT value FROM json_each(?))"
        return dict(self._db.run(sql, msgspec.json.encode(list(terms)).decode()))

    def _withdraw(self, number: int) -> None:
        if data := self._db.value("SELECT tally FROM tallies WHERE meeting = ?", number):
            tally = msgspec.msgpack.decode(data, type=_Tally)
            self._count(tally, -1)
            self._db.run_many(
                "DELETE FROM terms WHERE term = ? AND minutes <= 0", zip(tally.minutes_with)
            )
            self._db.run_many("DELETE FROM words WHERE word = ? AND count <= 0", zip(tally.words))

    def _count(self, tally: _Tally, sign: int) -> None:
        self._db.run_many(
            """INSERT INTO terms VALUES (?1, ?2, ?3)
               ON CONFLICT DO UPDATE SET minutes = minutes + ?2, meetings = meetings + ?3""",
            ((term, sign * minutes, sign) for term, minutes in tally.minutes_with.items()),
        )
        self._db.run_many(
            "INSERT INTO words VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3",
            ((word, sound_of(word), sign * count) for word, count in tally.words.items()),
        )
