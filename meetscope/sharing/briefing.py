"""Moments from any meetings, put in order for someone who was not there."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from itertools import groupby

from meetscope.choices import State
from meetscope.errors import MeetscopeError
from meetscope.hotspot.spots import Span
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Bookmark, Citation, Discussion, Outcome, Quotation, SearchHit, Stretch
from meetscope.sharing import View
from meetscope.sharing.links import public_link
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry
from meetscope.times import length_text

Pick = Discussion | SearchHit | Citation | Outcome | Bookmark | Stretch
_MOST_PICKS = 200
GLIMPSE = 25.0
"""Seconds of talk that are quoted for a hit or a bookmark."""
_MOST_SPEAKERS = 5


@dataclass(frozen=True)
class Item:
    quotes: tuple[Quotation, ...]
    _: KW_ONLY
    start: float | None
    """None for what has no place in the meeting's time."""
    label: str = ""
    note: str = ""
    """Someone's own words: a bookmark's, or those that they gave an outcome."""
    heard: tuple[Span, ...] | None = None
    """What of the recording goes with it, if not all the time of its quotations."""


@dataclass(frozen=True)
class Section:
    entry: Entry
    remarks: list[str]
    items: list[Item]

    def address(self, item: Item) -> str | None:
        link = public_link(self.entry)
        return link.at(item.start) if link and item.start is not None else None


def sections(indexed: IndexedStore, picks: Iterable[Pick]) -> list[Section]:
    """One for each meeting, oldest first, with its items in order and each only once."""
    by_meeting = defaultdict[int, list[Pick]](list)
    refuse_too_many(len(picks := dict.fromkeys(picks)))
    for pick in picks:
        by_meeting[indexed.catalogue.find(pick.meeting).number].append(pick)
    found = []
    for entry in (one for one in indexed.catalogue if one.number in by_meeting):
        own = by_meeting[entry.number]
        items = dict.fromkeys(item for pick in own for item in items_of(indexed, entry, pick))
        remarks = [remark_on(pick) for pick in own if isinstance(pick, Discussion)]
        found.append(Section(entry, remarks, sorted(items, key=lambda item: item.start or 0)))
    return [section for section in found if section.items]


def title_of(picks: Iterable[Pick]) -> str:
    """The topic's name, if there are rows of just one."""
    topics = {pick.topic for pick in picks if isinstance(pick, Discussion)}
    return topics.pop() if len(topics) == 1 else "Briefing"


def refuse_too_many(count: int) -> None:
    if count > _MOST_PICKS:
        raise MeetscopeError(
            f"A briefing takes {_MOST_PICKS} things at most, and these are {count}."
        )


def items_of(indexed: IndexedStore, entry: Entry, pick: Pick) -> list[Item]:
    match pick:
        case Discussion():
            quote, settled = own_quote(pick), list(map(of_outcome, pick.outcomes))
            return [Item((quote,), start=quote.start), *settled] if quote else settled
        case Outcome():
            return [of_outcome(pick)]
        case Bookmark():
            return [_marked(indexed, entry, pick.time, pick.note)]
        case SearchHit(kind="talk"):
            return _talk(indexed, entry, pick.start, pick.start + GLIMPSE)
        case Stretch(kind="talk"):
            return _talk(indexed, entry, pick.start, pick.end)
        case Citation(kind="talk"):
            quote = Quotation(pick.start, pick.end, pick.speaker, pick.text)
            return [Item((quote,), start=pick.start, heard=pick.sentences)]
        case SearchHit(kind="notes") | Citation(kind="notes"):
            quote = Quotation(0, 0, None, pick.text)
            return [Item((quote,), start=None, label="From the notes", heard=())]
    time = pick.start
    return [
        _marked(indexed, entry, time, one.text) if one.kind == "bookmark" else _typed(time, one)
        for one in indexed.asides(entry, indexed.meeting(entry))
        if one.kind == pick.kind and math.isclose(one.time or 0, time, abs_tol=0.002)
    ]


def own_quote(row: Discussion) -> Quotation | None:
    """Its key quotation, unless one of its outcomes quotes that already."""
    others, quote = (other for outcome in row.outcomes for other in outcome.quotes), row.quote
    is_repeat = quote and any(quote.start < x.end and x.start < quote.end for x in others)
    return None if is_repeat else quote


def item_view(item: Item) -> View:
    quotes = [(quote.speaker, quote.text) for quote in item.quotes]
    return {"start": item.start, "label": item.label, "note": item.note, "quotes": quotes}


def remark_on(row: Discussion) -> str:
    others = len(row.speakers) - _MOST_SPEAKERS
    people = ", ".join(row.speakers[:_MOST_SPEAKERS])
    spent = f"{length_text(row.seconds)} on {row.topic}"
    return "".join(
        [
            spent if row.is_said else f"The closest talk to “{row.topic}”",
            ", with a debate" if row.is_debated else "",
            f": {people}" if people else "",
            f" and {others} more" if others > 0 else "",
        ]
    )


def of_outcome(outcome: Outcome) -> Item:
    kind = outcome.kind.capitalize() + (f" for {outcome.owner}" if outcome.owner else "")
    details = [kind, outcome.due, "done" if outcome.state == State.DONE else None]
    is_own_words = all(quote.speaker == outcome.owner for quote in outcome.quotes)
    return Item(
        tuple(replace(one, speaker=None) if is_own_words else one for one in outcome.quotes),
        start=outcome.start if outcome.quotes else None,
        label=", ".join(filter(None, details)),
        note=outcome.text if outcome.is_reworded else "",
    )


def _marked(indexed: IndexedStore, entry: Entry, time: float, note: str) -> Item:
    [item] = _talk(indexed, entry, time, time + GLIMPSE) or [Item((), start=time)]
    return replace(item, note=note)


def _typed(time: float, message: Aside) -> Item:
    quote = Quotation(time, time, message.author, message.text)
    return Item((quote,), start=time, label="In the chat", heard=())


def _talk(indexed: IndexedStore, entry: Entry, start: float, end: float) -> list[Item]:
    """Whole sentences, without their padding, as a quotation for each turn."""
    every = indexed.search.sentences(entry.number)
    said = (every[n] for n in every.between(start, end))
    turns = (list(turn) for _, turn in groupby((s for s in said if s.quoted), lambda s: s.speaker))
    quotes = tuple(
        Quotation(turn[0].start, turn[-1].end, turn[0].speaker, " ".join(s.quoted for s in turn))
        for turn in turns
    )
    return [Item(quotes, start=quotes[0].start)] if quotes else []
