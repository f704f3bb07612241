"""The archive's only truth: each source file's bytes, the meeting read from it, and people's edits."""

import hashlib
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.meeting import codec
from meetscope.meeting.activity import talk_time
from meetscope.meeting.record import Chat, Meeting
from meetscope.meeting.recording import Recording
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.storage.database import Database
from meetscope.storage.edits import Edits, apply_edits, utterance_keys

FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE meetings (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    edits TEXT NOT NULL, recording TEXT, version TEXT, entry TEXT);
CREATE TABLE versions (
    digest TEXT PRIMARY KEY, meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    about TEXT NOT NULL, record BLOB NOT NULL);
CREATE TABLE attachments (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE, name TEXT NOT NULL,
    digest TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (meeting, digest));
CREATE TABLE files (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    name TEXT NOT NULL, data BLOB NOT NULL);
CREATE TABLE places (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    folder TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, date TEXT,
    PRIMARY KEY (meeting, folder, name));
CREATE TABLE prints (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE, hash INTEGER NOT NULL,
    PRIMARY KEY (hash, meeting)) WITHOUT ROWID;
CREATE TABLE removed (digest TEXT PRIMARY KEY);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE INDEX versions_by_meeting ON versions (meeting);
CREATE INDEX places_by_folder ON places (folder);
CREATE INDEX places_by_key ON places (key)
"""
T = TypeVar("T")
SourceFiles = Sequence[tuple[str, bytes]]


class Version(msgspec.Struct, frozen=True, omit_defaults=True):
    """One transcript of a meeting, and what its name and content say about the meeting."""

    digest: str
    file: str
    title: str
    date: str
    date_is_guess: bool
    folder_series: str
    richness: int
    voices: dict[str, list[float]] = {}
    """A voice print for each speaker who was found by ear."""


class Attachment(msgspec.Struct, frozen=True):
    name: str
    content: Chat | str


@dataclass(frozen=True)
class Place:
    """Somewhere that a meeting's transcript was seen, for pairing other files with it."""

    meeting: int
    folder: str
    name: str
    key: str
    date: str | None


