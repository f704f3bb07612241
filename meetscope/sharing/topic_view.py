"""Topics as their page draws them: lanes over the archive's dates, and the rows of a timeline."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode

from dateutil import rrule

from meetscope.choices import Kind
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Discussion, Outcome, Quotation, Recurrence, Visit
from meetscope.sharing import View, briefing
from meetscope.sharing.briefing import Item
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.list_view import listed
from meetscope.sharing.timeline import Sighting
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.times import date_text, length_text

_COLUMNS = 100
"""Meetings that are closer than this share of the axis make one mark."""
_MOST_TICKS = 12


@dataclass(frozen=True)
class Axis:
    first: datetime.date
    last: datetime.date

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        return cls(entries[0].day, entries[-1].day)

    def place(self, day: datetime.date) -> float:
        """From 0 to 1."""
        days = (self.last - self.first).days
        return round((day - self.first).days / days, 4) if days else 0.5

    def ticks(self) -> list[tuple[float, str]]:
        """Days, months or years, whichever leaves room to read them."""
        days, first = (self.last - self.first).days, self.first
        if days < 60:
            rule = rrule.rrule(rrule.DAILY, first, interval=7 if days > _MOST_TICKS else 1)
            form = "{0.day} {0:%b}"
        elif days < 365 * 5:
            step = next(n for n in (1, 2, 3, 6) if days / 30.5 <= n * _MOST_TICKS)
            rule = rrule.rrule(rrule.MONTHLY, first, bymonth=range(1, 13, step), bymonthday=1)
            form = "{0:%b %Y}"
        else:
            years = 1 + days // (365 * _MOST_TICKS)
            rule, form = rrule.rrule(rrule.YEARLY, first, years, byyearday=1), "{0:%Y}"
        moments = rule.replace(until=self.last)
        return [(self.place(moment.date()), form.format(moment)) for moment in moments]


def topic_href(id_: str) -> str:
    return "/topics?" + urlencode({"topic": id_})


def lanes(indexed: IndexedStore, axis: Axis, sightings: list[list[Sighting]]) -> list[list[View]]:
    """Each lane's marks. This opens no meeting, and waits for no analysis."""
    analyses = indexed.analyses
    entries = {one.entry.number: one.entry for own in sightings for one in own}
    debates = analyses.known_debates(entries)
    places = {number: axis.place(entry.day) for number, entry in entries.items()}
    decided = {
        number: [one for one in recap.outcomes if one.kind is Kind.DECISION]
        for number, entry in entries.items()
        if (recap := analyses.known_recap(entry))
    }

    def mark(near: list[Sighting]) -> View:
        longest = max(near, key=lambda one: one.seconds)
        entry, seconds = longest.entry, sum(one.seconds for one in near)
        others = f" and {len(near) - 1} more" if len(near) > 1 else ""
        return {
            "place": places[entry.number],
            "seconds": seconds,
            "label": f"{entry.title}, {date_text(entry.date)}{others}: {length_text(seconds)}",
            "href": meeting_href(entry, longest.spans[0][0]),
            "isDebated": any(x.holds(*debates.get(x.entry.number, ())) for x in near),
            "isDecided": any(any(map(x.settles, decided.get(x.entry.number, ()))) for x in near),
        }

    def marks(own: list[Sighting]) -> list[View]:
        columns = defaultdict(list)
        for one in own:
            columns[round(_COLUMNS * places[one.entry.number])].append(one)
        return list(map(mark, columns.values()))

    return list(map(marks, sightings))


def row(indexed: IndexedStore, found: Discussion) -> View:
    entry = indexed.catalogue.find(found.meeting)

    def said(quote: Quotation) -> View:
        return placed(entry, Item((quote,), start=quote.start))

    def settled(outcome: Outcome) -> View:
        return placed(entry, briefing.of_outcome(outcome))

    return {
        "meeting": listed(indexed, entry) | {"href": meeting_href(entry, found.start)},
        "seconds": found.seconds,
        "subjects": found.subjects,
        "speakers": found.speakers,
        "isDebated": found.is_debated,
        "quote": said(quote) if (quote := briefing.own_quote(found)) else None,
        "decisions": [settled(one) for one in found.outcomes if one.kind == Kind.DECISION],
        "actions": [settled(one) for one in found.outcomes if one.kind == Kind.ACTION],
    }


def placed(entry: Entry, item: Item) -> View:
    """An item with the ways to play it."""
    link = timed_link(entry)
    return briefing.item_view(item) | {
        "href": meeting_href(entry, item.start),
        "elsewhere": link.at(item.start) if link and item.start is not None else None,
    }


def recurrence(catalogue: Catalogue, found: Recurrence) -> View:
    def visit(one: Visit | None) -> View | None:
        if one is None:
            return None
        href = meeting_href(catalogue.find(one.meeting), one.start)
        return {"title": one.title, "date": date_text(one.date), "href": href}

    links = {
        "href": topic_href(found.topic),
        "before": visit(found.before),
        "next": visit(found.next),
    }
    return {"chapter": found.chapter, "name": found.name} | links
