"""Debates and hot moments on real calls, cross-validated by series. `--save` writes the weights."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.ami_labels import Span
from benchmarks.corpora import encode, print_table
from benchmarks.labelled import Example, calls
from benchmarks.unseen import CREDIT, ratio, reading_of, with_interval, without_each_fold
from meetscope.hotspot.debate import DEBATE_WEIGHTS, DebateModel, debate_features
from meetscope.hotspot.detectors import Detector
from meetscope.hotspot.inputs import Inputs, Signals
from meetscope.hotspot.moments import Scores, hot_spots_of
from meetscope.hotspot.spots import HotSpots
from meetscope.hotspot.windows import LENGTH, Windows
from meetscope.learning.linear import Rows, Variants
from meetscope.meeting.excerpts import excerpt_texts


def is_mostly_in(start: float, end: float, spans: list[Span]) -> bool:
    return (
        sum(max(min(end, last) - max(start, first), 0) for first, last in spans)
        >= (end - start) / 2
    )


@cache
def rows_of(call: Example) -> Rows:
    """With the features for English, and those for other languages."""
    reading, windows = reading_of(call), Windows.over(call.meeting)
    features = debate_features(reading, windows) | debate_features(
        replace(reading, tags=None), windows
    )
    truth = [is_mostly_in(start, start + LENGTH, call.spans["debate"]) for start in windows.start]
    return Rows(features, np.array(truth))


def train(examples: Sequence[Example]) -> DebateModel:
    rows, choices = list(map(rows_of, examples)), [["pace", "wording"], ["pace", "turns"]]
    return DebateModel(CREDIT, Variants.fit(rows, choices, inverse_penalty=0.001))


def hot_spots(call: Example, model: DebateModel) -> HotSpots:
    """Involvement is the shipped model's, which has learnt from no call."""
    reading, windows = reading_of(call), Windows.over(call.meeting)
    inputs = Inputs(reading, windows, encode(excerpt_texts(call.meeting)))
    involvement = Detector().model.involvement(inputs, Signals.of(call.meeting, has_vectors=True))
    debate = model.scorer.probabilities(debate_features(reading, windows))
    return hot_spots_of(Scores(reading, windows, involvement, debate))


def main() -> None:
    examples = calls()
    if "--save" in sys.argv:
        DEBATE_WEIGHTS.write_bytes(msgspec.json.encode(train(examples)))
        return
    models = list(map(train, without_each_fold(examples)))
    found = [hot_spots(call, models[call.fold]) for call in examples]
    idle, argued = [], []
    for call, spots in zip(examples, found, strict=True):
        top = [(moment.start, moment.end) for moment in spots.hot_moments[:3]]
        idle.append((sum(is_mostly_in(*span, call.spans["small talk"]) for span in top), len(top)))
        debates = call.spans["debate"]
        argued.append((any(is_mostly_in(*span, debates) for span in top[:1]), bool(debates)))

    def area(rows: list[int]) -> float:
        truth = np.concatenate([rows_of(examples[n]).truth for n in rows])
        return roc_auc_score(truth, np.concatenate([found[n].debates for n in rows]))

    print_table(
        [f"{len(examples)} calls", "Figure"],
        [
            ["Top three moments in small talk", ratio(examples, idle)],
            ["Top moment in a debate", ratio(examples, argued)],
            ["Debate AUC", with_interval(examples, area, digits=3)],
        ],
    )


if __name__ == "__main__":
    main()
