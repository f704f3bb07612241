"""Putting a transcript into the store: as a new meeting, or as another version of one."""

from datetime import datetime

from meetscope.errors import UnrelatedFileError
from meetscope.importing import editing
from meetscope.importing.discovery import Found, printable
from meetscope.importing.reports import Outcome, outcome
from meetscope.importing.versions import (
    RECOGNISED,
    richness,
    runs_of,
    same_cue_times,
    same_day,
    same_talk,
)
from meetscope.meeting.record import Meeting
from meetscope.storage.edits import Edits
from meetscope.storage.store import Place, SourceFiles, Store, Version


def already_filed(store: Store, found: Found, digest: str) -> list[Outcome]:
    """Empty if the file with this digest is new."""
    numbers = store.meetings_from(digest)
    for number in numbers:
        _note_place(store, number, found)
    if not numbers and not found.was_named and store.was_removed(digest):
        raise UnrelatedFileError("removed earlier; import this file on its own to bring it back")
    return [outcome(found, "unchanged", "already in", store.entry(number)) for number in numbers]


def file_meetings(
    store: Store,
    found: Found,
    digest: str,
    meetings: list[Meeting],
    files: SourceFiles,
    voices: dict[str, list[float]] | None = None,
) -> list[Outcome]:
    """With no `files`, the meeting was recognised from sound, and `voices` are its speakers' prints."""
    # One transaction: a file of several meetings is never half in, and never in twice.
    with store.transaction():
        if known := already_filed(store, found, digest):
            return known
        outcomes = []
        for n, meeting in enumerate(meetings):
            rank = (
                richness(meeting, is_corrected=found.naming.is_corrected) if files else RECOGNISED
            )
            version = _version(found, meeting, f"{digest}:{n:05}", rank, voices or {})
            prints = runs_of(meeting).prints
            earlier = (
                _earlier_version(store, found, meeting, version, prints)
                if len(meetings) == 1
                else None
            )
            edits = Edits(names=editing.usual_names(store, meeting.speakers))
            number = earlier or store.add_meeting(version.digest, edits)
            store.add_version(number, version, meeting, prints)
            store.add_files(number, files if n == 0 else [])
            _note_place(
                store, number, found, meeting.title.casefold() if len(meetings) > 1 else None
            )
            entry = store.entry(number)
            outcomes.append(
                outcome(found, "updated", "another version of", entry)
                if earlier
                else outcome(found, "added", "", entry)
            )
        return outcomes


def _version(
    found: Found, meeting: Meeting, digest: str, rank: int, voices: dict[str, list[float]]
) -> Version:
    naming = found.naming
    is_name_more_precise = bool(
        naming.date and meeting.date and naming.date.startswith(meeting.date)
    )
    date = naming.date if is_name_more_precise else meeting.date or naming.date
    return Version(
        digest=digest,
        file=printable(found.shown),
        title=meeting.title or printable(naming.title),
        date=date or datetime.fromtimestamp(found.path.stat().st_mtime).date().isoformat(),
        date_is_guess=date is None,
        folder_series=printable(naming.folder_series),
        richness=rank,
        voices=voices,
    )


def _earlier_version(
    store: Store, found: Found, meeting: Meeting, new: Version, prints: list[int]
) -> int | None:
    naming = found.naming
    places = store.places(folder=found.folder, key=naming.key)
    namesakes = sorted(
        {p.meeting for p in places if same_day(p.date, naming.key_date)}, reverse=True
    )
    for number in dict.fromkeys([*namesakes[:10], *store.meetings_with_prints(prints)]):
        versions, is_namesake = store.versions(number), number in namesakes
        if not new.date_is_guess and not all(
            v.date_is_guess or same_day(v.date, new.date) for v in versions
        ):
            continue
        # A transcript that arrives after its recording, however differently the two put it.
        if (
            is_namesake
            and new.richness > RECOGNISED
            and all(v.richness == RECOGNISED for v in versions)
        ):
            return number
        for version in versions:
            other = store.record(version.digest)
            is_correction = naming.is_corrected or version.richness >= richness(
                other, is_corrected=True
            )
            if is_namesake and is_correction and same_cue_times(meeting, other):
                return number
            if same_talk(meeting, other, named_alike=is_namesake):
                return number
    return None


def _note_place(store: Store, number: int, found: Found, key: str | None = None) -> None:
    store.add_place(
        Place(number, found.folder, found.name, key or found.naming.key, found.naming.key_date)
    )
