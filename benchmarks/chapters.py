"""Chapters on ICSI and AMI, cross-validated, beside controls. `--save` writes the shipped weights."""

import csv
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from nltk.tokenize import TextTilingTokenizer

from benchmarks import ami_labels
from benchmarks.corpora import CORPORA, encode, print_table, remember, unpacked
from meetscope.language.tokens import STOP_WORDS
from meetscope.learning.linear import Groups, Linear, Rows
from meetscope.learning.sentences import Sentences
from meetscope.learning.wording import everyday_grams, fit_wording
from meetscope.meeting.degrade import as_captions
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Flags, Floats, Meeting
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.chapters import WEIGHTS_FILE, ChapterModel, pick_boundaries
from meetscope.structure.topic_shifts import shift_features
from meetscope.structure.turns import transitions

CREDIT = (
    "Trained on topic labels of ICSI (Janin et al. 2003) and AMI (Carletta et al. 2005), CC BY 4.0."
)
FOLDS = 5
BASIC = ["words", "turns", "pauses", "place"]


@dataclass(frozen=True, eq=False)
class Example:
    corpus: str
    fold: int
    meeting: Meeting
    truth: list[float]

    @cached_property
    def sentences(self) -> Sentences:
        return Sentences.of(self.meeting)

    @cached_property
    def shifts(self) -> Groups:
        return shift_features(self.sentences, encode(excerpt_texts(self.meeting)))

    def within(self, begin: float, end: float) -> Flags:
        """The sentences that start this long after a true boundary."""
        lags = self.sentences.spans.start[:, None] - np.array(self.truth)
        return ((begin <= lags) & (lags <= end)).any(axis=1)

    @cached_property
    def opens(self) -> Flags:
        """The first sentence with a few words at each boundary."""
        start = self.sentences.spans.start
        worded = np.flatnonzero(self.sentences.lengths >= 3)
        firsts = worded[
            np.minimum(np.searchsorted(start[worded], np.array(self.truth) - 2), len(worded) - 1)
        ]
        return np.isin(np.arange(len(start)), firsts)


