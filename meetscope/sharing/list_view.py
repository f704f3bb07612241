"""Meetings as lists and headings show them."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from meetscope.hotspot.spots import HotSpots
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting.names import folded
from meetscope.meeting.record import Floats
from meetscope.sharing import View
from meetscope.sharing.links import meeting_href
from meetscope.sharing.view import facts
from meetscope.storage.catalogue import Entry
from meetscope.structure.recap import Chapter
from meetscope.times import date_text

_MOST_SUBJECTS = 4
_STRIP_CELLS = 40
TALK_WORTH_WAITING_FOR = 3600
"""Seconds, in all. Analysing that much takes about one."""


def listed(indexed: IndexedStore, entry: Entry) -> View:
    """With the addresses of its page and its recording."""
    recording = entry.recording if indexed.playback.of(entry) else None
    return facts(indexed, entry) | {
        "href": meeting_href(entry),
        "offset": entry.offset,
        "source": f"/recordings/{entry.id}?v={recording.id}" if recording else None,
        "hasVideo": bool(recording and recording.media.has_video),
    }


def linked(entry: Entry | None) -> View | None:
    if entry is None:
        return None
    return {"title": entry.title, "date": date_text(entry.date), "href": meeting_href(entry)}


def about_the_recording(indexed: IndexedStore, entry: Entry) -> list[str]:
    if indexed.playback.of(entry):
        return [entry.overrun] if entry.overrun else []
    if entry.recording is None:
        return [] if entry.url else ["No recording: a click moves the transcript."]
    if indexed.playback.awaits_conversion(entry):
        return ["The recording is being converted for the browser. Reload in a while."]
    if indexed.store.recordings.path_of(entry.recording).exists():
        return ["Another file has taken the recording's place, so it is not played."]
    return ["The recording has been moved or deleted. Import it from where it is now."]


def in_order(indexed: IndexedStore, entries: list[Entry], order: str) -> list[Entry]:
    """`order` is a column's name, with a minus if it runs downwards. The entries come oldest first."""
    keys: dict[str, Callable[[Entry], Any]] = {
        "meeting": lambda entry: re.sub(r"\d+", lambda n: n[0].zfill(9), folded(entry.title)),
        "length": lambda entry: entry.duration,
        "people": lambda entry: len(entry.talk),
    }
    column = order.removeprefix("-")
    if column == "hot spots":
        known = indexed.analyses.known_hot_spots([entry.number for entry in entries])
        keys[column] = lambda entry: (
            _heat(known[entry.number]).mean() if entry.number in known else 0
        )
    ordered = sorted(entries, key=keys[column]) if column in keys else entries
    return ordered[::-1] if order.startswith("-") else ordered


def table(indexed: IndexedStore, entries: list[Entry]) -> list[View]:
    analyses = indexed.analyses
    hot_spots = analyses.known_hot_spots([entry.number for entry in entries])
    left: float = TALK_WORTH_WAITING_FOR
    for entry in entries:
        if entry.number not in hot_spots and entry.duration <= left:
            hot_spots[entry.number] = analyses.hot_spots(entry)
            analyses.recap(entry)
            left -= entry.duration
    rows = []
    for entry in entries:
        strip = _strip(found) if (found := hot_spots.get(entry.number)) else []
        recap = analyses.known_recap(entry)
        covered = _subjects(recap.chapters) if recap else []
        rows.append(listed(indexed, entry) | {"strip": strip, "covered": covered})
    return rows


def _heat(hot_spots: HotSpots) -> Floats:
    return np.maximum(hot_spots.probabilities, hot_spots.debates)


def _strip(hot_spots: HotSpots) -> list[int]:
    heat = _heat(hot_spots)
    edges = np.linspace(0, len(heat), _STRIP_CELLS, endpoint=False).astype(int)
    return list(map(int, np.maximum.reduceat(100 * heat, np.unique(edges))))


def _subjects(chapters: list[Chapter]) -> list[str]:
    """The titles of the longest chapters, in the order in which they came."""
    business = [chapter for chapter in chapters if not chapter.is_small_talk]
    longest = sorted(business, key=lambda chapter: chapter.start - chapter.end)[:_MOST_SUBJECTS]
    return [chapter.title for chapter in business if chapter in longest]
