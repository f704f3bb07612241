"""Every term of a meeting in order, with its time, speaker and place in the text."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from meetscope.language.tokens import SENTENCE_ENDS, is_unspaced, search_words, term_of
from meetscope.meeting.excerpts import SLOT, slot_count
from meetscope.meeting.record import Flags, Ints, Meeting

SLOT_MS = SLOT * 1000
SLOTS_PER_MEETING = 2**13
"""More than a meeting of the longest duration has, so that a meeting and a slot make one key."""
OPENS_SENTENCE, OPENS_UTTERANCE = 1, 2
ROW = np.dtype([
    ("code", "<u4"), ("start", "<i4"), ("end", "<i4"), ("at", "<u4"),
    ("size", "u1"), ("opens", "u1"), ("speaker", "<i2"),
])  # fmt: skip
"""The term's code; milliseconds; where it stands in the text; what it opens; who says it."""


def code_of(term: str) -> int:
    return zlib.crc32(term.encode())


@dataclass(frozen=True, eq=False)
class Concordance:
    number: int
    rows: NDArray[Any]
    text: str
    speakers: tuple[str, ...]
    ranges: NDArray[np.int32]
    """For each slot, the first row and the row after the last that can lie in it."""

    @classmethod
    def of(cls, number: int, meeting: Meeting) -> Self:
        words = meeting.word_texts
        layouts = [_layout(word, meeting.language) for word in words]
        word = np.repeat(np.arange(len(words)), [len(layout) for layout in layouts])
        code, offset, size = np.array([t for ts in layouts for t in ts], np.int64).reshape(-1, 3).T
        word_at = np.cumsum([0, *(len(text) + 1 for text in words)])
        sentence = np.cumsum([0, *(text.endswith(SENTENCE_ENDS) for text in words)])

        rows = np.zeros(len(word), ROW)
        rows["code"], rows["at"], rows["size"] = code, word_at[word] + offset, size
        # A word can be a whole Chinese sentence: its terms share out its time.
        share = offset / np.diff(word_at)[word]
        start, end = meeting.words.start[word], meeting.words.end[word]
        rows["start"], rows["end"] = (
            np.rint(1000 * (start + share * (end - start))),
            np.rint(1000 * end),
        )
        rows["speaker"] = meeting.words.speaker[word]
        rows["opens"][np.diff(sentence[word], prepend=-1) > 0] = OPENS_SENTENCE
        rows["opens"][np.diff(meeting.word_utterance[word], prepend=-1) > 0] = OPENS_UTTERANCE

        slot, slots = rows["start"] // SLOT_MS, np.arange(slot_count(meeting))
        firsts = np.searchsorted(np.maximum.accumulate(slot), slots)
        lasts = np.searchsorted(np.minimum.accumulate(slot[::-1])[::-1], slots, side="right")
        ranges = np.column_stack([firsts, lasts]).astype(np.int32)
        return cls(number, rows, " ".join(words), meeting.speakers, ranges)

    @property
    def slot_count(self) -> int:
        return len(self.ranges)

    @cached_property
    def slot(self) -> NDArray[np.int32]:
        return np.asarray(self.rows["start"] // SLOT_MS)

    @cached_property
    def short_codes(self) -> NDArray[np.uint16]:
        return np.asarray(self.rows["code"].astype(np.uint16))

    @cached_property
    def packed_rows(self) -> NDArray[np.void]:
        """Without their fields, which make every copy slow."""
        return self.rows.view(f"V{ROW.itemsize}")

    def is_said_by(self, speakers: Collection[str], rows: Ints | slice = slice(None)) -> Flags:
        # The last entry serves UNKNOWN, which is -1.
        is_wanted = np.array([*(name in speakers for name in self.speakers), False])
        return np.asarray(is_wanted[self.rows["speaker"][rows]])

    def span(self, first_slot: int, last_slot: int) -> tuple[int, int]:
        """Rows that include all of these slots', and where people overlap a few others."""
        last_slot = min(last_slot, self.slot_count - 1)
        return self.ranges.item(max(first_slot, 0), 0), self.ranges.item(last_slot, 1)

    def words(self, first: int, last: int) -> list[str]:
        """These rows, unstemmed."""
        begin, end = (
            self.rows["at"][row] if row < len(self.rows) else len(self.text)
            for row in (first, last)
        )
        return [token for word in self.text[begin:end].split() for token in search_words(word)]

    def spelling(self, first: int, last: int) -> str:
        """From one row to another and with it, in lower case."""
        at = self.rows["at"]
        return self.text[at.item(first) : at.item(last) + self.rows["size"].item(last)].casefold()

    def spellings(self, firsts: Ints, lasts: Ints) -> list[str]:
        """As `spelling`, of many at once."""
        at, size = self.rows["at"], self.rows["size"]
        spans = zip(at[firsts].tolist(), (at[lasts] + size[lasts]).tolist(), strict=True)
        return [self.text[begin:end].casefold() for begin, end in spans]

    def whole_words(self, rows: range) -> range:
        """With the other half of a contraction or an identifier at either end: `I'm`, `DevNet5`."""

        def goes_on(row: int) -> bool:
            if not 0 < row < len(self.rows):
                return False
            before = self.text[self.rows["at"][row - 1] : self.rows["at"][row]]
            return " " not in before and not is_unspaced(before)

        first = next(n for n in count(rows.start, -1) if not goes_on(n))
        return range(first, next(n for n in count(rows.stop) if not goes_on(n)))

    def excerpts(self) -> Iterator[tuple[int, Ints]]:
        """The number and the rows of each excerpt that has any."""
        for number in range(self.slot_count):
            first, last = self.span(number, number + 1)
            slot = self.slot[first:last]
            if len(rows := first + np.flatnonzero((slot == number) | (slot == number + 1))):
                yield number, rows


@lru_cache(maxsize=2**17)
def _layout(word: str, language: str) -> tuple[tuple[int, int, int], ...]:
    """The code, offset and length of each of a word's terms."""
    layout, cursor, lower = [], 0, word.lower()
    for token in search_words(word):
        at = lower.find(token, cursor) if len(lower) == len(word) else -1
        size = len(token)
        if at < 0:  # spelled otherwise, as `Café's` is: mark the whole word
            at, size = cursor, min(len(word.rstrip(".,;:?!")) - cursor, 255)
        else:
            cursor = at + size
        layout.append((code_of(term_of(token, language)), at, max(size, 0)))
    return tuple(layout)
