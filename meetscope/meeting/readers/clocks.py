"""From a file's times to seconds since the meeting began: their unit, and their zero."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from meetscope.meeting.assemble import Cue, speaking_time
from meetscope.times import DAY, wall_clock_step

_HOUR = 3600
_UNITS = ((3e8, 1e-9), (3e6, 1e-7), (4e5, 1e-6), (300, 1e-3))
"""Nanoseconds, Microsoft's ticks, microseconds and milliseconds, each from this slowness on."""
_SAMPLES_A_SECOND = 16_000
"""What speech recognisers listen at."""
_MILLISECONDS = re.compile(r"(?:\b|_|(?<=[a-z])(?=M))(?i:ms|msec|milli)")


def slowness(cues: Sequence[Cue]) -> float:
    """How many times longer than its words need a typical cue lasts, or waits for the next."""
    nexts = [*(cue.start for cue in cues[1:]), -math.inf]
    ratios = [
        (end - cue.start) / speaking_time(cue.text)
        for cue, following in zip(cues, nexts, strict=False)
        if (end := cue.end or following) > cue.start
    ]
    return median_low(ratios) if ratios else 1.0


def unit_of(cues: Sequence[Cue], heading: str = "") -> float:
    """The length in seconds of what these times count: nobody takes 2,500 over six words."""
    if _MILLISECONDS.search(heading):
        return 1e-3
    slow = slowness(cues)
    # Milliseconds are that slow only in cues that last until the next.
    pauses = sum(a.end is not None and a.end < b.start for a, b in pairwise(cues))
    if 0.6 < slow / _SAMPLES_A_SECOND < 2 and pauses > 0.3 * len(cues):
        return 1 / _SAMPLES_A_SECOND
    # Starts alone can lie far apart, but a cue's own end comes soon.
    is_hundredths = slow > 30 and all(
        cue.end is not None and cue.start % 1 == cue.end % 1 == 0 for cue in cues
    )
    return next((unit for least, unit in _UNITS if slow >= least), 0.01 if is_hundredths else 1.0)


def scaled(cues: Sequence[Cue], unit: float) -> list[Cue]:
    return [_retimed(cue, cue.start * unit, unit) for cue in cues]


def is_late(clock: float) -> bool:
    """Whether a first time such as `14:10:00` is by the wall clock."""
    return 6 * _HOUR <= clock < DAY


def from_zero(cues: Sequence[Cue], zero: float | None = None) -> tuple[list[Cue], float]:
    """Cues by the wall clock as seconds from `zero` or the first, and that time of day.

    They may cross midnight, or noon on a twelve-hour clock, or step back a little.
    """
    zero = cues[0].start if zero is None else zero
    dial = DAY / 2 if all(_HOUR <= cue.start < 13 * _HOUR for cue in cues) else DAY
    rebased, latest = [], 0.0
    for cue in cues:
        step = wall_clock_step(zero + latest, cue.start, dial)
        # Without ends, the order of the lines is better evidence than a clock that stepped back.
        latest += step if cue.end is not None else max(step, 0)
        end = cue.end if cue.end is None else cue.start + (cue.end - cue.start) % dial
        rebased.append(_retimed(replace(cue, end=end), latest, 1.0))
    return rebased, zero % DAY


def _retimed(cue: Cue, start: float, unit: float) -> Cue:
    def moved(time: float) -> float:
        return start + (time - cue.start) * unit

    end = cue.end if cue.end is None else moved(cue.end)
    words = cue.word_times and [(moved(begin), moved(finish)) for begin, finish in cue.word_times]
    return Cue(start, end, cue.speaker, cue.text, words)
