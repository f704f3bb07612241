"""The default hot-spot model: score each utterance, pool the scores, then score each window."""

import hashlib
import os
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from assets import WEIGHTS
from hotspot.inputs import Inputs, Sight
from hotspot.moments import HotSpots, find_moments
from hotspot.windows import Windows
from meeting.encoder import Vectors
from meeting.errors import MeetscopeError
from meeting.linear import Linear, sigmoid
from meeting.record import Meeting
from meeting.wording import wording_scores

WEIGHTS_FILE = WEIGHTS / "hot_spots.json"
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
    stamp: str = ""

    def hot_spots(self, meeting: Meeting, vectors: Vectors | None) -> HotSpots:
        """`vectors` are the excerpts', if the meeting has been encoded."""
        inputs = Inputs(meeting, Windows.over(meeting), vectors)
        return self.score(inputs, Sight.of(meeting, has_vectors=vectors is not None))

    def score(self, inputs: Inputs, sight: Sight) -> HotSpots:
        meeting, windows, variant = inputs.meeting, inputs.windows, self.variants[sight.name]
        wording = wording_scores(inputs.grams, self.wording[sight.style] if sight.wording else {})
        topic = inputs.topics @ self.topic if sight.topic else np.zeros(len(windows))
        of_utterances = inputs.for_utterances(wording)
        involvement = variant.utterances.log_odds(of_utterances)
        involvement[~meeting.by_people(meeting.utterances)] = -20
        of_windows = inputs.for_windows(involvement, wording, topic)
        has_talk = windows.touch(meeting.utterances)
        probabilities = sigmoid(variant.windows.log_odds(of_windows)) * has_talk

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
            variant.threshold,
            find_moments(meeting, windows, probabilities, involvement, causes),
        )


def load_model(path: Path) -> Model:
    try:
        data = path.read_bytes()
        model = msgspec.json.decode(data, type=Model)
    except (OSError, msgspec.DecodeError) as error:
        raise MeetscopeError(
            f"{path} is not a hot-spot model from `meetscope train`: {error}"
        ) from error
    return msgspec.structs.replace(model, stamp=hashlib.sha256(data).hexdigest()[:12])


@cache
def shipped_model() -> Model:
    return load_model(Path(os.environ.get("MEETSCOPE_HOT_SPOT_MODEL") or WEIGHTS_FILE))
