"""What a tick for a briefing stands for now. The browser keeps ticks, and the archive may change."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from meetscope.errors import MeetscopeError
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Bookmark, Outcome, Stretch
from meetscope.sharing import recap_results
from meetscope.sharing.briefing import GLIMPSE, Pick, items_of
from meetscope.storage.catalogue import Entry

Tick = Mapping[str, Any]
"""A `meeting`, and what a timeline's row is `about`, or an `outcome` or `bookmark` by its id. Else a
hit's `kind` and `start`, with its `end` if it is a quotation, on the clock of the meeting's edits."""


def ticked(indexed: IndexedStore, entry: Entry, tick: Tick) -> Pick | None:
    """Of any but a row. None if it is no longer there."""
    if "outcome" in tick:
        return _outcome(indexed, entry, tick["outcome"])
    if "bookmark" in tick:
        asides = indexed.asides(entry, indexed.meeting(entry))
        marks = (one for one in asides if one.id == tick["bookmark"])
        return next((Bookmark(m.id, entry.id, m.time or 0, m.text) for m in marks), None)
    start, end = tick["start"], tick.get("end", tick["start"] + GLIMPSE)
    stretch = Stretch(entry.id, start + entry.offset, end + entry.offset, tick["kind"])
    return stretch if items_of(indexed, entry, stretch) else None


def _outcome(indexed: IndexedStore, entry: Entry, id_: str) -> Outcome | None:
    recap = indexed.analyses.recap(entry)
    try:
        alone = replace(recap, outcomes=[recap_results.outcome_named(entry, recap, id_)])
    except MeetscopeError:
        return None
    return recap_results.outcomes(entry, indexed.meeting(entry), alone)[0]
