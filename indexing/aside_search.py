"""Search of what is typed and not said: chat, notes, bookmarks and titles."""

from collections.abc import Collection, Iterable

from meetscope.indexing.hits import Hit
from meetscope.indexing.keyword_index import KeywordIndex
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking import snippets
from meetscope.indexing.request import Request
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Catalogue, Entry

Found = list[tuple[Entry, Aside]]
_MOST = 10_000


class AsideSearch:
    def __init__(self, catalogue: Catalogue, index: KeywordIndex) -> None:
        self._catalogue, self._index = catalogue, index

    def matching(
        self,
        query: Query,
        meetings: Collection[int] | None,
        limit: int = _MOST,
        *,
        whole: bool = True,
    ) -> Found:
        """The best first. If `whole`, they hold all the content words."""
        return [
            (entry, aside)
            for number, aside in self._index.asides(query, meetings, limit, whole=whole)
            if (entry := self._catalogue.by_number.get(number))
            and self._index.revisions.get(number) == entry.revision
            and (not whole or all(clause.is_meant_in(aside.text) for clause in query.content))
        ]

    def passing(self, request: Request, query: Query, limit: int = _MOST) -> Found:
        """Only talk is in a hot spot."""
        return [] if request.hot_only else self.matching(query, request.meetings, limit)

    def best(self, request: Request, query: Query) -> Found:
        """Enough to fill the request, though one meeting's chat may hold many of the best."""
        found, depth = self.passing(request, query, request.limit), request.limit
        while request.by_meeting and 0 < len({one.number for one, _ in found}) < request.limit:
            deeper = self.passing(request, query, depth := 4 * depth)
            if len(deeper) == len(found):
                break
            found = deeper
        return found


def as_hits(found: Iterable[tuple[Entry, Aside]], query: Query, score: float = 1.0) -> list[Hit]:
    return [
        Hit(
            entry,
            start=aside.time or 0.0,
            time=aside.time or 0.0,
            end=aside.time or 0.0,
            score=score,
            snippets=[snippets.of_aside(aside, query, entry.language)],
            kind=aside.kind,
        )
        for entry, aside in found
    ]
