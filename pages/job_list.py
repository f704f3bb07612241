"""A visitor's imports: how far each is, and what became of its files."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import PurePath

import streamlit as st

from meetscope.pages import state
from meetscope.pages.jobs import EVERYONE
from meetscope.pages.parts import component, notice
from meetscope.pages.visitors import visitor
from meetscope.results import Job

_MOST_SHOWN = 10


def show_jobs() -> None:
    is_busy = bool(state.archive().jobs.due())
    st.fragment(_jobs, run_every=1 if is_busy else None)(was_busy=is_busy)


def _jobs(was_busy: bool) -> None:
    queue = state.archive().jobs
    if was_busy != bool(queue.due()):
        st.rerun()
    own = queue.of(visitor())
    for place, job in enumerate(own):
        if place < _MOST_SHOWN or not job.ending:
            with st.container(border=True, key=f"job {job.id}"):
                _job(job)
    for job in queue.of(EVERYONE)[-1:]:
        if not job.ending:
            _bar(job)
        for problem in set(job.problems).difference(*(other.problems for other in own)):
            notice(problem, is_problem=True)


def _job(job: Job) -> None:
    queue = state.archive().jobs
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(job.title, width="stretch")
        if not job.ending:
            _button("Cancel", queue.cancel, job, "What is finished is kept.")
        if job.can_retry:
            _button("Try again", queue.retry, job, "It goes on from where it was.")
        if job.ending:
            _button("Dismiss", queue.dismiss, job, "Its meetings stay.")
    if not job.ending:
        _bar(job)
    elif job.ending == "cancelled":
        notice("Cancelled. What was finished is kept.")
    elif job.ending == "done" and not job.reports:
        notice("There are no files in it.")
    for problem in dict.fromkeys(job.problems):
        notice(problem, is_problem=True)
    # Of a meeting that has been removed since, not even its files' names are shown.
    rows = [
        asdict(report) | {"file": "/".join(PurePath(report.file).parts[-2:])}
        for report in job.reports
        if report.meeting is None or report.meeting in state.archive()
    ]
    if rows:
        component("imported", "lists")(data=rows, key=f"imported {job.id}")


def _button(label: str, verb: Callable[[str], None], job: Job, explanation: str) -> None:
    if st.button(label, key=f"{label} {job.id}", help=explanation):
        verb(job.id)
        state.jobs().start_due()
        state.after_edit()  # what a cancelled job brought in is still to be analysed
        st.rerun()


def _bar(job: Job) -> None:
    if not (step := job.progress):
        st.progress(0, "Waiting for its turn")
        return
    left = "" if job.seconds_left is None else f", about {_roughly(job.seconds_left)} left"
    st.progress(step.done / max(step.total, step.done, 1), f"{step.task}{left}")


def _roughly(seconds: float) -> str:
    if seconds > 5400:
        return f"{seconds / 3600:.0f} hours"
    return f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds:.0f} s"
