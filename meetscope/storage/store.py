"""The archive's only truth: each file's bytes, the meeting read from it, and people's edits."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import TypeVar, cast

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.meeting import codec
from meetscope.meeting.activity import talk_time
from meetscope.meeting.assemble import tidy
from meetscope.meeting.names import folded
from meetscope.meeting.reader_version import READER_VERSION
from meetscope.meeting.record import Meeting
from meetscope.storage import spellings
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.storage.database import as_json
from meetscope.storage.files import ChatFile, Files, NotesFile, RecordingFile, Version, new_id
from meetscope.storage.folder import ArchiveFolder
from meetscope.storage.log import EVERYWHERE, OF_THE_RECAP, PLACING, Change, Edits, Log
from meetscope.storage.overlay import EditedMeeting, lay_over
from meetscope.storage.recordings import Recordings
from meetscope.storage.schema import open_database
from meetscope.storage.versions import compose, lag_between

T = TypeVar("T")


class Store:
    """Open one with `upgrading.open_store`, which first brings it up to date."""

    def __init__(self, folder: ArchiveFolder) -> None:
        self.folder, self.db = folder, open_database(folder)
        self.transaction = self.db.transaction
        self.files, self.log = Files(self.db), Log(self.db)
        self.recordings = Recordings(folder, self.db, self.files)
        self._catalogue: tuple[object, Catalogue] = None, Catalogue([])

    def catalogue(self) -> Catalogue:
        state = self.db.state()
        if state != self._catalogue[0]:
            self._catalogue = state, Catalogue(self._entries("entry IS NOT NULL"))
        return self._catalogue[1]

    def entry(self, number: int) -> Entry:
        """Without the series that only the catalogue can infer."""
        if not (found := self._entries("entry IS NOT NULL AND number = ?", number)):
            raise MeetscopeError("That meeting has been removed.")
        return found[0]

    def has(self, number: int) -> bool:
        return bool(
            self.db.value("SELECT entry IS NOT NULL FROM meetings WHERE number = ?", number)
        )

    def meeting(self, number: int) -> Meeting:
        return self.edited(number).meeting

    def edited(self, number: int) -> EditedMeeting:
        entry = self.entry(number)
        return lay_over(self.transcript(number), self._edits(number, entry.labels), entry.offset)

    def transcript(self, number: int) -> Meeting:
        """Before edits."""
        version = self.entry(number).version
        if completed := self.db.value("SELECT completed FROM meetings WHERE number = ?", number):
            with self.files.decoding():
                return codec.from_bytes(completed)
        return self.files.transcript(version)

    def setting(self, name: str, kind: type[T], default: T) -> T:
        value = self.db.value("SELECT value FROM settings WHERE name = ?", name)
        return default if value is None else msgspec.json.decode(value, type=kind)

    def set_setting(self, name: str, value: object) -> None:
        self.db.run("REPLACE INTO settings VALUES (?, ?)", name, as_json(value))

    def add_meeting(self, id_: str) -> int:
        """With this id if it is free. Give it a version, and summarise it, in this transaction."""
        if self.db.run("SELECT 1 FROM meetings WHERE id = ?", id_):
            return self.add_meeting(new_id())
        return int(self.db.value("INSERT INTO meetings (id) VALUES (?) RETURNING number", id_))

    def edit(self, description: str, changes: Sequence[Change]) -> int | None:
        """The id of the edit; None if there is nothing to change."""
        if not changes:
            return None
        with self.transaction():
            meetings = self._concerned(changes)
            edit = self.log.record(description, changes, meetings)
            self._follow(changes, meetings)
        return edit

    def undo(self, edit: int) -> None:
        with self.transaction():
            changes = self.log.mark_undone(edit)
            self._follow(changes, self._concerned(changes))

    def summarise(self, number: int) -> None:
        """Bring a meeting's entry in the catalogue into line with its files and its edits."""
        self._summarise(number)
        for other in spellings.outdated_by(self.db, number):
            self._summarise(other)

    def _summarise(self, number: int) -> None:
        if not (versions := self.files.of(number, Version)):
            if self.files.all_of(number):
                raise MeetscopeError("A later join, split or move depends on that. Undo it first.")
            self.db.run(
                "UPDATE meetings SET entry = NULL, completed = NULL WHERE number = ?", number
            )
            spellings.settle(self.db, number, ())
            return
        # Its own come first, and name it, before those that a join brought.
        versions.sort(key=lambda version: version.origin.meeting != number)
        edits = self.log.edits(number)
        read = {version.id: self.files.transcript(version.id) for version in versions}
        composed = compose(versions, read, edits.version)
        lag = self._follow_clock(number, composed.version)
        offset = lag + edits.shift
        spelled = spellings.settle(self.db, number, composed.transcript.speakers)
        edited = lay_over(composed.transcript, self._edits(number, spelled), offset)
        meeting, recording = edited.meeting, self._recording(number, edits)
        named = min(versions, key=lambda v: (v.origin.meeting != number, v.date_is_guess))
        dated = min(versions, key=lambda version: version.date_is_guess)
        title = tidy(edits.title or named.title)
        seconds = zip(meeting.speakers, talk_time(meeting).round(1).tolist(), strict=True)
        talk_revision = _revision(codec.packed(meeting))
        plays_on = recording.media.duration if recording and edits.trim[1] is None else 0
        chats = self.files.of(number, ChatFile)
        texts = [*chats, *self.files.of(number, NotesFile)]
        labels = {
            name: edits.names.get(name, name) for name in self._writers(number)
        } | edited.labels
        entry = Entry(
            number=number,
            id=self._id_of(number),
            former_ids=tuple(map(self._id_of, {v.origin.meeting for v in versions} - {number})),
            title=title,
            imported_title=tidy(named.title),
            date=edits.date or dated.date,
            imported_date=dated.date,
            date_is_guess=dated.date_is_guess and not edits.date,
            series=edits.series,
            folder_series=tidy(named.folder_series),
            duration=max(meeting.duration, plays_on),
            talk=dict(sorted(seconds, key=lambda pair: -pair[1])),
            labels=labels,
            roles=edited.roles,
            timing=meeting.timing,
            language=meeting.language,
            version=composed.version.id,
            recording=recording,
            url=meeting.url if edits.url is None else edits.url,
            url_offset=edits.url_offset,
            shift=edits.shift,
            lag=lag,
            trim=(_plus(edits.trim[0], offset), _plus(edits.trim[1], offset)),
            talk_revision=talk_revision,
            chat_revision=_revision([(chat.digest, edits.date) for chat in chats]),
            revision=_revision(
                [
                    talk_revision,
                    title,
                    dated.date,
                    labels,
                    edits.bookmarks,
                    offset,
                    [file.digest for file in texts],
                    READER_VERSION,
                ]
            ),
        )
        completed = codec.to_bytes(composed.transcript) if composed.is_completed else None
        sql = "UPDATE meetings SET entry = ?, completed = ? WHERE number = ?"
        self.db.run(sql, as_json(entry), completed, number)

    def _id_of(self, number: int) -> str:
        return str(self.db.value("SELECT id FROM meetings WHERE number = ?", number))

    def _follow_clock(self, number: int, version: Version) -> float:
        """The lag of the version now in use, so that edits stay with their words."""
        sql = "SELECT files.id, lag FROM meetings LEFT JOIN files ON files.id = version WHERE number = ?"
        [(earlier, lag)] = self.db.run(sql, number)
        if earlier not in (None, version.id):
            lag += lag_between(self.files.transcript(version.id), self.files.transcript(earlier))
        self.db.run(
            "UPDATE meetings SET version = ?, lag = ? WHERE number = ?", version.id, lag, number
        )
        return round(float(lag), 3)

    def _writers(self, number: int) -> list[str]:
        chats = map(self.files.chat, self.files.of(number, ChatFile))
        return sorted({message.author for chat in chats for message in chat.messages} - {""})

    def _edits(self, number: int, spelled: Mapping[str, str]) -> Edits:
        """The log's, over the spelling that each label has anyway."""
        edits = self.log.edits(number)
        names = {**spelled} | spellings.however_spelled(edits.names, spelled)
        roles = spellings.however_spelled(edits.roles, spelled)
        return msgspec.structs.replace(edits, names=names, roles=roles)

    def _recording(self, number: int, edits: Edits) -> RecordingFile | None:
        """The one chosen; else one that is there, plays as it is, has a picture, and is longest."""
        return max(
            self.files.of(number, RecordingFile),
            key=lambda file: (
                self.recordings.find(file) is not None,
                file.id == edits.recording,
                bool(file.media.media_type),
                file.media.has_video,
                round(file.media.duration / 10),
            ),
            default=None,
        )

    def _concerned(self, changes: Sequence[Change]) -> set[int]:
        meetings = {change.meeting for change in changes} - {EVERYWHERE}
        shared = [change for change in changes if change.meeting == EVERYWHERE]
        if labels := {folded(one.target) for one in shared if one.field in ("names", "roles")}:
            meetings |= {e.number for e in self.catalogue() if labels & set(map(folded, e.labels))}
        for change in shared:
            if change.field in PLACING:
                meetings.add(self.files.placement(self.files.get(change.target)).meeting)
            if change.field == "homes":
                meetings.add(cast(int, change.value))
        return meetings

    def _follow(self, changes: Sequence[Change], meetings: set[int]) -> None:
        for id_ in (change.target for change in changes if change.field in PLACING):
            placement = self.log.placement(self.files.get(id_))
            self.files.place(id_, placement)
            meetings = meetings | {placement.meeting}
        if all(change.field in OF_THE_RECAP for change in changes):
            return
        for number in meetings:
            self.summarise(number)

    def _entries(self, condition: str, *parameters: object) -> list[Entry]:
        rows = self.db.column(f"SELECT entry FROM meetings WHERE {condition}", *parameters)
        with self.files.decoding():
            return msgspec.json.decode(f"[{','.join(rows)}]", type=list[Entry])


def _plus(time: float | None, offset: float) -> float | None:
    return None if time is None else round(max(time + offset, 0.0), 3)


def _revision(content: object) -> int:
    return int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(content)).digest()[:7])
