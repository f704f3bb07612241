"""The sign bits of every excerpt's vector, in memory."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from meetscope.language.encoder import DIMENSIONS, Vectors

_WORDS = DIMENSIONS // 64


class SignIndex:
    """Every excerpt's signs, 48 bytes each: enough to tell which meetings deserve a close look."""

    def __init__(self, signs: Mapping[int, bytes]) -> None:
        self._numbers = np.array(list(signs), np.int64)
        self._ends = np.cumsum(
            [len(data) // (8 * _WORDS) for data in signs.values()], dtype=np.int64
        )
        self._columns: NDArray[np.uint64] = np.empty(
            (_WORDS, self._ends[-1] if signs else 0), np.uint64
        )
        for end, data in zip(self._ends.tolist(), signs.values(), strict=True):
            words = np.frombuffer(data, np.uint64).reshape(-1, _WORDS)
            self._columns[:, end - len(words) : end] = words.T

    def nearest_meetings(
        self, vector: Vectors, meetings: Collection[int] | None, count: int
    ) -> list[int]:
        """By the Hamming distance of each meeting's nearest excerpt."""
        query = np.packbits(vector > 0).view(np.uint64)
        distances = np.zeros(self._columns.shape[1], np.uint16)
        # In blocks that fit the processor's cache.
        for first in range(0, len(distances), 2**15):
            block = slice(first, first + 2**15)
            for column, word in zip(self._columns, query, strict=True):
                distances[block] += np.bitwise_count(column[block] ^ word)
        starts = np.r_[0, self._ends][:-1]
        usable = self._ends > starts
        numbers = self._numbers[usable]
        nearest = np.minimum.reduceat(distances, starts[usable])
        ranked = numbers[np.argsort(nearest, kind="stable")]
        if meetings is not None:
            ranked = ranked[np.isin(ranked, list(meetings))]
        return list(ranked[:count].tolist())
