"""The overview of all meetings."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.parts import (
    component,
    notice,
    offer_more,
    series_filter,
    show_empty_archive,
    shown,
)
from meetscope.pages.tidying import offer_merges, offer_to_remove_phantoms
from meetscope.results import MeetingInfo

_A_PAGE = 100
_COLUMNS = ("meeting", "date", "length", "people", "hot spots")


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    offer_to_remove_phantoms()
    offer_merges()
    with st.container(horizontal=True, key="filter-bar"):
        typed = st.text_input(
            "Title",
            key="title",
            bind="query-params",
            placeholder="Filter by title or date",
            label_visibility="collapsed",
            icon=":material/filter_list:",
        )
        people = st.multiselect(
            "With",
            archive.people(),
            key="with",
            bind="query-params",
            placeholder="With anyone",
            label_visibility="collapsed",
            select_all=False,
        )
        series = series_filter()
    meetings = archive.views.matching(archive.meetings(series=series, people=people), typed)
    if not meetings:
        return notice("No meeting passes these filters.")
    hours = sum(meeting.duration for meeting in meetings) / 3600
    length = f"{hours:,.0f} hours" if hours >= 2 else f"{hours * 60:.0f} minutes"
    st.caption(f"{len(meetings):,} {'meeting' if len(meetings) == 1 else 'meetings'}, {length}")
    asked = st.query_params.get("sort", "")
    limit, order = shown(_A_PAGE), asked if asked.removeprefix("-") in _COLUMNS else "-date"
    show_table(meetings, order, limit)
    if len(meetings) > limit:
        offer_more(f"Show more ({len(meetings) - limit:,} left)", limit + 3 * _A_PAGE)
    return None


def show_table(meetings: list[MeetingInfo], order: str = "", limit: int | None = None) -> None:
    """Without an order they stay as they are, and cannot be sorted."""
    data = {"meetings": state.archive().views.table(meetings, order, limit), "order": order}
    component("overview", "lists")(data=data, key="overview")
