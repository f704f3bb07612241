"""Where chapters start: a learned score for every sentence, and the peaks of that score."""

from itertools import pairwise

import msgspec
import numpy as np

from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Groups, Variants, total_near
from meetscope.learning.reading import Reading
from meetscope.meeting.record import Floats
from meetscope.structure.topic_cues import chat_features, wording_features
from meetscope.structure.topic_shifts import shift_features

_LEAST_WORDS = 25
_CLEARANCE, _REACH = 110.0, 45.0
"""Seconds between chapters, and over which a boundary's chance is summed, in a meeting of an hour."""
_LEAST_OPENING, _LEAST_CLOSING = 25.0, 50.0
"""Seconds of small talk that make a chapter."""


class ChapterModel(msgspec.Struct, frozen=True):
    scorer: Variants
    threshold: float


def chapter_features(reading: Reading, vectors: Vectors | None) -> Groups:
    sentences = reading.sentences
    groups = shift_features(sentences, vectors)
    groups["chat"] = chat_features(sentences.spans.start, reading.chat)
    if reading.tags:
        groups["wording"] = wording_features(sentences, reading.tags)
    return groups


def pick_chapters(reading: Reading, chances: Floats, threshold: float) -> list[range]:
    """Each chapter's sentences. Cut at the likeliest stretch, keep clear of it, and go on."""
    sentences, business = reading.sentences, reading.business
    start, end = sentences.spans.start, sentences.spans.end.max()
    # A ten-minute meeting has shorter chapters than one of an hour, and each is as worth finding.
    scale = float(np.clip((end - start[0]) / 3600, 0.1, 1.5)) ** 0.5
    mass = total_near(chances, start, -_REACH * scale, _REACH * scale)
    words = np.r_[0, np.cumsum(sentences.lengths)]

    cuts = [0, len(start)]
    is_free = np.isin(np.arange(len(start)), business)
    is_free &= np.minimum(start - start[0], end - start) > 25
    if business:
        if start[business.start] - start[0] > _LEAST_OPENING:
            cuts.append(business.start)
        if business.stop < len(start) and end - start[business.stop] > _LEAST_CLOSING:
            cuts.append(business.stop)
    for cut in cuts[2:]:
        is_free &= np.abs(start - start[cut]) > _CLEARANCE * scale
    order = np.argsort(-mass * chances, kind="stable")
    for sentence in order[mass[order] >= threshold * scale].tolist():
        if is_free[sentence] and np.abs(words[cuts] - words[sentence]).min() >= _LEAST_WORDS:
            cuts.append(sentence)
            is_free &= np.abs(start - start[sentence]) > _CLEARANCE * scale
    return [range(first, last) for first, last in pairwise(sorted(cuts))]
