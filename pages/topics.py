"""What comes up again and again, and the timeline of one topic or of anything that is typed."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from meetscope import Archive, MeetscopeError
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.parts import (
    component,
    making_a_change,
    notice,
    offer_more,
    series_filter,
    show_empty_archive,
    shown,
)
from meetscope.results import MeetingInfo, Topic
from meetscope.times import local_time

_LANES, _ROWS = 25, 15
_ORDERS: dict[str, Callable[[Topic], float]] = {
    "Most time": lambda topic: -topic.seconds,
    "Most meetings": lambda topic: -len(topic.meetings),
    "Last discussed": lambda topic: -local_time(topic.last).toordinal(),
    "New topics first": lambda topic: -local_time(topic.first).toordinal(),
}
Among = list[MeetingInfo] | None


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    with (bar := st.container(horizontal=True, vertical_alignment="center", key="filter-bar")):
        typed = _followed()
        series = series_filter()
    among = archive.meetings(series=series) if series else None
    if waiting := archive.views.without_topics():
        notice(f"Still to be analysed, and so in no topic yet: {waiting:,} of the meetings.")
    if typed:
        return _show_query(archive, typed, among)
    if id_ := st.query_params.get("topic"):
        return _show_topic(archive, id_, among, bar)
    return _show_lanes(archive, among, bar)


def _followed() -> str:
    """The box mirrors the address. Bound to it, it would bring its last query back from the menu."""

    def follow() -> None:
        if text := st.session_state["follow"].strip():
            st.query_params["about"] = text
        else:
            st.query_params.pop("about", None)

    if st.session_state.get("follow", "") != (about := st.query_params.get("about", "").strip()):
        st.session_state["follow"] = about
    st.text_input(
        "Follow",
        key="follow",
        on_change=follow,
        placeholder="Follow anything through the meetings",
        label_visibility="collapsed",
        icon=":material/timeline:",
        autocomplete="off",
    )
    return about


def _show_lanes(archive: Archive, among: Among, bar: DeltaGenerator) -> None:
    every = archive.views.topics(among, hidden=True)
    with bar:
        order = st.selectbox(
            "Order", _ORDERS, key="by", bind="query-params", label_visibility="collapsed", width=180
        )
        wants_hidden = any(one.is_hidden for one in every) and st.toggle(
            "Hidden ones", key="hidden", bind="query-params"
        )
    topics = sorted((one for one in every if one.is_hidden == wants_hidden), key=_ORDERS[order])
    limit = shown(_LANES)
    component("lanes", "topics")(data=archive.views.lanes(topics[:limit], among), key="lanes")
    if len(topics) > limit:
        offer_more(f"More topics ({len(topics) - limit:,} left)", limit + 2 * _LANES)


def _show_query(archive: Archive, text: str, among: Among) -> None:
    named = [one for one in archive.views.topics(among) if text.casefold() in one.name.casefold()]
    _show_timeline(archive, text, among, {"akin": [(one.name, one.id) for one in named[:6]]})


def _show_topic(archive: Archive, id_: str, among: Among, bar: DeltaGenerator) -> None:
    try:
        topic = archive.views.topic(id_)
    except MeetscopeError:
        notice("That topic is no longer found. Its meetings may have been changed or removed.")
        return _show_lanes(archive, among, bar)
    st.set_page_config(f"{topic.name} · Meetscope")
    if can_edit() and bar.button("Edit", icon=":material/edit:"):
        _edit_dialog(topic)
    _offer_to_undo(archive)
    return _show_timeline(archive, topic.id, among, {"akin": [], "isHidden": topic.is_hidden})


def _show_timeline(
    archive: Archive, about: str, among: Among, beside: Mapping[str, object]
) -> None:
    view = archive.views.thread(about, among, limit := shown(_ROWS))
    component("thread", "topics", "briefing")(data={**view, **beside}, key="thread")
    if (left := len(view["meetings"]) - limit) > 0:
        offer_more(f"Later meetings ({left:,} left)", limit + 2 * _ROWS)


@st.dialog("Edit the topic")
def _edit_dialog(topic: Topic) -> None:
    archive = state.archive()
    others = {one.id: one.name for one in archive.views.topics(hidden=True) if one.id != topic.id}
    with (
        st.form("rename", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Name", topic.name, help="An empty one brings Meetscope's own back.")
        wants_name = st.form_submit_button("Rename")
    with st.form("merge", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox(
            "The same topic as", others, None, others.__getitem__, placeholder="Another topic"
        )
        wants_merge = st.form_submit_button("Merge")
    wants_hiding = st.button("Show this topic again" if topic.is_hidden else "Hide this topic")
    if wants_name or wants_merge or wants_hiding:
        with making_a_change():
            if wants_name:
                edit = archive.rename_topic(topic, name)
            elif wants_merge:
                edit = archive.merge_topics(topic, other or topic)
            else:
                edit = archive.hide_topic(topic, is_hidden=not topic.is_hidden)
            st.session_state["topic edit"] = st.query_params["topic"], edit


def _offer_to_undo(archive: Archive) -> None:
    """The edit that was just made here, while it stands."""
    id_, edit = st.session_state.get("topic edit", ("", None))
    if not edit or id_ != st.query_params["topic"] or edit not in archive.history():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{edit.description}.")
        is_pressed = st.button("Undo")
    if is_pressed:
        with making_a_change():
            archive.undo(edit)
