"""Search: from a request to hits, by keyword as in the paper, or by keyword and meaning together."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from meetscope.choices import Mode, Order
from meetscope.errors import MeetscopeError
from meetscope.indexing.aside_search import AsideSearch, as_hits
from meetscope.indexing.caches import Caches
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.hits import Hit, Stretch, grouped, joined, merge_excerpts
from meetscope.indexing.mentions import Mention, MentionFinder
from meetscope.indexing.queries.expansion import Glossary
from meetscope.indexing.queries.query import Clause, Query
from meetscope.indexing.queries.rewriting import QueryRewriter
from meetscope.indexing.ranking.locating import Locator
from meetscope.indexing.ranking.ranker import Ranker
from meetscope.indexing.request import Request, Results
from meetscope.indexing.sentences import Sentences
from meetscope.indexing.weights import shipped
from meetscope.learning.reader import Reader, load_reader
from meetscope.results import Snippet
from meetscope.storage.catalogue import Catalogue, Entry

_MEETINGS_AT_ONCE = 16
_SAME_MOMENT = 15.0
"""Seconds. Two hits this close are one, cut in two by the edge of an excerpt."""
SecondLook = Callable[["Search", Request, Query, Iterator[Stretch]], Iterator[Stretch]]
"""It puts a question's places in a better order."""


