"""Each person's innate talkativity, apart from who else was there (Renals and Ellis §4.2).

The model: in a meeting, person s takes the share T(s) / Σ T(t) over everyone present.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meetscope.meeting.record import Flags, Floats, Ints

_LEAST_SHARE = 1e-3
"""Someone who is present but silent still counts a little, or all ratios to them are infinite."""


@dataclass(frozen=True)
class Talkativity:
    """Tables have a row a person and a column a meeting, with NaN where they were absent."""

    index: Floats
    """One a person; 1 is the average of those whom they can be compared with."""
    actual: Floats
    predicted: Floats


def log_ratio(actual: Floats, predicted: Floats) -> Floats:
    """Doublings of the predicted share: +1 is twice as vocal as expected."""
    return np.asarray(
        np.log2(np.maximum(actual, _LEAST_SHARE) / np.maximum(predicted, _LEAST_SHARE))
    )


def circles(is_present: Flags, series: Sequence[str | None]) -> list[Ints]:
    """The meetings, in groups within which people can be compared.

    One visitor does not tell how two teams compare. Two meetings are connected if they share at least
    two people, and are of one series or have at least a third of their people in common.
    """
    present = is_present.astype(np.float32)
    shared, sizes = present.T @ present, present.sum(axis=0)
    names, codes = np.unique([name or "" for name in series], return_inverse=True)
    is_same_series = (codes[:, None] == codes) & (names[codes] != "")
    is_connected = (shared >= 2) & (is_same_series | (3 * shared >= np.maximum.outer(sizes, sizes)))
    found, is_left = [], np.ones(len(series), bool)
    while is_left.any():
        before, reached = is_left.copy(), np.flatnonzero(is_left)[:1]
        while len(reached):
            is_left[reached] = False
            reached = np.flatnonzero(is_connected[reached].any(axis=0) & is_left)
        found.append(np.flatnonzero(before & ~is_left))
    return found


def fit_talkativity(seconds: Floats) -> Talkativity:
    """The paper's iteration: T(s) = mean over s's meetings of P × (the others' T) / (1 − P)."""
    person, meeting = np.nonzero(~np.isnan(seconds))
    people, meetings = seconds.shape
    talk = seconds[person, meeting]
    totals = np.bincount(meeting, talk, meetings)
    actual = talk / np.maximum(totals, 1e-9)[meeting]
    share = np.maximum(actual, _LEAST_SHARE)
    share /= np.bincount(meeting, share, meetings)[meeting]
    # A meeting with one speaker tells nothing about how that speaker competes.
    competes = np.bincount(meeting, minlength=meetings)[meeting] > 1
    attended = np.bincount(person, competes, people)
    group = _groups(person, meeting, people, meetings)

    def normalised(index: Floats) -> Floats:
        return np.asarray(
            index / (np.bincount(group, index) / np.maximum(np.bincount(group), 1))[group]
        )

    index = normalised(np.maximum(np.bincount(person, talk, people), 1e-9))
    for _ in range(500):
        others = np.bincount(meeting, index[person], meetings)[meeting] - index[person]
        estimates = competes * share * others / np.maximum(1 - share, 1e-9)
        estimate = np.where(
            attended > 0, np.bincount(person, estimates, people) / np.maximum(attended, 1), 1
        )
        # Taken whole, the step swings for ever between two people who only meet each other.
        index, previous = normalised(np.sqrt(index * estimate)), index
        if np.allclose(index, previous, rtol=1e-7, atol=0):
            break

    def table(values: Floats) -> Floats:
        cells = np.full(seconds.shape, np.nan)
        cells[person, meeting] = values
        return cells

    predicted = index[person] / np.bincount(meeting, index[person], meetings)[meeting]
    return Talkativity(index, table(actual), table(predicted))


def _groups(person: Ints, meeting: Ints, people: int, meetings: int) -> Ints:
    """A label for each person, shared by all who are linked through meetings."""
    group = np.arange(people)
    while True:
        lowest = np.full(meetings, people)
        np.minimum.at(lowest, meeting, group[person])
        merged = group.copy()
        np.minimum.at(merged, person, lowest[meeting])
        if (merged == group).all():
            return group
        group = merged[merged]
