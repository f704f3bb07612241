"""Chapters on ICSI and AMI, cross-validated, beside controls. `benchmarks.recap` saves the weights."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from nltk.tokenize import TextTilingTokenizer

from benchmarks.corpora import encode, print_table, remember
from benchmarks.labelled import AMI, CALLS, ICSI, ICSI_AS_ZOOM, Example, ami, calls, icsi
from benchmarks.targets import after_boundary, opens
from benchmarks.unseen import reading_of, without_each_fold
from meetscope.language.tokens import STOP_WORDS
from meetscope.learning.linear import Columns, Rows, Variants
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.record import Floats
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.chapters import ChapterModel, Peaks, find_chapters, start_features
from meetscope.structure.topic_shifts import slot_tables
from meetscope.structure.turns import transitions

CHOICES = [["wording", "meaning"], ["wording"], []]
"""What a meeting may have, beyond the groups of features that all have."""
THRESHOLD = 0.425
NEAR, LIKELY = 60, 0.38
CALLS_COUNT = 3
"""Times over, when splits are learnt: laboratory meetings are four in five of the examples."""


@cache
def with_chapters() -> list[Example]:
    return [example for example in (*calls(), *icsi(), *ami()) if example.chapters]


def tables_of(example: Example) -> Columns:
    return slot_tables(example.sentences, encode(excerpt_texts(example.meeting)))


@cache
def start_rows(example: Example) -> Rows:
    """The sentences next to a boundary are neither right nor wrong."""
    features = start_features(reading_of(example), tables_of(example))
    return Rows(features, opens(example), opens(example) | ~after_boundary(example, -15, 15))


def split_rows(example: Example, starts: Variants) -> list[Rows]:
    """Peaks are taken by their chance alone. One is right if it finds a boundary that no other has."""
    chances = starts.probabilities(start_rows(example).features)
    peaks, rows = Peaks(reading_of(example), tables_of(example), chances), []
    start, unfound = example.sentences.spans.start, set(example.boundaries)

    def is_a_split(sentence: int, chapter: range) -> bool:
        for edge in {chapter.start, chapter.stop} - {0, len(start)}:
            unfound.difference_update([t for t in unfound if abs(t - start[edge]) <= NEAR])
        is_right = any(abs(time - start[sentence]) <= NEAR for time in unfound)
        rows.append(Rows(peaks.features(sentence, chapter), np.array([is_right])))
        return peaks.mass[sentence] >= LIKELY

    peaks.chapters(is_a_split)
    return rows * (CALLS_COUNT if example.corpus == CALLS else 1)


def train(examples: Sequence[Example], choices: Sequence[list[str]]) -> ChapterModel:
    basic = ["words", "turns", "pauses", "place", "chat"]
    rows = list(map(start_rows, examples))
    starts = Variants.fit(rows, [basic + own for own in choices], inverse_penalty=0.05)
    rows = [own for example in examples for own in split_rows(example, starts)]
    splits = Variants.fit(rows, [["split", *own] for own in choices], inverse_penalty=0.1)
    return ChapterModel(starts, splits, THRESHOLD)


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
        chapters = find_chapters(reading_of(example), tables_of(example), models[example.fold])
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