class Search:
    """Valid for one state of the archive: `IndexedStore` makes another when that changes."""

    def __init__(self, catalogue: Catalogue, caches: Caches, glossary: Glossary) -> None:
        self.catalogue, self.caches, self._index = catalogue, caches, caches.index
        self.rewriter = QueryRewriter(catalogue, caches, glossary)
        self.ranker = Ranker(catalogue, caches, self.rewriter.hearings)
        self.asides = AsideSearch(catalogue, caches.index)
        self.sentences = lru_cache(maxsize=64)(self._sentences)
        self.answer_weights = shipped().answers

    @cached_property
    def reader(self) -> Reader:
        return load_reader()

    def run(self, request: Request, second_look: SecondLook | None = None) -> Results:
        query = self.rewriter.rewrite(request)
        if not query.clauses or (request.meetings is not None and not request.meetings):
            return Results(query, [])
        if request.order is not Order.BEST and (every := self._by_date(request, query)):
            return Results(query, every, is_ranked=False)
        best = self._with_asides(request, query, self._best(request, query, second_look))
        return Results(query, self._in_order(request, best))

    def mentions(self, request: Request, query: Query) -> Iterator[tuple[Entry, list[Mention]]]:
        """Of each meeting that has any, in the order of dates that is asked for, else oldest first."""
        if not query.content:
            return
        finder = MentionFinder(query)
        numbers = request.meetings
        for clause in sorted(query.content, key=self._index.excerpt_count)[:3]:
            numbers = self._index.meetings_saying(clause, numbers)
        entries = self.catalogue.entries[:: -1 if request.order is Order.NEWEST else 1]
        saying = (entry for entry in entries if entry.number in (numbers or ()))
        concordances = filter(None, map(self.caches.wordings.concordance, saying))
        while batch := list(islice(concordances, _MEETINGS_AT_ONCE)):
            for concordance, found in zip(batch, finder.find(batch), strict=True):
                entry = self.catalogue.by_number[concordance.number]
                if found := [one for one in found if self._passes(request, entry, one.time)]:
                    yield entry, found

    def every_hit(self, request: Request, query: Query) -> Iterator[Hit]:
        """Hits that hold all of the mentions, in their order."""
        locator = self.locator(query)
        for entry, mentions in self.mentions(request, query):
            if concordance := self.caches.wordings.concordance(entry):
                yield from locator.hits_at(entry, concordance, mentions)

    def marks(self, entry: Entry, query: Query) -> list[tuple[int, int]]:
        """Where the query's content words stand in the meeting's text."""
        concordance = self.caches.wordings.concordance(entry)
        return self.locator(query).marks(concordance) if concordance else []

    def context(self, entry: Entry, query: Query, time: float) -> list[Snippet]:
        return self.locator(query).context(self.sentences(entry.number), time)

    def like_moment(self, entry: Entry, time: float, request: Request) -> list[Hit]:
        """Other moments that are about the same thing."""
        stretches = self.ranker.stretches_like(entry, time, request.meetings)
        hits = self._collect(request, self.locator(self.rewriter.rewrite(request)), stretches)
        return self._in_order(request, hits)

    def is_absent(self, clause: Clause, meetings: Collection[int] | None) -> bool:
        """Nobody says it there, types it or is called it."""
        alone = Query("", (clause,))
        return not (
            clause.words[0] in self.rewriter.people.by_word
            or self._index.excerpts(alone, meetings, 1)
            or self._index.asides(alone, meetings, 1)
        )

    def locator(self, query: Query) -> Locator:
        return Locator(query, self._idf(query))

    def _idf(self, query: Query) -> dict[Clause, float]:
        return {clause: self.ranker.idf(clause) for clause in query.content}

    def _sentences(self, number: int) -> Sentences:
        if not (candidate := self.ranker.candidate(number)):
            raise MeetscopeError("That meeting is still being indexed.")
        return Sentences(candidate.concordance, self.catalogue.by_number[number].language)

    def _best(
        self, request: Request, query: Query, second_look: SecondLook | None = None
    ) -> list[Hit]:
        if request.mode is Mode.KEYWORD:
            hits = self._keyword_hits(request, self.locator(query))
        else:
            words, keys = self.ranker.verbatim(query, request.meetings)
            stretches = self.ranker.stretches(request, query, keys)
            wants_answers = query.intent.is_question and not keys
            if wants_answers and second_look:
                stretches = second_look(self, request, query, stretches)
            locator = Locator(query, self._idf(query), words, wants_answers=wants_answers)
            hits = self._collect(request, locator, stretches)
        return self._completed(request, query, hits) if len(query.content) == 1 else hits

    def _completed(self, request: Request, query: Query, hits: list[Hit]) -> list[Hit]:
        """While there is room, no mention of a word or a phrase is left out of the hits."""
        worded = [hit for hit in hits if hit.coverage]
        if _count(request, worded) >= request.limit:
            return hits
        locator, score = self.locator(query), worded[-1].score if worded else 1.0
        rest: list[Hit] = []
        for entry, mentions in self.mentions(request, query):
            own = [hit for hit in worded if hit.entry is entry]
            left = [m for m in mentions if not any(hit.start <= m.time <= hit.end for hit in own)]
            if left and (concordance := self.caches.wordings.concordance(entry)):
                rest += (replace(h, score=score) for h in locator.hits_at(entry, concordance, left))
        by_meaning = (replace(hit, score=min(hit.score, score)) for hit in hits if not hit.coverage)
        return _limited(request, [*worded, *rest, *by_meaning])

    def _by_date(self, request: Request, query: Query) -> list[Hit]:
        """The earliest or latest mentions, said or typed. A question has none."""
        if query.intent.is_question:
            return []
        nearest = {
            entry.number for entry, _ in islice(self.mentions(request, query), request.limit)
        }
        said = self.every_hit(replace(request, meetings=nearest), query)
        typed = as_hits(self.asides.passing(request, query), query)
        return _limited(request, self._in_order(request, [*said, *typed]))

    def _in_order(self, request: Request, hits: list[Hit]) -> list[Hit]:
        if request.order is Order.BEST:
            return hits
        sign = -1 if request.order is Order.NEWEST else 1
        place = {entry.number: sign * n for n, entry in enumerate(self.catalogue)}
        return sorted(hits, key=lambda hit: (place[hit.entry.number], hit.start))

    def _keyword_hits(self, request: Request, locator: Locator) -> list[Hit]:
        if not any(map(self._index.excerpt_count, locator.query.content)):
            return []
        depth = 6 * request.limit * request.hits_per_meeting + 20
        while True:
            scores = self._index.excerpts(locator.query, request.meetings, depth)
            hits = self._collect(request, locator, merge_excerpts(scores), needs_words=True)
            if _count(request, hits) >= request.limit or len(scores) < depth or depth > 50_000:
                return hits
            depth *= 4

    def _collect(
        self,
        request: Request,
        locator: Locator,
        stretches: Iterable[Stretch],
        *,
        needs_words: bool = False,
    ) -> list[Hit]:
        hits: list[Hit] = []
        places: dict[int, list[int]] = {}
        needs_words |= any(clause.is_required for clause in locator.query.clauses)
        for count, stretch in enumerate(stretches):
            number = stretch.best // SLOTS_PER_MEETING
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
            hit = self._hit(request, locator, stretch)
            if not hit or (needs_words and not hit.coverage):
                continue
            own = places.setdefault(number, [])
            if twins := [n for n in own if abs(hits[n].start - hit.start) < _SAME_MOMENT]:
                hits[twins[0]] = joined(hits[twins[0]], hit)
            else:
                own.append(len(hits))
                hits.append(hit)
        return grouped(hits) if request.by_meeting else hits

    def _hit(self, request: Request, locator: Locator, stretch: Stretch) -> Hit | None:
        """At its answer, or if a filter bars that, where it would be without one."""
        entry = self.catalogue.by_number.get(stretch.best // SLOTS_PER_MEETING)
        if not entry or not (concordance := self.caches.wordings.concordance(entry)):
            return None
        ways = dict.fromkeys([stretch, stretch._replace(answer=None)])
        hits = (locator.hit(entry, concordance, way) for way in ways)
        return next((hit for hit in hits if hit and self._passes(request, entry, hit.time)), None)

    def _passes(self, request: Request, entry: Entry, time: float) -> bool:
        return not request.hot_only or self.ranker.hot_spots(entry.number).covers(time)

    def _with_asides(self, request: Request, query: Query, hits: list[Hit]) -> list[Hit]:
        """Chat, notes, bookmarks and titles come after the talk that has all of the query's words."""
        place = max((n + 1 for n, hit in enumerate(hits) if hit.coverage > 0.999), default=0)
        if query.intent.is_question:
            place = max(place, 1)
        spoken_in = {hit.entry.number for hit in hits[:place]}
        score = hits[max(place - 1, 0)].score if hits else 1.0
        others = [
            hit
            for hit in as_hits(self.asides.best(request, query), query, score)
            if not (hit.kind == "title" and hit.entry.number in spoken_in)
        ]
        return _limited(request, [*hits[:place], *others, *hits[place:]])


def _count(request: Request, hits: list[Hit]) -> int:
    return len({hit.entry.number for hit in hits}) if request.by_meeting else len(hits)


def _limited(request: Request, hits: list[Hit]) -> list[Hit]:
    if request.by_meeting:
        return grouped(hits, request.limit, request.hits_per_meeting)
    return hits[: request.limit]
