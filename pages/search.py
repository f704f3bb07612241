"""The home page: one box, and the meetings that discussed what was typed into it."""

import re
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import groupby
from urllib.parse import urlencode

import streamlit as st

from meetscope.indexing.archive import Archive
from meetscope.indexing.hits import Hit
from meetscope.indexing.mode import Mode
from meetscope.indexing.request import Request, Results
from meetscope.indexing.search import Search
from meetscope.language.encoder import installed_encoder
from meetscope.pages import meetings, state
from meetscope.pages.mentions import show_mentions
from meetscope.pages.parts import (
    component,
    listed,
    meeting_label,
    notice,
    series_filter,
    show_empty_archive,
)
from meetscope.sharing import View
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.storage.catalogue import Entry, Selection
from meetscope.times import clock_text

_MEETINGS_A_PAGE = 8
_EXAMPLES = (
    "coin cell",
    "why does unlocking fail?",
    "subscription or pay per ride",
    "goat",
    "what did Priya say about routes?",
)


def show() -> None:
    archive = state.archive()
    if not len(archive.catalogue):
        return show_empty_archive()
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Search",
            key="q",
            bind="query-params",
            icon=":material/search:",
            label_visibility="collapsed",
            placeholder='Which meeting discussed…? Ask a question, or use "a phrase" and -not',
            autocomplete="off",
        )
        series = series_filter()
        request = _filters(archive, text.strip(), series)
    if request.text:
        return _show_results(archive, request)
    if like := archive.catalogue.by_id.get(st.query_params.get("like", "")):
        return _show_similar(archive, like, request)
    if archive.is_sample:
        _draw([_offer("Try", [(example, example) for example in _EXAMPLES])], [])
    st.subheader("Latest meetings", anchor=False)
    return meetings.show_table(
        archive.catalogue.select(request.selection)[:-9:-1], is_sortable=False
    )


def _filters(archive: Archive, text: str, series: str) -> Request:
    catalogue = archive.catalogue
    active = sum(
        name in st.query_params for name in ("speaker", "in", "since", "until", "hot", "exact")
    )
    with st.popover(
        f"Filters ({active})" if active else "Filters", icon=":material/tune:", key="filters"
    ):
        speaker = st.selectbox(
            "Said by",
            catalogue.people,
            index=None,
            placeholder="Anyone",
            key="speaker",
            bind="query-params",
        )
        entries = {meeting_label(entry): entry for entry in reversed(catalogue.entries)}
        meeting = st.selectbox(
            "In", entries, index=None, placeholder="Any meeting", key="in", bind="query-params"
        )
        earliest = date(catalogue.entries[0].day.year, 1, 1)
        with st.container(horizontal=True):
            since, until = (
                st.date_input(
                    label,
                    None,
                    earliest,
                    key=key,
                    bind="query-params",
                    format="YYYY-MM-DD",
                )
                for label, key in (("From", "since"), ("To", "until"))
            )
        hot = st.toggle("Only in hot spots", key="hot", bind="query-params")
        exact = st.toggle(
            "Only my words, not similar meaning",
            key="exact",
            bind="query-params",
            help="Okapi BM25 over 30-second excerpts",
        )
    selection = Selection(series, (), since, until, (entries[meeting].id,) if meeting else ())
    limit = st.session_state.get("shown", {}).get(text, _MEETINGS_A_PAGE)
    return Request(
        text, Mode.KEYWORD if exact else Mode.HYBRID, True, limit, 3, selection, speaker or "", hot
    )


def _show_results(archive: Archive, request: Request) -> None:
    results = archive.search(request)
    cards = _cards(archive, results.hits, results, request.text)
    found, beside = st.columns([2.7, 1], gap="medium")
    with found:
        if request.mode is Mode.HYBRID:
            _say_if_meaning_is_missing(archive)
        if not cards:
            is_filtered = request.selection != Selection() or request.speaker or request.hot_only
            where = "that passes your filters" if is_filtered else "in the archive"
            notice(f"Nothing {where} is about “{request.text}”.")
        _draw(archive.searching(lambda search: _offers(search, request, results)), cards)
        if len(cards) >= request.limit:
            more = {request.text: request.limit + 2 * _MEETINGS_A_PAGE}
            st.button("More meetings", on_click=st.session_state.update, kwargs={"shown": more})
    if cards:
        with beside:
            counts = archive.searching(lambda search: search.mentions(request, results.query))
            show_mentions(archive.catalogue.select(request.selection), counts)


