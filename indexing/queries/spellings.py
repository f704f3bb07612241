"""Which of many words are spelt much like one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

_LETTERS = 32
"""Any code modulo this is a row, and a to z each have their own."""


class Spellings:
    def __init__(self, words: Sequence[str]) -> None:
        """Of ASCII letters."""
        self._words, self._lengths = words, np.array(list(map(len, words)), np.int16)
        letters = np.frombuffer("".join(words).encode(), np.uint8) % _LETTERS
        self._counts = np.zeros((_LETTERS, len(words)), np.int16)
        np.add.at(self._counts, (letters, np.repeat(np.arange(len(words)), self._lengths)), 1)

    def like(self, word: str, *, most: int, least: int) -> list[tuple[int, float]]:
        """Their places and `fuzz.ratio`s, best first."""
        # Few words have even enough of its letters, in any order.
        shared = np.zeros(len(self._words), np.int16)
        for letter, count in Counter(ord(letter) % _LETTERS for letter in word).items():
            shared += np.minimum(self._counts[letter], count)
        places = np.flatnonzero(200 * shared >= least * (self._lengths + len(word))).tolist()
        near = {place: self._words[place] for place in places}
        found = process.extract(word, near, scorer=fuzz.ratio, limit=most, score_cutoff=least)
        return [(place, score) for _, score, place in found]
