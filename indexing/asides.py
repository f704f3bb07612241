"""Text that goes with a meeting but is not speech: its title, chat, notes and bookmarks."""

import re

import msgspec

from meetscope.indexing.hits import Kind, Line
from meetscope.indexing.query import Query
from meetscope.language.tokens import is_unspaced, terms, tokens
from meetscope.meeting.record import Chat, Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store
from meetscope.times import DAY, local_time

_SNIPPET_CHARACTERS = 220


class Aside(msgspec.Struct, frozen=True):
    kind: Kind
    text: str
    time: float | None = None
    author: str | None = None


def asides_of(store: Store, entry: Entry, meeting: Meeting) -> list[Aside]:
    edits = store.edits(entry.number)
    asides = [Aside("title", entry.title)]
    asides += [
        Aside("bookmark", mark.note, max(mark.time + edits.shift, 0)) for mark in edits.bookmarks
    ]
    asides += _paragraphs(meeting.notes, None)
    for attachment in store.attachments(entry.number):
        if isinstance(attachment.content, Chat):
            messages = _messages(attachment.content, entry, meeting, edits.shift)
            begin, end = (meeting.begin, meeting.duration) if edits.trim else (0, DAY)
            asides += [
                msgspec.structs.replace(m, author=edits.names.get(m.author or "", m.author))
                for m in messages
                if begin <= (m.time or 0) <= end
            ]
        else:
            asides += _paragraphs(attachment.content, attachment.name)
    # A chat log that was saved twice holds its first part twice.
    return list(dict.fromkeys(asides))


def snippet(aside: Aside, query: Query, language: str) -> Line:
    wanted = {term for clause in query.content for form in clause.forms for term in form}
    marks = []
    for word in re.finditer(r"[^\s/]+", aside.text):
        if any(map(is_unspaced, tokens(word[0]))):
            marks += [
                (at, at + 1) for at, letter in enumerate(word[0], word.start()) if letter in wanted
            ]
        elif wanted.intersection(terms(word[0], language)):
            marks.append(word.span())
    first = (
        max(marks[0][0] - _SNIPPET_CHARACTERS // 3, 0)
        if marks and len(aside.text) > _SNIPPET_CHARACTERS
        else 0
    )
    text = aside.text[first : first + _SNIPPET_CHARACTERS]
    marks = [(begin - first, end - first) for begin, end in marks if end - first <= len(text)]
    return Line(aside.author if aside.kind == "chat" else None, text, marks)


def _paragraphs(notes: str, file: str | None) -> list[Aside]:
    return [
        Aside("notes", line.strip(), author=file) for line in notes.splitlines() if line.strip()
    ]


def _messages(chat: Chat, entry: Entry, meeting: Meeting, shift: float) -> list[Aside]:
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
    times = [(message.time - zero + 3600) % DAY - 3600 + shift for message in chat.messages]
    return [
        Aside("chat", message.text, max(time, 0.0), message.author)
        for message, time in zip(chat.messages, times, strict=True)
    ]
