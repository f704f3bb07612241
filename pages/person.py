"""One person: their share of the talk over time, their meetings, topics and open actions."""

import streamlit as st

from meetscope.choices import State
from meetscope.pages import state
from meetscope.pages.actions import show_register
from meetscope.pages.parts import component, notice

_ACTIONS_AT_FIRST, _MOST_TOPICS = 6, 8


def show() -> None:
    archive = state.archive()
    name, meetings = st.query_params.get("name", ""), archive.meetings()
    attendance = archive.views.attendance(meetings)
    if name not in attendance.people:
        notice("Nobody of that name speaks in this archive. They may have been renamed.")
        st.page_link(st.session_state["pages"]["people"], label="Everyone", icon=":material/group:")
        return
    st.set_page_config(f"{name} · Meetscope")
    view = archive.views.person(attendance, name)
    component("profile", "lists", "people")(data=view, key="profile")
    actions, beside = st.columns([3, 2], gap="large")
    with actions:
        filters = {"owner": name, "state": State.OPEN}
        show_register(
            meetings, filters, "None is open.", title="Actions", at_first=_ACTIONS_AT_FIRST
        )
    with beside:
        above = st.container()
        component("turnouts", "lists", "people")(data=view["turnouts"], key="turnouts")
    # Last, since topics take longest while an import keeps changing them.
    if topics := archive.views.topics(speaker=name)[:_MOST_TOPICS]:
        with above:
            component("interests", "lists", "people")(data=list(map(vars, topics)), key="interests")
