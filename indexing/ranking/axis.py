"""All candidates end to end on one axis of slots, so that each feature is one array operation."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from meetscope.indexing.ranking.candidates import SHAPE, Candidate, Windows
from meetscope.language.encoder import Vectors
from meetscope.meeting.record import Floats, Ints


class Axis:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self.sizes = np.array([candidate.shape.shape[1] for candidate in candidates])
        self.offsets, self.size = np.cumsum(self.sizes) - self.sizes, int(self.sizes.sum())
        self.shape = dict(zip(SHAPE, np.hstack([c.shape for c in candidates]), strict=True))
        self.length = Windows(self.shape["terms"])
        self._openings = np.flatnonzero(self.shape["starts a chapter"])

    def counts(self, slots: Sequence[Ints]) -> Floats:
        return np.array([np.bincount(own, minlength=self.size) for own in slots], np.float32)

    def places_of(self, wanted: NDArray[np.uint32]) -> tuple[Ints, Ints]:
        """Wherever a term with one of these sorted codes is said: the code's place, and the slot."""
        sieve = np.zeros(2**16, bool)
        sieve[wanted.astype(np.uint16)] = True
        found, slots = [], []
        for candidate, offset in zip(self._candidates, self.offsets.tolist(), strict=True):
            words = candidate.concordance
            rows = sieve.take(words.short_codes).nonzero()[0]
            found.append(words.rows["code"][rows])
            slots.append(words.slot[rows] + offset)
        said = np.concatenate(found)
        places = wanted.searchsorted(said)
        is_wanted = np.append(wanted, 0)[places] == said
        return places[is_wanted], np.concatenate(slots)[is_wanted]

    def terms_said_by(self, speakers: Collection[str]) -> Floats:
        terms = np.zeros(self.size, np.float32)
        for candidate, offset in zip(self._candidates, self.offsets.tolist(), strict=True):
            for name in candidate.voices.keys() & speakers:
                terms[offset : offset + candidate.shape.shape[1]] += candidate.voices[name]
        return terms

    def cosines(self, vector: Vectors | None) -> Floats:
        """NaN where nothing is encoded."""
        found = np.full(self.size, np.nan, np.float32)
        for candidate, offset in zip(self._candidates, self.offsets.tolist(), strict=True):
            if vector is not None and candidate.vectors is not None:
                found[offset : offset + len(candidate.vectors)] = candidate.vectors @ vector
        return found

    def by_meeting(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self.offsets, axis=-1))

    def by_chapter(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self._openings, axis=-1))

    def over_meetings(self, by_meeting: Floats) -> Floats:
        return np.repeat(by_meeting, self.sizes, axis=-1)

    def over_chapters(self, by_chapter: Floats) -> Floats:
        return np.repeat(by_chapter, np.diff(self._openings, append=self.size))
