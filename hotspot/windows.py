"""The paper's data points: 60 s windows, every 15 s."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from meetscope.meeting.activity import count_touching, onsets
from meetscope.meeting.record import Flags, Floats, Ints, Meeting, Spans

LENGTH = 60.0
STEP = 15.0


@dataclass(frozen=True)
class Windows:
    start: Floats

    @classmethod
    def over(cls, meeting: Meeting) -> Self:
        first = meeting.begin // STEP * STEP
        last = max(meeting.duration - LENGTH + STEP, first + 1e-3)
        return cls(np.arange(first, last, STEP))

    def __len__(self) -> int:
        return len(self.start)

    @property
    def end(self) -> Floats:
        return self.start + LENGTH

    def touch(self, spans: Spans) -> Flags:
        return count_touching(spans, self.start, self.end) > 0

    def pairs(self, spans: Spans) -> tuple[Ints, Ints]:
        """Every window and span that overlap, as two columns of indices."""
        firsts = np.searchsorted(self.end, spans.start, side="right")
        counts = np.maximum(np.searchsorted(self.start, spans.end, side="left") - firsts, 0)
        span = np.repeat(np.arange(len(spans)), counts)
        return firsts[span] + np.arange(len(span)) - (np.cumsum(counts) - counts)[span], span

    def total(self, spans: Spans, values: Floats) -> Floats:
        window, span = self.pairs(spans)
        return np.bincount(window, values[span], len(self)).astype(np.float64)

    def highest(self, spans: Spans, values: Floats, otherwise: float) -> Floats:
        window, span = self.pairs(spans)
        highest = np.full(len(self), otherwise)
        np.maximum.at(highest, window, values[span])
        return highest

    def starts_within(self, spans: Spans) -> Floats:
        return count_touching(onsets(spans), self.start, self.end) * 1.0

    def speakers(self, spans: Spans) -> Floats:
        """How many different people have one of these spans in each window."""
        window, span = self.pairs(spans)
        size = spans.speaker.max(initial=0) + 2
        distinct = np.unique(window * size + spans.speaker[span] + 1)
        return np.bincount(distinct // size, minlength=len(self)) * 1.0
