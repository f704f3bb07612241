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


class Finder:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._forms = [[list(map(code_of, form)) for form in clause.forms] for clause in clauses]
        self._by_first_code: dict[int, list[tuple[list[int], int]]] = {}
        for number in dict.fromkeys(map(clauses.index, clauses)):
            for form in self._forms[number]:
                self._by_first_code.setdefault(form[0], []).append((form, number))
        # One pass with a coarse sieve leaves few rows to look at.
        self._sieve = np.zeros(2**16, bool)
        self._sieve[[code & 0xFFFF for code in self._by_first_code]] = True

    def matches(self, codes: Codes) -> list[Match]:
        """In order of their rows. For a hit, or for one meeting."""
        if not self._forms:
            return []
        likely = self._likely(codes)
        return [
            Match(row, len(form), clause)
            for row, code in zip(likely.tolist(), codes[likely].tolist(), strict=True)
            for form, clause in self._by_first_code.get(code, ())
            if len(form) == 1 or codes[row : row + len(form)].tolist() == form
        ]

    def rows_by_clause(self, codes: Codes) -> list[Ints]:
        """Where each clause starts, in any of its forms. For dozens of meetings at once."""
        likely = self._likely(codes)
        first_codes = codes[likely]

        def starts(form: list[int]) -> Ints:
            rows = likely[first_codes == form[0]]
            rows = rows[rows + len(form) <= len(codes)]
            for step, code in enumerate(form[1:], 1):
                rows = rows[codes[rows + step] == code]
            return np.asarray(rows)

        return [np.unique(np.concatenate(list(map(starts, forms)))) for forms in self._forms]

    def _likely(self, codes: Codes) -> Ints:
        return self._sieve.take(codes.astype(np.uint16)).nonzero()[0]
