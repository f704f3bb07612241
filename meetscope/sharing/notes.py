"""A meeting's recap as Markdown notes, every line with its time."""

from itertools import groupby

from meetscope.choices import State
from meetscope.hotspot.spots import Moment
from meetscope.results import Outcome
from meetscope.sharing import markdown, recap_results
from meetscope.sharing.links import public_link
from meetscope.sharing.markdown import escaped, said
from meetscope.sharing.portion import Portion
from meetscope.sharing.view import without_outcomes
from meetscope.times import clock_text, date_text


def as_notes(portion: Portion, *, with_bookmarks: bool) -> str:
    entry, meeting, recap = portion.entry, portion.meeting, portion.recap
    link = public_link(entry)

    def at(time: float) -> str:
        return markdown.moment(time, link.at(time) if link else None)

    def item(outcome: Outcome) -> str:
        details = [outcome.owner, outcome.due, "done" if outcome.state == State.DONE else None]
        label = ", ".join(map(escaped, filter(None, details)))
        heading = outcome.kind.capitalize() + (f" ({label})" if label else "")
        if outcome.is_reworded:
            time = f"{at(outcome.start)} " if outcome.quotes else ""
            return f"- {time}**{heading}:** {escaped(outcome.text)}"
        quotes = " ".join(said(quote.speaker, quote.text) for quote in outcome.quotes)
        subject = f" · {escaped(outcome.subject)}" if outcome.subject else ""
        return f"- {at(outcome.start)} **{heading}**{subject}. {quotes}"

    def exchange(moment: Moment) -> str:
        subject, key = recap.subject_at(moment.key_line.start), moment.key_line
        people = ", ".join(escaped(meeting.speakers[who]) for who in moment.speakers)
        about = [subject and f"**{escaped(subject)}**", people, ", ".join(moment.reasons)]
        line = f"\n  - {said(meeting.name(key.speaker), key.text)}" if key.text else ""
        return f"- {at(moment.start)} to {clock_text(moment.end)} {' · '.join(filter(None, about))}{line}"

    summary = []
    for subject, points in groupby(recap_results.summary(meeting, recap), lambda p: p.subject):
        summary.append(f"- **{escaped(subject)}**")
        summary += [f"  - {at(point.start)} {said(point.speaker, point.quote)}" for point in points]
    outcomes = recap_results.outcomes(entry, meeting.speakers, recap)
    sure = [item(outcome) for outcome in outcomes if outcome.is_sure]
    possible = [item(outcome) for outcome in outcomes if not outcome.is_sure]
    sections = {
        "Summary": summary,
        "Decisions and actions": (sure or [without_outcomes(meeting)]) + _folded(possible),
        "Hot moments": list(map(exchange, portion.hot_spots.hot_moments[:3])),
        "Chapters": [f"- {at(c.start)} {escaped(c.title)}" for c in recap.chapters],
        "Bookmarks": [
            f"- {at(a.time or 0)} {escaped(a.text)}"
            for a in portion.asides
            if with_bookmarks and a.kind == "bookmark"
        ],
    }
    people = [escaped(name) for name in entry.people if name in meeting.speakers]
    start, end = portion.span or (0, entry.duration)
    facts = [date_text(entry.date), clock_text(end - start), ", ".join(people)]
    blocks = [f"# {escaped(portion.title)}", " · ".join(filter(None, facts))]
    blocks += [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def _folded(possible: list[str]) -> list[str]:
    opening = f"<details><summary>{len(possible)} more, less sure</summary>"
    return ["", opening, "", *possible, "", "</details>"] if possible else []
