"""Who talks how much across meetings (Renals and Ellis, Figure 3)."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.parts import (
    component,
    labelled,
    notice,
    series_filter,
    show_empty_archive,
)
from meetscope.pages.tidying import offer_merges


def show() -> None:
    archive = state.archive()
    if not len(archive):
        return show_empty_archive()
    offer_merges()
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
    return None
