"""The verbs that search, count and answer."""

from collections.abc import Iterable
from functools import lru_cache

from meetscope.api.opened import MeetingName, Opened, repairing
from meetscope.choices import Grouping, Mode, Order
from meetscope.errors import MeetscopeError
from meetscope.indexing.answers.answering import answer
from meetscope.indexing.answers.second_look import second_look
from meetscope.indexing.queries.query import as_typed
from meetscope.indexing.request import Request
from meetscope.indexing.search import SecondLook
from meetscope.results import Answer, Mentions, Rows, SearchHit, SearchHits
from meetscope.sharing import findings

Among = Iterable[MeetingName] | MeetingName | None


class Searching(Opened):
    def search(
        self,
        query: str,
        *,
        among: Among = None,
        by: Grouping | str = Grouping.MOMENT,
        mode: Mode | str = Mode.HYBRID,
        order: Order | str = Order.BEST,
        limit: int = 10,
        speaker: str | None = None,
        hot_only: bool = False,
        context: float | None = None,
        quick: bool = False,
    ) -> SearchHits:
        """`among` names the meetings to search: without it all are, and if it is empty none is.

        With `context`, a hit's text is all that is said in it and for so many seconds on either side.
        A question's best hits are read for the answer and put in order again, unless `quick`.
        """
        if context is not None and not context >= 0:
            raise MeetscopeError("The context must be 0 seconds or more.")
        if limit < 1:
            raise MeetscopeError("The limit must be 1 or more.")
        request = Request(
            query,
            mode=Mode(mode),
            order=Order(order),
            by_meeting=Grouping(by) is Grouping.MEETING,
            limit=limit,
            meetings=self._numbers(among),
            speaker=self._speaker(speaker),
            hot_only=hot_only,
        )
        hits = self._hits(request, None if quick else second_look)
        if context is not None:
            edited = lru_cache(maxsize=8)(lambda id_: self._store.meeting(self._entry(id_).number))
            hits[:] = (findings.in_context(hit, edited(hit.meeting), context) for hit in hits)
        return hits

    def mentions(
        self,
        query: str,
        *,
        among: Among = None,
        mode: Mode | str = Mode.HYBRID,
        speaker: str | None = None,
        hot_only: bool = False,
    ) -> Rows[Mentions]:
        """How often it is said, for each meeting in which it is, oldest first."""
        meetings, speaker = self._numbers(among), self._speaker(speaker)
        request = Request(
            query, mode=Mode(mode), meetings=meetings, speaker=speaker, hot_only=hot_only
        )
        return self._mentions(request)

    def ask(self, question: str, *, among: Among = None, speaker: str | None = None) -> Answer:
        """Up to three quotations that answer it, or none if the archive has no answer."""
        meetings = self._numbers(among)
        return self._answer(Request(question, meetings=meetings, speaker=self._speaker(speaker)))

    def _speaker(self, name: str | None) -> str:
        return self._indexed.catalogue.find_speaker(name) if name else ""

    @repairing
    def _hits(self, request: Request, look: SecondLook | None) -> SearchHits:
        search = self._indexed.search
        results = search.run(request, look)
        hits = SearchHits(SearchHit, map(findings.hit, results.hits))
        unsaid = search.rewriter.unsaid(results.query)
        hits.unsaid = tuple(as_typed(clause.words, request.text) for clause in unsaid)
        hits.misheard = tuple(as_typed(c.words, request.text) for c in unsaid if c.stand_ins)
        hits.unclear_name = findings.unclear_name(results.query)
        if not hits:
            hits.spellings = tuple(search.rewriter.spelling(results.query).values())
        return hits

    @repairing
    def _mentions(self, request: Request) -> Rows[Mentions]:
        search = self._indexed.search
        found = search.mentions(request, search.rewriter.rewrite(request))
        return Rows(Mentions, (findings.mentions(entry, own) for entry, own in found))

    @repairing
    def _answer(self, request: Request) -> Answer:
        return findings.answer(answer(self._indexed.search, request))
