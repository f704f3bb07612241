"""Moments from any meetings, put in order for someone who was not there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import groupby
from typing import Any

from meetscope.choices import State
from meetscope.errors import MeetscopeError
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Bookmark, Citation, Discussion, Outcome, Quotation, SearchHit, Stretch
from meetscope.sharing import View
from meetscope.sharing.links import public_link
from meetscope.storage.catalogue import Entry
from meetscope.times import length_text

Pick = Discussion | SearchHit | Citation | Outcome | Bookmark | Stretch
_MOST_PICKS = 200
_GLIMPSE = 25.0
"""Seconds of talk that are quoted for a hit or a bookmark."""
_MOST_SPEAKERS = 5
_ASIDES = {"chat": "In the chat", "notes": "From the notes"}


@dataclass(frozen=True)
class Item:
    quotes: tuple[Quotation, ...]
    _: KW_ONLY
    start: float | None
    """None for what has no place in the meeting's time."""
    label: str = ""
    note: str = ""
    """Someone's own words: a bookmark's, or those that they gave an outcome."""
    is_heard: bool = True


@dataclass(frozen=True)
class Section:
    entry: Entry
    remarks: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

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
    return found


def title_of(picks: Iterable[Pick]) -> str:
    """The topic's name, if there are rows of just one."""
    topics = {pick.topic for pick in picks if isinstance(pick, Discussion)}
    return topics.pop() if len(topics) == 1 else "Briefing"


def refuse_too_many(count: int) -> None:
    if count > _MOST_PICKS:
        raise MeetscopeError(
            f"A briefing takes {_MOST_PICKS} things at most, and these are {count}."
        )


def ticked(indexed: IndexedStore, entry: Entry, tick: Mapping[str, Any]) -> Pick | None:
    """A `bookmark` by its id, or a hit by its `kind` and `start`, with its `end` if it is a quotation."""
    if tick.get("kind") == "talk":
        start, end = tick["start"], tick.get("end", tick["start"] + _GLIMPSE)
        return Stretch(entry.id, start, end) if _talk(indexed, entry, start, end) else None
    for aside in indexed.asides(entry, indexed.meeting(entry)):
        time = aside.time or 0
        if aside.id == tick.get("bookmark") or (aside.kind, time) == (
            tick.get("kind"),
            tick.get("start"),
        ):
            if aside.kind == "bookmark":
                return Bookmark(aside.id, entry.id, time, aside.text)
            return Citation(
                entry.id,
                entry.title,
                entry.date,
                url=None,
                start=time,
                end=time,
                speaker=aside.author,
                text=aside.text,
                kind=aside.kind,
                is_earlier=False,
            )
    return None


def items_of(indexed: IndexedStore, entry: Entry, pick: Pick) -> Iterator[Item]:
    match pick:
        case Discussion():
            if quote := own_quote(pick):
                yield Item((quote,), start=quote.start)
            yield from map(of_outcome, pick.outcomes)
        case Outcome():
            yield of_outcome(pick)
        case Bookmark(time=time, note=note):
            for item in _talk(indexed, entry, time, time + _GLIMPSE) or [Item((), start=time)]:
                yield replace(item, note=note)
        case SearchHit(kind="chat" | "notes") | Citation(kind="chat" | "notes"):
            quote = Quotation(pick.start, pick.start, pick.speaker, pick.text)
            start = pick.start if pick.kind == "chat" else None
            yield Item((quote,), start=start, label=_ASIDES[pick.kind], is_heard=False)
        case SearchHit(kind="talk" | "bookmark"):
            yield from _talk(indexed, entry, pick.start, pick.start + _GLIMPSE)
        case Citation(kind="talk"):
            yield Item(
                (Quotation(pick.start, pick.end, pick.speaker, pick.text),), start=pick.start
            )
        case Stretch():
            yield from _talk(indexed, entry, pick.start, pick.end)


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
    people = ", ".join(row.speakers[:_MOST_SPEAKERS]) + (
        f" and {others} more" if others > 0 else ""
    )
    about = f"{length_text(row.seconds)} on {row.topic}" + (
        ", with a debate" if row.is_debated else ""
    )
    return f"{about}: {people}" if people else about


def of_outcome(outcome: Outcome) -> Item:
    kind = outcome.kind.capitalize() + (f" for {outcome.owner}" if outcome.owner else "")
    details = [kind, outcome.due, "done" if outcome.state == State.DONE else None]
    return Item(
        outcome.quotes,
        start=outcome.start if outcome.quotes else None,
        label=", ".join(filter(None, details)),
        note=outcome.text if outcome.is_reworded else "",
    )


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
