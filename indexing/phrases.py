"""Where a query's clauses stand among a concordance's codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meetscope.indexing.concordance import code_of
from meetscope.indexing.query import Clause
from meetscope.meeting.record import Ints

Codes = NDArray[np.uint32]


class Match(NamedTuple):
    row: int
    length: int
    clause: int
    """Its place among the clauses; of equal clauses, the first's."""


class Phrases:
    """Every form of some clauses, as a table with a row a form, in order of their first codes."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._places = [clauses.index(clause) for clause in clauses]
        forms = sorted(
            (list(map(code_of, form)), place)
            for place in set(self._places)
            for form in clauses[place].forms
        )
        self._lengths = np.array([len(codes) for codes, _ in forms], np.int64)
        self._clauses = np.array([place for _, place in forms], np.int64)
        self._codes = np.zeros((self._lengths.max(initial=1), len(forms)), np.uint32)
        for column, (codes, _) in enumerate(forms):
            self._codes[: len(codes), column] = codes
        # One pass with a coarse sieve leaves few rows to look at.
        self._sieve = np.zeros(2**16, bool)
        self._sieve[self._codes[0].astype(np.uint16)] = True

    def matches(self, codes: Codes) -> list[Match]:
        """In order of their rows."""
        if not self._places:
            return []
        rows, forms = self._find(codes)
        return list(
            map(Match, rows.tolist(), self._lengths[forms].tolist(), self._clauses[forms].tolist())
        )

    def rows_by_clause(self, codes: Codes) -> list[Ints]:
        """Where each clause starts, in any of its forms."""
        rows, forms = self._find(codes)
        clauses = self._clauses[forms]
        return [np.unique(rows[clauses == place]) for place in self._places]

    def _find(self, codes: Codes) -> tuple[Ints, Ints]:
        likely = self._sieve.take(codes.astype(np.uint16)).nonzero()[0]
        which, forms = (codes[likely, None] == self._codes[0]).nonzero()
        rows = likely[which]
        for step, wanted in enumerate(self._codes[1:], 1):
            goes_on = (rows + step < len(codes)) & (
                codes.take(rows + step, mode="clip") == wanted[forms]
            )
            is_match = goes_on | (self._lengths[forms] <= step)
            rows, forms = rows[is_match], forms[is_match]
        return rows, forms
