"""The default hot-spot model: score each utterance, pool the scores, then score each window."""

import msgspec
import numpy as np

from meetscope.hotspot.inputs import Inputs, Signals
from meetscope.hotspot.moments import HotSpots, find_moments
from meetscope.learning.linear import Linear, sigmoid
from meetscope.learning.wording import wording_scores
from meetscope.meeting.record import Floats

_NOTABLE = 0.15
"""Log odds that a group of features must add to be given as a reason."""


class Variant(msgspec.Struct, frozen=True):
    """The model for one kind of source."""

    utterances: Linear
    windows: Linear
    threshold: float


class Model(msgspec.Struct, frozen=True):
    credit: str
    wording: dict[str, dict[str, float]]
    """Weights of words and word pairs, for verbatim transcripts and for tidied ones."""
    topic: list[float]
    variants: dict[str, Variant]

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self)

    def score(
        self, inputs: Inputs, signals: Signals, instead: tuple[Floats, float] | None = None
    ) -> HotSpots:
        """Another model's probabilities and threshold can stand `instead` of this one's."""
        meeting, windows, variant = inputs.meeting, inputs.windows, self.variants[signals.name]
        wording = wording_scores(
            inputs.grams, self.wording[signals.style] if signals.wording else {}
        )
        topic = inputs.topics @ self.topic if signals.topic else np.zeros(len(windows))
        of_utterances = inputs.for_utterances(wording)
        involvement = variant.utterances.log_odds(of_utterances)
        involvement[~meeting.by_people(meeting.utterances)] = -20
        of_windows = inputs.for_windows(involvement, wording, topic)
        has_talk = windows.touch(meeting.utterances)
        probabilities, threshold = instead or (
            sigmoid(variant.windows.log_odds(of_windows)),
            variant.threshold,
        )
        probabilities = probabilities * has_talk

        by_line = variant.utterances.by_group(of_utterances)
        by_window = variant.windows.by_group(of_windows)
        line_weight = sum(weight for _, weight in variant.windows.terms["length"].values())

        def causes(window: int, line: int) -> list[str]:
            gains = {group: line_weight * scores[line] for group, scores in by_line.items()}
            for group, scores in by_window.items():
                gains[group] = gains.get(group, 0) + scores[window]
            return sorted((g for g in gains if gains[g] > _NOTABLE), key=lambda g: -gains[g])

        return HotSpots(
            windows.start.tolist(),
            probabilities.round(4).tolist(),
            threshold,
            find_moments(meeting, windows, probabilities, involvement, causes),
        )
