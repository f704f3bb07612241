"""What ranking knows of a meeting before any query: its words, its vectors and its shape."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from meetscope.indexing.concordance import Concordance
from meetscope.language.encoder import Vectors
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats
from meetscope.structure.recap import Recap

GAP = 24
"""Empty slots after each meeting, so that no window or blur reaches from one into the next."""
WEIGHED = (
    "opens its chapter",
    "long words",
    "start of the meeting",
    "outcome",
    "small talk",
)
SHAPE = (*WEIGHED, "terms", "starts a chapter", "place in the archive")
_OPENING = 8
"""Slots. A subject is named where its chapter opens, and that is the place to start listening."""


@dataclass(frozen=True, eq=False)
class Candidate:
    concordance: Concordance
    vectors: Vectors | None
    voices: dict[str, Floats]
    """How many terms each speaker says in each slot."""
    shape: Floats
    """A row for each of SHAPE, and a column for each slot, the gap's included."""

    @classmethod
    def of(
        cls, concordance: Concordance, vectors: Vectors | None, recap: Recap | None, place: float
    ) -> Self:
        """`place` runs from 0 for the archive's oldest meeting to 1 for its newest."""
        size = concordance.slot_count + GAP
        slots, speaker = np.arange(size), concordance.rows["speaker"].astype(np.int64) + 1
        cells = (len(concordance.speakers) + 1) * size
        counts = np.bincount(size * speaker + concordance.slot, minlength=cells)
        voices = counts.reshape(-1, size).astype(np.float32)
        terms = voices.sum(axis=0)

        def slots_of(times: list[float]) -> Floats:
            return np.minimum(np.array(times, np.int64) // SLOT, concordance.slot_count)

        chapters = recap.chapters if recap else []
        openings = np.unique(slots_of([0, *(chapter.start for chapter in chapters)]))
        opened = openings[np.searchsorted(openings, slots, "right") - 1]
        settled = np.isin(slots, slots_of([one.time for one in recap.outcomes] if recap else []))
        is_idle = np.zeros(size)
        for chapter in chapters:
            is_idle[int(chapter.start // SLOT) : int(chapter.end // SLOT)] = chapter.is_small_talk
        long_words = np.bincount(concordance.slot, concordance.rows["size"] > 6, size) * 1.0
        shape = {
            "terms": terms,
            "starts a chapter": opened == slots,
            "opens its chapter": np.exp((opened - slots) / _OPENING),
            "start of the meeting": np.exp(-slots / 16),
            "outcome": window(settled * 1.0, 1, 4) > 0,
            "small talk": is_idle,
            "place in the archive": np.full(size, place),
            "long words": window(long_words, 1, 3) / (window(terms, 1, 3) + 1),
        }
        by_name = dict(zip(concordance.speakers, voices[1:], strict=True))
        return cls(
            concordance, vectors, by_name, np.array([shape[name] for name in SHAPE], np.float32)
        )


class Windows:
    """Sums of any width along the last axis, from one running total."""

    def __init__(self, values: Floats) -> None:
        self._size = size = values.shape[-1]
        self._running = np.zeros((*values.shape[:-1], size + 2 * GAP), values.dtype)
        np.cumsum(values, axis=-1, out=self._running[..., GAP + 1 : GAP + 1 + size])
        self._running[..., GAP + 1 + size :] = self._running[..., GAP + size, None]

    def __call__(self, before: int, after: int) -> Floats:
        """For each slot, from `before` slots earlier up to, but not including, `after` later."""
        first, last = GAP - before, GAP + after
        running, size = self._running, self._size
        return running[..., last : last + size] - running[..., first : first + size]


def window(values: Floats, before: int, after: int) -> Floats:
    return Windows(values)(before, after)
