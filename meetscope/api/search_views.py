"""What the home page draws, as plain data on its way to the browser."""

from collections.abc import Iterable, Mapping

from meetscope.api.opened import MeetingName, Opened, repairing
from meetscope.choices import Mode
from meetscope.indexing import backlog
from meetscope.indexing.answers.second_look import second_look
from meetscope.indexing.aside_search import as_hits
from meetscope.indexing.queries.query import Query
from meetscope.indexing.request import Request
from meetscope.language.encoder import installed_encoder
from meetscope.results import Answer, SearchFilters
from meetscope.sharing import View, offer_view, result_view


class SearchViews(Opened):
    @repairing
    def results(
        self,
        text: str,
        filters: SearchFilters,
        limit: int,
        address: Mapping[str, str],
        *,
        quick: bool = False,
    ) -> View:
        search, request = self._indexed.search, self._request(text, filters, limit)
        results = search.run(request, None if quick else second_look)
        return {
            "isQuestion": results.query.intent.is_question,
            "isRanked": results.is_ranked,
            "offers": offer_view.offers(search, text, results.query, address),
            "meetings": result_view.cards(self._indexed, results.hits, request, results.query),
        }

    @repairing
    def every_hit(self, text: str, filters: SearchFilters) -> list[View]:
        """All mentions, said or typed, in the one meeting that the filters name."""
        search, request = self._indexed.search, self._request(text, filters, 1)
        query = search.rewriter.rewrite(request)
        hits = [
            *search.every_hit(request, query),
            *as_hits(search.asides.passing(request, query), query),
        ]
        return result_view.rows(self._indexed, sorted(hits, key=lambda hit: hit.start), text)

    @repairing
    def context(self, meeting: MeetingName, time: float, text: str) -> list[tuple[object, ...]]:
        """The minute of talk around a hit."""
        search = self._indexed.search
        query = search.rewriter.rewrite(Request(text))
        return result_view.lines(search.context(self._entry(meeting), query, time))

    def authors(self) -> list[str]:
        """Whose words can be searched: the people who speak, and then those who only chat."""
        return [*self._indexed.catalogue.people, *self._indexed.catalogue.chatters]

    def quotations(self, answer: Answer) -> list[View]:
        return [result_view.quotation(self._indexed, citation) for citation in answer.citations]

    @repairing
    def similar(
        self, meeting: MeetingName, time: float, filters: SearchFilters, limit: int
    ) -> View:
        request = self._request("", filters, limit)
        hits = self._indexed.search.like_moment(self._entry(meeting), time, request)
        return {
            "isRanked": True,
            "offers": [],
            "meetings": result_view.cards(self._indexed, hits, request, Query("", ())),
        }

    def offer(self, label: str, queries: Iterable[str], address: Mapping[str, str]) -> View:
        offer = offer_view.offer(label, {query: query for query in queries}, address)
        return {"offers": [offer], "meetings": []}

    @repairing
    def unencoded(self) -> tuple[int, bool]:
        """How many meetings cannot be searched by meaning yet, and whether the encoder is here."""
        return len(backlog.unencoded(self._indexed)), installed_encoder() is not None

    def _request(self, text: str, filters: SearchFilters, limit: int) -> Request:
        return Request(
            text,
            mode=Mode.KEYWORD if filters.exact else Mode.HYBRID,
            order=filters.order,
            by_meeting=True,
            limit=limit,
            hits_per_meeting=3,
            meetings=self._numbers(filters.among),
            speaker=filters.speaker,
            hot_only=filters.hot_only,
        )
