"""Word error rate and diarization error, as the corpus notes define them."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from meetscope.language.fillers import FILLED_PAUSES
from meetscope.language.tokens import tokens
from meetscope.meeting.record import Flags, Spans

_STEP, _COLLAR = 0.01, 0.25


def word_errors(reference: str, heard: str) -> tuple[int, int]:
    """Errors, and reference words. Case, punctuation and fillers are dropped."""
    ours, theirs = (
        [t for word in text.split() for t in tokens(word) if t not in FILLED_PAUSES]
        for text in (heard, reference)
    )
    return Levenshtein.distance(theirs, ours), len(theirs)


def speaker_errors(reference: Spans, found: Spans) -> tuple[float, float]:
    """Seconds missed, invented or confused, and seconds of speech; overlap counts, a collar does not."""
    times = np.arange(0, max(reference.end.max(), found.end.max(initial=0)), _STEP)

    def grid(spans: Spans) -> Flags:
        cells = np.zeros((spans.speaker.max(initial=0) + 1, len(times)), bool)
        for start, end, speaker in spans.rows():
            cells[speaker, round(start / _STEP) : round(end / _STEP)] = True
        return cells

    is_scored = np.ones(len(times), bool)
    for edge in np.r_[reference.start, reference.end]:
        is_scored[max(round((edge - _COLLAR) / _STEP), 0) : round((edge + _COLLAR) / _STEP)] = False
    theirs, ours = grid(reference)[:, is_scored], grid(found)[:, is_scored]
    shared = theirs * 1.0 @ ours.T
    right = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return _STEP * (
        np.maximum(theirs.sum(axis=0), ours.sum(axis=0)).sum() - right
    ), _STEP * theirs.sum()
