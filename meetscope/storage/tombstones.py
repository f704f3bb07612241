"""How the files of a removed meeting are known again, by hashes that keep none of its words."""

from collections.abc import Iterable
from pathlib import PurePath

import msgspec
import numpy as np

from meetscope.meeting.comparison import run_hashes
from meetscope.meeting.record import Meeting
from meetscope.storage.database import Database, as_json
from meetscope.storage.files import Place, digest_of

_PASSAGE = 6
"""Words: too many to guess from their hash."""
_PASSAGES = 32


class Tombstone(msgspec.Struct, frozen=True, omit_defaults=True):
    digests: set[str]
    """The ids of its transcripts, and the digests of its other files and of its exports."""
    namesakes: set[str] = set()
    """Of the folders and names that its files shared."""
    passages: list[list[int]] = []
    """Of each transcript, a sample."""
    day: str = ""

    def has_namesake(self, place: Place) -> bool:
        return namesake_mark(place) in self.namesakes

    def share_said_in(self, transcript: Meeting) -> float:
        said = run_hashes(transcript, _PASSAGE)
        return max((float(np.isin(own, said).mean()) for own in self.passages if own), default=0)


def namesake_mark(place: Place) -> str:
    return digest_of(f"{PurePath(place.folder)}\n{place.key}\n{place.date}".encode())[:16]


def passages_of(transcript: Meeting) -> list[int]:
    return list(np.unique(run_hashes(transcript, _PASSAGE))[:_PASSAGES].tolist())


class Tombstones:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> dict[int, Tombstone]:
        rows = self._db.run("SELECT id, marks FROM tombstones")
        return {id_: msgspec.json.decode(marks, type=Tombstone) for id_, marks in rows}

    def naming(self, digest: str) -> list[int]:
        return self._db.column("SELECT id FROM tombstones WHERE instr(marks, ?)", as_json(digest))

    def add(self, tombstone: Tombstone) -> None:
        self._db.run("INSERT INTO tombstones (marks) VALUES (?)", as_json(tombstone))

    def lift(self, ids: Iterable[int]) -> None:
        self._db.run_many("DELETE FROM tombstones WHERE id = ?", zip(ids))
