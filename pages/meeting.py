"""One meeting: the player, with its timeline, transcript, recap and matrices."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.edit_dialog import open_edit_dialog
from meetscope.pages.parts import component, notice
from meetscope.pages.written_dialog import written_dialog


def show() -> None:
    archive = state.archive()
    if (id_ := st.query_params.get("id", "")) not in archive:
        notice("That meeting is not in this archive. It may have been removed.")
        st.page_link(
            st.session_state["pages"]["meetings"], label="All meetings", icon=":material/list:"
        )
        return
    meeting = archive.meeting(id_)
    st.set_page_config(f"{meeting.title} · Meetscope")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="title-bar"):
        component("heading", "lists")(data=archive.views.heading(id_), key="heading")
        wants_prose = archive.language_model and st.button("Summarise", icon=":material/notes:")
        wants_to_edit = can_edit() and st.button("Edit", icon=":material/edit:")

    data = archive.views.player(id_) | {"isInApp": True, "canEdit": can_edit()}
    # The player saves its edits through a route, and then has the page drawn again.
    component("player", "player")(data=data, key="player", on_edited_change=lambda: None)
    if wants_prose:
        written_dialog(meeting)
    if wants_to_edit:
        open_edit_dialog(meeting)
