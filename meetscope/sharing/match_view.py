"""A search within one meeting, as the player shows it: marked words, and lines to step through."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from meetscope.indexing.indexed_store import IndexedStore
from meetscope.indexing.ranking.snippets import marks_in
from meetscope.indexing.request import Request
from meetscope.sharing import View
from meetscope.storage.catalogue import Entry

_MOST_RANKED = 15


def match_view(indexed: IndexedStore, entry: Entry, view: View, text: str) -> View:
    """Every stop has a mark. Lines that are alike only in meaning are offered apart, as `similar`."""
    search, lines = indexed.search, view["lines"]
    request = Request(text, limit=_MOST_RANKED, meetings=[entry.number])
    results = search.run(request)
    line_at = [0, *accumulate(len(line) + 1 for line in lines["text"])]
    marks = defaultdict(list)
    for begin, end in search.marks(entry, results.query):
        line = bisect_right(line_at, begin) - 1
        marks[line].append((begin - line_at[line], end - line_at[line]))

    def nearest_marked(time: float) -> int:
        return min(marks, key=lambda n: max(lines["start"][n] - time, time - lines["end"][n]))

    ranked = [hit for hit in results.hits if hit.kind == "talk"]
    # Where the whole query is nowhere said, the best places that have some of it.
    times = [one.time for _, every in search.mentions(request, results.query) for one in every]
    times = times or [hit.time for hit in ranked if hit.coverage]
    typed = {aside.time for _, aside in search.asides.matching(results.query, [entry.number])}
    in_chat = {
        place: marks_in(message["text"], results.query, entry.language)
        for place, message in enumerate(view["chat"])
        if message["start"] in typed
    }
    return {
        "lineCount": len(lines["text"]),
        "chatCount": len(view["chat"]),
        "lines": marks,
        "stops": sorted(set(map(nearest_marked, times))) if marks else [],
        "chat": {place: own for place, own in in_chat.items() if own},
        "similar": sorted({max(bisect_right(lines["start"], hit.time) - 1, 0) for hit in ranked}),
    }
