"""Who talks how much across meetings (Renals and Ellis, Figure 3), and one person's part in them."""

from dataclasses import asdict

from meetscope.sharing import View
from meetscope.sharing.attendance import FEWEST_MEETINGS, Attendance
from meetscope.sharing.list_view import linked
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.times import date_text

_MOST_MEETINGS, _MOST_ANSWERS = 120, 5


def people_view(catalogue: Catalogue, attendance: Attendance, vocal: list[str]) -> View:
    """Totals are of all the meetings, and the grid of the latest."""
    entries, people = attendance.entries, attendance.people
    first = max(len(entries) - _MOST_MEETINGS, 0)

    def person(row: int) -> View:
        columns = (column for column in attendance.columns_of(row) if column >= first)
        return asdict(attendance.talker(row)) | {
            "badge": catalogue.badges([people[row]])[0],
            "cells": [(column - first, *_shares(attendance, row, column)) for column in columns],
        }

    def answer(column: int) -> View:
        shares = [(name, *_shares(attendance, people.index(name), column)) for name in vocal]
        return _dated(entries[column]) | {"shares": shares}

    remarks = []
    if first:
        remarks.append(f"The grid has the latest {_MOST_MEETINGS} of {len(entries):,} meetings.")
    if any(not entry.timing.has_ends for entry in entries):
        remarks.append("Talk time is estimated from the words in some meetings.")
    return {
        "meetings": list(map(_dated, entries[first:])),
        "people": list(map(person, range(len(people)))),
        "circles": len(attendance.circles),
        "fewestMeetings": FEWEST_MEETINGS,
        "answers": list(map(answer, attendance.most_vocal(vocal)[:_MOST_ANSWERS]))
        if vocal
        else None,
        "remarks": remarks,
    }


def person_view(catalogue: Catalogue, attendance: Attendance, name: str) -> View:
    row = attendance.people.index(name)
    talker = attendance.talker(row)
    return asdict(talker) | {
        "badge": catalogue.badges([name])[0],
        "first": date_text(talker.first),
        "last": date_text(talker.last),
        "fewestMeetings": FEWEST_MEETINGS,
        "circles": [
            {
                "name": circle.name,
                "talkativity": circle.talkativity[row],
                "meetings": attendance.times_in(circle, row),
                "regulars": len(circle.talkativity),
                "rank": 1 + sum(x > circle.talkativity[row] for x in circle.talkativity.values()),
            }
            for circle in attendance.circles_of(row)
        ],
        "turnouts": [
            asdict(attendance.turnout(row, column)) | _dated(attendance.entries[column])
            for column in attendance.columns_of(row)
        ],
    }


def _dated(entry: Entry) -> View:
    return (linked(entry) or {}) | {"day": str(entry.day)}


def _shares(attendance: Attendance, row: int, column: int) -> tuple[float, float | None]:
    turnout = attendance.turnout(row, column)
    return turnout.share, turnout.expected
