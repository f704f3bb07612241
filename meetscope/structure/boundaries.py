"""Where the pattern of turns changes, by the Bayesian information criterion (Renals and Ellis §4.1)."""

import numpy as np

from meetscope.meeting.record import Floats, Ints, Meeting
from meetscope.structure.turns import FRAME, Transitions

SHORTEST_SEGMENT = 30.0
"""Seconds of talk."""


def default_penalty(meeting: Meeting) -> float:
    """The λ that gives the paper's 4 to 10 segments an hour, whatever the number of speakers.

    The penalty counts S² parameters, but few of those transitions ever occur, so any fixed λ
    shreds small meetings and leaves large ones whole. Sources without overlap show fewer turns.
    """
    return round((1.6 if meeting.knows_overlap else 1.1) / max(len(meeting.speakers), 2), 3)


def turn_boundaries(turns: Transitions, penalty: float) -> list[float]:
    """Split in two wherever two transition matrices pay for the second, and again in each half."""
    margin = int(SHORTEST_SEGMENT / FRAME)
    # The narrowest type lets NumPy sort by radix, in linear time.
    cell, source = (
        states.astype(np.min_scalar_type(turns.speaker_count**2))
        for states in (turns.cell, turns.source)
    )
    boundaries = []
    segments = [(0, len(turns))]
    while segments:
        first, last = segments.pop()
        if last - first < 2 * margin:
            continue
        gains = split_gains(cell[first:last], source[first:last])
        best = margin + int(np.argmax(gains[margin : len(gains) - margin]))
        parameters = turns.speaker_count**2
        if gains[best] > penalty / 2 * np.log(last - first) * parameters + 1e-6:
            boundaries.append(float(turns.time[first + best]))
            segments += [(first, first + best), (first + best, last)]
    return sorted(boundaries)


def split_gains(cell: Ints, source: Ints) -> Floats:
    """For every split point, the log-likelihood under two matrices less that under one."""
    before = _prefix_likelihoods(cell, source)
    after = _prefix_likelihoods(cell[::-1], source[::-1])[::-1]
    return np.asarray(before + after - before[-1])


def _prefix_likelihoods(cell: Ints, source: Ints) -> Floats:
    """The log-likelihood of every prefix under its own matrix: Σ n log n over cells, less rows.

    Each transition raises one cell's count and one row's count by one, so a running sum will do.
    """
    counts = np.arange(len(cell) + 1)
    growth = np.diff(counts * np.log(np.maximum(counts, 1)))
    return np.append(0.0, np.cumsum(growth[_times_seen(cell)] - growth[_times_seen(source)]))


def _times_seen(values: Ints) -> Ints:
    """How often each value occurred before: a b a a b → 0 0 1 2 1."""
    order = np.argsort(values, kind="stable")
    counts = np.bincount(values)
    seen = np.empty(len(values), np.int64)
    seen[order] = np.arange(len(values)) - np.repeat(np.cumsum(counts) - counts, counts)
    return seen
