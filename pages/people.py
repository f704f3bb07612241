"""Who talks how much across meetings (Renals and Ellis, Figure 3)."""

import numpy as np
import streamlit as st

from meetscope.importing import editing
from meetscope.meeting.record import Floats
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.parts import (
    component,
    making_a_change,
    meeting_label,
    notice,
    series_filter,
    show_empty_archive,
)
from meetscope.sharing.attendance import Attendance
from meetscope.sharing.links import meeting_href
from meetscope.storage.catalogue import Selection
from meetscope.times import date_text

_MOST_PEOPLE, _MOST_MEETINGS = 30, 100


def show() -> None:
    catalogue = state.archive().catalogue
    if not len(catalogue):
        return show_empty_archive()
    with st.container(horizontal=True):
        asking, choosing = st.container(), st.container()
        series = series_filter()
    labelled = {
        meeting_label(entry): entry for entry in reversed(catalogue.select(Selection(series)))
    }
    chosen = choosing.multiselect(
        "Meetings",
        labelled,
        key="of",
        bind="query-params",
        placeholder="All meetings",
        label_visibility="collapsed",
        select_all=False,
    )
    attendance = Attendance.of(
        catalogue.select(Selection(series, ids=tuple(labelled[label].id for label in chosen)))
    )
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
    component("talkativity", "lists")(data=_view(attendance, vocal), key="talkativity")
    return _suggest_merges() if can_edit() else None


def _view(attendance: Attendance, vocal: list[str]) -> dict[str, object]:
    catalogue, model, entries = state.archive().catalogue, attendance.model, attendance.entries
    rows = list(
        dict.fromkeys([*map(attendance.people.index, vocal), *range(len(attendance.people))])
    )[:_MOST_PEOPLE]
    answers = attendance.most_vocal(vocal)[:5] if vocal else []
    columns = sorted({*answers, *range(len(entries))[-_MOST_MEETINGS:]})

    def percentages(table: Floats, row: int) -> list[float | None]:
        return [
            None if np.isnan(share) else round(100 * share, 1)
            for share in table[row, columns].tolist()
        ]

    return {
        "meetings": [
            {
                "title": entries[c].title,
                "date": date_text(entries[c].date),
                "href": meeting_href(entries[c]),
            }
            for c in columns
        ],
        "people": [
            {
                "name": attendance.people[row],
                "colour": catalogue.colour_of(attendance.people[row]),
                "talkativity": round(float(model.index[row]), 2),
                "actual": percentages(model.actual, row),
                "predicted": percentages(model.predicted, row),
            }
            for row in rows
        ],
        "asked": len(vocal),
        "answers": [columns.index(column) for column in answers],
        "remarks": [
            *[f"The {len(rows)} most regular of {len(attendance.people)} people."]
            * (len(rows) < len(attendance.people)),
            *[f"The latest {_MOST_MEETINGS} of {len(entries):,} meetings."]
            * (len(entries) > _MOST_MEETINGS),
            *["Talk time is estimated from the words in some meetings."]
            * any(not entry.timing.has_ends for entry in entries),
        ],
    }


def _suggest_merges() -> None:
    archive = state.archive()
    if not (pairs := editing.likely_duplicates(archive.catalogue)):
        return
    with st.expander(
        f"Names that may be the same person ({len(pairs)})", expanded=len(pairs) < 4, width=720
    ):
        for number, (kept, other) in enumerate(pairs[:20]):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"“{other}” → “{kept}”", width="stretch")
                if st.button("Merge", key=f"merge {number}"):
                    with making_a_change():
                        editing.rename_everywhere(archive.store, other, kept)
