"""Search results as the home page shows them: an answer, and a card for each meeting."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from meetscope.indexing.hits import Hit
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.indexing.queries.query import Query
from meetscope.indexing.request import Request
from meetscope.language.encoder import installed_encoder
from meetscope.results import Citation, Snippet
from meetscope.sharing import View, findings
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.list_view import listed

_UNTIMED = ("notes", "title")


def cards(indexed: IndexedStore, hits: list[Hit], request: Request, query: Query) -> list[View]:
    shown = replace(request, meetings={hit.entry.number for hit in hits})
    mentions = {entry.id: own for entry, own in indexed.search.mentions(shown, query)}
    asides = indexed.search.asides.passing(shown, query) if query.content else []
    found = []
    for id_, group in groupby(hits, lambda hit: hit.entry.id):
        own, places = list(group), mentions.get(id_, [])
        entry = own[0].entry
        counted = findings.mentions(entry, places)
        is_shown = (any(one.row in hit.rows for hit in own) for one in places)
        typed = [one.kind for other, one in asides if other.id == id_ and one.kind != "title"]
        typed_shown = sum(hit.kind not in ("talk", "title") for hit in own)
        found.append(
            listed(indexed, entry)
            | {
                "href": meeting_href(entry, query=request.text),
                "matches": [one.time for one in places],
                "said": counted.said,
                "misheard": counted.misheard,
                "messages": typed.count("chat"),
                "hasMore": not all(is_shown) or typed_shown < len(typed),
                "hits": rows(indexed, own, request.text),
            }
        )
    return found


def rows(indexed: IndexedStore, hits: Iterable[Hit], text: str) -> list[View]:
    """Of one meeting."""
    if not (hits := list(hits)):
        return []
    entry, analyses = hits[0].entry, indexed.analyses
    # A page of results must not wait for analyses that an import has yet to make.
    recap = analyses.recap(entry) if analyses.has_recap(entry) else None
    hot_spots, link = recap and analyses.hot_spots(entry), timed_link(entry)

    def row(hit: Hit) -> View:
        is_timed = hit.kind not in _UNTIMED
        chapter = recap.chapter_at(hit.start) if recap and len(recap.chapters) > 1 else None
        return {
            "start": hit.start,
            "kind": hit.kind,
            "lines": lines(hit.snippets),
            "isTimed": is_timed,
            "byMeaning": bool(text) and not hit.coverage and not any(s.marks for s in hit.snippets),
            "heardAs": hit.heard_as,
            "isHot": is_timed and hot_spots and hot_spots.covers(hit.time),
            "chapter": is_timed and chapter and chapter.title,
            "href": meeting_href(entry, hit.start if is_timed else None, text),
            "elsewhere": is_timed and link and link.at(hit.start),
            "hasSimilar": hit.kind == "talk" and installed_encoder() is not None,
        }

    return list(map(row, hits))


def lines(snippets: Sequence[Snippet]) -> list[tuple[object, ...]]:
    return [(snippet.speaker, snippet.text, snippet.marks) for snippet in snippets]


def quotation(indexed: IndexedStore, citation: Citation) -> View:
    entry, is_timed = indexed.catalogue.find(citation.meeting), citation.kind not in _UNTIMED
    return {
        "meeting": listed(indexed, entry),
        "start": citation.start,
        "sentences": [start for start, _ in citation.sentences],
        "kind": citation.kind,
        "speaker": citation.speaker,
        "text": citation.text,
        "isTimed": is_timed,
        "isEarlier": citation.is_earlier,
        "href": meeting_href(entry, citation.start if is_timed else None),
        "elsewhere": is_timed and citation.url,
    }
