"""Edits to which files belong together: attaching, detaching, moving, splitting and joining."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.meeting.comparison import compare
from meetscope.meeting.recording import probe
from meetscope.storage import recordings
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import File, Place, Placement, RecordingFile, Version
from meetscope.storage.log import EVERYWHERE, Change
from meetscope.storage.store import Store

_LEAST_SHARED = 0.2


def move(store: Store, file: File, entry: Entry) -> int | None:
    """Also attaches a detached file again."""
    now = store.files.placement(file)
    if now == Placement(entry.number):
        return None
    if now.meeting != entry.number and isinstance(file, Version):
        raise MeetscopeError("To put a transcript with another, split it off and join the two.")
    verb = "Attached {} again" if now.meeting == entry.number else "Moved {} to another meeting"
    return store.edit(verb.format(file.name), [_placed(file, Placement(entry.number))])


def detach(store: Store, file: File) -> int | None:
    """It is no longer searched, played or exported, and no import attaches it again."""
    now = store.files.placement(file)
    _refuse_last_transcript(store, file, now.meeting)
    changes = [_placed(one, Placement(now.meeting, False)) for one in _with_improved(store, file)]
    return store.edit(f"Detached {file.name}", changes) if now.is_attached else None


def split(store: Store, file: File) -> int | None:
    """Make a version a meeting of its own."""
    if not isinstance(file, Version):
        raise MeetscopeError("Only a transcript can become a meeting of its own.")
    _refuse_last_transcript(store, file, store.files.placement(file).meeting)
    placement = Placement(store.add_meeting(file.id))
    changes = [_placed(one, placement) for one in _with_improved(store, file)]
    return store.edit(f"Split {file.name} off as a meeting of its own", changes)


def join(store: Store, entry: Entry, other: Entry) -> int | None:
    """Make the other meeting's transcripts versions of this one, and bring the rest along."""
    if entry.number == other.number:
        raise MeetscopeError("A meeting cannot be joined with itself.")
    ours, theirs = store.transcript(entry.number), store.transcript(other.number)
    found = compare(theirs, ours)
    shorter = min(found.runs, compare(ours, theirs).runs)
    if ours.has_words and theirs.has_words and found.shared_runs < _LEAST_SHARED * shorter:
        raise MeetscopeError(
            f"“{other.title}” and “{entry.title}” hardly share a sentence, so they are not "
            "versions of one transcript."
        )
    changes = [
        _placed(file, store.files.placement(file)._replace(meeting=entry.number))
        for file in store.files.all_of(other.number)
    ]
    changes += _carried_over(store, entry, other, found.lag)
    return store.edit("Joined another meeting to this one, as a version", changes)


def relink(store: Store, entry: Entry, path: Path) -> int | None:
    """Make a file on this computer the meeting's recording."""
    if not (path := path.expanduser().resolve()).is_file():
        raise MeetscopeError(f"There is no file at {path}.")
    try:
        file = recordings.describe(path, str(path), Placement(entry.number, False), probe(path))
    except BadFileError as error:
        raise MeetscopeError(f"{path.name} cannot be the recording: {error}.") from error
    origins = [one.origin for one in store.files.with_digest(file.digest) if one.id == file.id]
    store.files.save(replace(file, origin=origins[0]) if origins else file)
    store.files.note_place(file.id, Place(str(path.parent), path.name, "", None))
    changes = [
        _placed(file, Placement(entry.number)),
        Change(entry.number, "recording", "", file.id),
    ]
    return store.edit(f"Made {file.name} the recording", changes)


def _carried_over(store: Store, entry: Entry, other: Entry, lag: float) -> Iterator[Change]:
    """The other meeting's edits, where this one has none of its own."""
    ours, theirs = store.log.own(entry.number), store.log.own(other.number)
    later = (other.offset - other.shift) - lag - (entry.offset - entry.shift)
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
        "chapter_titles": {str(round(int(t) + later)): x for t, x in theirs.chapter_titles.items()},
    }
    for field, values in fields.items():
        new = (pair for pair in values.items() if pair[0] not in getattr(ours, field))
        yield from (Change(entry.number, field, *pair) for pair in new)
    for field in ("title", "date", "series", "url"):
        if getattr(ours, field) is None and (value := getattr(theirs, field)) is not None:
            yield Change(entry.number, field, "", value)
    if theirs.trim != (None, None):
        # What either of them left out stays out.
        starts, ends = zip(ours.trim, (t and t + later for t in theirs.trim), strict=True)
        trim = max(filter(None, starts), default=None), min(filter(None, ends), default=None)
        yield Change(entry.number, "trim", "", trim)


def _with_improved(store: Store, file: File) -> list[File]:
    """A version that the recording improved has the same words, and goes where its source goes."""
    versions = store.files.of(store.files.placement(file).meeting, Version)
    return [file, *(version for version in versions if version.improves == file.id)]


def _refuse_last_transcript(store: Store, file: File, meeting: int) -> None:
    if not isinstance(file, RecordingFile):
        leaving = {one.id for one in _with_improved(store, file)}
        if leaving >= {version.id for version in store.files.of(meeting, Version)}:
            raise MeetscopeError("That is the meeting's only transcript.")


def _placed(file: File, placement: Placement) -> Change:
    return Change(EVERYWHERE, "placements", file.id, placement)
