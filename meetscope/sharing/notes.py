"""A meeting's recap as Markdown notes, every line with a link to its moment."""

import re

from meetscope.indexing.indexed_store import IndexedStore
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.view import moment_view
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text, date_text


def as_notes(indexed: IndexedStore, entry: Entry, app_address: str, *, with_bookmarks: bool) -> str:
    """Times link to the recording if it is on the web, and otherwise into the app."""
    meeting, recap, link = indexed.meeting(entry), indexed.analyses.recap(entry), timed_link(entry)

    def at(time: float) -> str:
        address = link.at(time) if link else app_address + meeting_href(entry, time)
        return f"[{clock_text(time)}](<{address.replace('<', '%3C').replace('>', '%3E')}>)"

    def said(speaker: int, text: str) -> str:
        name = meeting.name(speaker)
        return (f"**{_text(name)}:** " if name else "") + f"“{_text(text)}”"

    chapters = []
    for chapter in recap.chapters:
        chapters.append(f"- {at(chapter.start)} **{_text(chapter.title)}**")
        chapters += [f"  - {at(q.start)} {said(q.speaker, q.text)}" for q in chapter.key_lines]
    moments = [
        moment_view(meeting, moment) for moment in indexed.analyses.hot_spots(entry).hot_moments[:5]
    ]
    sections = {
        "Chapters": chapters,
        "Likely decisions and actions": [
            f"- {at(q.start)} {q.kind}: {said(q.speaker, q.text)}" for q in recap.outcomes
        ],
        "Hot moments": [
            f"- {at(m['start'])} {said(**m['keyLine'])}"
            + (f" ({', '.join(m['reasons'])})" if m["reasons"] else "")
            for m in moments
        ],
        "Bookmarks": [
            f"- {at(a.time or 0)} {_text(a.text)}"
            for a in indexed.asides(entry, meeting)
            if with_bookmarks and a.kind == "bookmark"
        ],
    }
    facts = [date_text(entry.date), clock_text(entry.duration), ", ".join(map(_text, entry.people))]
    blocks = [f"# {_text(entry.title)}", " · ".join(filter(None, facts))]
    blocks += [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~&$]", r"\\\g<0>", text)
