"""The overview of all meetings."""

import numpy as np
import streamlit as st

from meetscope.language.tokens import tokens
from meetscope.pages import state
from meetscope.pages.parts import component, listed, notice, series_filter, show_empty_archive
from meetscope.storage.catalogue import Entry, Selection

_STRIP_CELLS = 40
_MOST_WORTH_WAITING_FOR = 6


def show() -> None:
    catalogue = state.archive().catalogue
    if not len(catalogue):
        return show_empty_archive()
    with st.container(horizontal=True):
        typed = st.text_input(
            "Title",
            key="title",
            bind="query-params",
            placeholder="Filter by title or date",
            label_visibility="collapsed",
            icon=":material/filter_list:",
        )
        people = st.multiselect(
            "With",
            catalogue.people,
            key="with",
            bind="query-params",
            placeholder="With anyone",
            label_visibility="collapsed",
            select_all=False,
        )
        series = series_filter()
    entries = [
        entry
        for entry in catalogue.select(Selection(series, tuple(people)))
        if not typed
        or all(
            word in " ".join(tokens(f"{entry.title} {entry.day} {entry.day:%B}"))
            for word in tokens(typed)
        )
    ]
    if not entries:
        return notice("No meeting passes these filters.")
    hours = sum(entry.duration for entry in entries) / 3600
    length = f"{hours:,.0f} hours" if hours >= 2 else f"{hours * 60:.0f} minutes"
    st.caption(f"{len(entries):,} {'meeting' if len(entries) == 1 else 'meetings'}, {length}")
    return show_table(entries, is_sortable=True)


def show_table(entries: list[Entry], *, is_sortable: bool) -> None:
    hot_spots = state.archive().all_hot_spots([entry.number for entry in entries])
    rows = []
    for entry in [entry for entry in entries if entry.number not in hot_spots][
        :_MOST_WORTH_WAITING_FOR
    ]:
        hot_spots[entry.number] = state.archive().hot_spots(entry)
    for order, entry in enumerate(entries):
        found = hot_spots.get(entry.number)
        probabilities = np.array(found.probabilities if found else [])
        cells = np.unique(
            np.linspace(0, len(probabilities), _STRIP_CELLS, endpoint=False).astype(int)
        )
        strip = (
            np.maximum.reduceat(100 * probabilities, cells).astype(int).tolist() if found else []
        )
        rows.append(
            listed(entry)
            | {"order": order, "strip": strip, "heat": probabilities.mean() if found else 0}
        )
    component("overview", "lists")(
        data={"meetings": rows, "isSortable": is_sortable}, key="overview"
    )
