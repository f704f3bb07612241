"""Pieces that several pages use. Streamlit reads labels as Markdown, so people's text goes through here."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import streamlit as st

from meetscope.assets import bundle
from meetscope.errors import MeetscopeError
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.sharing import View
from meetscope.sharing.links import meeting_href
from meetscope.sharing.view import facts
from meetscope.storage.catalogue import Entry
from meetscope.times import date_text


@cache
def component(name: str, styles: str) -> Callable[..., Any]:
    return st.components.v2.component(
        f"meetscope_{name}", js=bundle.script(name), css=bundle.styles("base", styles)
    )


def notice(text: str, *, is_problem: bool = False) -> None:
    st.html(f'<p role="status" class="notice{" problem" * is_problem}">{html.escape(text)}</p>')


@contextmanager
def making_a_change() -> Iterator[None]:
    """Make a change and show the page afresh, or say why it cannot be made."""
    try:
        if not can_edit():
            raise MeetscopeError("This archive is open for reading only.")
        with state.archive().store.transaction():
            yield
    except MeetscopeError as error:
        notice(str(error), is_problem=True)
    else:
        state.after_edit()
        st.rerun()


def listed(entry: Entry) -> View:
    """A meeting as lists show it, with the addresses of its page and its recording."""
    has_sound = state.archive().playable(entry) is not None
    return facts(state.archive(), entry) | {
        "href": meeting_href(entry),
        "source": f"/recordings/{entry.id}?v={entry.recording.duration:.2f}"
        if has_sound and entry.recording
        else None,
        "hasVideo": has_sound and bool(entry.recording and entry.recording.has_video),
    }


def meeting_label(entry: Entry) -> str:
    return f"{entry.title}, {date_text(entry.date)}"


def series_filter() -> str:
    """The one choice that follows the user from page to page."""
    if not (series := state.archive().catalogue.series):
        return ""
    chosen = st.selectbox(
        "Series", series, index=None, placeholder="All series", key="series", width=190,
        label_visibility="collapsed", bind="query-params", persist_state="session",
    )  # fmt: skip
    return chosen or ""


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
