"""What each excerpt is about, as the encoder's vectors: one byte a dimension, and one bit."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meetscope.language.encoder import DIMENSIONS, Encoder, Vectors
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.record import Meeting

_SCALE = 127 / 0.3  # hardly any component of a unit vector is larger
_ROW = np.dtype([("text", "<u4"), ("vector", "i1", DIMENSIONS)])
_WORDS = DIMENSIONS // 64


@dataclass(frozen=True, eq=False)
class ExcerptVectors:
    """A row for each excerpt of one meeting; zeros where next to nothing is said."""

    data: bytes

    @classmethod
    def encode(cls, meeting: Meeting, encoder: Encoder, earlier: Self | None = None) -> Self:
        """Excerpts whose text is in `earlier` are not encoded again."""
        texts = excerpt_texts(meeting)
        rows = np.zeros(len(texts), _ROW)
        rows["text"] = [zlib.crc32(text.encode()) for text in texts]
        old = np.frombuffer(earlier.data if earlier else b"", _ROW)
        known = dict(zip(old["text"].tolist(), old["vector"], strict=True))
        new = []
        for number, (text, code) in enumerate(zip(texts, rows["text"].tolist(), strict=True)):
            if code in known:
                rows["vector"][number] = known[code]
            elif text:
                new.append(number)
        vectors = encoder.encode([texts[number] for number in new])
        rows["vector"][new] = np.rint(vectors * _SCALE).clip(-127, 127)
        return cls(rows.tobytes())

    @property
    def vectors(self) -> Vectors:
        return np.frombuffer(self.data, _ROW)["vector"].astype(np.float32) / np.float32(_SCALE)

    @property
    def gist(self) -> Vectors:
        return np.asarray(self.vectors.mean(axis=0))

    @property
    def signs(self) -> bytes:
        vectors = self.vectors
        return np.packbits(vectors[vectors.any(axis=1)] > 0).tobytes()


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
