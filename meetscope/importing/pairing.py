"""Which meeting a recording, a chat log or a page of notes belongs to."""

import re
from datetime import timedelta
from pathlib import PurePath

from meetscope.importing.discovery import Found
from meetscope.storage.store import Place, Store
from meetscope.times import local_time

_NEVER_NOTES = re.compile(r"read_?me|licen[cs]e|copying|changelog", re.IGNORECASE)


def meeting_beside(store: Store, found: Found) -> int | None:
    """By name within the folder; or the folder's only meeting, if either name says nothing."""
    naming = found.naming
    namesakes = _on_the_date(store.places(folder=found.folder, key=naming.key), naming.key_date)
    stem = PurePath(found.name).stem
    exact = [place for place in namesakes if PurePath(place.name).stem == stem]
    if namesakes:
        return _only_meeting(namesakes) or _latest_of_one_file(exact or namesakes)
    everyone = store.places(folder=found.folder)
    if not naming.key and naming.key_date:
        dated = [place for place in everyone if _agree(place.date, naming.key_date)]
        if dated:
            return _only_meeting(dated)
    says_nothing = not naming.key and not naming.key_date
    is_folder_of_one = says_nothing or any(not place.key and not place.date for place in everyone)
    return (
        _only_meeting(everyone) if is_folder_of_one and not _NEVER_NOTES.match(found.name) else None
    )


def meeting_elsewhere(store: Store, found: Found) -> int | None:
    """The one meeting in any folder with this name, as when `audio/` lies beside `transcripts/`."""
    naming = found.naming
    if not naming.key and not naming.key_date:
        return None
    places = _on_the_date(store.places(key=naming.key), naming.key_date)
    dated = [place for place in places if naming.key or place.date]
    return _only_meeting(dated)


def meetings_named(places: list[Place], file: str) -> set[int]:
    """The meetings that a spreadsheet's `file` cell can mean: a path's end, a name or a stem."""
    wanted = "/" + file.casefold().removeprefix("./").strip("/")
    return {
        place.meeting
        for place in places
        if (path := PurePath("/", place.folder, place.name))
        and any(
            p.as_posix().casefold().endswith(wanted)
            for p in (path, path.with_suffix(""), path.parent)
        )
    }


def _on_the_date(places: list[Place], date: str | None) -> list[Place]:
    if date is None:
        return places
    return [p for p in places if _agree(p.date, date)] or [p for p in places if p.date is None]


def _agree(one: str | None, other: str) -> bool:
    if one is None:
        return False
    if "T" in one and "T" in other:
        return abs(local_time(one) - local_time(other)) <= timedelta(minutes=2)
    return one[:10] == other[:10]


def _only_meeting(places: list[Place]) -> int | None:
    meetings = {place.meeting for place in places}
    return meetings.pop() if len(meetings) == 1 else None


def _latest_of_one_file(places: list[Place]) -> int | None:
    """A file that was overwritten with another meeting goes with what is beside it now."""
    if len({place.name for place in places}) == 1:
        return max(place.meeting for place in places)
    return _only_meeting(places)
