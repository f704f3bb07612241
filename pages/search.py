"""The home page: one box, and the meetings that discussed what was typed into it."""

import re
import time
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from meetscope import Archive
from meetscope.choices import Mode, Order
from meetscope.pages import meetings, state
from meetscope.pages.access import can_edit
from meetscope.pages.answer import show_answer
from meetscope.pages.mentions import show_mentions
from meetscope.pages.parts import (
    component,
    making_a_change,
    notice,
    offer_more,
    series_filter,
    show_empty_archive,
    shown,
)
from meetscope.pages.search_filters import choose_filters, where_searched
from meetscope.results import SearchFilters
from meetscope.times import clock_text

_MEETINGS_A_PAGE = 8
_HEAD_START = 0.15
"""Seconds, for the hits. A chart that arrives with them is drawn first, and holds them up."""
_PLACES = 3
"""Two would do, if the browser heard of every run."""
_EXAMPLES = (
    "coin cell",
    "why do the locks fail to open?",
    "subscription or pay per ride",
    "goat",
    "what did Priya say about routes?",
)


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    with st.container(horizontal=True, vertical_alignment="center", key="filter-bar"):
        text = st.text_input(
            "Search",
            key="q",
            bind="query-params",
            icon=":material/search:",
            label_visibility="collapsed",
            placeholder='Which meeting discussed…? Ask a question, or use "a phrase", OR and -not',
            autocomplete="off",
            on_change=_leave_similar,
        )
        filters = choose_filters(archive, series_filter())
    if text := text.strip():
        return _show_results(archive, text, filters)
    if like := st.query_params.get("like"):
        return _show_similar(archive, like, filters)
    if archive.is_sample:
        _draw(archive.views.offer("Try", _EXAMPLES, st.query_params.to_dict()))
    st.subheader("Latest meetings", anchor=False)
    latest = archive.meetings() if filters.among is None else filters.among
    return meetings.show_table(latest[:-9:-1])


def _leave_similar() -> None:
    for name in ("like", "at"):
        st.query_params.pop(name, None)


def _show_results(archive: Archive, text: str, filters: SearchFilters) -> None:
    limit, is_new = shown(_MEETINGS_A_PAGE), st.session_state.get("read") != (text, filters)
    results = partial(archive.views.results, text, filters, limit, st.query_params.to_dict())
    read_for, view, answer = st.session_state.pop("just read", (None, None, None))
    if read_for != (text, filters, limit):
        view, answer = results(quick=is_new), None
    found, beside = st.columns([2.7, 1], gap="medium")
    # The hits are drawn first. The answer and the chart take longer, and another query's must go.
    above, counts = _places_for((text, filters), found, beside)
    with found:
        _offer_to_undo(archive)
        if not filters.exact:
            _say_if_meaning_is_missing(archive)
        if not view["meetings"]:
            notice(f"Nothing {where_searched(filters)} is about “{text}”.")
        _say_if_only_the_best_are_ordered(view, filters, limit)
        search = {
            "query": text,
            "speaker": filters.speaker,
            "hot": filters.hot_only,
            "exact": filters.exact,
        }
        if verdict := _draw(view | {"search": search, "canEdit": can_edit()}).verdict:
            with making_a_change():
                name, heard, is_so = verdict
                st.session_state["judged"] = text, archive.judge_hearing(name, heard, is_so=is_so)
        _offer_more_meetings(view, limit)
    is_question = view["isQuestion"] and view["meetings"] and not filters.exact
    if is_question and filters.hot_only:
        with above:
            notice(
                "An answer is drawn from all of the talk. For one, turn off “Only in hot spots”."
            )
    elif is_question:
        answer = answer or archive.ask(text, among=filters.among, speaker=filters.speaker)
        with above:
            show_answer(archive, answer, filters, with_prose=not is_new)
    st.session_state["read"] = text, filters
    if is_new and is_question:
        # The first hits stand until a better order is ready, for the next run to draw.
        st.session_state["just read"] = (text, filters, limit), results(), answer
        st.rerun()
    if view["meetings"]:
        time.sleep(_HEAD_START if is_new else 0)
        with counts:
            _show_counts(archive, text, filters)


