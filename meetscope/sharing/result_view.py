"""Search results as the home page shows them: a card for each meeting, and other queries to try."""

import re
from collections.abc import Mapping
from itertools import groupby
from urllib.parse import urlencode

from meetscope.indexing.hits import Hit
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.indexing.query import Query
from meetscope.indexing.search import Search
from meetscope.language.encoder import installed_encoder
from meetscope.sharing import View
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.list_view import listed


def offers(search: Search, text: str, query: Query, address: Mapping[str, str]) -> list[View]:
    """Other spellings and sound-alikes, each a click away."""

    def swapped(old: str, new: str) -> str:
        changed, count = re.subn(rf"(?<!\w){re.escape(old)}(?!\w)", new, text, flags=re.IGNORECASE)
        return changed if count else new

    corrected = [swapped(*pair) for pair in search.rewriter.spelling(query).items()]
    found = [offer("Did you mean", {one: one}, address) for one in corrected]
    for clause in query.content:
        typed = " ".join(clause.words)
        is_looked_up = clause.is_guess or (len(query.clauses) <= 2 and not clause.is_required)
        if is_looked_up and (alikes := search.rewriter.sound_alikes(clause.words)):
            label = (
                f"Nobody says “{typed}”. These results may be it, misheard:"
                if clause.is_guess
                else f"Sounds like “{typed}”"
            )
            queries = {other: swapped(typed, f'"{other}"') for other in map(" ".join, alikes)}
            found.append(offer(label, queries, address))
    return found


def offer(label: str, queries: Mapping[str, str], address: Mapping[str, str]) -> View:
    """`queries` holds each link's query by its text. The rest of the address is kept."""
    kept = {name: value for name, value in address.items() if name not in ("like", "at")}
    links = [
        {"text": text, "href": "/?" + urlencode(kept | {"q": q})} for text, q in queries.items()
    ]
    return {"label": label, "links": links}


def cards(indexed: IndexedStore, hits: list[Hit], query: Query | None, text: str) -> list[View]:
    found = []
    for _, group in groupby(hits, lambda hit: hit.entry.id):
        own = list(group)
        entry = own[0].entry
        card = listed(indexed, entry) | {"href": meeting_href(entry, query=text)}
        card["matches"] = indexed.search.match_times(entry, query) if query else []
        found.append(card | {"hits": [_hit(indexed, hit, text, card) for hit in own]})
    return found


def _hit(indexed: IndexedStore, hit: Hit, text: str, card: View) -> View:
    entry, is_timed, analyses = hit.entry, hit.kind not in ("notes", "title"), indexed.analyses
    # A page of results must not wait for analyses that an import has yet to make.
    is_placed = is_timed and analyses.has_recap(entry)
    recap = analyses.recap(entry) if is_placed else None
    chapter = recap.chapter_at(hit.start) if recap and len(recap.chapters) > 1 else None
    link = timed_link(entry) if is_timed and not card["source"] else None
    has_similar = hit.kind == "talk" and installed_encoder() is not None
    return {
        "start": hit.start,
        "kind": hit.kind,
        "lines": [(snippet.speaker, snippet.text, snippet.marks) for snippet in hit.snippets],
        "isTimed": is_timed,
        "byMeaning": bool(text) and not hit.coverage,
        "isHot": is_placed and analyses.hot_spots(entry).covers(hit.start),
        "chapter": chapter and chapter.title,
        "href": meeting_href(entry, hit.start if is_timed else None, text),
        "elsewhere": link and link.at(hit.start),
        "similarHref": has_similar and "/?" + urlencode({"like": entry.id, "at": round(hit.start)}),
    }
