"""Search: from a request to hits, by keyword as in the paper, or by keyword and meaning together."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from meetscope.choices import Mode
from meetscope.indexing import snippets
from meetscope.indexing.caches import Caches
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.expansion import Glossary
from meetscope.indexing.hits import Hit, Stretch, merge_excerpts
from meetscope.indexing.locating import Locator
from meetscope.indexing.query import Query
from meetscope.indexing.ranker import Ranker
from meetscope.indexing.request import Request, Results
from meetscope.indexing.rewriting import QueryRewriter
from meetscope.storage.catalogue import Catalogue, Entry

_SAME_MOMENT = 15.0
"""Seconds. Two hits this close are one, cut in two by the edge of an excerpt."""


class Search:
    """Valid for one state of the archive: `IndexedStore` makes another when that changes."""

    def __init__(self, catalogue: Catalogue, caches: Caches, glossary: Glossary) -> None:
        self._catalogue, self.caches, self._index = catalogue, caches, caches.index
        self.rewriter = QueryRewriter(catalogue, caches, glossary)
        self.ranker = Ranker(catalogue, caches)

    def run(self, request: Request) -> Results:
        query = self.rewriter.rewrite(request)
        meetings = request.meetings
        if not query.clauses or (meetings is not None and not meetings):
            return Results(query, [])
        if request.mode is Mode.KEYWORD:
            hits = self._keyword_hits(request, self._locator(query), meetings)
        else:
            words, keys = self.ranker.verbatim(query, meetings)
            stretches = self.ranker.stretches(request, query, meetings, keys)
            hits = self._collect(request, self._locator(query, words), stretches)
        return Results(query, self._with_asides(request, query, meetings, hits))

    def mentions(self, request: Request, query: Query) -> dict[int, int]:
        """For each meeting, the half-minutes in which all of the query's content words are said."""
        counts = self._index.excerpts_by_meeting(query, request.meetings)
        return {number: (count + 1) // 2 for number, count in counts.items()}

    def match_times(self, entry: Entry, query: Query) -> list[float]:
        """Every place in a meeting where most of the query is said, a few seconds apart at least."""
        concordance = self.caches.wordings.concordance(entry)
        return self._locator(query).places(concordance, entry.timing) if concordance else []

    def marks(self, entry: Entry, query: Query) -> list[tuple[int, int]]:
        """Where the query's content words stand in the meeting's text."""
        concordance = self.caches.wordings.concordance(entry)
        return self._locator(query).marks(concordance) if concordance else []

    def like_moment(self, entry: Entry, time: float, request: Request) -> list[Hit]:
        """Other moments that are about the same thing."""
        stretches = self.ranker.stretches_like(entry, time, request.meetings)
        return self._collect(request, Locator(Query("", ()), {}), stretches)

    def _locator(self, query: Query, verbatim: tuple[str, ...] = ()) -> Locator:
        return Locator(
            query, {clause: self.ranker.idf(clause) for clause in query.content}, verbatim
        )

    def _keyword_hits(
        self, request: Request, locator: Locator, meetings: Collection[int] | None
    ) -> list[Hit]:
        if not any(map(self._index.excerpt_count, locator.query.content)):
            return []
        depth = 6 * request.limit * request.hits_per_meeting + 20
        while True:
            scores = self._index.excerpts(locator.query, meetings, depth)
            hits = self._collect(request, locator, merge_excerpts(scores), needs_words=True)
            found = len({hit.entry.number for hit in hits}) if request.by_meeting else len(hits)
            if found >= request.limit or len(scores) < depth or depth > 50_000:
                return hits
            depth *= 4

    def _collect(
        self,
        request: Request,
        locator: Locator,
        stretches: Iterator[Stretch],
        *,
        needs_words: bool = False,
    ) -> list[Hit]:
        hits: list[Hit] = []
        places: dict[int, list[int]] = {}
        for count, stretch in enumerate(stretches):
            number, first = divmod(stretch.first + 1, SLOTS_PER_MEETING)
            if request.by_meeting:
                is_full = len(places) >= request.limit
                if is_full and (request.hits_per_meeting == 1 or count > 30 * request.limit):
                    break
                if len(places.get(number, ())) >= request.hits_per_meeting or (
                    is_full and number not in places
                ):
                    continue
            elif len(hits) >= request.limit:
                break
            entry = self._catalogue.by_number.get(number)
            concordance = entry and self.caches.wordings.concordance(entry)
            slots = range(first - 1, first + stretch.last - stretch.first + 1)
            hit = entry and concordance and locator.hit(entry, concordance, slots, stretch.score)
            if not hit or (needs_words and not hit.coverage):
                continue
            if request.hot_only and not self.caches.analyses.hot_spots(hit.entry).covers(hit.start):
                continue
            own = places.setdefault(number, [])
            if twins := [n for n in own if abs(hits[n].start - hit.start) < _SAME_MOMENT]:
                hits[twins[0]] = _joined(hits[twins[0]], hit)
            else:
                own.append(len(hits))
                hits.append(hit)
        return _grouped(hits) if request.by_meeting else hits

    def _with_asides(
        self, request: Request, query: Query, meetings: Collection[int] | None, hits: list[Hit]
    ) -> list[Hit]:
        """Chat, notes, bookmarks and titles come after the talk that has all of the query's words."""
        if request.hot_only:
            return hits
        place = max((n + 1 for n, hit in enumerate(hits) if hit.coverage > 0.999), default=0)
        score = hits[max(place - 1, 0)].score if hits else 1.0
        spoken_in = {hit.entry.number for hit in hits[:place]}
        others = [
            Hit(
                entry,
                start=aside.time or 0.0,
                end=aside.time or 0.0,
                score=score,
                snippets=[snippets.of_aside(aside, query, entry.language)],
                kind=aside.kind,
            )
            for number, aside in self._index.asides(query, meetings, request.limit)
            if (entry := self._catalogue.by_number.get(number))
            and self._index.revisions.get(number) == entry.revision
            and (not query.speaker or aside.author == query.speaker)
            and not (aside.kind == "title" and number in spoken_in)
        ]
        if not others:
            return hits
        merged = [*hits[:place], *others, *hits[place:]]
        if not request.by_meeting:
            return merged[: request.limit]
        return _grouped(merged, request.limit, request.hits_per_meeting)


def _joined(better: Hit, other: Hit) -> Hit:
    is_as_apt = other.coverage >= better.coverage and other.score > better.score / 2
    first = other if is_as_apt and other.start < better.start else better
    return replace(first, score=better.score, end=max(better.end, other.end))


def _grouped(
    hits: list[Hit], most_meetings: int | None = None, most_each: int | None = None
) -> list[Hit]:
    groups: dict[int, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.entry.number, []).append(hit)
    return [hit for group in list(groups.values())[:most_meetings] for hit in group[:most_each]]
