"""People's edits, as a log. Each sets a few values; the latest that is not undone holds."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.storage.database import Database, as_json
from meetscope.storage.files import File, Placement

EVERYWHERE = 0
"""The meeting of a change to the whole archive."""
PLACING = ("homes", "attached")
"""The archive's fields that say, by a file's id, which meeting has it and whether it counts."""
OF_THE_RECAP = ("outcomes", "chapter_titles")
"""The fields that lie over an analysis, and change nothing that the catalogue or the index has."""
Role = Literal["person", "room", "bot"]


class Change(NamedTuple):
    meeting: int
    field: str
    """Of `Edits`; or one of the archive's, such as `names`, `glossary`, `topic_names` and PLACING."""
    target: str
    """The key, in a field that is a dictionary."""
    value: object
    """None takes the value away."""


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    line: str
    start: float
    end: float
    was: str
    """The words between those times, to find them by in another version of the transcript."""
    text: str | None = None
    label: str | None = None


class Bookmark(msgspec.Struct, frozen=True):
    time: float
    note: str


class OutcomeState(msgspec.Struct, frozen=True):
    kind: str
    owner: str | None
    due: str | None


class OutcomeEdit(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of the outcome that is settled between these times. None leaves a value as it is."""

    time: float
    end: float
    found: OutcomeState | None = None
    """How it stood before any edit, for when the analysis finds it no more. None marks a line."""
    kind: str | None = None
    is_dismissed: bool = False
    text: str | None = None
    owner: str | None = None
    due: str | None = None
    is_done: bool | None = None
    added_as: str | None = None
    """Names one that was typed in, and has no times. The edit without `found` adds it."""


class Edits(msgspec.Struct, frozen=True):
    """What the log says about one meeting. None leaves what the import found.

    Times are on the clock of the meeting's first version: add `Entry.offset` to show them.
    """

    title: str | None = None
    date: str | None = None
    series: str | None = None
    url: str | None = None
    url_offset: float = 0.0
    version: str | None = None
    recording: str | None = None
    trim: tuple[float | None, float | None] = (None, None)
    shift: float = 0.0
    names: dict[str, str] = {}
    """By label, which is what a source calls a speaker. Two labels with one name are merged."""
    roles: dict[str, Role] = {}
    """By label."""
    corrections: dict[str, Correction] = {}
    bookmarks: dict[str, Bookmark] = {}
    chapter_titles: dict[str, str] = {}
    """By the second at which the chapter started when it was renamed."""
    outcomes: dict[str, OutcomeEdit] = {}
    """In the order in which they were made."""


class LoggedEdit(NamedTuple):
    id: int
    made: str
    description: str
    meetings: list[int]
    is_undone: bool


class Log:
    def __init__(self, database: Database) -> None:
        self._db = database

    def edits(self, meeting: int) -> Edits:
        """Its own, over the archive's rules for names and roles."""
        fields = self._folded(meeting)
        for field in ("names", "roles"):
            fields[field] = self.everywhere(field) | fields.get(field, {})
        return msgspec.convert(fields, Edits)

    def own(self, meeting: int) -> Edits:
        return msgspec.convert(self._folded(meeting), Edits)

    def everywhere(self, field: str) -> dict[str, Any]:
        return dict(self._folded(EVERYWHERE, field).get(field, {}))

    def placement(self, file: File) -> Placement:
        meeting, is_attached = (
            self.everywhere(field).get(file.id, imported)
            for field, imported in zip(PLACING, file.origin, strict=True)
        )
        return Placement(meeting, is_attached)

    def record(self, description: str, changes: Sequence[Change], meetings: Iterable[int]) -> int:
        made = datetime.now().astimezone().isoformat(timespec="seconds")
        sql = "INSERT INTO edits (made, description, meetings) VALUES (?, ?, ?) RETURNING id"
        edit = int(self._db.value(sql, made, description, as_json(sorted(meetings))))
        rows = ((edit, *change[:3], as_json(change.value)) for change in changes)
        self._db.run_many("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", rows)
        return edit

    def mark_undone(self, edit: int) -> list[Change]:
        sql = "UPDATE edits SET is_undone = 1 WHERE id = ? AND NOT is_undone RETURNING id"
        if not self._db.run(sql, edit):
            raise MeetscopeError(f"There is no edit {edit} left to undo.")
        return self._changes("edit = ?", edit)

    def history(self, meeting: int | None = None, edit: int | None = None) -> list[LoggedEdit]:
        """The latest first."""
        sql = """SELECT * FROM edits WHERE id = coalesce(?2, id)
                 AND (?1 IS NULL OR ?1 IN (SELECT value FROM json_each(meetings))) ORDER BY id DESC"""
        return [
            LoggedEdit(id_, made, description, msgspec.json.decode(meetings), bool(is_undone))
            for id_, made, description, meetings, is_undone in self._db.run(sql, meeting, edit)
        ]

    def ever_made(self, meeting: int, field: str) -> list[Change]:
        """Undone or not."""
        return self._changes("meeting = ? AND field = ?", meeting, field)

    def targets_by_edit(self, fields: Sequence[str]) -> dict[int, list[str]]:
        """Of the edits of these fields, undone or not."""
        sql = f"""SELECT edit, json_group_array(target) FROM changes WHERE meeting = {EVERYWHERE}
                  AND field IN (SELECT value FROM json_each(?)) GROUP BY edit"""
        rows = self._db.run(sql, as_json(fields))
        return {edit: msgspec.json.decode(targets) for edit, targets in rows}

    def erase_from(self, edit: int, targets: Iterable[str]) -> None:
        """`erase` then takes an edit that is left empty."""
        sql = "DELETE FROM changes WHERE edit = ? AND target = ?"
        self._db.run_many(sql, ((edit, target) for target in targets))

    def erase(self, meetings: Collection[int], targets: Collection[tuple[str, str]]) -> None:
        """These meetings' changes, and the archive's changes to these fields' targets.

        An undone edit that they took part in goes whole: a join had copied their words.
        """
        sql = "DELETE FROM edits WHERE is_undone AND ? IN (SELECT value FROM json_each(meetings))"
        self._db.run_many(
            f"{sql} AND id IN (SELECT edit FROM changes WHERE field = 'homes')", zip(meetings)
        )
        self._db.run_many("DELETE FROM changes WHERE meeting = ?", zip(meetings))
        sql = f"DELETE FROM changes WHERE meeting = {EVERYWHERE} AND field = ? AND target = ?"
        self._db.run_many(sql, targets)
        self._db.run("DELETE FROM edits WHERE id NOT IN (SELECT edit FROM changes)")

    def _folded(self, meeting: int, only: str | None = None) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        in_force = "meeting = ? AND field = coalesce(?, field) AND NOT is_undone"
        for _, field, target, value in self._changes(in_force, meeting, only):
            values, key = (fields.setdefault(field, {}), target) if target else (fields, field)
            values.pop(key, None)
            if value is not None:
                values[key] = value
        return fields

    def _changes(self, condition: str, *parameters: object) -> list[Change]:
        sql = f"""SELECT meeting, field, target, value FROM changes JOIN edits ON id = edit
                  WHERE {condition} ORDER BY changes.rowid"""
        return [
            Change(meeting, field, target, msgspec.json.decode(value))
            for meeting, field, target, value in self._db.run(sql, *parameters)
        ]
