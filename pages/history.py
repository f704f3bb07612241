"""Every edit, each with its Undo: for the whole archive, and within a meeting's Edit."""

import html

import streamlit as st

from meetscope.pages import state
from meetscope.pages.parts import making_a_change, notice
from meetscope.results import Edit
from meetscope.times import date_text, local_time

_A_PAGE = 30


def show() -> None:
    st.subheader("History", anchor=False)
    st.caption("Any edit can be undone on its own. Later edits stay.")
    with st.container(width=900):
        show_edits(state.archive().history(), with_titles=True)


def show_edits(edits: list[Edit], *, with_titles: bool) -> None:
    if not edits:
        notice("Nothing has been edited yet.")
    shown = st.session_state.get("edits shown", _A_PAGE)
    for edit in edits[:shown]:
        with st.container(horizontal=True, vertical_alignment="center"):
            facts = [f"{date_text(edit.made)}, {local_time(edit.made):%H:%M}"]
            if with_titles and edit.meetings:
                facts.append(_where(edit.meetings))
            st.html(
                f'<p class="{"row undone" if edit.is_undone else "row"}">'
                f"<bdi>{html.escape(edit.description)}</bdi>"
                f"<small>{html.escape(' · '.join(facts))}</small></p>"
            )
            label = "Undone" if edit.is_undone else "Undo"
            is_pressed = st.button(label, key=f"undo {edit.id}", disabled=edit.is_undone, width=90)
        if is_pressed:
            with making_a_change():
                state.archive().undo(edit)
    if len(edits) > shown:
        more = {"edits shown": shown + 3 * _A_PAGE}
        st.button("Earlier edits", on_click=st.session_state.update, kwargs=more)


def _where(ids: tuple[str, ...]) -> str:
    if len(ids) > 2:
        return f"{len(ids)} meetings"
    meetings = map(state.archive().meeting, ids)
    return " and ".join(f"{meeting.title}, {date_text(meeting.date)}" for meeting in meetings)
