"""How the files of a removed meeting are known again, by hashes that keep none of its words."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath
from typing import Self

import msgspec

from meetscope.meeting.comparison import run_hashes
from meetscope.meeting.record import Meeting
from meetscope.storage.database import Database, as_json
from meetscope.storage.files import Place, digest_of

_PASSAGE = 6
"""Words: too many to guess from their hash."""
_PASSAGES = 32


class Tombstone(msgspec.Struct, frozen=True, omit_defaults=True):
    marks: set[str]
    """The ids of its transcripts; the digests of its exports; those of its other files, both bare
    and by `mark_in`."""
    namesakes: set[str] = set()
    """Of the folders and names that its files shared."""
    passages: list[list[int]] = []
    """Of each transcript, a sample."""
    day: str = ""

    def knowing(self, transcript: Meeting, date: str | None, places: Iterable[Place]) -> Self:
        passages = sorted(passages_in(transcript))[:_PASSAGES]
        return msgspec.structs.replace(
            self,
            namesakes=self.namesakes | set(map(_namesake_mark, places)),
            passages=self.passages if passages in self.passages else [*self.passages, passages],
            day=self.day or date or "",
        )

    def has_namesake(self, place: Place) -> bool:
        return _namesake_mark(place) in self.namesakes

    def share_among(self, passages: set[int]) -> float:
        shares = (len(passages.intersection(own)) / len(own) for own in self.passages if own)
        return max(shares, default=0)


def passages_in(transcript: Meeting) -> set[int]:
    return set(run_hashes(transcript, _PASSAGE).tolist())


def mark_in(place: Place, digest: str) -> str:
    """For a file in one folder. The same standing agenda in another folder is not the same file."""
    return digest_of(f"{PurePath(place.folder)}\n{digest}".encode())[:16]


def _namesake_mark(place: Place) -> str:
    return mark_in(place, f"{place.key}\n{place.date}")


@lru_cache(maxsize=2**12)
def _decoded(marks: str) -> Tombstone:
    return msgspec.json.decode(marks, type=Tombstone)


class Tombstones:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> dict[int, Tombstone]:
        rows = self._db.run("SELECT id, marks FROM tombstones")
        return {id_: _decoded(marks) for id_, marks in rows}

    def naming(self, mark: str) -> list[int]:
        return self._db.column("SELECT id FROM tombstones WHERE instr(marks, ?)", as_json(mark))

    def add(self, tombstone: Tombstone) -> None:
        self._db.run("INSERT INTO tombstones (marks) VALUES (?)", as_json(tombstone))

    def update(self, id_: int, tombstone: Tombstone) -> None:
        self._db.run("UPDATE tombstones SET marks = ? WHERE id = ?", as_json(tombstone), id_)

    def lift(self, ids: Iterable[int]) -> None:
        self._db.run_many("DELETE FROM tombstones WHERE id = ?", zip(ids))