def load_examples() -> list[Example]:
    starts = defaultdict(list)
    with (CORPORA / "icsi-topics.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["level"] == "1":
                starts[row["meeting"]].append(float(row["start"]))
    examples = []
    for n, (name, times) in enumerate(sorted(starts.items())):
        meeting = read_meeting(unpacked("icsi") / f"{name}.mrt")
        examples += [
            Example("ICSI", n % FOLDS, meeting, sorted(times)[1:]),
            Example("ICSI as Zoom cues", n % FOLDS, as_captions(meeting), sorted(times)[1:]),
        ]
    names = ami_labels.names("topics", "topic")
    teams = sorted({name[:6] for name in names})
    return examples + [
        Example(
            "AMI",
            teams.index(name[:6]) % FOLDS,
            ami_labels.meeting(name),
            ami_labels.topic_starts(name)[1:],
        )
        for name in names
    ]


def train(
    examples: Sequence[Example], vocabulary: list[str], variants: Sequence[list[str]]
) -> ChapterModel:
    def fit_cues(chosen: Sequence[Example]) -> ChapterModel:
        lines = [grams for example in chosen for grams in example.sentences.grams]
        opens = np.concatenate([e.opens + 0.3 * e.within(-2, 12) for e in chosen])
        closes = np.concatenate([e.within(-20, -2) * 1.0 for e in chosen])
        return ChapterModel(
            CREDIT,
            fit_wording(lines, opens, vocabulary),
            fit_wording(lines, closes, vocabulary),
            {},
            0,
        )

    # The cue scores that the regression learns from must come from meetings it has not seen.
    folds = {example.fold for example in examples}
    without = {fold: fit_cues([e for e in examples if e.fold != fold]) for fold in folds}
    rows = [
        Rows(
            without[e.fold].with_cues(e.sentences, e.shifts), e.opens, e.opens | ~e.within(-15, 15)
        )
        for e in examples
    ]
    fitted = {
        "+".join(groups): Linear.fit(rows, groups, inverse_penalty=0.05) for groups in variants
    }
    model = msgspec.structs.replace(fit_cues(examples), variants=fitted)

    full = fitted["+".join(variants[0])]
    likely = [
        (e, 1 / (1 + np.exp(-full.log_odds(own.features))))
        for e, own in zip(examples, rows, strict=True)
        if e.corpus != "AMI"
    ]

    def weaker_side(threshold: float) -> float:
        _, _, recall, precision = score(
            [(e, pick_boundaries(e.sentences, p, threshold)) for e, p in likely]
        )
        return min(recall, precision)

    return msgspec.structs.replace(
        model, threshold=max([step / 50 for step in range(10, 28)], key=weaker_side)
    )


def window_errors(truth: list[float], found: list[float], duration: float) -> tuple[float, float]:
    """Pk and WindowDiff on one-second steps, the window half the mean true chapter."""
    seconds = np.arange(int(duration))
    window = round(len(seconds) / (len(truth) + 1) / 2)

    def counts(boundaries: list[float]) -> Floats:
        segment = np.searchsorted(sorted(boundaries), seconds, side="right")
        return segment[window:] - segment[:-window]

    ours, theirs = counts(found), counts(truth)
    return float(((ours > 0) != (theirs > 0)).mean()), float((ours != theirs).mean())


def matched(truth: list[float], found: list[float]) -> int:
    """One to one, within two minutes. On a line, taking the earliest partner is optimal."""
    left, count = sorted(found), 0
    for boundary in truth:
        left = [time for time in left if time >= boundary - 120]
        if left and left[0] <= boundary + 120:
            left, count = left[1:], count + 1
    return count


def score(results: Sequence[tuple[Example, list[float]]]) -> tuple[float, float, float, float]:
    pk, window_diff = np.mean(
        [window_errors(e.truth, found, e.meeting.duration) for e, found in results], axis=0
    )
    hits = sum(matched(example.truth, found) for example, found in results)
    true, claimed = sum(len(e.truth) for e, _ in results), sum(len(found) for _, found in results)
    return pk, window_diff, hits / true, hits / max(claimed, 1)


@remember
def text_tiling(texts: list[str], starts: list[float]) -> list[float]:
    """nltk's, with paragraphs of about 100 words, since it takes time quadratic in their number."""
    paragraphs, times = [""], [0.0]
    for text, start in zip(texts, starts, strict=True):
        if len(paragraphs[-1]) > 500:
            paragraphs.append("")
            times.append(start)
        paragraphs[-1] += f"{text} "
    tiles = TextTilingTokenizer(w=50, k=10, stopwords=STOP_WORDS).tokenize("\n\n".join(paragraphs))
    return [
        times[n]
        for n in np.cumsum([len(tile.strip().split("\n\n")) for tile in tiles])[:-1]
        if n < len(times)
    ]


def main() -> None:
    examples = load_examples()
    by_corpus = {
        name: [e for e in examples if e.corpus == name]
        for name in ("ICSI", "ICSI as Zoom cues", "AMI")
    }
    icsi, ami = (
        set(everyday_grams([e.meeting for e in by_corpus[name]])) for name in ("ICSI", "AMI")
    )
    vocabulary, full = sorted(icsi & ami), [*BASIC, "meaning", "cues"]
    if "--save" in sys.argv:
        model = train(examples, vocabulary, [full, [*BASIC, "cues"], BASIC])
        WEIGHTS_FILE.write_bytes(msgspec.json.encode(model))
        return
    models = [
        train([e for e in examples if e.fold != fold], vocabulary, [full]) for fold in range(FOLDS)
    ]

    def ours(e: Example) -> list[float]:
        model = models[e.fold]
        return pick_boundaries(
            e.sentences, model.probabilities(e.sentences, e.shifts), model.threshold
        )

    for corpus, chosen in by_corpus.items():
        usual = np.sum([e.meeting.duration for e in chosen]) / np.sum(
            [len(e.truth) + 1 for e in chosen]
        )
        methods = {
            "Meetscope": ours,
            "No boundaries": lambda e: [],
            "Evenly spaced": lambda e, usual=usual: list(
                np.linspace(0, e.meeting.duration, round(e.meeting.duration / usual) + 1)[1:-1]
            ),
            "Two fixed cuts": lambda e: [90, e.meeting.duration - 200],
            "BIC on turns": lambda e: turn_boundaries(
                transitions(e.meeting), default_penalty(e.meeting)
            ),
            "TextTiling (nltk)": lambda e: text_tiling(
                e.sentences.texts, e.sentences.spans.start.tolist()
            ),
        }
        rows = []
        for name, method in methods.items():
            pk, window_diff, recall, precision = score([(e, method(e)) for e in chosen])
            rows.append(
                [name, f"{pk:.3f}", f"{window_diff:.3f}", f"{recall:.0%}", f"{precision:.0%}"]
            )
        print_table(
            [f"{corpus}, {len(chosen)} meetings", "Pk", "WindowDiff", "Matched", "Precision"], rows
        )


if __name__ == "__main__":
    main()
