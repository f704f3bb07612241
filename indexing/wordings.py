"""Each meeting's concordance, and the vocabulary of them all. Safe to delete."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from meetscope.indexing.concordance import ROW, Concordance
from meetscope.indexing.queries.sounds import sound_of
from meetscope.language.tokens import search_words, terms_of
from meetscope.meeting.record import Meeting
from meetscope.storage.asides import Aside
from meetscope.storage.cache import PADDING, open_cache
from meetscope.storage.catalogue import Entry
from meetscope.storage.database import as_json
from meetscope.structure.topic_matrix import Rarity, terms_by_minute

_VOCABULARY = {
    "terms": "(term TEXT PRIMARY KEY, minutes INTEGER, meetings INTEGER) WITHOUT ROWID",
    "words": """(word TEXT PRIMARY KEY, sound TEXT, said INTEGER, typed INTEGER, numbered INTEGER)
                WITHOUT ROWID""",
}
_SCHEMA = """
CREATE TABLE sizes (
    meeting INTEGER PRIMARY KEY, revision INTEGER, minutes INTEGER, slots INTEGER, size INTEGER);
CREATE TABLE concordances (
    meeting INTEGER PRIMARY KEY, padding BLOB,
    rows BLOB, text TEXT, speakers TEXT, ranges BLOB, tally BLOB);
""" + ";".join(f"CREATE TABLE {name} {columns}" for name, columns in _VOCABULARY.items())


class _Tally(msgspec.Struct):
    """What one meeting adds to the archive's vocabulary, kept so that it can be taken out again."""

    terms: dict[str, tuple[int, int]]
    """In how many minutes each tells a topic, and whether it is said at all."""
    words: dict[str, tuple[int, int, int]]
    """How often each is said, is typed, and is followed by a number."""

    @classmethod
    def of(cls, meeting: Meeting, minutes: Counter[str], asides: Iterable[Aside]) -> "_Tally":
        whole = (text for text in meeting.word_texts if not text.endswith("-"))
        spoken = [word for text in whole for word in search_words(text)]
        written = [w for aside in asides for text in aside.text.split() for w in search_words(text)]
        said, typed = Counter(spoken), Counter(written)
        numbered = Counter(word for word, after in pairwise(spoken + written) if after.isdecimal())
        terms = set(terms_of(said, meeting.language))
        return cls(
            {term: (minutes[term], int(term in terms)) for term in terms.union(minutes)},
            {word: (said[word], typed[word], numbered[word]) for word in said | typed},
        )


@dataclass(frozen=True)
class Totals:
    meetings: int
    minutes: int
    slots: int
    terms: int


