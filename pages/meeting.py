"""One meeting: the player, with its timeline, transcript, recap and matrices."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.edit_dialog import open_edit_dialog
from meetscope.pages.parts import component, notice
from meetscope.pages.share_dialog import share_dialog
from meetscope.pages.written_dialog import written_dialog

_PENALTIES = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0)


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
    with st.container(horizontal=True, vertical_alignment="center"):
        component("heading", "lists")(data=archive.views.heading(id_), key="heading")
        text = st.text_input(
            "Search this meeting",
            key="find",
            bind="query-params",
            placeholder="Search this meeting",
            label_visibility="collapsed",
            icon=":material/search:",
            width=250,
            autocomplete="off",
        )
        wants_prose = archive.language_model and st.button("Summarise", icon=":material/notes:")
        wants_to_share = st.button("Share", icon=":material/ios_share:")
        wants_to_edit = can_edit() and st.button("Edit", icon=":material/edit:")

    view = archive.views.player(id_, text.strip(), st.session_state.get(f"penalty {id_}"))
    data = view | {"isInApp": True, "canEdit": can_edit()}
    # The player saves its edits through a route, and then has the page drawn again.
    component("player", "player")(data=data, key="player", on_edited_change=lambda: None)
    if len(meeting.speakers) > 1:
        _penalty_slider(id_, view["penalty"])
    if wants_prose:
        written_dialog(meeting)
    if wants_to_share:
        share_dialog(meeting)
    if wants_to_edit:
        open_edit_dialog(meeting)


def _penalty_slider(id_: str, default: float) -> None:
    options = sorted({default, *_PENALTIES})
    with st.expander("Adjust the dashed lines", width=520):
        st.select_slider(
            "How clear a change in the pattern of turns must be (λ)",
            options,
            default,
            key=f"penalty {id_}",
            help="The penalty weight of BIC segmentation. Lower finds more.",
        )
