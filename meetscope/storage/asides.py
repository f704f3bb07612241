"""Text that goes with a meeting but is not speech: its title, chat, notes and bookmarks."""

import math
from typing import Literal

import msgspec

from meetscope.meeting.assemble import tidy
from meetscope.meeting.record import Chat, Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import ChatFile, NotesFile
from meetscope.storage.store import Store
from meetscope.times import local_time, wall_clock_step

_EARLY = 1800
"""Seconds by which people may write before a meeting starts, or after it ends."""
AsideKind = Literal["chat", "notes", "bookmark", "title"]


class Aside(msgspec.Struct, frozen=True):
    kind: AsideKind
    text: str
    time: float | None = None
    author: str | None = None
    """Of notes, the file's name."""
    id: str = ""
    """Of a bookmark."""


def asides_of(store: Store, entry: Entry, meeting: Meeting) -> list[Aside]:
    marks = store.log.own(entry.number).bookmarks.items()
    timed = [Aside("bookmark", m.note, max(m.time + entry.offset, 0), id=id_) for id_, m in marks]
    timed.sort(key=lambda aside: aside.time or 0)
    for chat in store.files.of(entry.number, ChatFile):
        timed += _messages(store.files.chat(chat), entry, meeting)
    begin, end = entry.trim[0] or 0, entry.trim[1] or math.inf
    asides = [Aside("title", entry.title), *(a for a in timed if begin <= (a.time or 0) <= end)]
    asides += _paragraphs(meeting.notes, None)
    for notes in store.files.of(entry.number, NotesFile):
        asides += _paragraphs(store.files.notes(notes), tidy(notes.name))
    # A chat log that was saved twice holds its first part twice.
    return list(dict.fromkeys(asides))


def _paragraphs(notes: str, file: str | None) -> list[Aside]:
    return [Aside("notes", text, author=file) for text in map(tidy, notes.splitlines()) if text]


def _messages(chat: Chat, entry: Entry, meeting: Meeting) -> list[Aside]:
    times, later = [message.time for message in chat.messages], entry.offset
    if chat.by_wall_clock and times:
        zero = _time_of_day_at_zero(times[0], entry, meeting)
        times = [wall_clock_step(zero, time) for time in times]
        later = later if meeting.clock is None else entry.shift
    return [
        Aside("chat", one.text, max(time + later, 0.0), entry.labels.get(one.author, one.author))
        for one, time in zip(chat.messages, times, strict=True)
    ]


def _time_of_day_at_zero(first_message: float, entry: Entry, meeting: Meeting) -> float:
    if meeting.clock is not None:
        return meeting.clock
    began = local_time(entry.imported_date)
    by_date = began.hour * 3600 + began.minute * 60 + began.second
    is_near = -_EARLY <= wall_clock_step(by_date, first_message) <= meeting.duration + _EARLY
    # With no clock to set it against, the first message counts as the start.
    return by_date if "T" in entry.imported_date and is_near else first_message
