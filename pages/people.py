"""Who talks how much across meetings (Renals and Ellis, Figure 3)."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.parts import (
    component,
    labelled,
    making_a_change,
    notice,
    series_filter,
    show_empty_archive,
)


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    with st.container(horizontal=True):
        asking, choosing = st.container(), st.container()
        series = series_filter()
    meetings = archive.meetings(series=series)
    by_label = labelled(meetings)
    chosen = choosing.multiselect(
        "Meetings",
        by_label,
        key="of",
        bind="query-params",
        placeholder="All meetings",
        label_visibility="collapsed",
        select_all=False,
    )
    ids = {by_label[label].id for label in chosen}
    attendance = archive.views.attendance([one for one in meetings if not ids or one.id in ids])
    vocal = asking.multiselect(
        "Vocal people",
        attendance.people,
        key="vocal",
        bind="query-params",
        placeholder="Which meeting was it where … were so vocal?",
        label_visibility="collapsed",
        select_all=False,
    )
    if not attendance.people:
        return notice(
            "Nobody in these meetings has a name yet. Open a meeting and name its speakers under Edit."
        )
    component("talkativity", "lists")(
        data=archive.views.talkativity(attendance, vocal), key="talkativity"
    )
    return _suggest_merges() if can_edit() else None


def _suggest_merges() -> None:
    archive = state.archive()
    if not (pairs := archive.views.likely_duplicates()):
        return
    with st.expander(
        f"Names that may be the same person ({len(pairs)})", expanded=len(pairs) < 4, width=720
    ):
        for kept, other in pairs[:20]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"“{other}” → “{kept}”", width="stretch")
                if st.button("Merge", key=f"merge {other!r} {kept!r}"):
                    with making_a_change():
                        archive.rename(other, kept)
