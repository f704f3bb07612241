"""Offers to tidy the archive: names that may be one person's, and meetings that are none."""

import html
from pathlib import PurePath

import streamlit as st

from meetscope.pages import state
from meetscope.pages.access import can_edit, in_app
from meetscope.pages.parts import making_a_change
from meetscope.results import Phantom

_MOST_PAIRS = 10


def offer_merges() -> None:
    archive = state.archive()
    if not can_edit() or not (pairs := archive.views.likely_duplicates()):
        return
    count = "Two names" if len(pairs) == 1 else f"{len(pairs)} pairs of names"
    offer = st.expander(
        f"{count} may be the same person",
        # Each new label makes it a new widget, which must stay open as the count falls.
        expanded=st.session_state.get("merges", False),
        icon=":material/merge:",
        width=760,
        key="merges",
        on_change="rerun",
    )
    if not offer.open:  # its many buttons would hold up the table
        return
    with offer:
        for kept, other in pairs[:_MOST_PAIRS]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"“{other}” → “{kept}”", width="stretch")
                is_merged = st.button("Merge", key=f"merge {other!r} {kept!r}")
                is_kept = st.button(
                    "Not the same", key=f"apart {other!r} {kept!r}", type="tertiary"
                )
            if is_merged or is_kept:
                with making_a_change():
                    (archive.rename if is_merged else archive.keep_apart)(other, kept)


def offer_to_remove_phantoms() -> None:
    archive = state.archive()
    if not can_edit() or not (phantoms := archive.phantoms()):
        return
    is_one = len(phantoms) == 1
    with st.container(border=True, width=760):
        st.write(
            "**One meeting was made from a file that is not a transcript.**"
            if is_one
            else f"**{len(phantoms)} meetings were made from files that are not transcripts.**"
        )
        st.caption(
            "An earlier release misread them. Removing cannot be undone; your own files stay."
        )
        with (
            st.expander("Which", expanded=len(phantoms) < 4),
            st.container(height=260 if len(phantoms) > 5 else "content", border=False),
        ):
            st.html("".join(map(_row, phantoms)))
        with st.container(horizontal=True):
            # A page drawn for other meetings than there are now has buttons with other keys.
            ids = [one.meeting for one in phantoms]
            is_removed = st.button(
                "Remove it" if is_one else "Remove them", f"remove {ids}", type="primary"
            )
            is_kept = st.button("Keep", f"keep {ids}", type="tertiary")
        if is_removed or is_kept:
            with making_a_change(), st.spinner("Removing" if is_removed else "Saving"):
                (archive.remove if is_removed else archive.keep)(*ids)


def _row(phantom: Phantom) -> str:
    file = html.escape("/".join(PurePath(phantom.file).parts[-3:]))
    href = in_app(f"/meeting?id={phantom.meeting}")
    return (
        f'<p class="row"><a href="{href}"><bdi>{html.escape(phantom.title)}</bdi></a>'
        f"<small><bdi>{file}</bdi>: {html.escape(phantom.reason)}</small></p>"
    )
