"""How far apart any two minutes are in their pattern of turns (Renals and Ellis, Figure 1, right)."""

import numpy as np

from meetscope.meeting.record import Floats
from meetscope.structure.turns import FRAME, Transitions

MINUTE = 60.0
LEAST_TALK = 3.0
"""Seconds. A minute with less is silent."""


def turn_distances(turns: Transitions, minutes: int) -> Floats:
    """Symmetric KL divergence between the minutes' transition matrices; NaN for a silent minute.

    Each row of a matrix is smoothed with one count spread over its cells, and weighs as much as
    its speaker talks: D(p‖q) = Σᵢ p(i) Σⱼ p(j|i) log(p(j|i) / q(j|i)).
    """
    size = turns.speaker_count
    minute = np.minimum(turns.time // MINUTE, minutes - 1).astype(np.int64)
    # Most of the size² cells never occur. One column a row stands for all of that row's unused cells.
    cells, column = np.unique(turns.cell, return_inverse=True)
    row = np.r_[cells // size, np.arange(size)]
    stands_for = np.r_[np.ones(len(cells)), size - np.bincount(cells // size, minlength=size)]

    counts = np.bincount(minute * len(row) + column, minlength=minutes * len(row))
    smoothed = counts.reshape(minutes, -1) + 1 / size
    row_counts = np.bincount(minute * size + turns.source, minlength=minutes * size)
    row_totals = row_counts.reshape(minutes, size) + 1.0

    log_conditional = np.log(smoothed / row_totals[:, row])
    joint = stands_for * smoothed / row_totals.sum(axis=1, keepdims=True)
    cross = joint @ log_conditional.T
    divergence = np.diag(cross)[:, None] - cross
    distances = np.maximum(divergence + divergence.T, 0)

    silent = np.bincount(minute, minlength=minutes) * FRAME < LEAST_TALK
    distances[silent] = distances[:, silent] = np.nan
    return np.asarray(distances)
