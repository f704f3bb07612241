"""Adding meetings, and the glossary that helps to find them."""

import os
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path, PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from meetscope.pages import state
from meetscope.pages.access import is_shared
from meetscope.pages.glossary import show_glossary
from meetscope.pages.jobs import Job
from meetscope.pages.parts import component, notice


def show() -> None:
    adding, glossary = st.columns([1.8, 1], gap="large")
    with adding:
        st.subheader("Add meetings", anchor=False)
        options = _speech_options()
        _uploads(options)
        if not is_shared():
            _folder(options)
        st.fragment(_progress, run_every=1 if state.jobs().running else None)(
            was_running=bool(state.jobs().running)
        )
    with glossary:
        show_glossary()


def _speech_options() -> list[str]:
    if not state.archive().can_transcribe():
        return []
    with (
        st.expander("A recording without a transcript is transcribed here"),
        st.container(horizontal=True),
    ):
        language = st.text_input("Language, as en or de", max_chars=3, placeholder="Detected")
        speakers = st.number_input("Speakers", 1, 50, None, placeholder="Counted")
    given = {"language": language.lower(), "speakers": speakers}
    return [f"--{name}={value}" for name, value in given.items() if value]


def _uploads(options: list[str]) -> None:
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
        _import_uploads(files, options)
        st.session_state["batch"] = batch + 1
        st.rerun()


def _import_uploads(files: list[UploadedFile], options: list[str]) -> None:
    keeping = ExitStack()
    dropped = [(file.name, file.getbuffer()) for file in files]
    folder = keeping.enter_context(state.archive().receiving(dropped))
    state.jobs().start_import(folder, "--uploaded", *options, when_done=keeping.close)


def _folder(options: list[str]) -> None:
    with (
        st.form("folder", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = st.text_input(
            "Or a folder on this computer. Its recordings stay where they are.",
            placeholder="~/Documents/Zoom",
        )
        is_submitted = st.form_submit_button("Import folder")
    if is_submitted and typed.strip():
        state.jobs().start_import(Path(os.path.expanduser(typed.strip("\"' "))), *options)  # noqa: PTH111


def _progress(was_running: bool) -> None:
    jobs = state.jobs()
    if was_running and not jobs.running:
        st.rerun()
    for job in jobs.running:
        _bar(job)
    for problem in dict.fromkeys(
        p for job in (*jobs.imports, *jobs.analyses) for p in job.problems
    ):
        notice(problem, is_problem=True)
    # Of a meeting that has been removed since, not even its files' names are shown.
    rows = [
        asdict(report) | {"file": "/".join(PurePath(report.file).parts[-2:])}
        for job in jobs.imports
        for report in list(job.reports)
        if report.meeting is None or report.meeting in state.archive()
    ]
    if rows:
        component("imported", "lists")(data=rows, key="imported")


def _bar(job: Job) -> None:
    left = job.seconds_left
    remaining = (
        ""
        if left is None
        else f", about {left / 60:.0f} min left"
        if left > 90
        else f", about {left:.0f} s left"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        step = job.progress
        st.progress(step.done / max(step.total, step.done, 1), f"{step.task}{remaining}")
        st.button(
            "Cancel",
            key=f"cancel {job.process.pid}",
            on_click=job.process.terminate,
            help="What is finished is kept.",
        )
