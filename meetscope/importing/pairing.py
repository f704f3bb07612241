"""Which meeting a recording, a chat log or a page of notes belongs to. In doubt, none.

The evidence is a name that they share, or a service's own names in a folder of one meeting. Content
can contradict it, and must bear it out where the name says little.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath

from meetscope.importing import removed
from meetscope.importing.discovery import Found
from meetscope.meeting.record import Chat
from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.storage.files import AnyFile, File, Place, RecordingFile, Version
from meetscope.storage.store import Store
from meetscope.times import local_time

Places = Mapping[Place, int]
"""Where transcripts were seen, each with its meeting."""
_LENGTHS_UNDER_ITS_NAME, _LENGTHS_BESIDE_IT = (0.25, math.inf), (0.5, 4)
"""How long a meeting's recording can be, as a multiple of its transcript."""
_LENGTHS_ALIKE = 240
"""Seconds. A smaller difference contradicts nothing."""
_WHOLE = 0.9


@dataclass(frozen=True)
class Clues:
    """What a file's content says about the meeting that it belongs to."""

    duration: float = 0.0
    """Of a recording, if it tells."""
    chat: Chat | None = None

    def contradict(self, store: Store, entry: Entry, is_named: bool) -> bool:
        if not self.duration:
            return False
        talk = store.transcript(entry.number).duration
        shortest, longest = _LENGTHS_UNDER_ITS_NAME if is_named else _LENGTHS_BESIDE_IT
        is_far_off = not shortest * talk <= self.duration <= longest * talk
        return is_far_off and abs(self.duration - talk) > _LENGTHS_ALIKE

    def bear_out(self, store: Store, entry: Entry) -> bool:
        if self.chat:
            people = {label for label in entry.labels if not is_anonymous(label)}
            return any(message.author in people for message in self.chat.messages)
        talk = store.transcript(entry.number).duration
        return _fits(self.duration, talk)


def owner_of(store: Store, found: Found, clues: Clues, together: Collection[str]) -> Entry | None:
    """`together` holds the ids of the meetings that the same import has come across."""
    place = found.place
    beside = store.files.transcript_places(folder=place.folder)
    namesakes = _on_the_date({p: n for p, n in beside.items() if p.key == place.key}, place.date)
    has_a_name = bool(place.key or place.date)
    is_stamped = bool(namesakes) and "T" in (place.date or "")
    if not (found.is_asked_for or is_stamped) and removed.had_namesake(store, found):
        # Among namesakes of which one was removed, only the very same name will do.
        namesakes = _with_the_stem(namesakes, found) if has_a_name else namesakes
        if not namesakes:
            raise removed.RemovedError

    if namesakes:
        number = _only(_with_the_stem(namesakes, found)) or _only(namesakes)
        is_named = has_a_name
    elif not has_a_name:
        number, is_named = _only(beside), False
    else:
        return _by_weak_evidence(store, found, clues, together, beside)
    if number is None or clues.contradict(store, entry := store.entry(number), is_named):
        return None
    return entry


def has_own_transcript(store: Store, part: Found) -> bool:
    """As `Board part 2.mp4` has in `Board part 2.vtt`."""
    return bool(_with_the_stem(store.files.transcript_places(folder=part.folder), part))


def takes_them_all(store: Store, entry: Entry, lengths: Sequence[float]) -> bool:
    """Whether the talk outlasts these recordings less any one, and fits them in a row."""
    talk = store.transcript(entry.number).duration
    return sum(lengths) - min(lengths) < talk and _fits(sum(lengths), talk)


def known_file(store: Store, found: Found, digest: str, owner: Entry | None) -> AnyFile | None:
    """The archive's record of this very file, which stays wherever someone has put it.

    A copy of it that pairs with another meeting is that meeting's own.
    """
    here = store.files.at(found.place)
    for file in store.files.with_digest(digest):
        is_its = owner is None or is_or_was_of(store, file, owner)
        if not isinstance(file, Version) and (is_its or file in here):
            return file
    return None


def is_or_was_of(store: Store, file: File, entry: Entry) -> bool:
    return entry.number in (store.files.placement(file).meeting, file.origin.meeting)


def is_another_meetings(store: Store, entry: Entry, found: Found, duration: float) -> bool:
    """Zoom's audio and video of one meeting are equally long; its next meeting's are not."""
    talk = store.transcript(entry.number).duration
    for other in store.files.of(entry.number, RecordingFile):
        known = other.media.duration
        if store.recordings.path_of(other) == found.path:
            # It has been overwritten: by the rest of itself, or else by another.
            if not known < min(_WHOLE * talk, duration):
                return True
        elif store.recordings.find(other) and known and duration:
            is_partial = min(known, duration) < _WHOLE * talk and _fits(max(known, duration), talk)
            if abs(known - duration) > 5 + 0.05 * known and not (is_partial and found.place.key):
                return True
    return False


def meetings_named(places: Places, file: str) -> set[int]:
    """The meetings that a spreadsheet's `file` cell can mean: a path's end, a name or a stem."""
    wanted = "/" + file.casefold().removeprefix("./").strip("/")
    return {
        number
        for place, number in places.items()
        if (path := PurePath("/", place.folder, place.name))
        and any(
            p.as_posix().casefold().endswith(wanted)
            for p in (path, path.with_suffix(""), path.parent)
        )
    }


def _by_weak_evidence(
    store: Store, found: Found, clues: Clues, together: Collection[str], beside: Places
) -> Entry | None:
    """A namesake in another folder, as when `audio/` lies beside `transcripts/`; or a lone neighbour."""
    place = found.place
    if not place.key and (
        number := _only({p: n for p, n in beside.items() if _agree(p.date, place.date)})
    ):
        return None if clues.contradict(store, entry := store.entry(number), False) else entry
    namesakes = _on_the_date(store.files.transcript_places(key=place.key), place.date)
    elsewhere = _only({p: n for p, n in namesakes.items() if place.key or p.date})
    if elsewhere and not found.is_bystander:
        entry = store.entry(elsewhere)
        is_stamped = "T" in (place.date or "") and any(p.date == place.date for p in namesakes)
        is_dated = bool(place.key and place.date) and any(p.date for p in namesakes)
        if is_stamped or is_dated or entry.id in together or clues.bear_out(store, entry):
            return None if clues.contradict(store, entry, True) else entry
    if (lone := _only(beside)) and any(not p.key and not p.date for p in beside):
        return entry if clues.bear_out(store, entry := store.entry(lone)) else None
    return None


def _fits(recording: float, talk: float) -> bool:
    """Whether it is as long as the whole of a meeting with that much talk would be."""
    return _WHOLE * talk <= recording <= 1.2 * talk + min(120, talk)


def _with_the_stem(places: Places, found: Found) -> Places:
    """`Call (1).m4a` goes with `Call (1).en.vtt`, and not with `Call.vtt`."""
    stem = PurePath(found.name).stem.casefold()
    return {p: n for p, n in places.items() if p.name.casefold().startswith(f"{stem}.")}


def _on_the_date(places: Places, date: str | None) -> Places:
    if date is None:
        return places
    exact = {place: n for place, n in places.items() if place.date == date}
    near = {place: n for place, n in places.items() if _agree(place.date, date)}
    return exact or near or {place: n for place, n in places.items() if place.date is None}


def _agree(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return False
    if "T" in one and "T" in other:
        return abs(local_time(one) - local_time(other)) <= timedelta(minutes=2)
    return one[:10] == other[:10]


def _only(places: Places) -> int | None:
    meetings = set(places.values())
    return meetings.pop() if len(meetings) == 1 else None
