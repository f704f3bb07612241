"""Who talked how much in which meetings, with the talkativity model fitted to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.structure.talkativity import Talkativity, fit_talkativity


@dataclass(frozen=True)
class Attendance:
    """Rows are people, regulars first; columns are meetings."""

    people: list[str]
    entries: list[Entry]
    model: Talkativity

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        entries = [entry for entry in entries if sum(entry.talk.values()) > 0]
        named = [[name for name in entry.people if not is_anonymous(name)] for entry in entries]
        seconds: Counter[str] = Counter()
        for entry in entries:
            seconds.update(entry.talk)
        meetings = Counter(name for names in named for name in names)
        people = sorted(meetings, key=lambda name: (-meetings[name], -seconds[name]))
        row_of = {name: row for row, name in enumerate(people)}
        # Rooms and anonymous labels take up time too. Each meeting's count as one stranger.
        rest = [
            sum(entry.talk.values()) - sum(entry.talk[name] for name in names)
            for entry, names in zip(entries, named, strict=True)
        ]
        strangers = [column for column, time in enumerate(rest) if time > 0.05]
        table = np.full((len(people) + len(strangers), len(entries)), np.nan)
        for column, (entry, names) in enumerate(zip(entries, named, strict=True)):
            table[[row_of[name] for name in names], column] = [entry.talk[name] for name in names]
        table[len(people) + np.arange(len(strangers)), strangers] = [
            rest[column] for column in strangers
        ]
        model, rows = fit_talkativity(table), slice(len(people))
        return cls(
            people,
            entries,
            Talkativity(model.index[rows], model.actual[rows], model.predicted[rows]),
        )

    def most_vocal(self, names: Sequence[str]) -> list[int]:
        """The columns of the meetings that had all of them, where they most outdid themselves first."""
        ratios = self.model.log_ratio[[self.people.index(name) for name in names]]
        # "A and B" means both: one person's outburst must not make up for the other's silence.
        score = (ratios.min(axis=0) + ratios.mean(axis=0)) / 2
        return [
            column
            for column in np.argsort(-score, kind="stable").tolist()
            if not np.isnan(score[column])
        ]
