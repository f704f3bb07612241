"""Speech packed into the 30-second chunks that Whisper hears, and the way back to the recording.

recording   ..aaaa.......bbb..cccccccc....
chunks      [aaaabbbccc] [ccccc]
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meetscope.meeting.audio import Samples
from meetscope.speech.segmentation import RATE

SECONDS = 30
_MARGIN = 0.25
_SHORTEST = 0.1
_LEAST_ROOM = 6
Span = tuple[float, float]


@dataclass(frozen=True)
class Chunk:
    stretches: list[Span]

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.stretches)

    def sound(self, samples: Samples) -> Samples:
        pieces = [samples[round(start * RATE) : round(end * RATE)] for start, end in self.stretches]
        return np.concatenate(pieces)[: SECONDS * RATE]

    def in_recording(self, start: float, end: float) -> Span:
        """From a word's times in the chunk. It stays within one stretch."""
        offsets = np.cumsum([0, *(last - first for first, last in self.stretches[:-1])])
        index = max(int(np.searchsorted(offsets, (start + 2 * end) / 3)) - 1, 0)
        stretch = self.stretches[index]
        first, last = np.clip(np.array([start, end]) - offsets[index] + stretch[0], *stretch)
        return round(float(first), 2), round(float(last), 2)


def packed(
    speech: Sequence[Span], samples: Samples, *, seconds: float = SECONDS, margin: float = _MARGIN
) -> list[Chunk]:
    """A stretch that does not fit is cut where it is quietest."""
    chunks: list[Chunk] = []
    room, reached = 0.0, 0.0
    for start, end in speech:
        start, reached = max(start - margin, reached), min(end + margin, len(samples) / RATE)
        while (length := reached - start) > _SHORTEST:
            if room + _SHORTEST < min(length, _LEAST_ROOM):
                chunks.append(Chunk([]))
                room = seconds
            fits = length <= room + _SHORTEST
            stop = reached if fits else _quietest(samples, start + room - 4, start + room)
            chunks[-1].stretches.append((start, stop))
            start, room = stop, max(room - length, 0)
    return chunks


def _quietest(samples: Samples, start: float, end: float) -> float:
    step = RATE // 20
    loudness = (
        np.abs(samples[round(start * RATE) :][: int((end - start) * 20) * step])
        .reshape(-1, step)
        .mean(axis=1)
    )
    return float(start + (np.convolve(loudness, np.ones(4), "valid").argmin() + 2) / 20)