class Store:
    def __init__(self, path: Path) -> None:
        try:
            self._db = Database(path)
            found = self._db.value("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise MeetscopeError(f"{path} cannot be opened as an archive: {error}.") from error
        if found > FORMAT_VERSION:
            raise MeetscopeError(
                f"{path.parent} was written by a newer Meetscope (archive format {found}; this one "
                f"reads up to {FORMAT_VERSION}). Upgrade Meetscope to open it."
            )
        if found == 0:
            self._db.create(_SCHEMA, FORMAT_VERSION)
        self.transaction = self._db.transaction
        self.state = self._db.state
        self._catalogue = (-1, -1), Catalogue([])

    def catalogue(self) -> Catalogue:
        state = self._db.state()
        if state != self._catalogue[0]:
            entries = ",".join(self._db.column("SELECT entry FROM meetings"))
            self._catalogue = (
                state,
                Catalogue(msgspec.json.decode(f"[{entries}]", type=list[Entry])),
            )
        return self._catalogue[1]

    def entry(self, number: int) -> Entry:
        return self._field(number, "entry", Entry)

    def edits(self, number: int) -> Edits:
        return self._field(number, "edits", Edits)

    def meeting(self, number: int) -> Meeting:
        return apply_edits(self.source(number), self.edits(number))

    def source(self, number: int) -> Meeting:
        """The version in use, before edits."""
        return self.record(self.version_in_use(number))

    def record(self, digest: str) -> Meeting:
        data = self._db.value("SELECT record FROM versions WHERE digest = ?", digest)
        if data is None:
            raise MeetscopeError("That meeting has been removed.")
        return codec.from_bytes(data)

    def version_in_use(self, number: int) -> str:
        return str(self._db.value("SELECT version FROM meetings WHERE number = ?", number))

    def versions(self, number: int) -> list[Version]:
        """Oldest first."""
        rows = self._db.column(
            "SELECT about FROM versions WHERE meeting = ? ORDER BY rowid", number
        )
        return [msgspec.json.decode(row, type=Version) for row in rows]

    def voice_prints(self) -> list[tuple[int, dict[str, list[float]]]]:
        rows = self._db.run("SELECT meeting, about FROM versions WHERE instr(about, '\"voices\":')")
        return [(number, msgspec.json.decode(about, type=Version).voices) for number, about in rows]

    def drop_voice_prints(self, number: int, labels: set[str]) -> None:
        for version in self.versions(number):
            kept = {
                label: vector for label, vector in version.voices.items() if label not in labels
            }
            about = _json(msgspec.structs.replace(version, voices=kept))
            self._db.run("UPDATE versions SET about = ? WHERE digest = ?", about, version.digest)

    def attachments(self, number: int) -> list[Attachment]:
        rows = self._db.column("SELECT content FROM attachments WHERE meeting = ?", number)
        return [msgspec.json.decode(row, type=Attachment) for row in rows]

    def meetings_from(self, digest: str) -> list[int]:
        """The meetings read from a file with this digest. Their versions' digests start with it."""
        sql = "SELECT meeting FROM versions WHERE digest BETWEEN ? AND ? ORDER BY digest"
        return self._db.column(sql, digest, f"{digest}~")

    def meetings_with_prints(self, prints: list[int]) -> list[int]:
        sql = """SELECT meeting FROM prints WHERE hash IN (SELECT value FROM json_each(?))
                 GROUP BY meeting HAVING count(*) >= ? ORDER BY count(*) DESC LIMIT 10"""
        return self._db.column(sql, _json(prints), len(prints) / 5)

    def places(self, *, folder: str | None = None, key: str | None = None) -> list[Place]:
        tests = {"folder": folder, "key": key}
        given = {column: value for column, value in tests.items() if value is not None}
        where = " AND ".join(f"{column} = ?" for column in given) or "1"
        return [
            Place(*row)
            for row in self._db.run(f"SELECT * FROM places WHERE {where}", *given.values())
        ]

    def was_removed(self, digest: str) -> bool:
        sql = "SELECT 1 FROM removed WHERE digest BETWEEN ? AND ?"
        return bool(self._db.run(sql, digest, f"{digest}~"))

    def setting(self, name: str, kind: type[T], default: T) -> T:
        value = self._db.value("SELECT value FROM settings WHERE name = ?", name)
        return default if value is None else msgspec.json.decode(value, type=kind)

    def set_setting(self, name: str, value: object) -> None:
        self._db.run("REPLACE INTO settings VALUES (?, ?)", name, _json(value))

    def add_meeting(self, digest: str, edits: Edits) -> int:
        """Call `add_version` in the same transaction."""
        id_ = hashlib.sha256(digest.encode()).hexdigest()[:12]
        sql = "INSERT INTO meetings (id, edits) VALUES (?, ?) RETURNING number"
        return int(self._db.value(sql, id_, _json(edits)))

    def add_version(
        self, number: int, version: Version, meeting: Meeting, prints: list[int]
    ) -> None:
        row = version.digest, number, _json(version), codec.to_bytes(meeting)
        self._db.run("INSERT INTO versions VALUES (?, ?, ?, ?)", *row)
        self._db.run_many(
            "INSERT OR IGNORE INTO prints VALUES (?, ?)", ((number, p) for p in prints)
        )
        self._db.run("DELETE FROM removed WHERE digest = ?", version.digest)
        self._summarise(number)

    def add_files(self, number: int, files: SourceFiles) -> None:
        rows = ((number, name, zlib.compress(data, 1)) for name, data in files)
        self._db.run_many("INSERT INTO files VALUES (?, ?, ?)", rows)

    def add_place(self, place: Place) -> None:
        self._db.run("INSERT OR IGNORE INTO places VALUES (?, ?, ?, ?, ?)", *vars(place).values())

    def attach(self, number: int, attachment: Attachment, data: bytes) -> bool:
        """False if it is there already. A changed file replaces the earlier one of its name."""
        digest = hashlib.sha256(data).hexdigest()
        with self.transaction():
            if self._db.run(
                "SELECT 1 FROM attachments WHERE meeting = ? AND digest = ?", number, digest
            ):
                return False
            self._db.run(
                "DELETE FROM attachments WHERE meeting = ? AND name = ?", number, attachment.name
            )
            row = number, attachment.name, digest, _json(attachment)
            self._db.run("INSERT INTO attachments VALUES (?, ?, ?, ?)", *row)
            self.add_files(number, [(attachment.name, data)])
            self._summarise(number)
        return True

    def set_edits(self, number: int, edits: Edits) -> None:
        self._set_field(number, "edits", edits)

    def set_recording(self, number: int, recording: Recording) -> None:
        self._set_field(number, "recording", recording)

    def remove(self, number: int) -> None:
        with self.transaction():
            self._db.run(
                "REPLACE INTO removed SELECT digest FROM versions WHERE meeting = ?", number
            )
            self._db.run("DELETE FROM meetings WHERE number = ?", number)

    def compact(self) -> None:
        """Rewrite the file, so that no page keeps a trace of what was removed."""
        self._db.run("VACUUM")

    def _field(self, number: int, column: str, kind: type[T]) -> T:
        value = self._db.value(f"SELECT {column} FROM meetings WHERE number = ?", number)
        if value is None:
            raise MeetscopeError("That meeting has been removed.")
        return msgspec.json.decode(value, type=kind)

    def _set_field(self, number: int, column: str, value: object) -> None:
        with self.transaction():
            self._db.run(f"UPDATE meetings SET {column} = ? WHERE number = ?", _json(value), number)
            self._summarise(number)

    def _best_version(self, versions: list[Version], edits: Edits) -> Version:
        """The one chosen; else the richest and latest that the user's corrections still fit."""
        ranked = sorted(versions, key=lambda version: version.richness)[::-1]
        chosen = (version for version in ranked if version.digest == edits.version)
        fitting = (
            version
            for version in ranked
            if not edits.corrections
            or edits.corrections.keys() <= set(utterance_keys(self.record(version.digest)))
        )
        return next(chosen, None) or next(fitting, ranked[0])

    def _summarise(self, number: int) -> None:
        """Bring a meeting's catalogue entry into line with the rest of its rows."""
        edits, versions = self.edits(number), self.versions(number)
        version = self._best_version(versions, edits)
        named = min(versions, key=lambda version: version.date_is_guess)
        source = self.record(version.digest)
        meeting = apply_edits(source, edits)
        [(id_, stored)] = self._db.run(
            "SELECT id, recording FROM meetings WHERE number = ?", number
        )
        recording = msgspec.json.decode(stored, type=Recording) if stored else None
        talk = zip(meeting.speakers, talk_time(meeting).round(1).tolist(), strict=True)
        heard = edits.names, edits.roles, edits.corrections, edits.trim, edits.shift
        talk_revision = _revision(version.digest, heard)
        title = edits.title or named.title
        entry = Entry(
            number=number,
            id=id_,
            title=title,
            date=edits.date or named.date,
            date_is_guess=named.date_is_guess and not edits.date,
            series=edits.series,
            folder_series=named.folder_series,
            duration=max(
                meeting.duration, recording.duration if recording and not edits.trim else 0
            ),
            talk=dict(sorted(talk, key=lambda pair: -pair[1])),
            roles=edits.roles,
            timing=meeting.timing,
            language=meeting.language,
            recording=recording,
            url=source.url if edits.url is None else edits.url,
            url_offset=edits.url_offset,
            talk_revision=talk_revision,
            revision=_revision(talk_revision, title, edits.bookmarks, self.attachments(number)),
        )
        sql = "UPDATE meetings SET version = ?, entry = ? WHERE number = ?"
        self._db.run(sql, version.digest, _json(entry), number)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _revision(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(msgspec.json.encode(parts)).digest()[:7])
