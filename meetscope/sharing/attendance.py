"""Who talked how much in which meetings, with the talkativity model fitted where it can be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from meetscope.meeting.record import Floats, Ints
from meetscope.results import Talker, Turnout
from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.structure.talkativity import circles, fit_talkativity, log_ratio

FEWEST_MEETINGS = 3
"""In fewer, someone's share says more of those meetings than of them."""
_MOST_SERIES_IN_A_NAME = 3


@dataclass(frozen=True)
class Circle:
    """Meetings with much the same people, whose regulars can be compared."""

    name: str
    columns: Ints
    talkativity: dict[int, float]
    """By row, for its regulars. The middle one has 1."""


@dataclass(frozen=True)
class Attendance:
    """Rows are people, those who talked longest first; columns are meetings. NaN means absent."""

    people: list[str]
    entries: list[Entry]
    seconds: Floats
    actual: Floats
    expected: Floats
    """The share that their talkativity predicts; NaN too where there is too little to go on."""
    circles: list[Circle]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        entries = [entry for entry in entries if sum(entry.talk.values()) > 0]
        named = {name for entry in entries for name in entry.people}
        named = {name for name in named if not is_anonymous(name)}
        talks = [{x: entry.talk[x] for x in entry.people if x in named} for entry in entries]
        totals: Counter[str] = Counter()
        for talk in talks:
            totals.update(talk)
        people = [name for name, _ in totals.most_common()]
        row_of = {name: row for row, name in enumerate(people)}
        seconds = np.full((len(people), len(entries)), np.nan)
        for column, talk in enumerate(talks):
            seconds[[row_of[name] for name in talk], column] = list(talk.values())

        whole = np.array([sum(entry.talk.values()) for entry in entries])
        expected, found = np.full_like(seconds, np.nan), []
        for columns in circles(~np.isnan(seconds), [entry.series for entry in entries]):
            attended = np.sum(~np.isnan(seconds[:, columns]), axis=1)
            rows = np.flatnonzero(attended)
            regulars = np.flatnonzero(attended[rows] >= FEWEST_MEETINGS)
            if len(regulars) < 2:
                continue
            model = fit_talkativity(_with_strangers(seconds[np.ix_(rows, columns)], whole[columns]))
            expected[np.ix_(rows[regulars], columns)] = model.predicted[regulars]
            index = model.index[regulars] / np.median(model.index[regulars])
            name = _name_of([entries[column] for column in columns])
            by_row = dict(zip(rows[regulars].tolist(), index.tolist(), strict=True))
            found.append(Circle(name, columns, by_row))
        return cls(people, entries, seconds, seconds / whole, expected, found)

    def talker(self, row: int) -> Talker:
        columns, home = self.columns_of(row), next(iter(self.circles_of(row)), None)
        return Talker(
            name=self.people[row],
            meetings=len(columns),
            seconds=round(float(self.seconds[row, columns].sum()), 1),
            share=round(float(self.actual[row, columns].mean()), 4),
            talkativity=round(home.talkativity[row], 2) if home else None,
            circle=home.name if home else None,
            first=self.entries[columns[0]].date,
            last=self.entries[columns[-1]].date,
        )

    def turnout(self, row: int, column: int) -> Turnout:
        entry, expected = self.entries[column], self.expected[row, column]
        return Turnout(
            meeting=entry.id,
            title=entry.title,
            date=entry.date,
            series=entry.series or None,
            seconds=float(self.seconds[row, column]),
            share=round(float(self.actual[row, column]), 4),
            expected=None if np.isnan(expected) else round(float(expected), 4),
        )

    def columns_of(self, row: int) -> list[int]:
        return np.flatnonzero(~np.isnan(self.seconds[row])).tolist()

    def circles_of(self, row: int) -> list[Circle]:
        """Those in which they are a regular, the one in which they talked longest first."""
        own = (circle for circle in self.circles if row in circle.talkativity)
        return sorted(own, key=lambda circle: -np.nansum(self.seconds[row, circle.columns]))

    def times_in(self, circle: Circle, row: int) -> int:
        return int(np.sum(~np.isnan(self.seconds[row, circle.columns])))

    def most_vocal(self, names: Sequence[str]) -> list[int]:
        """The columns of the meetings that had all of them, where they most outdid themselves first."""
        rows = [self.people.index(name) for name in names]
        actual, expected = self.actual[rows], self.expected[rows]
        usual = np.where(np.isnan(expected), np.nanmean(actual, axis=1, keepdims=True), expected)
        ratios = log_ratio(actual, usual)
        # "A and B" means both: one person's outburst must not make up for the other's silence.
        score = (ratios.min(axis=0) + ratios.mean(axis=0)) / 2
        return [
            column
            for column in np.argsort(-score, kind="stable").tolist()
            if not np.isnan(score[column])
        ]


def _with_strangers(seconds: Floats, whole: Floats) -> Floats:
    """Rooms and anonymous labels take up time too. Each meeting's count as one stranger."""
    rest = whole - np.nansum(seconds, axis=0)
    columns = np.flatnonzero(rest > 0.05)
    strangers = np.full((len(columns), len(whole)), np.nan)
    strangers[np.arange(len(columns)), columns] = rest[columns]
    return np.vstack([seconds, strangers])


def _name_of(entries: list[Entry]) -> str:
    """By its largest series, or by its first meeting if it has none."""
    sizes = Counter(entry.series for entry in entries if entry.series)
    named = dict(sizes.most_common(_MOST_SERIES_IN_A_NAME)) or {entries[0].title: 1}
    return ", ".join(named) + (" and others" if sum(named.values()) < len(entries) else "")
