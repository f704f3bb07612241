"""How each person takes part in one meeting: talk time, turns, monologues and interruptions."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from meetscope.meeting.activity import spurts, talk_time
from meetscope.meeting.record import Meeting

_BACKCHANNEL = 1.0
"""Seconds. Anything shorter, said while another has the floor, is an "mm-hm" and no turn."""
_PAUSE_THAT_ENDS_A_TURN = 5.0
_OVERLAP_THAT_INTERRUPTS = 0.5


@dataclass(frozen=True)
class Habits:
    speaker: int
    seconds: float
    share: float
    turns: int
    longest: tuple[float, float] | None
    follows: int | None
    interruptions: int | None
    """None where the source does not know overlap."""


@dataclass
class Turn:
    start: float
    end: float
    speaker: int
    interrupts: bool


def turns_of(meeting: Meeting) -> list[Turn]:
    talk = spurts(meeting)
    turns: list[Turn] = []
    for start, end, speaker in talk[talk.speaker >= 0].rows():
        last = turns[-1] if turns else Turn(0, -np.inf, -1, False)
        if speaker == last.speaker and start - last.end < _PAUSE_THAT_ENDS_A_TURN:
            last.end = end
        elif end > last.end and (
            end - start >= _BACKCHANNEL
            or not meeting.knows_overlap
            or start > last.end + _BACKCHANNEL
        ):
            turns.append(Turn(start, end, speaker, last.end - start >= _OVERLAP_THAT_INTERRUPTS))
    return turns


def habits_of(meeting: Meeting) -> list[Habits]:
    """The most talkative first. Bots are left out."""
    seconds, turns = talk_time(meeting), turns_of(meeting)
    own: dict[int, list[Turn]] = {speaker: [] for speaker in range(len(seconds))}
    before: dict[int, Counter[int]] = {speaker: Counter() for speaker in own}
    for previous, turn in zip([None, *turns], turns, strict=False):
        own[turn.speaker].append(turn)
        if previous and previous.speaker != turn.speaker:
            before[turn.speaker][previous.speaker] += 1
    return [
        Habits(
            speaker,
            round(float(seconds[speaker]), 1),
            float(seconds[speaker] / max(seconds.sum(), 1e-9)),
            len(own[speaker]),
            max(((t.start, t.end) for t in own[speaker]), key=lambda s: s[1] - s[0], default=None),
            max(before[speaker], key=before[speaker].__getitem__, default=None),
            sum(turn.interrupts for turn in own[speaker]) if meeting.knows_overlap else None,
        )
        for speaker in np.argsort(-seconds, kind="stable").tolist()
        if meeting.speakers[speaker] not in meeting.bots
    ]