class Wordings:
    def __init__(self, path: Path) -> None:
        self.db = open_cache(path, _SCHEMA)
        self._remembered = lru_cache(maxsize=256)(self.read)

    def revisions(self) -> dict[int, int]:
        return dict(self.db.run("SELECT meeting, revision FROM sizes"))

    def concordance(self, entry: Entry) -> Concordance | None:
        """None while another process is still indexing the meeting."""
        with suppress(LookupError):
            return self._remembered(entry.number, entry.revision)
        return None

    def speakers(self, entry: Entry) -> tuple[str, ...] | None:
        """As its concordance has them, and None as for that."""
        sql = """SELECT speakers FROM concordances JOIN sizes USING (meeting)
                 WHERE meeting = ? AND revision = ?"""
        names = self.db.value(sql, entry.number, entry.revision)
        return None if names is None else tuple(msgspec.json.decode(names))

    def put(self, entry: Entry, meeting: Meeting, asides: Iterable[Aside]) -> None:
        concordance, number = Concordance.of(entry.number, meeting), entry.number
        minutes = terms_by_minute(meeting)
        tally = _Tally.of(meeting, Counter(term for one in minutes for term in one), asides)
        sizes = sum(map(bool, minutes)), len(np.unique(concordance.slot)), len(concordance.rows)
        row = (
            concordance.rows.tobytes(),
            concordance.text,
            as_json(concordance.speakers),
            concordance.ranges.tobytes(),
            msgspec.msgpack.encode(tally),
        )
        with self.db.transaction():
            self.forget(number)
            self._count(tally, +1)
            self.db.run("INSERT INTO sizes VALUES (?, ?, ?, ?, ?)", number, entry.revision, *sizes)
            self.db.run(
                f"INSERT INTO concordances VALUES (?, {PADDING}, ?, ?, ?, ?, ?)", number, *row
            )

    def forget(self, number: int) -> None:
        with self.db.transaction():
            self._withdraw(number)
            for table in ("sizes", "concordances"):
                self.db.run(f"DELETE FROM {table} WHERE meeting = ?", number)

    def rewrite_vocabulary(self) -> None:
        """Onto fresh pages, since the old ones can keep copies of rows that were deleted."""
        with self.db.transaction():
            for name, columns in _VOCABULARY.items():
                self.db.run_script(
                    f"""CREATE TABLE fresh {columns}; INSERT INTO fresh SELECT * FROM {name};
                        DROP TABLE {name}; ALTER TABLE fresh RENAME TO {name}"""
                )
        self._remembered.cache_clear()

    def totals(self) -> Totals:
        sql = "SELECT count(*), total(minutes), total(slots), total(size) FROM sizes"
        return Totals(*map(int, self.db.run(sql)[0]))

    def rarity(self, terms: Iterable[str]) -> Rarity:
        return Rarity(self.totals().minutes, self._look_up("minutes", terms))

    def meetings_with(self, terms: Iterable[str]) -> dict[str, int]:
        return self._look_up("meetings", terms)

    def words_by_sound(self) -> list[tuple[str, str, int, int]]:
        return self.db.run("SELECT word, sound, said, typed FROM words WHERE sound != ''")

    def accented_words(self) -> list[str]:
        """The most said last."""
        return self.db.column("SELECT word FROM words WHERE word GLOB '*[^ -~]*' ORDER BY said")

    def is_mostly_numbered(self, word: str) -> bool:
        """As `version` and `room` may be."""
        sql = "SELECT numbered > 1 AND 4 * numbered >= said + typed FROM words WHERE word = ?"
        return bool(self.db.value(sql, word))

    def read(self, number: int, revision: int) -> Concordance:
        """Raises LookupError until this revision of the meeting has been indexed."""
        sql = """SELECT rows, text, speakers, ranges FROM concordances JOIN sizes USING (meeting)
                 WHERE meeting = ? AND revision = ?"""
        for rows, text, speakers, ranges in self.db.run(sql, number, revision):
            names = tuple(msgspec.json.decode(speakers))
            return Concordance(
                number,
                np.frombuffer(rows, ROW),
                text,
                names,
                np.frombuffer(ranges, np.int32).reshape(-1, 2),
            )
        raise LookupError(number)

    def _look_up(self, column: str, terms: Iterable[str]) -> dict[str, int]:
        sql = f"SELECT term, {column} FROM terms WHERE term IN (SELECT value FROM json_each(?))"
        return dict(self.db.run(sql, as_json(list(terms))))

    def _withdraw(self, number: int) -> None:
        if data := self.db.value("SELECT tally FROM concordances WHERE meeting = ?", number):
            tally = msgspec.msgpack.decode(data, type=_Tally)
            self._count(tally, -1)
            sql = "DELETE FROM terms WHERE term = ? AND minutes + meetings <= 0"
            self.db.run_many(sql, zip(tally.terms))
            self.db.run_many(
                "DELETE FROM words WHERE word = ? AND said + typed <= 0", zip(tally.words)
            )

    def _count(self, tally: _Tally, sign: int) -> None:
        self.db.run_many(
            """INSERT INTO terms VALUES (?1, ?2, ?3)
               ON CONFLICT DO UPDATE SET minutes = minutes + ?2, meetings = meetings + ?3""",
            ((term, sign * minutes, sign * said) for term, (minutes, said) in tally.terms.items()),
        )
        self.db.run_many(
            """INSERT INTO words VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT
               DO UPDATE SET said = said + ?3, typed = typed + ?4, numbered = numbered + ?5""",
            ((w, sound_of(w), *(sign * n for n in counts)) for w, counts in tally.words.items()),
        )