def _show_similar(archive: Archive, entry: Entry, request: Request) -> None:
    at = st.query_params.get("at", "")
    time = float(at) if re.fullmatch(r"\d{1,6}(\.\d+)?", at) else 0.0
    hits = archive.searching(
        lambda search: search.like_moment(entry, time, replace(request, speaker=""))
    )
    with st.columns([2.7, 1], gap="medium")[0]:
        notice(
            f"{'Moments' if hits else 'No other moment is'} like {clock_text(time)} in “{entry.title}”."
        )
        _draw([], _cards(archive, hits, None, ""))


def _say_if_meaning_is_missing(archive: Archive) -> None:
    if not (waiting := len(archive.unencoded())):
        return
    if state.jobs().running:
        notice(
            f"Still indexing {waiting} of the meetings by meaning. Until then they are found by their words."
        )
    elif installed_encoder() is None:
        notice(
            "Searching by words only. Search by meaning needs a 23 MB model, which could not be "
            "downloaded: connect once and run “meetscope analyse”."
        )


def _offers(search: Search, request: Request, results: Results) -> list[View]:
    """Other spellings and sound-alikes, each a click away."""
    query, offers = results.query, []

    def swapped(old: str, new: str) -> str:
        text, count = re.subn(
            rf"(?<!\w){re.escape(old)}(?!\w)", new, request.text, flags=re.IGNORECASE
        )
        return text if count else new

    for word, correction in search.interpreter.spelling(query).items():
        offers.append(_offer("Did you mean", [(swapped(word, correction),) * 2]))
    for clause in query.content:
        typed = " ".join(clause.words)
        is_looked_up = clause.is_guess or (len(query.clauses) <= 2 and not clause.is_required)
        if is_looked_up and (alikes := search.interpreter.sound_alikes(clause.words)):
            label = (
                f"Nobody says “{typed}”. These results may be it, misheard:"
                if clause.is_guess
                else f"Sounds like “{typed}”"
            )
            offers.append(
                _offer(
                    label, [(" ".join(w), swapped(typed, '"' + " ".join(w) + '"')) for w in alikes]
                )
            )
    return offers


def _offer(label: str, choices: list[tuple[str, ...]]) -> View:
    kept = {name: value for name, value in st.query_params.items() if name not in ("like", "at")}
    return {
        "label": label,
        "links": [
            {"text": text, "href": "/?" + urlencode(kept | {"q": query})} for text, query in choices
        ],
    }


def _cards(archive: Archive, hits: list[Hit], results: Results | None, text: str) -> list[View]:
    cards = []
    for _, group in groupby(hits, lambda hit: hit.entry.id):
        own = list(group)
        entry = own[0].entry
        card = listed(entry) | {"href": meeting_href(entry, query=text)}
        times = (
            archive.searching(partial(Search.match_times, entry=entry, query=results.query))
            if results
            else []
        )
        cards.append(
            card | {"matches": times, "hits": [_hit(archive, hit, text, card) for hit in own]}
        )
    return cards


def _hit(archive: Archive, hit: Hit, text: str, card: View) -> View:
    entry, is_timed = hit.entry, hit.kind not in ("notes", "title")
    # A page of results must not wait for analyses that an import has yet to make.
    is_placed = is_timed and archive.is_analysed(entry)
    chapters = archive.recap(entry) if is_placed else None
    chapter = chapters.chapter_at(hit.start) if chapters and len(chapters.chapters) > 1 else None
    link = timed_link(entry) if is_timed and not card["source"] else None
    return {
        "start": hit.start,
        "kind": hit.kind,
        "lines": hit.lines,
        "isTimed": is_timed,
        "byMeaning": bool(text) and not hit.coverage,
        "isHot": is_placed and archive.hot_spots(entry).covers(hit.start),
        "chapter": chapter and chapter.title,
        "href": meeting_href(entry, hit.start if is_timed else None, text),
        "elsewhere": link and link.at(hit.start),
        "similarHref": hit.kind == "talk"
        and installed_encoder()
        and "/?" + urlencode({"like": entry.id, "at": round(hit.start)}),
    }


def _draw(offers: list[View], cards: list[View]) -> None:
    component("results", "lists")(data={"offers": offers, "meetings": cards}, key="results")
