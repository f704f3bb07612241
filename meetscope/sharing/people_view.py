"""Who talks how much across meetings (Renals and Ellis, Figure 3), as the People page shows it."""

import numpy as np

from meetscope.meeting.record import Floats
from meetscope.sharing import View
from meetscope.sharing.attendance import Attendance
from meetscope.sharing.list_view import linked
from meetscope.storage.catalogue import Catalogue

_MOST_PEOPLE, _MOST_MEETINGS = 30, 100


def talkativity_view(catalogue: Catalogue, attendance: Attendance, vocal: list[str]) -> View:
    model, entries, people = attendance.model, attendance.entries, attendance.people
    rows = list(dict.fromkeys([*map(people.index, vocal), *range(len(people))]))[:_MOST_PEOPLE]
    answers = attendance.most_vocal(vocal)[:5] if vocal else []
    columns = sorted({*answers, *range(len(entries))[-_MOST_MEETINGS:]})

    def percentages(table: Floats, row: int) -> list[float | None]:
        return [None if np.isnan(x) else round(100 * x, 1) for x in table[row, columns].tolist()]

    remarks = []
    if len(rows) < len(people):
        remarks.append(f"The {len(rows)} most regular of {len(people)} people.")
    if len(entries) > _MOST_MEETINGS:
        remarks.append(f"The latest {_MOST_MEETINGS} of {len(entries):,} meetings.")
    if any(not entry.timing.has_ends for entry in entries):
        remarks.append("Talk time is estimated from the words in some meetings.")
    return {
        "meetings": [linked(entries[column]) for column in columns],
        "people": [
            {
                "name": people[row],
                "colour": catalogue.colour_of(people[row]),
                "talkativity": round(float(model.index[row]), 2),
                "actual": percentages(model.actual, row),
                "predicted": percentages(model.predicted, row),
            }
            for row in rows
        ],
        "asked": len(vocal),
        "answers": [columns.index(column) for column in answers],
        "remarks": remarks,
    }