def _places_for(query: object, *columns: DeltaGenerator) -> list[DeltaGenerator]:
    """In each column, a container that holds nothing of another query.

    Streamlit leaves a container's old contents up until the run ends, even after `st.empty`
    in the same place. So several places take turns, and the idle ones are emptied.
    """
    before, turn = st.session_state.get("placed", (None, 0))
    turn = (turn + (query != before)) % _PLACES
    places = [
        [column.container() if place == turn else column.empty() for place in range(_PLACES)][turn]
        for column in columns
    ]
    # Only now: a run that the next query cuts short must not use up a turn.
    st.session_state["placed"] = query, turn
    return places


def _show_counts(archive: Archive, text: str, filters: SearchFilters) -> None:
    mode = Mode.KEYWORD if filters.exact else Mode.HYBRID
    mentions = archive.mentions(
        text, among=filters.among, mode=mode, speaker=filters.speaker, hot_only=filters.hot_only
    )
    show_mentions(text, mentions, archive.meetings() if filters.among is None else filters.among)
    st.page_link(
        st.session_state["pages"]["topics"],
        label="Follow it through the meetings",
        icon=":material/timeline:",
        query_params={"about": text},
    )


def _offer_to_undo(archive: Archive) -> None:
    """The verdict on a pair that was just given for this query, while it stands."""
    text, edit = st.session_state.get("judged", ("", None))
    if not edit or text != st.query_params.get("q", "").strip() or edit not in archive.history():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{edit.description}.")
        is_pressed = st.button("Undo")
    if is_pressed:
        with making_a_change():
            del st.session_state["judged"]
            archive.undo(edit)


def _show_similar(archive: Archive, id_: str, filters: SearchFilters) -> None:
    if id_ not in archive:
        return notice("That meeting is no longer in the archive.", is_problem=True)
    meeting, limit = archive.meeting(id_), shown(_MEETINGS_A_PAGE)
    at = st.query_params.get("at", "")
    start = float(at) if re.fullmatch(r"\d{1,6}(\.\d+)?", at) else 0.0
    view = archive.views.similar(meeting, start, filters, limit)
    with st.columns([2.7, 1], gap="medium")[0]:
        subject = "Moments" if view["meetings"] else f"No other moment {where_searched(filters)} is"
        notice(f"{subject} like {clock_text(start)} in “{meeting.title}”.")
        _say_if_only_the_best_are_ordered(view, filters, limit)
        _draw(view)
        return _offer_more_meetings(view, limit)


def _say_if_only_the_best_are_ordered(
    view: dict[str, Any], filters: SearchFilters, limit: int
) -> None:
    if filters.order is not Order.BEST and view["isRanked"] and len(view["meetings"]) >= limit:
        notice(f"These are the {limit} meetings that match best, in order of date.")


def _offer_more_meetings(view: dict[str, Any], limit: int) -> None:
    if len(view["meetings"]) >= limit:
        offer_more("More meetings", limit + 2 * _MEETINGS_A_PAGE)


def _say_if_meaning_is_missing(archive: Archive) -> None:
    waiting, has_encoder = archive.views.unencoded()
    if waiting and state.jobs().running:
        notice(
            f"Still indexing {waiting} of the meetings by meaning. Until then they are found by their words."
        )
    elif waiting and not has_encoder:
        notice(
            "Searching by words only. Search by meaning needs a 23 MB model, which could not be "
            "downloaded: connect once and run “meetscope analyse”."
        )


def _draw(view: object) -> Any:
    return component("results", "lists")(data=view, key="results", on_verdict_change=lambda: None)
