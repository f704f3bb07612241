"""Where a query's clauses stand in concordances."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meetscope.indexing.concordance import SLOT_MS, SLOTS_PER_MEETING, Concordance, code_of
from meetscope.indexing.queries.query import Clause

MATCH = np.dtype([
    ("meeting", "i4"), ("row", "i4"), ("length", "i4"), ("start", "i4"),
    ("clause", "i4"), ("stand_in", "i4"),
])  # fmt: skip
"""The concordance's place among those given; the first row and the rows' count; milliseconds; the
clause's place, or of equal clauses the first's; and the place among its stand-ins, or SAID."""
SAID = -1
Matches = NDArray[Any]


class Phrases:
    """Every form of some clauses, as a table with a column a form."""

    def __init__(self, clauses: Sequence[Clause], speakers: Collection[str] = ()) -> None:
        """With `speakers`, only what one of them says is a match."""
        self._speakers = speakers
        self._with_senses = [(n, clause) for n, clause in enumerate(clauses) if clause.senses]
        forms = [
            (form, place, stand_in, keys)
            for place, clause in enumerate(clauses)
            if clauses.index(clause) == place
            for form, stand_in, keys in (
                *((form, SAID, None) for form in clause.forms),
                *((form, n, one.keys) for n, (form, one) in enumerate(clause.stand_ins)),
            )
        ]
        facts = np.array([(len(form), place, n) for form, place, n, _ in forms], np.int32)
        self._lengths, self._clauses, self._stand_ins = facts.reshape(-1, 3).T
        self._keys = [keys for *_, keys in forms]
        self._codes = np.zeros((self._lengths.max(initial=1), len(forms)), np.uint32)
        # One pass with a coarse sieve leaves few rows to look at.
        self._sieve = np.zeros(2**16, bool)
        for column, (form, *_) in enumerate(forms):
            for step, code in enumerate(map(code_of, form)):
                self._codes[step, column], self._sieve[code % 2**16] = code, True

    def find(self, concordances: Sequence[Concordance]) -> Matches:
        """In order. A phrase is one speaker's, and has no pause as long as a slot."""
        likely = [self._likely_rows(concordance) for concordance in concordances]
        words = np.concatenate(
            [c.packed_rows.take(rows) for c, rows in zip(concordances, likely, strict=True)]
        ).view(concordances[0].rows.dtype)
        rows, meetings = (
            np.concatenate(likely),
            np.repeat(range(len(likely)), list(map(len, likely))),
        )
        codes, starts = words["code"], words["start"]
        goes_on = (np.diff(rows) == 1) & (np.diff(meetings) == 0) & (np.diff(words["speaker"]) == 0)
        goes_on = np.append(goes_on & (np.abs(np.diff(starts)) < SLOT_MS), False)

        at, forms = (codes[:, None] == self._codes[0]).nonzero()
        for step, wanted in enumerate(self._codes[1:], 1):
            follows = goes_on.take(at + step - 1, mode="clip")
            follows &= codes.take(at + step, mode="clip") == wanted[forms]
            is_match = follows | (self._lengths[forms] <= step)
            at, forms = at[is_match], forms[is_match]

        found = np.empty(len(at), MATCH)
        found["meeting"], found["row"], found["start"] = meetings[at], rows[at], starts[at]
        found["length"], found["clause"] = self._lengths[forms], self._clauses[forms]
        found["stand_in"] = self._stand_ins[forms]
        for n in np.flatnonzero(found["stand_in"] != SAID).tolist():
            meeting, _, _, start, _, _ = found[n].item()
            key = concordances[meeting].number * SLOTS_PER_MEETING + start // SLOT_MS
            if (keys := self._keys[forms[n]]) is not None and key not in keys:
                found["length"][n] = 0
        for place, clause in self._with_senses:
            own = np.flatnonzero((found["clause"] == place) & (found["stand_in"] == SAID))
            for n, (meeting, row, length, *_) in zip(
                own.tolist(), found[own].tolist(), strict=True
            ):
                spelt = (concordances[meeting].spelling(at, at) for at in range(row, row + length))
                if not all(map(clause.takes, spelt)):
                    found["length"][n] = 0
        return _without_overlaps(found.compress(found["length"] > 0))

    def _likely_rows(self, concordance: Concordance) -> NDArray[np.int64]:
        rows = self._sieve.take(concordance.short_codes).nonzero()[0]
        return rows[concordance.is_said_by(self._speakers, rows)] if self._speakers else rows


def _without_overlaps(found: Matches) -> Matches:
    """A clause matches a word once: by what is said if it can, and then by the form that starts first."""
    steps = np.diff(found["row"])
    if not ((steps >= 0) & (steps < found["length"][:-1])).any():
        return found
    order = np.lexsort((found["stand_in"], found["row"], found["meeting"], found["clause"]))
    before, after = found.take(order[:-1]), found.take(order[1:])
    overlap = (before["clause"] == after["clause"]) & (before["meeting"] == after["meeting"])
    overlap &= after["row"] < before["row"] + before["length"]
    later_is_better = (after["stand_in"] == SAID) & (before["stand_in"] != SAID)
    return np.delete(found, np.where(later_is_better, order[:-1], order[1:])[overlap])
