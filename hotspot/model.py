"""The default hot-spot model: score each utterance, pool the scores, then score each window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from meetscope.hotspot.inputs import Inputs, Signals
from meetscope.learning.linear import Linear
from meetscope.learning.wording import wording_scores
from meetscope.meeting.record import Floats

_NOTABLE = 0.15
"""Log odds that a group of features must add to be given as a reason."""


@dataclass(frozen=True, eq=False)
class Involvement:
    probabilities: Floats
    """By window."""
    threshold: float
    of_utterances: Floats
    """Log odds."""
    causes: Callable[[int, float], Sequence[str]]
    """The groups of features that raise a window's score, and that of the line at a time."""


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

    def involvement(self, inputs: Inputs, signals: Signals) -> Involvement:
        meeting, windows, variant = inputs.meeting, inputs.windows, self.variants[signals.name]
        wording = wording_scores(
            inputs.grams, self.wording[signals.style] if signals.wording else {}
        )
        topic = inputs.topics @ self.topic if signals.topic else np.zeros(len(windows))
        of_utterances = inputs.for_utterances(wording)
        log_odds = variant.utterances.log_odds(of_utterances)
        log_odds[~meeting.by_people(meeting.utterances)] = -20
        of_windows = inputs.for_windows(log_odds, wording, topic)

        by_line = variant.utterances.by_group(of_utterances)
        by_window = variant.windows.by_group(of_windows)
        line_weight = sum(weight for _, weight in variant.windows.terms["length"].values())

        def causes(window: int, time: float) -> list[str]:
            line = max(int(np.searchsorted(meeting.utterances.start, time, side="right")) - 1, 0)
            gains = {group: line_weight * scores[line] for group, scores in by_line.items()}
            for group, scores in by_window.items():
                gains[group] = gains.get(group, 0) + scores[window]
            return sorted((g for g in gains if gains[g] > _NOTABLE), key=lambda g: -gains[g])

        probabilities = variant.windows.probabilities(of_windows)
        return Involvement(probabilities, variant.threshold, log_odds, causes)
