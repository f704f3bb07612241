"""A search within one meeting, as the player shows it: places to step through, and marked words."""

import numpy as np

from meetscope.indexing.indexed_store import IndexedStore
from meetscope.indexing.request import Request
from meetscope.sharing import View
from meetscope.storage.catalogue import Entry

_SAME_PLACE = 4.0
"""Seconds within which two matches are one stop."""


def match_view(indexed: IndexedStore, entry: Entry, view: View, text: str) -> View:
    if not text:
        return {"query": ""}
    search = indexed.search
    request = Request(text, limit=15, meetings=[entry.number])
    results = search.run(request)
    starts = [hit.start for hit in results.hits if hit.kind not in ("notes", "title")]
    # Every place that has all of the words is a stop, however many there are.
    for hit in search.every_hit(request, results.query):
        if all(abs(hit.start - start) > _SAME_PLACE for start in starts):
            starts.append(hit.start)

    texts = view["lines"]["text"]
    line_at = np.cumsum([0, *(len(line) + 1 for line in texts)])
    marks: dict[str, list[tuple[int, int]]] = {}
    for begin, end in search.marks(entry, results.query):
        line = int(np.searchsorted(line_at, begin, side="right")) - 1
        marks.setdefault(str(line), []).append(
            (begin - int(line_at[line]), end - int(line_at[line]))
        )
    best = {"firstTime": starts[0]} if starts else {}
    return best | {
        "query": text,
        "matches": [{"start": start} for start in sorted(starts)],
        "marks": marks,
    }
