"""Who talks how much across meetings (Renals and Ellis, Figure 3)."""

import streamlit as st

from meetscope.pages import state
from meetscope.pages.parts import (
    component,
    date_filters,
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
    with st.container(horizontal=True, key="filter-bar"):
        asking, choosing = st.container(), st.container()
        series = series_filter()
        with st.popover("Dates", icon=":material/date_range:", key="dates"):
            since, until = date_filters()
    meetings = archive.meetings(series=series, since=since, until=until)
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
    if not meetings:
        return notice("No meeting passes these filters.")
    if not attendance.people:
        return notice(
            "Nobody in these meetings has a name yet. Open a meeting and name its speakers under Edit."
        )
    component("people", "lists", "people")(
        data=archive.views.people(attendance, vocal), key="people"
    )
    return None
