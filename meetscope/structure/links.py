"""Which two chapters of a thread are near enough, in meaning, time and people, to lead to each other."""

from dataclasses import dataclass

import numpy as np

from meetscope.meeting.record import Floats, Ints
from meetscope.structure.likeness import PhraseRows

_REACH = 6
"""Chapters of the thread, on either side, that are tried."""
_FOR_STRESS, _MOST_STRESS = 0.12, 3.5
_FOR_THE_SAME_PEOPLE = 0.15
_FOR_THE_WEEKS_BETWEEN = 0.1
_NEAR = 0.47


@dataclass(frozen=True)
class Occasions:
    """When and among whom each row's chapter was."""

    meeting: Ints
    day: Ints
    series: Ints
    kinship: Floats
    """For each pair of series, how far they have the same people."""


def links(table: PhraseRows, occasions: Occasions, rows: Ints, group: Ints) -> list[Ints]:
    """For each of these rows, the chapters of its group in other meetings that it is linked to."""
    order = np.lexsort((rows, group))
    steps = range(1, _REACH + 1)
    first, second = np.concatenate([(order[:-step], order[step:]) for step in steps], axis=1)
    is_pair = group[first] == group[second]
    is_pair &= occasions.meeting[rows[first]] != occasions.meeting[rows[second]]
    first, second = first[is_pair], second[is_pair]
    earlier, later = rows[first], rows[second]
    stress = np.minimum(table.stress[earlier], table.stress[later]).clip(max=_MOST_STRESS)
    weeks = np.abs(occasions.day[later] - occasions.day[earlier]) / 7
    nearness = (
        table.closeness(earlier, later)
        + _FOR_STRESS * stress
        + _FOR_THE_SAME_PEOPLE
        * occasions.kinship[occasions.series[earlier], occasions.series[later]]
        - _FOR_THE_WEEKS_BETWEEN * np.log1p(weeks)
    )
    first, second = first[nearness >= _NEAR], second[nearness >= _NEAR]
    one, other = np.r_[first, second], np.r_[second, first]
    ends = np.bincount(one, minlength=len(rows)).cumsum()
    return np.split(table.chapter[rows[other[one.argsort()]]], ends)[:-1]
