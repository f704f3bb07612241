"""Adding meetings, and the glossary that helps to find them."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from meetscope.pages import state
from meetscope.pages.access import is_shared
from meetscope.pages.glossary import show_glossary
from meetscope.pages.job_list import show_jobs
from meetscope.pages.parts import notice
from meetscope.pages.visitors import visitor

Source = Path | list[tuple[str, memoryview]]


def show() -> None:
    adding, glossary = st.columns([1.8, 1], gap="large")
    with adding:
        st.subheader("Add meetings", anchor=False)
        if state.archive().is_writable:
            _forms()
            show_jobs()
        else:
            notice("This archive can be read here, but not written.")
    with glossary:
        show_glossary()


def _forms() -> None:
    start = partial(_start, *_language_and_speakers())
    _uploads(start)
    if not is_shared():
        _folder(start)


def _language_and_speakers() -> tuple[str | None, int | None]:
    if not state.archive().can_transcribe():
        return None, None
    with (
        st.expander("A recording without a transcript is transcribed here"),
        st.container(horizontal=True),
    ):
        language = st.text_input("Language, as en or de", max_chars=3, placeholder="Detected")
        speakers = st.number_input("Speakers", 1, 50, None, placeholder="Counted")
    return language.strip().lower() or None, speakers


def _start(language: str | None, speakers: int | None, source: Source) -> None:
    state.archive().jobs.add(visitor(), source, language=language, speakers=speakers)
    state.jobs().start_due()


def _uploads(start: Callable[[Source], None]) -> None:
    batch = st.session_state.get("batch", 0)
    files = st.file_uploader(
        "Transcripts, recordings, chat logs, notes or zips, from Zoom, Teams, Meet or any other tool",
        accept_multiple_files=True,
        key=f"upload {batch}",
    )
    with st.expander("Upload a whole folder"):
        files += st.file_uploader(
            "Its folders' names give the meetings their titles, dates and series",
            accept_multiple_files="directory",
            key=f"folder {batch}",
        )
    if files and st.button(
        f"Import {len(files)} {'file' if len(files) == 1 else 'files'}", type="primary"
    ):
        start([(file.name, file.getbuffer()) for file in files])
        st.session_state["batch"] = batch + 1
        st.rerun()


def _folder(start: Callable[[Source], None]) -> None:
    with (
        st.form("folder", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = st.text_input(
            "Or a folder on this computer. Its recordings stay where they are.",
            placeholder="~/Documents/Zoom",
        )
        is_submitted = st.form_submit_button("Import folder")
    if is_submitted and (named := typed.strip("\"' ")):
        # Unlike Path's, this leaves `~nobody` as it is, to be reported as not there.
        path = Path(os.path.expanduser(named)).absolute()  # noqa: PTH111
        if os.path.exists(path):  # noqa: PTH110
            start(path)
        else:
            notice(f"There is nothing at {named}.", is_problem=True)
