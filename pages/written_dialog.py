"""A meeting's summary and chapter titles, as a connected language model writes them."""

import html

import streamlit as st

from meetscope import MeetscopeError
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.answer import show_prose, show_quotations
from meetscope.pages.failures import tried_once, unless_it_failed
from meetscope.pages.parts import making_a_change, notice
from meetscope.results import MeetingInfo
from meetscope.times import clock_text


@st.dialog("Written by your language model", width="medium")
def written_dialog(meeting: MeetingInfo) -> None:
    archive = state.archive()
    if (
        st.segmented_control(
            "Write",
            ["Summary", "Chapter titles"],
            default="Summary",
            required=True,
            label_visibility="collapsed",
        )
        == "Summary"
    ):
        quoted, prose = archive.key_passages(meeting), st.container()
        show_quotations(archive, quoted, "Written from", is_numbered=True)
        with prose:
            show_prose(archive, quoted, tried_once(quoted, archive.write_summary(quoted)))
    else:
        _show_titles(meeting)


def _show_titles(meeting: MeetingInfo) -> None:
    archive = state.archive()
    model = archive.language_model
    assert model
    notice(f"Written by {model.name}. Passages of each chapter are sent to {model.host}.")
    written = st.session_state.setdefault("written titles", {})
    for chapter in archive.chapters(meeting):
        # By its words, so that a title does not outlive a trim or a correction.
        said = tuple(line.text for line in archive.read(meeting, chapter.start, chapter.end))
        try:
            with unless_it_failed(said):
                title = written[said] = written.get(said) or archive.write_title(meeting, chapter)
        except MeetscopeError as error:
            return notice(str(error))
        with st.container(horizontal=True, vertical_alignment="center"):
            now = html.escape(f"{clock_text(chapter.start)} · now “{chapter.title}”")
            st.html(f'<p class="row"><bdi>{html.escape(title)}</bdi><small>{now}</small></p>')
            is_used = can_edit() and st.button(
                "Use", key=f"use {chapter.id}", disabled=chapter.title == title
            )
        if is_used:
            with making_a_change():
                archive.rename_chapter(meeting, chapter.id, title)
    return None
