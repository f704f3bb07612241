"""Pieces that several pages use. Streamlit reads labels as Markdown, so people's text goes through here."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import Any

import streamlit as st

from meetscope import MeetscopeError
from meetscope.assets import bundle
from meetscope.pages import state
from meetscope.pages.access import can_edit, in_app, require_editing
from meetscope.results import MeetingInfo
from meetscope.times import clock_text, date_text, local_time


@cache
def component(name: str, *styles: str) -> Callable[..., Any]:
    script = f"globalThis.meetscopeRoot = {json.dumps(in_app(''))};\n{bundle.script(name)}"
    return st.components.v2.component(
        f"meetscope_{name}", js=script, css=bundle.styles("base", *styles)
    )


def notice(text: str, *, is_problem: bool = False) -> None:
    classes = "notice problem" if is_problem else "notice"
    st.html(f'<p role="status" class="{classes}">{html.escape(text)}</p>')


@contextmanager
def making_a_change() -> Iterator[None]:
    """Make a change and show the page afresh, or say why it cannot be made."""
    try:
        require_editing()
        yield
    except MeetscopeError as error:
        notice(str(error), is_problem=True)
    else:
        state.after_edit()
        st.rerun()


def labelled(meetings: Iterable[MeetingInfo]) -> dict[str, MeetingInfo]:
    """For a menu, the latest first. Those with one title on one day are told apart."""
    details: list[Callable[[MeetingInfo], str]] = [
        lambda one: f"{one.title}, {date_text(one.date)}",
        lambda one: f", at {local_time(one.date):%H:%M}" if "T" in one.date else "",
        lambda one: f", {clock_text(one.duration)} long",
        lambda one: f" ({one.id})",
    ]
    labels = [("", meeting) for meeting in meetings]
    for detail in details:
        used = Counter(label for label, _ in labels)
        labels = [(x + detail(one) if used[x] > 1 or not x else x, one) for x, one in labels]
    return dict(reversed(labels))


def shown(at_first: int) -> int:
    """How much of a list the address asks for."""
    asked = st.query_params.get("shown", "")
    return max(int(asked), at_first) if re.fullmatch(r"\d{1,5}", asked) else at_first


def offer_more(label: str, then_shown: int) -> None:
    component("more", "lists")(data={"label": label, "shown": then_shown}, key="more")


def series_filter(placeholder: str = "All series") -> str:
    """The one choice that follows the user from page to page."""
    if not (series := state.archive().series()):
        return ""
    chosen = st.selectbox(
        "Series", series, index=None, placeholder=placeholder, key="series", width=190,
        label_visibility="collapsed", bind="query-params", persist_state="session",
    )  # fmt: skip
    return chosen or ""


def date_filters() -> tuple[date | None, date | None]:
    earliest = state.archive().views.first_day().replace(month=1, day=1)
    with st.container(horizontal=True):
        since, until = (
            st.date_input(label, None, earliest, key=key, bind="query-params", format="YYYY-MM-DD")
            for label, key in (("From", "since"), ("To", "until"))
        )
    return since, until


def show_empty_archive() -> None:
    st.subheader("No meetings yet")
    if can_edit():
        st.write(
            "Drop the transcripts and recordings that Zoom, Teams or Meet gave you on the Import page."
        )
        st.page_link(
            st.session_state["pages"]["import"], label="Import meetings", icon=":material/upload:"
        )
    st.write(
        "A whole folder imports from the terminal, and the sample archive is there to try things on:"
    )
    st.code("meetscope import ~/Documents/Zoom\nmeetscope demo", language=None, width=420)
