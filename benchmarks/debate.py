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
from meetscope.hotspot.spots import A_DEBATE, HotSpots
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
    rows = list(map(rows_of, examples))
    choices = [["pace", talk, *chat] for talk in ("wording", "turns") for chat in ([], ["chat"])]
    return DebateModel(CREDIT, Variants.fit(rows, choices, inverse_penalty=0.002))


def hot_spots(call: Example, model: DebateModel, *, with_chat: bool) -> HotSpots:
    """Involvement is the shipped model's, which has learnt from no call."""
    reading, windows = reading_of(call), Windows.over(call.meeting)
    reading = reading if with_chat else replace(reading, chat=())
    inputs = Inputs(reading, windows, encode(excerpt_texts(call.meeting)))
    involvement = Detector().model.involvement(inputs, Signals.of(call.meeting, has_vectors=True))
    debate = model.scorer.probabilities(debate_features(reading, windows))
    return hot_spots_of(Scores(reading, windows, involvement, debate))


def figures(examples: Sequence[Example], found: list[HotSpots]) -> dict[str, str]:
    idle, argued, claimed = [], [], []
    for call, spots in zip(examples, found, strict=True):
        top = [(moment.start, moment.end) for moment in spots.hot_moments[:3]]
        idle.append((sum(is_mostly_in(*span, call.spans["small talk"]) for span in top), len(top)))
        debates = call.spans["debate"]
        argued.append((any(is_mostly_in(*span, debates) for span in top[:1]), bool(debates)))
        shown = [(m.start, m.end) for m in spots.hot_moments if m.debate >= A_DEBATE]
        claimed.append((sum(is_mostly_in(*span, debates) for span in shown), len(shown)))

    def area(rows: list[int]) -> float:
        truth = np.concatenate([rows_of(examples[n]).truth for n in rows])
        return roc_auc_score(truth, np.concatenate([found[n].debates for n in rows]))

    return {
        "Top three moments in small talk": ratio(examples, idle),
        "Top moment in a debate": ratio(examples, argued),
        "Moments called debates that are labelled so": ratio(examples, claimed),
        "Debate AUC": with_interval(examples, area, digits=3),
    }


def main() -> None:
    examples = calls()
    if "--save" in sys.argv:
        DEBATE_WEIGHTS.write_bytes(msgspec.json.encode(train(examples)))
        return
    models = list(map(train, without_each_fold(examples)))
    whole, silent = (
        figures(examples, [hot_spots(call, models[call.fold], with_chat=own) for call in examples])
        for own in (True, False)
    )
    print_table(
        [f"{len(examples)} calls", "With their chat", "Without"],
        [[name, whole[name], silent[name]] for name in whole],
    )


if __name__ == "__main__":
    main()
