"""Text that goes with a meeting but is not speech: its title, chat, notes and bookmarks."""

import math
from typing import Literal

import msgspec

from meetscope.meeting.assemble import tidy
from meetscope.meeting.record import Chat, Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import ChatFile, NotesFile
from meetscope.storage.store import Store
from meetscope.times import DAY, local_time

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
    if not chat.messages:
        return []
    zero = 0.0
    if chat.by_wall_clock:
        began = local_time(entry.date)
        first = chat.messages[0].time
        by_date = began.hour * 3600 + began.minute * 60 + began.second
        # With no clock to set it against, the first message counts as the start.
        fits = "T" in entry.date and (first - by_date) % DAY < meeting.duration + 3600
        zero = meeting.clock if meeting.clock is not None else by_date if fits else first
    return [
        Aside(
            "chat",
            message.text,
            max((message.time - zero + 3600) % DAY - 3600 + entry.shift, 0.0),
            entry.labels.get(message.author, message.author),
        )
        for message in chat.messages
    ]
