"""Where the pattern of turns changes (Renals and Ellis §4.1).

BIC charges each segment for S² transitions, though twenty speakers use a tenth of them. This is
the test that BIC approximates: each turn is predicted from the segment's earlier turns, so a
segment pays for a speaker or a transition when it first uses it, and for nothing else.
"""

import numpy as np

from meetscope.meeting.record import Floats, Ints, Meeting
from meetscope.structure.turns import FRAME, Transitions

SHORTEST_SEGMENT = 30.0
"""Seconds of talk."""
TURNS_TO_LEARN_A_ROW = 30
"""After this many of a speaker's turns, who follows them counts as much as who talks at all."""
LEAST_SPREAD = 0.2
"""Of the turns' log lengths, so that turns of all but equal length show no change."""


def default_penalty(meeting: Meeting) -> float:
    """The λ that gives the paper's granularity. With overlap, every "mm-hm" counts as evidence."""
    return 3.0 if meeting.knows_overlap else 1.5


def turn_boundaries(turns: Transitions, penalty: float) -> list[float]:
    return [time for time, _ in graded_boundaries(turns, penalty)]


def graded_boundaries(turns: Transitions, penalty: float) -> list[tuple[float, float]]:
    """Split in two wherever that gains more than λ/2 log N, and again in each half.

    Each time comes with the λ at which it, or a split that it depends on, would no longer be made.
    """
    if not len(turns):
        return []
    edges = np.r_[0, np.flatnonzero(np.diff(turns.target)) + 1, len(turns)]
    speaker, talked = turns.target[edges[:-1]], edges * FRAME
    boundaries = []
    segments = [(0, len(speaker), np.inf)]
    while segments:
        first, last, clarity = segments.pop()
        at = talked[first : last + 1]
        gains = split_gains(speaker[first:last], np.diff(at), turns.speaker_count)
        gains[np.minimum(at - at[0], at[-1] - at) < SHORTEST_SEGMENT] = -np.inf
        clarity = min(clarity, float(2 * gains.max() / np.log(len(gains))))
        if clarity > penalty:
            split = first + int(gains.argmax())
            boundaries.append((float(turns.time[edges[split]]), clarity))
            segments += [(first, split, clarity), (split, last, clarity)]
    return sorted(boundaries)


def split_gains(speaker: Ints, seconds: Floats, speaker_count: int) -> Floats:
    """For a split before each turn, the log-likelihood of the two parts less that of the whole.

    The later part is predicted backwards, so that two passes serve every split.
    """
    length = np.log1p(seconds)
    length = (length - length.mean()) / max(length.std(), LEAST_SPREAD)
    before = _prefix_likelihoods(speaker, length, speaker_count)
    after = _prefix_likelihoods(speaker[::-1], length[::-1], speaker_count)[::-1]
    return np.asarray(before + after - max(before[-1], after[0]))


def _prefix_likelihoods(speaker: Ints, length: Floats, speaker_count: int) -> Floats:
    """The running log-likelihood of who takes each turn, and for how long."""
    ones = np.ones(len(speaker))
    turns_had = _total_before(ones, speaker)
    claim = turns_had + 1 / speaker_count
    # Whoever has the floor cannot take it.
    who = claim / (np.arange(len(speaker)) + 1 - np.r_[0, claim[:-1] + 1])
    followed = _total_before(ones[1:], speaker[:-1] * speaker_count + speaker[1:])
    who[1:] = (followed + TURNS_TO_LEARN_A_ROW * who[1:]) / (turns_had[:-1] + TURNS_TO_LEARN_A_ROW)

    usual, variance = _total_before(length, speaker) / (turns_had + 1), 1 + 1 / (turns_had + 1)
    how_long = -0.5 * ((length - usual) ** 2 / variance + np.log(variance))
    return np.append(0.0, np.cumsum(np.log(who) + how_long))


def _total_before(values: Floats, group: Ints) -> Floats:
    """The sum of the earlier values of the same group: ones for a b a a b → 0 0 1 2 1."""
    order = np.argsort(group, kind="stable")
    running = np.cumsum(values[order]) - values[order]
    totals = np.empty(len(values))
    totals[order] = running - running[np.searchsorted(group[order], group[order])]
    return totals
