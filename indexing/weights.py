"""The fitted weights of search and answers. `benchmarks.search_fitting` makes them."""

from collections.abc import Mapping
from functools import cache

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.meeting.record import Floats

WEIGHTS_FILE = WEIGHTS / "search.json"


class Weighing(msgspec.Struct, frozen=True):
    """A weight for each named feature."""

    weights: dict[str, float]
    bias: float = 0.0

    def scores(self, features: Mapping[str, Floats]) -> Floats:
        """Log odds."""
        table = np.array([features[name] for name in self.weights])
        return np.asarray(np.einsum("f,f...", list(self.weights.values()), table) + self.bias)

    def chances(self, features: Mapping[str, Floats]) -> Floats:
        return np.asarray((1 + np.tanh(self.scores(features) / 2)) / 2)


class AnswerWeights(msgspec.Struct, frozen=True):
    """Talk that is not in English goes unread."""

    passages: Weighing
    answerable: Weighing
    answerable_unread: Weighing
    terms: Weighing
    terms_unread: Weighing


class Weights(msgspec.Struct, frozen=True):
    credit: str
    excerpts: dict[str, Weighing]
    """For each kind of query."""
    hearings: Weighing
    answers: AnswerWeights


@cache
def shipped() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)
