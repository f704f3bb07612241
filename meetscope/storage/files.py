"""A meeting's files: versions of its transcript, recordings, chat logs and notes."""

import hashlib
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.meeting import codec
from meetscope.meeting.record import Chat, Meeting
from meetscope.meeting.recording import Recording
from meetscope.storage.database import Database, as_json

Original = Sequence[tuple[str, bytes]]
"""The names and bytes of the one or more files that are read together."""
Content = Meeting | Chat | str | None


class Placement(NamedTuple):
    meeting: int
    is_attached: bool = True


class File(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    id: str
    digest: str
    path: str
    """Where the user saw it."""
    origin: Placement
    """Where the import put it. Edits may have moved it since."""

    @property
    def kind(self) -> Any:
        return self.__struct_config__.tag

    @property
    def remark(self) -> str:
        """What its owner should know about it."""
        return ""

    @property
    def name(self) -> str:
        return PurePath(self.path).name


class Version(File, frozen=True, tag="transcript"):
    """One transcript of a meeting, and what its name and content say about the meeting."""

    title: str
    date: str
    date_is_guess: bool
    folder_series: str
    order: int = 0
    """Among the meetings of its file."""
    is_one_of_many: bool = False
    is_corrected: bool = False
    is_transcribed: bool = False
    """Meetscope made it from the recording."""
    improves: str = ""
    """The version to which the recording added speakers or word times, to make this one."""
    voices: dict[str, list[float]] = {}
    """A voice print for each speaker who was found by ear."""
    same_voice: float = 0.55
    """The cosine above which another print is taken for the same person, as its recording tells."""
    refusal: str = ""
    """Why today's reader does not take the file that an earlier one made this from."""

    @property
    def remark(self) -> str:
        if self.refusal:
            return f"Kept as it was first read, since it can no longer be: {self.refusal}"
        if self.improves:
            return "With the speakers or word times that the recording adds"
        return "Transcribed by Meetscope" if self.is_transcribed else ""


class RecordingFile(File, frozen=True, tag="recording"):
    media: Recording
    """A copy inside the archive has a path relative to it."""
    stat: tuple[int, int] | None = None
    """Its size and time of change, when it had this digest."""


class ChatFile(File, frozen=True, tag="chat"):
    direct_messages: int = 0

    @property
    def remark(self) -> str:
        count = self.direct_messages
        noun = "direct message was" if count == 1 else "direct messages were"
        return f"{count} {noun} left out" if count else ""


class NotesFile(File, frozen=True, tag="notes"):
    pass


AnyFile = Version | RecordingFile | ChatFile | NotesFile
F = TypeVar("F", bound=File)


@dataclass(frozen=True)
class Place:
    """Somewhere that a file was seen, with what its name says. The latest file there holds it."""

    folder: str
    name: str
    key: str
    date: str | None


def digest_of(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def version_id(digest: str, order: int) -> str:
    return digest_of(f"{digest}:{order:05}".encode())[:12]


class Files:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, meeting: int, kind: type[F]) -> list[F]:
        """Those that are attached, oldest first."""
        return [
            f for f in self._where("meeting = ? AND is_attached", meeting) if isinstance(f, kind)
        ]

    def all_of(self, meeting: int) -> list[AnyFile]:
        return self._where("meeting = ?", meeting)

    def get(self, id_: str) -> AnyFile:
        if not (found := self._where("id = ?", id_)):
            raise MeetscopeError(f"The archive has no file with the id {id_!r}.")
        return found[0]

    def with_digest(self, digest: str) -> list[AnyFile]:
        return self._where("digest = ?", digest)

    def every(self, kind: type[F]) -> list[F]:
        files = self._where("kind = ?", kind.__struct_config__.tag)
        return [file for file in files if isinstance(file, kind)]

    def read_before(self, reader: int) -> list[str]:
        return self._db.column("SELECT id FROM files WHERE reader < ?", reader)

    def is_read_before(self, reader: int, id_: str) -> bool:
        return bool(self._db.value("SELECT reader < ? FROM files WHERE id = ?", reader, id_))

    def placement(self, file: File) -> Placement:
        [(meeting, is_attached)] = self._db.run(
            "SELECT meeting, is_attached FROM files WHERE id = ?", file.id
        )
        return Placement(meeting, bool(is_attached))

    def transcript(self, version_id: str) -> Meeting:
        with self.decoding():
            return codec.from_bytes(self._content(version_id))

    def chat(self, file: ChatFile) -> Chat:
        with self.decoding():
            return msgspec.json.decode(self._content(file.id), type=Chat)

    def notes(self, file: NotesFile) -> str:
        with self.decoding():
            return msgspec.json.decode(self._content(file.id), type=str)

    def original(self, digest: str) -> Original:
        """Empty if its bytes are not kept."""
        data = self._db.value("SELECT data FROM originals WHERE digest = ?", digest)
        with self.decoding():
            kind = list[tuple[str, bytes]]
            return msgspec.msgpack.decode(zlib.decompress(data), type=kind) if data else []

    def save(self, file: File, content: Content = None, reader: int | None = None) -> None:
        """A file that is known keeps its place, and whatever is not given."""
        earlier = self._db.value("SELECT digest FROM files WHERE id = ?", file.id)
        sql = """INSERT INTO files VALUES (?1, ?8, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET
                 kind = ?8, digest = ?2, reader = coalesce(?5, reader), about = ?6,
                 content = coalesce(?7, content)"""
        self._db.run(
            sql,
            file.id,
            file.digest,
            *file.origin,
            reader,
            as_json(file),
            _encoded(content),
            file.kind,
        )
        if earlier and not self.with_digest(earlier):
            self._db.run("DELETE FROM originals WHERE digest = ?", earlier)

    def place(self, id_: str, placement: Placement) -> None:
        self._db.run("UPDATE files SET meeting = ?, is_attached = ? WHERE id = ?", *placement, id_)

    def delete(self, file: File) -> None:
        """The bytes go too, even where they hold other meetings as well."""
        self._db.run("DELETE FROM files WHERE id = ?", file.id)
        if isinstance(file, Version) or not self.with_digest(file.digest):
            self._db.run("DELETE FROM originals WHERE digest = ?", file.digest)

    def has_original(self, digest: str) -> bool:
        return bool(self._db.run("SELECT 1 FROM originals WHERE digest = ?", digest))

    def keep_original(self, digest: str, original: Original) -> None:
        data = zlib.compress(msgspec.msgpack.encode(original), 1)
        self._db.run("REPLACE INTO originals VALUES (?, ?)", digest, data)

    def note_place(self, file_id: str | None, place: Place) -> None:
        """A place holds one file of each kind, as a recording and the transcript made from it.

        A sheet of details has a place, though the archive keeps no file for it.
        """
        sql = """INSERT INTO places
                 VALUES (?1, ?2, ?3, ?4, ?5, coalesce((SELECT kind FROM files WHERE id = ?1), ''))
                 ON CONFLICT DO UPDATE SET file = ?1 WHERE file IS NOT ?1"""
        self._db.run(sql, file_id, *vars(place).values())

    def places_of(self, file: File) -> list[Place]:
        sql = "SELECT folder, name, key, date FROM places WHERE file = ?"
        return [Place(*row) for row in self._db.run(sql, file.id)]

    def at(self, place: Place) -> list[AnyFile]:
        there = "id IN (SELECT file FROM places WHERE folder = ? AND name = ?)"
        return self._where(there, place.folder, place.name)

    def transcript_places(self, **equal: str) -> dict[Place, int]:
        """Each with its meeting, the latest last. `equal` narrows them by `folder` or `key`."""
        sql = f"""SELECT folder, name, key, date, meeting FROM places JOIN files ON id = file
                  WHERE kind = 'transcript'
                  {"".join(f" AND {column} = ?" for column in equal)} ORDER BY files.rowid"""
        return {Place(*row): meeting for *row, meeting in self._db.run(sql, *equal.values())}

    def imported_paths(self) -> list[Path]:
        return [Path(*row) for row in self._db.run("SELECT DISTINCT folder, name FROM places")]

    def note_samples(self, version: Version, samples: Iterable[int]) -> None:
        rows = ((version.id, sample) for sample in samples)
        self._db.run_many("INSERT OR IGNORE INTO samples VALUES (?, ?)", rows)

    def meetings_with_samples(self, samples: Sequence[int]) -> list[int]:
        sql = """SELECT meeting FROM samples JOIN files ON id = file
                 WHERE hash IN (SELECT value FROM json_each(?))
                 GROUP BY file HAVING count(*) >= ? ORDER BY count(*) DESC LIMIT 10"""
        return self._db.column(sql, as_json(samples), len(samples) / 6)

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """SQLite does not notice damage within a value."""
        try:
            yield
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._db.damaged() from error

    def _where(self, condition: str, *parameters: object) -> list[AnyFile]:
        sql = f"SELECT about FROM files WHERE {condition} ORDER BY rowid"
        with self.decoding():
            rows = ",".join(self._db.column(sql, *parameters))
            return msgspec.json.decode(f"[{rows}]", type=list[AnyFile])

    def _content(self, id_: str) -> bytes:
        content: bytes | None = self._db.value("SELECT content FROM files WHERE id = ?", id_)
        if content is None:
            raise MeetscopeError("That meeting has been removed.")
        return content


def _encoded(content: Content) -> bytes | None:
    if isinstance(content, Meeting):
        return codec.to_bytes(content)
    return None if content is None else msgspec.json.encode(content)
