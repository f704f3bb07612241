"""Adding meetings, and the glossary that helps to find them."""

import csv
import io
from collections import Counter
from contextlib import ExitStack
from pathlib import Path, PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from meetscope.importing.transcribing import can_transcribe
from meetscope.meeting.readers.glossary import read_glossary
from meetscope.meeting.readers.source import Source
from meetscope.pages import state
from meetscope.pages.access import is_shared
from meetscope.pages.jobs import Job
from meetscope.pages.parts import component, making_a_change, notice
from meetscope.storage.scratch import safe_parts, scratch_folder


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
        _glossary()


def _speech_options() -> list[str]:
    if not can_transcribe():
        return []
    with (
        st.expander("A recording without a transcript is transcribed here"),
        st.container(horizontal=True),
    ):
        language = st.text_input("Language, as en or de", max_chars=3, placeholder="Detected")
        speakers = st.number_input("Speakers", 1, 50, None, placeholder="Counted")
    return [f"--language={language.lower()}"] * bool(language) + [f"--speakers={speakers}"] * bool(
        speakers
    )


def _uploads(options: list[str]) -> None:
    batch = st.session_state.get("batch", 0)
    files = st.file_uploader(
        "Transcripts, recordings, chat logs, notes or zips from Zoom, Teams, Meet, Otter or Whisper",
        accept_multiple_files=True,
        key=f"upload {batch}",
    )
    if files and st.button(
        f"Import {len(files)} {'file' if len(files) == 1 else 'files'}", type="primary"
    ):
        _import_uploads(files, options)
        st.session_state["batch"] = batch + 1
        st.rerun()


def _import_uploads(files: list[UploadedFile], options: list[str]) -> None:
    keeping = ExitStack()
    folder = keeping.enter_context(scratch_folder(state.archive().folder))
    repeats: Counter[str] = Counter()
    for file in files:
        # Two files called transcript.vtt may well be two meetings.
        path = folder.joinpath(
            *["uploads"] * repeats[file.name], *safe_parts(file.name) or ["file"]
        )
        repeats[file.name] += 1
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.getbuffer())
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
        state.jobs().start_import(Path(typed.strip("\"' ")).expanduser(), *options)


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
    if outcomes := [outcome for job in jobs.imports for outcome in list(job.outcomes)]:
        rows = [
            outcome
            | {"file": "/".join(PurePath(outcome["file"]).parts[-2:]).removeprefix("uploads/")}
            for outcome in outcomes
        ]
        component("outcomes", "lists")(data=rows, key="outcomes")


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
        st.progress(job.done / max(job.total, job.done, 1), f"{job.task}{remaining}")
        st.button(
            "Cancel",
            key=f"cancel {job.process.pid}",
            on_click=job.process.terminate,
            help="What is finished is kept.",
        )


def _glossary() -> None:
    archive = state.archive()
    st.subheader("Glossary", anchor=False)
    st.caption("Automatic transcripts garble names. A search for either column finds both.")
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(archive.glossary)
    with st.form("glossary", border=False, clear_on_submit=True):
        typed = st.text_area(
            "A term, a comma, and what it is misheard as",
            text.getvalue(),
            height=170,
            placeholder="Kubernetes, cooper netties\nSQL, sequel",
        )
        file = st.file_uploader("Or add a file with two columns")
        if st.form_submit_button("Save glossary"):
            with making_a_change():
                sources = [typed.encode()] * bool(typed.strip()) + (
                    [file.getvalue()] if file else []
                )
                archive.glossary = [
                    pair
                    for data in sources
                    for pair in read_glossary(Source(Path("glossary.csv"), data))
                ]
