"""What a tick for a briefing stands for now. The browser keeps ticks, and the archive may change."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from meetscope.errors import MeetscopeError
from meetscope.indexing.answers.answering import MOST_WORDS
from meetscope.indexing.answers.quoting import Quotation
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Bookmark, Citation, Outcome, Stretch
from meetscope.sharing import findings, recap_results
from meetscope.sharing.briefing import GLIMPSE, Pick, items_of
from meetscope.storage.catalogue import Entry
from meetscope.storage.outcome_overlay import DRIFT

Tick = Mapping[str, Any]
"""A `meeting`, and what a timeline's row is `about`, or an `outcome` or `bookmark` by its id. Else a
hit's `kind` and `start`, and the starts of a quotation's `sentences`, on the clock of its edits."""


def ticked(indexed: IndexedStore, entry: Entry, tick: Tick) -> Pick | None:
    """Of any but a row. None if it is no longer there."""
    if "outcome" in tick:
        return _outcome(indexed, entry, tick["outcome"])
    if "bookmark" in tick:
        asides = indexed.asides(entry, indexed.meeting(entry))
        marks = (one for one in asides if one.id == tick["bookmark"])
        return next((Bookmark(m.id, entry.id, m.time or 0, m.text) for m in marks), None)
    if starts := tick.get("sentences"):
        return _citation(indexed, entry, [start + entry.offset for start in starts])
    start = tick["start"] + entry.offset
    stretch = Stretch(entry.id, start, start + GLIMPSE, tick["kind"])
    return stretch if items_of(indexed, entry, stretch) else None


def _outcome(indexed: IndexedStore, entry: Entry, id_: str) -> Outcome | None:
    recap = indexed.analyses.recap(entry)
    try:
        alone = replace(recap, outcomes=[recap_results.outcome_named(entry, recap, id_)])
    except MeetscopeError:
        return None
    return recap_results.outcomes(entry, indexed.speakers(entry), alone)[0]


def _citation(indexed: IndexedStore, entry: Entry, starts: list[float]) -> Citation | None:
    every, run = indexed.search.sentences(entry.number), []
    for start in starts:
        near = (every[n] for n in every.between(start - DRIFT, start + DRIFT))
        nearest = min(near, key=lambda one: abs(one.start - start), default=None)
        if not nearest or abs(nearest.start - start) > DRIFT:
            return None
        run.append(nearest)
    return findings.citation(Quotation.of(entry, run, MOST_WORDS))
