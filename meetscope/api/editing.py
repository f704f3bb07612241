"""The verbs that change a meeting. Each is one edit, which `undo` takes back."""

from collections.abc import Callable, Iterable
from typing import Any, TypedDict, Unpack, get_args

from meetscope.api.opened import AnyPath, MeetingName, Opened
from meetscope.errors import ConflictError, MeetscopeError
from meetscope.results import Edit, Line, MeetingInfo, Rows
from meetscope.sharing import describing
from meetscope.storage import arranging, editing, glossary, people, suggestions, verdicts, voices
from meetscope.storage.log import LoggedEdit, Role

Trim = tuple[float | None, float | None]


class Details(TypedDict, total=False):
    """An empty title or date brings back what the import found; an empty series or link is none."""

    title: str
    date: str
    series: str
    url: str
    url_offset: float
    shift: float
    """Seconds by which the words come later in the recording than the transcript says."""
    trim: Trim
    """Only what is said between these times counts. None leaves that end open."""
    version: str
    recording: AnyPath


class Editing(Opened):
    """Each verb returns its edit, or None if there was nothing to change."""

    def edit(
        self, meeting: MeetingName, *, seen: MeetingInfo | None = None, **details: Unpack[Details]
    ) -> Edit | None:
        """With `seen`, the meeting as a form showed it, only what differs from that is saved.

        If someone else has changed one of those details since, that is a ConflictError.
        """

        def change() -> int | None:
            entry, given = self._entry(meeting), dict[str, Any](details)
            now = describing.meeting(self._store, entry)
            trim = given.pop("trim", None)
            changed = changed_since(seen or now, now, given)
            if trim is not None and (trim := _trim_since(seen or now, now, trim)) != now.trim:
                changed["trim"] = trim
            return editing.set_details(self._store, entry, changed)

        return self._saved(change)

    def correct(
        self,
        meeting: MeetingName,
        line: str | Line,
        *,
        text: str | None = None,
        speaker: str | None = None,
    ) -> Edit | None:
        """Empty text takes the line out.

        Given a `Line` and not just its id, only what differs from it is saved, as by `edit`'s `seen`.
        """

        def change() -> int | None:
            entry, id_ = self._entry(meeting), line if isinstance(line, str) else line.id
            given = {"text": text, "speaker": speaker}
            given = {field: value for field, value in given.items() if value is not None}
            if isinstance(line, Line):
                given = changed_since(line, editing.shown_line(self._store, entry, id_)[1], given)
            return editing.correct(self._store, entry, id_, given.get("text"), given.get("speaker"))

        return self._saved(change)

    def rename(self, old: str, new: str, *, meeting: MeetingName | None = None) -> Edit | None:
        """In one meeting, or else in all and in later imports. A name that is there merges the two."""
        entry = self._entry
        return self._saved(
            lambda: people.rename(self._store, old, new, entry(meeting) if meeting else None)
        )

    def set_role(
        self, speaker: str, role: Role, *, meeting: MeetingName | None = None
    ) -> Edit | None:
        """A `room` talks but is no person; a `bot` is searched but not analysed. Scope as for `rename`."""
        if role not in get_args(Role):
            raise MeetscopeError(f"A role is one of {', '.join(get_args(Role))}, not {role!r}.")
        entry = self._entry
        return self._saved(
            lambda: people.set_role(self._store, speaker, role, entry(meeting) if meeting else None)
        )

    def add_bookmark(self, meeting: MeetingName, time: float, note: str = "") -> Edit | None:
        return self._saved(
            lambda: editing.add_bookmark(self._store, self._entry(meeting), time, note)
        )

    def remove_bookmark(self, meeting: MeetingName, bookmark: str) -> Edit | None:
        return self._saved(
            lambda: editing.remove_bookmark(self._store, self._entry(meeting), bookmark)
        )

    def move(self, file: str, to: MeetingName) -> Edit | None:
        """Give a recording, a chat log or notes to a meeting; or attach a detached file again."""
        return self._saved(
            lambda: arranging.move(self._store, self._store.files.get(file), self._entry(to))
        )

    def detach(self, file: str) -> Edit | None:
        """The file is no longer searched, played or exported, and no import attaches it again."""
        return self._saved(lambda: arranging.detach(self._store, self._store.files.get(file)))

    def split(self, file: str) -> Edit | None:
        """Make one version of a transcript a meeting of its own."""
        return self._saved(lambda: arranging.split(self._store, self._store.files.get(file)))

    def join(self, meeting: MeetingName, other: MeetingName) -> Edit | None:
        """Make the other meeting a version of this one, with its files and its edits."""
        return self._saved(
            lambda: arranging.join(self._store, self._entry(meeting), self._entry(other))
        )

    def keep_apart(self, name: str, other: str) -> Edit | None:
        """Stop offering to merge these two."""
        return self._saved(lambda: suggestions.keep_apart(self._store, name, other))

    def keep(self, *meetings: MeetingName) -> Edit | None:
        """Stop listing these among the `phantoms`."""
        return self._saved(lambda: suggestions.keep(self._store, list(map(self._entry, meetings))))

    def glossary(self) -> list[tuple[str, str]]:
        """Pairs of a term and another way in which it is said. A search for either finds both."""
        return glossary.glossary(self._store)

    def edit_glossary(
        self, add: Iterable[tuple[str, str]] = (), remove: Iterable[tuple[str, str]] = ()
    ) -> Edit | None:
        return self._saved(lambda: glossary.edit_glossary(self._store, add, remove))

    def judge_hearing(self, name: str, heard: str, *, is_so: bool) -> Edit | None:
        """Settle that these words in a transcript always stand for the name, or never do."""
        is_said = self._indexed.search.caches.is_said
        return self._saved(
            lambda: verdicts.judge(self._store, name, heard, is_so=is_so, is_said=is_said)
        )

    def forget_voice(self, name: str) -> None:
        """Erase a person's voice prints. That is no edit, and cannot be undone."""
        voices.forget_voice(self._store, name)
        self._indexed.update()

    def history(self, meeting: MeetingName | None = None) -> Rows[Edit]:
        """The edits of one meeting, or of the whole archive, the latest first."""
        number = self._entry(meeting).number if meeting else None
        return Rows(Edit, map(self._described, self._store.log.history(number)))

    def undo(self, edit: Edit | int | None = None) -> Edit:
        """Take back any one edit, or else the latest. Later edits stay."""
        with self._store.transaction():
            standing = (one.id for one in self._store.log.history() if not one.is_undone)
            id_ = (
                next(standing, None) if edit is None else edit if isinstance(edit, int) else edit.id
            )
            if id_ is None:
                raise MeetscopeError("There is nothing to undo.")
            self._store.undo(id_)
            [undone] = self._store.log.history(edit=id_)
        self._indexed.update()
        return self._described(undone)

    def _saved(self, change: Callable[[], int | None]) -> Edit | None:
        """What the change reads and what it writes are one transaction, and search follows at once."""
        with self._store.transaction():
            id_ = change()
            logged = self._store.log.history(edit=id_) if id_ else []
        self._indexed.update()
        return next(map(self._described, logged), None)

    def _described(self, edit: LoggedEdit) -> Edit:
        entries = self._indexed.catalogue.by_number
        ids = tuple(entries[number].id for number in edit.meetings if number in entries)
        return Edit(edit.id, edit.made, edit.description, ids, edit.is_undone)


def _trim_since(seen: MeetingInfo, now: MeetingInfo, wanted: Trim) -> Trim:
    """Each end on its own: as wanted if that differs from what was seen, and else as it is now."""
    is_same_clock = (seen.shift, seen.version) == (now.shift, now.version)
    ends = []
    for was, current, time in zip(seen.trim, now.trim, wanted, strict=True):
        if time != was and (not is_same_clock or current not in (was, time)):
            raise ConflictError(editing.conflict_text("timing", None))
        ends.append(current if time == was else time)
    return ends[0], ends[1]


def changed_since(seen: object, now: object, given: dict[str, Any]) -> dict[str, Any]:
    changed = {}
    for field, value in given.items():
        was, current = (getattr(one, field, None) or None for one in (seen, now))
        # Naming a date that was only guessed confirms it.
        is_guess = field == "date" and getattr(seen, "date_is_guess", False)
        if (value or None) in (was, current) and not is_guess:
            continue
        if current != was:
            raise ConflictError(editing.conflict_text(field, current))
        changed[field] = value
    return changed
