"""Who holds the floor in each quarter second (Renals and Ellis §4.1)."""

from dataclasses import dataclass

import numpy as np

from meetscope.meeting.activity import spurts
from meetscope.meeting.record import Floats, Ints, Meeting, Spans

FRAME = 0.25
NOBODY = -1


@dataclass(frozen=True)
class Transitions:
    """The floor passing from one frame of talk to the next, mostly to the same speaker."""

    time: Floats
    source: Ints
    target: Ints
    speaker_count: int

    def __len__(self) -> int:
        return len(self.time)

    @property
    def cell(self) -> Ints:
        """Each transition's place in the flattened transition matrix."""
        return self.source * self.speaker_count + self.target

    def counts(self) -> Ints:
        size = self.speaker_count
        return np.bincount(self.cell, minlength=size**2).reshape(size, size)


def dominant_speakers(talk: Spans, duration: float) -> Ints:
    """The speaker of each frame, or NOBODY. In an overlap the latest starter wins.

    A      |------------|
    B          |---|
    floor  AAAABBBBBAAAAA
    """
    floor = np.full(int(np.ceil(duration / FRAME)), NOBODY)
    talk = talk[talk.speaker >= 0]
    for start, end, speaker in talk[np.argsort(talk.start, kind="stable")].rows():
        floor[round(start / FRAME) : round(end / FRAME)] = speaker
    return floor


def transitions_of(floor: Ints, speaker_count: int) -> Transitions:
    """Silence is no speaker: the frames on either side of it are neighbours."""
    frames = np.flatnonzero(floor != NOBODY)
    return Transitions(frames[1:] * FRAME, floor[frames[:-1]], floor[frames[1:]], speaker_count)


def transitions(meeting: Meeting) -> Transitions:
    floor = dominant_speakers(spurts(meeting), meeting.duration)
    return transitions_of(floor, len(meeting.speakers))
