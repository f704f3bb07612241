"""The register of decisions and actions, and a series' next meeting prepared from it."""

from typing import Any

import streamlit as st

from meetscope.choices import Kind, State
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.parts import (
    component,
    date_filters,
    labelled,
    notice,
    offer_more,
    series_filter,
    show_empty_archive,
    shown,
)
from meetscope.results import MeetingInfo
from meetscope.times import date_text

_A_PAGE = 40
_NOBODY = "No owner"
_SELECTIONS: dict[str, dict[str, Any]] = {
    "All": {},
    "Decisions": {"kind": Kind.DECISION},
    "Actions": {"kind": Kind.ACTION},
    "Open": {"state": State.OPEN},
    "Done": {"state": State.DONE},
    "Dismissed": {"state": State.DISMISSED},
}


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    with st.container(horizontal=True, vertical_alignment="center", key="filter-bar"):
        words = st.text_input(
            "Words", key="words", bind="query-params", placeholder="Filter by words",
            label_visibility="collapsed", icon=":material/filter_list:", autocomplete="off",
        )  # fmt: skip
        selection = st.segmented_control(
            "Show", _SELECTIONS, default="All", required=True, key="show", bind="query-params",
            label_visibility="collapsed",
        )  # fmt: skip
        owner = st.selectbox(
            "Owner", [_NOBODY, *archive.views.owners()], index=None, placeholder="Any owner",
            key="owner", bind="query-params", label_visibility="collapsed", width=190,
        )  # fmt: skip
        series = series_filter()
        active = sum(name in st.query_params for name in ("since", "until", "possible"))
        with st.popover(
            f"More ({active})" if active else "More", icon=":material/tune:", key="rest"
        ):
            since, until = date_filters()
            possible = st.toggle("With the less sure ones", key="possible", bind="query-params")
        filters: dict[str, Any] = _SELECTIONS[selection] | {
            "owner": "" if owner == _NOBODY else owner,
            "words": words,
            "possible": possible,
        }
        meetings = archive.meetings(series=series, since=since, until=until)
        st.download_button(
            "CSV",
            lambda: archive.export_outcomes(archive.outcomes(meetings, **filters)),
            "Decisions and actions.csv",
            on_click="ignore",
            icon=":material/download:",
        )
    tools = {
        "addsTo": [(one.id, label) for label, one in labelled(meetings).items()],
        "prepares": {"series": series} if archive.series() else None,
    }
    return show_register(meetings, filters, "Nothing passes these filters.", tools=tools)


def show_agenda() -> None:
    archive = state.archive()
    if not (every := archive.series()):
        return notice("No meeting is in a series yet. Open one, and name its series under Edit.")
    st.subheader("Prepare the next meeting", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not (series := series_filter("Choose a series") if len(every) > 1 else every[0]):
            return notice("See what it decided last time, and what is still open.")
        *earlier, last = archive.meetings(series=series)
        st.download_button(
            "Markdown",
            lambda: archive.export_agenda(archive.prepare(series)),
            "The next meeting.md",
            on_click="ignore",
            icon=":material/download:",
        )
        st.text(f"The last of {series} was {last.title}, on {date_text(last.date)}.")
    show_register([last], _SELECTIONS["Decisions"], "None was found.", title="Decided last time")
    show_register([last], _SELECTIONS["Actions"], "None was found.", title="Actions from last time")
    show_register(earlier, _SELECTIONS["Open"], "Nothing.", title="Still open from earlier")
    return None


def show_register(
    meetings: list[MeetingInfo],
    filters: dict[str, Any],
    otherwise: str,
    *,
    title: str = "",
    tools: dict[str, Any] | None = None,
    at_first: int = _A_PAGE,
) -> None:
    """Its rows save their edits through a route, and stay where they are until the page is drawn again."""
    views = state.archive().views
    view = views.register(meetings, shown(at_first), **filters)
    data = view | (tools or {}) | {
        "title": title,
        "otherwise": otherwise,
        "owner": filters.get("owner"),
        "owners": views.owners(),
        "canEdit": can_edit(),
    }  # fmt: skip
    component("register", "lists", "register")(
        data=data, key=f"register {title}", on_edited_change=lambda: None
    )
    if view["left"]:
        offer_more(f"Show more ({view['left']:,} left)", view["shown"] + 2 * _A_PAGE)
