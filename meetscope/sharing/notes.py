"""A meeting's recap as Markdown notes, every line with a link to its moment."""

import re
from itertools import groupby

from meetscope.hotspot.spots import Moment
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Outcome
from meetscope.sharing import recap_results
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.view import without_outcomes
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text, date_text


def as_notes(indexed: IndexedStore, entry: Entry, app_address: str, *, with_bookmarks: bool) -> str:
    """Times link to the recording if it is on the web, and otherwise into the app."""
    meeting, recap, link = indexed.meeting(entry), indexed.analyses.recap(entry), timed_link(entry)

    def at(time: float) -> str:
        address = link.at(time) if link else app_address + meeting_href(entry, time)
        return f"[{clock_text(time)}](<{address.replace('<', '%3C').replace('>', '%3E')}>)"

    def said(name: str | None, text: str) -> str:
        return (f"{_text(name)}: " if name else "") + f"“{_text(text)}”"

    def item(outcome: Outcome) -> str:
        label = ", ".join(map(_text, filter(None, [outcome.owner, outcome.due])))
        heading = outcome.kind.capitalize() + (f" ({label})" if label else "")
        if outcome.is_reworded:
            return f"- {at(outcome.start)} **{heading}:** {_text(outcome.text)}"
        quotes = " ".join(said(quote.speaker, quote.text) for quote in outcome.quotes)
        subject = f" · {_text(outcome.subject)}" if outcome.subject else ""
        return f"- {at(outcome.start)} **{heading}**{subject}. {quotes}"

    def exchange(moment: Moment) -> str:
        subject, key = recap.subject_at(moment.key_line.start), moment.key_line
        people = ", ".join(_text(meeting.speakers[who]) for who in moment.speakers)
        about = [subject and f"**{_text(subject)}**", people, ", ".join(moment.reasons)]
        line = f"\n  - {said(meeting.name(key.speaker), key.text)}" if key.text else ""
        return f"- {at(moment.start)} to {clock_text(moment.end)} {' · '.join(filter(None, about))}{line}"

    summary = []
    for subject, points in groupby(recap_results.summary(meeting, recap), lambda p: p.subject):
        summary.append(f"- **{_text(subject)}**")
        summary += [f"  - {at(point.start)} {said(point.speaker, point.quote)}" for point in points]
    outcomes = recap_results.outcomes(entry, meeting, recap)
    sure = [item(outcome) for outcome in outcomes if outcome.is_sure]
    possible = [item(outcome) for outcome in outcomes if not outcome.is_sure]
    sections = {
        "Summary": summary,
        "Decisions and actions": (sure or [without_outcomes(meeting)]) + _folded(possible),
        "Hot moments": list(map(exchange, indexed.analyses.hot_spots(entry).hot_moments[:3])),
        "Chapters": [f"- {at(c.start)} {_text(c.title)}" for c in recap.chapters],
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


def _folded(possible: list[str]) -> list[str]:
    opening = f"<details><summary>{len(possible)} more, less sure</summary>"
    return ["", opening, "", *possible, "", "</details>"] if possible else []


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~&$]", r"\\\g<0>", text)
