"""Putting a transcript into the store: as a new meeting, or as another version of one."""

from dataclasses import replace
from datetime import datetime
from heapq import nlargest
from typing import TYPE_CHECKING

import msgspec

from meetscope.importing import removed
from meetscope.importing.discovery import Found, printable
from meetscope.importing.reports import report
from meetscope.importing.sameness import (
    same_cue_times,
    same_day,
    same_start,
    same_talk,
    shares_talk,
)
from meetscope.meeting.comparison import samples_of
from meetscope.meeting.reader_version import READER_VERSION
from meetscope.meeting.record import Meeting
from meetscope.results import ImportedFile
from meetscope.storage.files import Original, Place, Placement, Version, version_id
from meetscope.storage.store import Store

_MOST_NAMESAKES = 10
_NOT_YET_PLACED = Placement(meeting=0)

if TYPE_CHECKING:
    from meetscope.speech.pipeline import Heard


def already_filed(store: Store, found: Found, digest: str) -> list[ImportedFile]:
    """Empty unless the archive has all that the file with this digest holds."""
    versions = [file for file in store.files.with_digest(digest) if isinstance(file, Version)]
    is_whole = any(v.is_transcribed for v in versions) or store.files.has_original(digest)
    return [_known(store, found, version) for version in versions] if is_whole else []


def file_transcripts(
    store: Store, found: Found, digest: str, meetings: list[Meeting], original: Original
) -> list[ImportedFile]:
    # One transaction: a file of several meetings is never half in, and never in twice.
    with store.transaction():
        known = {file.id: file for file in store.files.with_digest(digest)}
        reports, refusal = [], None
        for order, meeting in enumerate(meetings):
            version = _version(found, digest, order, meeting, is_one_of_many=len(meetings) > 1)
            try:
                if isinstance(earlier := known.get(version.id), Version):
                    reports.append(_known(store, found, earlier))
                else:
                    filed = _file(store, found, version, meeting)
                    reports.append(replace(filed, warning=meeting.remark))
            except removed.RemovedError as error:
                refusal = error
        if not refusal:
            store.files.keep_original(digest, original)
            for name, _ in original[1:]:
                store.files.note_place(None, Place(found.folder, name, "", None))
    if refusal and not reports:
        raise refusal
    return reports


def file_transcription(store: Store, found: Found, digest: str, heard: "Heard") -> ImportedFile:
    """A transcript that Meetscope has made from the recording with this digest."""
    with store.transaction():
        if known := already_filed(store, found, digest):
            return known[0]
        version = _version(found, digest, 0, heard.meeting, is_one_of_many=False)
        version = msgspec.structs.replace(version, is_transcribed=True)
        return _file(store, found, with_voices(version, heard), heard.meeting)


def with_voices(version: Version, heard: "Heard") -> Version:
    if not (found := heard.speakers) or not found.prints:
        return msgspec.structs.replace(version, voices={})
    return msgspec.structs.replace(version, voices=found.prints, same_voice=found.same_voice)


def add_version(store: Store, version: Version, meeting: Meeting) -> None:
    is_read = not (version.is_transcribed or version.improves)
    store.files.save(version, meeting, READER_VERSION if is_read else None)
    store.files.note_samples(version, samples_of(meeting))
    store.summarise(version.origin.meeting)


def _known(store: Store, found: Found, version: Version) -> ImportedFile:
    store.files.note_place(version.id, _place(found, version))
    meeting, is_attached = store.files.placement(version)
    detail = "already in" if is_attached else "detached from"
    return report(found, "unchanged", detail, store.entry(meeting))


def _file(store: Store, found: Found, version: Version, meeting: Meeting) -> ImportedFile:
    place, date = _place(found, version), None if version.date_is_guess else version.date
    removed.keep_out_transcript(store, found, place, version.id, date, meeting)
    candidates = _candidates(store, place, date, meeting)
    same = (
        n for n, named in candidates.items() if _is_version_of(store, n, version, meeting, named)
    )
    if (earlier := next(same, None)) is None:
        removed.keep_out_changed(store, found, place, date, meeting)
    number = earlier or store.add_meeting(version.id)
    # What was detached stays so when its file changes.
    is_detached = any(store.files.placement(f) == (number, False) for f in store.files.at(place))
    version = msgspec.structs.replace(version, origin=Placement(number, not is_detached))
    add_version(store, version, meeting)
    store.files.note_place(version.id, place)
    if earlier:
        return report(
            found,
            "updated",
            "detached from" if is_detached else "another version of",
            store.entry(number),
        )
    added = report(found, "added", "", store.entry(number))
    if any(shares_talk(meeting, store.transcript(other)) for other in candidates):
        hint = "It is much like another meeting: if they are one, join them under Edit, Files"
        return replace(added, detail=f"{added.detail}. {hint}")
    return added


def _version(
    found: Found, digest: str, order: int, meeting: Meeting, *, is_one_of_many: bool
) -> Version:
    naming = found.naming
    is_name_more_precise = naming.date and meeting.date and naming.date.startswith(meeting.date)
    date = naming.date if is_name_more_precise else meeting.date or naming.date
    return Version(
        id=version_id(digest, order),
        digest=digest,
        order=order,
        is_one_of_many=is_one_of_many,
        path=printable(found.as_seen),
        origin=_NOT_YET_PLACED,
        title=meeting.title or printable(naming.title),
        date=date or datetime.fromtimestamp(found.path.stat().st_mtime).date().isoformat(),
        date_is_guess=date is None,
        folder_series=printable(naming.folder_series),
        is_corrected=naming.is_corrected,
    )


def _place(found: Found, version: Version) -> Place:
    return (
        replace(found.place, key=version.title.casefold())
        if version.is_one_of_many
        else found.place
    )


def _candidates(store: Store, place: Place, date: str | None, meeting: Meeting) -> dict[int, bool]:
    """The meetings of that day with this name or some of this talk, and whether they have the name."""
    in_reach = {"key": place.key} if place.key else {"key": "", "folder": place.folder}
    places = store.files.transcript_places(**in_reach).items()
    namesakes = {other: n for other, n in places if same_day(other.date, place.date)}

    def nearness(other: Place) -> tuple[bool, bool, int]:
        return other == place, other.folder == place.folder, namesakes[other]

    nearest = [namesakes[other] for other in nlargest(_MOST_NAMESAKES, namesakes, nearness)]
    # Across folders, a name without a date is as weak as `transcript`.
    named = {n for other, n in namesakes.items() if other.folder == place.folder or place.date}
    return {
        number: number in named
        for number in [*nearest, *store.files.meetings_with_samples(samples_of(meeting))]
        if all(v.date_is_guess or same_day(v.date, date) for v in store.files.of(number, Version))
    }


def _is_version_of(
    store: Store, number: int, new: Version, meeting: Meeting, named_alike: bool
) -> bool:
    versions = store.files.of(number, Version)
    dated = (version.date for version in versions if not version.date_is_guess)
    began_together = new.date_is_guess or all(same_start(date, new.date) for date in dated)
    is_beside = named_alike and began_together
    if is_beside and not new.is_transcribed and all(v.is_transcribed for v in versions):
        # A transcript that arrives after its recording, however differently the two put it.
        heard = store.entry(number).duration
        if 0.5 * heard < meeting.duration < 1.1 * heard + 10:
            return True
    for version in versions:
        other = store.files.transcript(version.id)
        if (
            is_beside
            and new.is_corrected != version.is_corrected
            and same_cue_times(meeting, other)
        ):
            return True
        if same_talk(meeting, other, named_alike=named_alike, began_together=began_together):
            return True
    return False
