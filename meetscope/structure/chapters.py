"""Where chapters start: a learned score for every sentence, and the peaks of that score."""

from functools import cache

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Groups, Linear, sigmoid, total_near
from meetscope.learning.sentences import Sentences
from meetscope.learning.wording import wording_scores
from meetscope.meeting.record import Floats
from meetscope.structure.topic_shifts import cue_features, shift_features

WEIGHTS_FILE = WEIGHTS / "chapters.json"
_LEAST_WORDS = 25


class ChapterModel(msgspec.Struct, frozen=True):
    credit: str
    opening: dict[str, float]
    closing: dict[str, float]
    variants: dict[str, Linear]
    """By the groups of features that they use, joined with `+`."""
    threshold: float

    def with_cues(self, sentences: Sentences, shifts: Groups) -> Groups:
        if sentences.meeting.language != ENGLISH:
            return shifts
        opening, closing = (
            wording_scores(sentences.grams, w) for w in (self.opening, self.closing)
        )
        return shifts | {"cues": cue_features(sentences, opening, closing)}

    def probabilities(self, sentences: Sentences, shifts: Groups) -> Floats:
        groups = self.with_cues(sentences, shifts)
        return sigmoid(self.variants["+".join(groups)].log_odds(groups))

    def boundaries(self, sentences: Sentences, vectors: Vectors | None) -> list[float]:
        """The starts of the second and later chapters."""
        if sentences.lengths.sum() < 2 * _LEAST_WORDS:
            return []
        probabilities = self.probabilities(sentences, shift_features(sentences, vectors))
        return pick_boundaries(sentences, probabilities, self.threshold)


@cache
def chapter_model() -> ChapterModel:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=ChapterModel)


def pick_boundaries(sentences: Sentences, probabilities: Floats, threshold: float) -> list[float]:
    """Take the likeliest stretch, cut at its likeliest sentence, keep clear of it, and go on."""
    start = sentences.spans.start
    length = sentences.spans.end.max() - start[0]
    # A ten-minute meeting has shorter chapters than one of an hour, and each is as worth finding.
    scale = float(np.clip(length / 3600, 0.1, 1.5))
    clearance, reach = 110 * scale**0.5, 45 * scale**0.5
    mass = total_near(probabilities, start, -reach, reach)
    words = np.r_[0, np.cumsum(sentences.lengths)]

    cuts = [0, len(start)]
    is_free = np.minimum(start - start[0], start[0] + length - start) > 25
    order = np.argsort(-mass * probabilities, kind="stable")
    for sentence in order[mass[order] >= threshold * scale**0.5].tolist():
        if is_free[sentence] and np.abs(words[cuts] - words[sentence]).min() >= _LEAST_WORDS:
            cuts.append(sentence)
            is_free &= np.abs(start - start[sentence]) > clearance
    return sorted(float(start[sentence]) for sentence in cuts[2:])
