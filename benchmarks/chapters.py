"""Chapters on ICSI and AMI, cross-validated, beside controls. `benchmarks.recap` saves the weights."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from nltk.tokenize import TextTilingTokenizer

from benchmarks.corpora import encode, print_table, remember
from benchmarks.labelled import AMI, ICSI, ICSI_AS_ZOOM, Example, ami, calls, icsi
from benchmarks.targets import after_boundary, opens
from benchmarks.unseen import reading_of, without_each_fold
from meetscope.language.tokens import STOP_WORDS
from meetscope.learning.linear import Rows, Variants
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.record import Floats
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.chapters import ChapterModel, chapter_features, pick_chapters
from meetscope.structure.turns import transitions

BASIC = ["words", "turns", "pauses", "place", "chat"]
CHOICES = [[*BASIC, "wording", "meaning"], [*BASIC, "wording"], BASIC]
THRESHOLD = 0.42


@cache
def with_chapters() -> list[Example]:
    return [example for example in (*calls(), *icsi(), *ami()) if example.chapters]


@cache
def rows_of(example: Example) -> Rows:
    """The sentences next to a boundary are neither right nor wrong."""
    features = chapter_features(reading_of(example), encode(excerpt_texts(example.meeting)))
    return Rows(features, opens(example), opens(example) | ~after_boundary(example, -15, 15))


def train(examples: Sequence[Example], choices: Sequence[list[str]]) -> ChapterModel:
    rows = list(map(rows_of, examples))
    return ChapterModel(Variants.fit(rows, choices, inverse_penalty=0.05), THRESHOLD)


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
    errors = [window_errors(e.boundaries, found, e.meeting.duration) for e, found in results]
    hits = sum(matched(example.boundaries, found) for example, found in results)
    true = sum(len(example.boundaries) for example, _ in results)
    claimed = sum(len(found) for _, found in results)
    return *np.mean(errors, axis=0), hits / true, hits / max(claimed, 1)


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
    models = [train(seen, CHOICES[:1]) for seen in without_each_fold(with_chapters())]

    def ours(example: Example) -> list[float]:
        model = models[example.fold]
        chances = model.scorer.probabilities(rows_of(example).features)
        chapters = pick_chapters(reading_of(example), chances, model.threshold)
        return [example.sentences.spans.start[own.start] for own in chapters[1:]]

    for corpus in (ICSI, ICSI_AS_ZOOM, AMI):
        chosen = [example for example in with_chapters() if example.corpus == corpus]
        usual = np.sum([e.meeting.duration for e in chosen]) / np.sum(
            [len(e.chapters) for e in chosen]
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
