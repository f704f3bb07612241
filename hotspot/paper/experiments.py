"""The paper's Table 2, Figure 3 and word experiments, cross-validated by meeting."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from meetscope.errors import MeetscopeError
from meetscope.hotspot.corpus import Labelled
from meetscope.hotspot.paper.fusion import Case, PaperModel, as_columns, fit_regression
from meetscope.hotspot.paper.networks import WordNetwork
from meetscope.hotspot.paper.words import POOLINGS, UNADAPTED, Embed, pooled
from meetscope.hotspot.scoring import folds, unweighted_average_recall
from meetscope.hotspot.windows import Windows
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Rows
from meetscope.meeting.record import Flags
from meetscope.meeting.recording import is_recording

PUBLISHED = {
    ("prosody",): 62.0,
    ("activity",): 68.0,
    ("words",): 70.5,
    ("activity", "words"): 71.7,
    ("words", "prosody"): 72.2,
    ("activity", "prosody"): 68.4,
    ("activity", "words", "prosody"): 72.6,
    ("laughter",): 75.1,
    ("activity", "words", "laughter"): None,
    ("activity", "words", "prosody", "laughter"): 77.5,
}
"""Table 2 (each set alone, each left out, and all), then the bars that Figure 3 adds."""
Classify = Callable[[list[int], list[int]], Flags]
"""Trains on the first meetings, and calls each window of the second hot or not."""


@dataclass(frozen=True)
class Result:
    name: str
    measured: float | None
    published: float | None


class Experiments:
    def __init__(
        self,
        corpus: Sequence[Labelled],
        audio: Path | None,
        embed: Embed,
        on_meeting: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._embed, self._cases, self._labels = embed, [], []
        for labelled in corpus:
            windows = Windows(labelled.windows.start[labelled.is_scored])
            channels = channels_of(labelled.meeting.title, audio) if audio else []
            self._cases.append(Case.of(labelled.meeting, windows, channels, embed))
            self._labels.append(labelled.is_hot[labelled.is_scored])
            on_meeting(labelled.meeting.title)
        has_audio = all(case.prosody for case in self._cases)
        self._combinations = [sets for sets in PUBLISHED if has_audio or "prosody" not in sets]

    def model(self, meetings: Sequence[int] | None = None) -> PaperModel:
        chosen = range(len(self._cases)) if meetings is None else meetings
        return PaperModel.fit(
            [self._cases[n] for n in chosen], [self._labels[n] for n in chosen], self._combinations
        )

    def fusions(self) -> Iterator[Result]:
        models = {
            test[0]: self.model(training) for training, test in folds(range(len(self._cases)))
        }
        for sets, published in PUBLISHED.items():

            def classify(_: list[int], test: list[int], sets: Sequence[str] = sets) -> Flags:
                return np.concatenate(
                    [models[test[0]].probabilities(self._cases[n], sets) >= 0.5 for n in test]
                )

            yield Result(
                " + ".join(sets),
                self._recall(classify) if sets in self._combinations else None,
                published,
            )

    def words(self) -> Iterator[Result]:
        yield Result("TF-IDF, 10,000 n-grams", self._recall(self._tf_idf), 59.8)
        for pooling in POOLINGS:
            vectors = [case.vectors[pooling] for case in self._cases]
            yield Result(
                f"adapted, by utterance, {pooling} pooling",
                self._regression(vectors),
                70.5 if pooling == "L2" else None,
            )
        yield Result("adapted, by utterance, L2, the network", self._recall(self._network), 65.2)

    def embeddings(self) -> Iterator[Result]:
        """On every eighth window: all of them would take hours of a processor."""
        step = 8
        pieces = [case.pieces[::step] for case in self._cases]
        kinds = {
            "adapted, by utterance": [case.vectors["L2"][::step] for case in self._cases],
            "unadapted, by utterance": [
                pooled(own, UNADAPTED, self._embed)["L2"] for own in pieces
            ],
            "unadapted, by window": [
                pooled([[" ".join(w)] for w in own], UNADAPTED, self._embed)["mean"]
                for own in pieces
            ],
        }
        for name, vectors in kinds.items():
            yield Result(f"{name} (every eighth window)", self._regression(vectors, step), None)

    def _regression(self, vectors: list[Vectors], step: int = 1) -> float:
        def classify(training: list[int], test: list[int]) -> Flags:
            rows = [
                Rows({"words": as_columns(vectors[n])}, self._labels[n][::step]) for n in training
            ]
            fitted = fit_regression(rows, ["words"])
            return (
                fitted.log_odds({"words": as_columns(np.concatenate([vectors[n] for n in test]))})
                >= 0
            )

        return self._recall(classify, step)

    def _tf_idf(self, training: list[int], test: list[int]) -> Flags:
        """The idf takes each utterance for a document, and a window is then weighed by it."""
        utterances = [
            text for n in training for window in self._cases[n].pieces[::4] for text in window
        ]
        weights = TfidfVectorizer(ngram_range=(1, 3), max_features=10_000).fit(utterances)
        known, unknown = (
            weights.transform(" ".join(w) for n in ns for w in self._cases[n].pieces)
            for ns in (training, test)
        )
        return np.asarray(
            LogisticRegression(class_weight="balanced")
            .fit(known, self._truth(training))
            .predict(unknown)
        )

    def _network(self, training: list[int], test: list[int]) -> Flags:
        known, unknown = (
            np.concatenate([self._cases[n].vectors["L2"] for n in ns]) for ns in (training, test)
        )
        return WordNetwork(known, self._truth(training)).predict(unknown)

    def _recall(self, classify: Classify, step: int = 1) -> float:
        splits = list(folds(range(len(self._cases))))
        truth = np.concatenate([self._truth(test, step) for _, test in splits])
        return unweighted_average_recall(
            truth, np.concatenate([classify(*split) for split in splits])
        )

    def _truth(self, meetings: list[int], step: int = 1) -> Flags:
        return np.concatenate([self._labels[n][::step] for n in meetings])


def channels_of(name: str, audio: Path) -> list[Path]:
    """`Bmr005/chan0.sph` and the like, or else `Bmr005.interaction.wav`."""
    channels = sorted(filter(is_recording, audio.glob(f"**/{name}/*"))) or sorted(
        filter(is_recording, audio.glob(f"**/{name}.*"))
    )
    if not channels:
        raise MeetscopeError(
            f"{audio} has no recording of {name}: neither {name}/chan0.wav nor {name}.wav."
        )
    return channels


def report(experiments: Experiments) -> Iterator[str]:
    """Markdown tables, the first with Figure 3's bars."""
    for title, results in (
        ("Feature sets", experiments.fusions()),
        ("Words alone", experiments.words()),
        ("Embeddings", experiments.embeddings()),
    ):
        yield f"\n| {title} | UAR | Paper | Above chance |\n| --- | --- | --- | --- |"
        for result in results:
            measured = "not measured" if result.measured is None else f"{result.measured:.1f}"
            bar = "█" * round(max((result.measured or 0) - 50, 0) / 2)
            yield f"| {result.name} | {measured} | {result.published or ''} | {bar} |"
