"""Edits to which files belong together: attaching, detaching, moving, splitting and joining."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.meeting.comparison import compare_shorter
from meetscope.meeting.record import Meeting
from meetscope.meeting.recording import probe
from meetscope.storage import recordings
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import File, Place, Placement, RecordingFile, Version
from meetscope.storage.log import EVERYWHERE, OF_THE_RECAP, Change
from meetscope.storage.store import Store
from meetscope.storage.versions import lag_between

_LEAST_SHARED = 0.2
_OF_THE_TALK = ("trim", "corrections", "names", "roles", *OF_THE_RECAP)


def move(store: Store, file: File, entry: Entry) -> int | None:
    """Also attaches a detached file again."""
    now = store.files.placement(file)
    if now == Placement(entry.number):
        return None
    if now.meeting != entry.number and isinstance(file, Version):
        raise MeetscopeError("To put a transcript with another, split it off and join the two.")
    verb = "Attached {} again" if now.meeting == entry.number else "Moved {} to another meeting"
    return store.edit(verb.format(file.name), attaching(file.id, entry.number))


def detach(store: Store, file: File) -> int | None:
    """It is no longer searched, played or exported, and no import attaches it again."""
    now = store.files.placement(file)
    _refuse_last_transcript(store, file, now.meeting)
    changes = [Change(EVERYWHERE, "attached", one.id, False) for one in _with_improved(store, file)]
    return store.edit(f"Detached {file.name}", changes) if now.is_attached else None


def split(store: Store, file: File) -> int | None:
    """Make a version a meeting of its own, or again the meeting that it was before a join.

    What was trimmed or taken out stays out of both.
    """
    if not isinstance(file, Version):
        raise MeetscopeError("Only a transcript can become a meeting of its own.")
    entry = store.entry(store.files.placement(file).meeting)
    _refuse_last_transcript(store, file, entry.number)
    is_returning = not store.has(file.origin.meeting)
    number = file.origin.meeting if is_returning else store.add_meeting(file.id)
    changes = [
        change for one in _with_improved(store, file) for change in attaching(one.id, number)
    ]
    changes += [
        Change(EVERYWHERE, "homes", one.id, number)
        for one in store.files.all_of(entry.number)
        if one.origin.meeting == number and not isinstance(one, Version)
    ]
    transcript, left = store.files.transcript(file.id), store.transcript(entry.number)
    if _share_talk(transcript, left):
        later = entry.lag + lag_between(transcript, left)
        carried = _carried_over(store, entry.number, number, later)
        changes += (change for change in carried if change.field in _OF_THE_TALK)
    return store.edit(f"Split {file.name} off as a meeting of its own", changes)


def join(store: Store, entry: Entry, other: Entry) -> int | None:
    """Make the other meeting's transcripts versions of this one, and bring the rest along."""
    if entry.number == other.number:
        raise MeetscopeError("A meeting cannot be joined with itself.")
    ours, theirs = store.transcript(entry.number), store.transcript(other.number)
    if not _share_talk(ours, theirs):
        raise MeetscopeError(
            f"“{other.title}” and “{entry.title}” hardly share a sentence, so they are not "
            "versions of one transcript."
        )
    changes = [
        Change(EVERYWHERE, "homes", f.id, entry.number) for f in store.files.all_of(other.number)
    ]
    later = other.lag + lag_between(ours, theirs) - entry.lag
    changes += _carried_over(store, other.number, entry.number, later)
    trim = ", and took over its trim" if any(other.trim) else ""
    return store.edit(f"Joined another meeting to this one{trim}", changes)


def attaching(file_id: str, meeting: int) -> list[Change]:
    return [
        Change(EVERYWHERE, "homes", file_id, meeting),
        Change(EVERYWHERE, "attached", file_id, True),
    ]


def recording_at(store: Store, entry: Entry, path: Path) -> RecordingFile:
    """A file on this computer, which the meeting has from now on. An edit attaches it."""
    if not (path := path.expanduser().resolve()).is_file():
        raise MeetscopeError(f"There is no file at {path}.")
    try:
        file = recordings.describe(path, str(path), Placement(entry.number, False), probe(path))
    except BadFileError as error:
        raise MeetscopeError(f"{path.name} cannot be the recording: {error}.") from error
    origin = next(
        (one.origin for one in store.files.with_digest(file.digest) if one.id == file.id),
        file.origin,
    )
    store.files.save(store.recordings.lying_at(replace(file, origin=origin), path))
    store.files.note_place(file.id, Place(str(path.parent), path.name, "", None))
    return file


def _share_talk(one: Meeting, other: Meeting) -> bool:
    """A transcript without words contradicts none."""
    if not (one.has_words and other.has_words):
        return True
    found = compare_shorter(one, other)
    return found.shared_runs >= _LEAST_SHARED * found.runs


def _carried_over(store: Store, source: int, target: int, later: float) -> Iterator[Change]:
    """One meeting's edits for another, where that has none of its own. `later` is between their clocks."""
    ours, theirs = store.log.own(target), store.log.own(source)
    fields: dict[str, dict[str, object]] = {
        "names": dict(theirs.names),
        "roles": dict(theirs.roles),
        "corrections": {
            id_: replace(one, start=one.start + later, end=one.end + later)
            for id_, one in theirs.corrections.items()
        },
        "bookmarks": {
            i: replace(one, time=one.time + later) for i, one in theirs.bookmarks.items()
        },
        "outcomes": {
            id_: replace(one, time=one.time + later, end=one.end + later)
            for id_, one in theirs.outcomes.items()
        },
        "chapter_titles": {str(round(int(t) + later)): x for t, x in theirs.chapter_titles.items()},
    }
    for field, values in fields.items():
        new = (pair for pair in values.items() if pair[0] not in getattr(ours, field))
        yield from (Change(target, field, *pair) for pair in new)
    for field in ("title", "date", "series", "url"):
        if getattr(ours, field) is None and (value := getattr(theirs, field)) is not None:
            yield Change(target, field, "", value)
    if theirs.trim != (None, None):
        # What either of them left out stays out.
        starts, ends = (
            [time + by for time, by in ((own, 0), (other, later)) if time is not None]
            for own, other in zip(ours.trim, theirs.trim, strict=True)
        )
        yield Change(target, "trim", "", (max(starts, default=None), min(ends, default=None)))


def _with_improved(store: Store, file: File) -> list[File]:
    """A version that the recording improved has the same words, and goes where its source goes."""
    versions = store.files.of(store.files.placement(file).meeting, Version)
    return [file, *(version for version in versions if version.improves == file.id)]


def _refuse_last_transcript(store: Store, file: File, meeting: int) -> None:
    if not isinstance(file, RecordingFile):
        leaving = {one.id for one in _with_improved(store, file)}
        if leaving >= {version.id for version in store.files.of(meeting, Version)}:
            raise MeetscopeError("That is the meeting's only transcript.")
