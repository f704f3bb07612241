"""Edits to one meeting: its details, its lines and its bookmarks."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from meetscope.errors import MAX_HOURS, ConflictError, MeetscopeError
from meetscope.meeting.assemble import Cue, cues_of, tidy
from meetscope.meeting.record import LINK
from meetscope.storage import arranging
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import Version, new_id
from meetscope.storage.log import Bookmark, Change, Correction
from meetscope.storage.overlay import TYPED, successor_of
from meetscope.storage.store import Store
from meetscope.times import clock_text, parse_date

_NOUNS = {
    "url": "link",
    "url_offset": "link's offset",
    "version": "transcript in use",
    "text": "line",
}


def set_details(store: Store, entry: Entry, details: Mapping[str, Any]) -> int | None:
    """`details` are named as `Edits` names them, with times as they are shown before this edit."""
    changes = [
        Change(entry.number, field, "", _checked(store, entry, field, value))
        for field, value in details.items()
    ]
    for change in [change for change in changes if change.field == "recording"]:
        changes += arranging.attaching(str(change.value), entry.number)
    return store.edit("; ".join(_described(*detail) for detail in details.items()), changes)


def conflict_text(field: str, now: object) -> str:
    value = f", to “{now}”" if now and field not in ("trim", "version") else ""
    return (
        f"Someone else has just changed the {_NOUNS.get(field, field)}{value}. Nothing was saved."
    )


def shown_line(store: Store, entry: Entry, line: str) -> tuple[str, Cue]:
    """The line with its id, which a version that has come in meanwhile may have moved a little."""
    edited = store.edited(entry.number)
    line = successor_of(line, store.transcript(entry.number))
    if line not in edited.line_ids:
        raise ConflictError("That line is no longer in the transcript. Nothing was saved.")
    return line, cues_of(edited.meeting)[edited.line_ids.index(line)]


def correct(
    store: Store, entry: Entry, line: str, text: str | None, speaker: str | None
) -> int | None:
    """Empty text takes the line out."""
    line, cue = shown_line(store, entry, line)
    text = None if text is None or tidy(text) == cue.text else tidy(text)
    name = tidy(speaker or "")
    labels = [label for label, shown in entry.labels.items() if shown == name]
    own_label = name if name in labels else next(iter(labels), TYPED + name)
    label = None if name in ("", cue.speaker) else own_label
    if text is None and label is None:
        return None
    if text and not cue.text:
        raise MeetscopeError("This transcript tells only who spoke when, so it takes no words.")
    start, end = cue.start - entry.offset, (cue.end or 0) - entry.offset
    correction = Correction(line, start, end, cue.text, text, label)
    verb = "Took out" if text == "" else "Corrected"
    return store.edit(
        f"{verb} the line at {clock_text(cue.start)}",
        [Change(entry.number, "corrections", new_id(), correction)],
    )


def add_bookmark(store: Store, entry: Entry, time: float, note: str) -> int | None:
    if not (entry.trim[0] or 0) <= _seconds(time) <= (entry.trim[1] or math.inf):
        raise MeetscopeError("A bookmark must lie within the meeting, as it is trimmed.")
    bookmark = Bookmark(round(_seconds(time) - entry.offset, 2), tidy(note))
    change = Change(entry.number, "bookmarks", new_id(), bookmark)
    return store.edit(f"Bookmarked {clock_text(max(time, 0))}", [change])


def remove_bookmark(store: Store, entry: Entry, id_: str) -> int | None:
    if not (bookmark := store.log.edits(entry.number).bookmarks.get(id_)):
        return None
    description = f"Removed the bookmark at {clock_text(max(bookmark.time + entry.offset, 0))}"
    return store.edit(description, [Change(entry.number, "bookmarks", id_, None)])


def _checked(store: Store, entry: Entry, field: str, value: Any) -> object:
    match field:
        case "title":
            return tidy(value) or None
        case "series":
            return tidy(value)
        case "date":
            return parse_date(str(value)) if value else None
        case "url":
            url = tidy(value)
            if url and not LINK.fullmatch(url):
                raise MeetscopeError(
                    f"A recording's link must start with http:// or https://: {url!r}"
                )
            return url
        case "url_offset":
            return _seconds(value)
        case "shift":
            if entry.duration + _seconds(value) - entry.shift > MAX_HOURS * 3600:
                raise MeetscopeError(f"A meeting must end within {MAX_HOURS} hours.")
            return _seconds(value)
        case "trim":
            # A start of zero is no trim, and so stays none when the transcript is moved.
            start, end = value[0] or None, value[1]
            return [None if t is None else _seconds(t) - entry.offset for t in (start, end)]
        case "recording":
            return arranging.recording_at(store, entry, Path(value)).id
        case "version" if value in [file.id for file in store.files.of(entry.number, Version)]:
            return value
        case "version":
            raise MeetscopeError(f"“{entry.title}” has no transcript with the id {value!r}.")
    raise TypeError(f"A meeting has no detail called {field!r}.")


def _described(field: str, value: Any) -> str:
    if field == "trim" and any(value):
        start, end = value
        return f"Trimmed to {clock_text(start or 0)} – {clock_text(end) if end else 'the end'}"
    if field == "shift":
        return f"Moved the transcript by {value:g} s"
    if field == "recording":
        return f"Made {tidy(Path(value).name)} the recording"
    if field == "version":
        return "Chose another version of the transcript"
    if field == "trim" or value == "":
        return f"Cleared the {_NOUNS.get(field, field)}"
    return f"Set the {_NOUNS.get(field, field)} to “{tidy(str(value))}”"


def _seconds(value: float) -> float:
    if not math.isfinite(value) or abs(value) > MAX_HOURS * 3600:
        raise MeetscopeError(f"{value} is not a number of seconds within {MAX_HOURS} hours.")
    return float(value)
