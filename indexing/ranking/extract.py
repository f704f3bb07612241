"""A few rows of a concordance: what of them a hit shows, and where playing them starts."""

from dataclasses import dataclass
from typing import NamedTuple

from meetscope.indexing.concordance import OPENS_UTTERANCE, Concordance
from meetscope.indexing.queries.phrases import Matches
from meetscope.meeting.record import Timing

NEAR_MS = 12_000
_SNIPPET_BEFORE = 10


class Match(NamedTuple):
    row: int
    length: int
    clause: int
    stand_in: int


@dataclass(slots=True)
class Extract:
    """Some rows of a concordance. Rows count from its `first`."""

    concordance: Concordance
    first: int
    starts: list[int]
    opens: list[int]

    @classmethod
    def of(cls, concordance: Concordance, first: int, last: int) -> "Extract":
        rows = concordance.rows[max(first, 0) : last]
        return cls(concordance, max(first, 0), rows["start"].tolist(), rows["opens"].tolist())

    def matches(self, found: Matches) -> list[Match]:
        """Those of the meeting's that lie here."""
        low, high = found["row"].searchsorted([self.first, self.first + len(self.starts)])
        return [
            Match(row - self.first, length, clause, stand_in)
            for _, row, length, _, clause, stand_in in found[low:high].tolist()
        ]

    def shown_around(self, anchor: int, after: int) -> range:
        """From the start of its sentence, if that is near, and not past a long silence."""
        earliest, latest = (
            max(anchor - _SNIPPET_BEFORE, 0),
            min(anchor + after, len(self.starts)),
        )
        begin = next((row for row in range(anchor, earliest, -1) if self.opens[row]), earliest)
        silences = (
            row
            for row in range(anchor + 1, latest)
            if self.starts[row] - self.starts[row - 1] > NEAR_MS
        )
        return range(begin, next(silences, latest))

    def time_to_play(self, anchor: int, timing: Timing) -> float:
        """Just before the words. Where their times are only estimates, at a time that is known."""
        starts, opens, has_word_times = self.starts, self.opens, timing is Timing.WORDS
        lead = 800 if has_word_times else 10_000
        row = sentence = anchor
        while (
            row > 0 and opens[row] != OPENS_UTTERANCE and starts[anchor] - starts[row - 1] <= lead
        ):
            if has_word_times and opens[row]:
                break
            row -= 1
            if opens[row] and not opens[sentence]:
                sentence = row
        if not has_word_times and opens[row] != OPENS_UTTERANCE:
            row = sentence if opens[sentence] else (row + anchor) // 2
        return starts[row] / 1000
