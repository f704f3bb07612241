"""A summary: the few quotations that together hold most of what the minutes would say."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from meetscope.learning.linear import sigmoid
from meetscope.learning.sentences import Quote
from meetscope.structure.clauses import flaws, runs, text_of
from meetscope.structure.quotes import Quotable

MOST_POINTS, MOST_WORDS = 8, 195
_LENGTHS = range(8, 33)
_FAULTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # It leans on what came before.
        r"^(?:i think,? )?(?:it|they|that|th[eo]se|this(?! week)|he|she|which|or|if so|otherwise|yes|no|right"
        r"|the (?:second|third|other)|\w+ing|to|for|with|of)\b",
        # It runs the meeting, or asks, and tells nothing.
        r"\?|\b(?:agenda|slide|screen|chat|can see|next (?:topic|item|section|up)|talk about|ask|question)",
        # It has no verb.
        r"^(?!.*(?:\b(?:is|are|was|were|has|have|had|will|would|can|could|should|does|need|needs|want|\w+ed)\b|'))",
    )
]
_FLAWS_A_FAULT, _COST_OF_A_FLAW = 0.9, 0.25
_WORDS_A_POINT_COSTS = 28
"""Beyond its own, since there is room for only a few."""
_SAME_CHAPTER = 0.7
"""What a point keeps of its worth for each that its chapter has already."""


@dataclass(frozen=True)
class Point:
    """A stretch of clauses that could be quoted alone."""

    clauses: range
    chapter: int
    terms: set[str]
    words: int
    """With its chapter's title, which has to be read too."""
    appeal: float

    def gain(self, worth: Mapping[str, float]) -> float:
        return self.appeal * sum(worth[term] for term in self.terms)


def points_of(quotable: Quotable, chapters: Sequence[range], titles: Sequence[str]) -> list[Point]:
    reading, clauses = quotable.reading, quotable.clauses
    notable, faults = np.ones(len(reading.sentences)), []
    if reading.tags:
        chance = {tag: sigmoid(scores) for tag, scores in reading.tags.of_sentences.items()}
        notable = (chance["highlight"] + chance["outcome"] * chance["decision"] / 2) * (
            1 - chance["opens topic"]
        ) ** 2
        faults = _FAULTS
    points = []
    for chapter, own in enumerate(chapters):
        for run in runs(clauses, quotable.among(own), _LENGTHS[-1]):
            sentence, words = clauses[run.start].sentence, quotable.length(run)
            if words in _LENGTHS and not reading.is_small_talk[sentence]:
                text, words = text_of(clauses, run), words + len(titles[chapter].split())
                trouble = flaws(clauses, run) + _FLAWS_A_FAULT * sum(
                    bool(f.search(text)) for f in faults
                )
                appeal = (
                    notable[sentence] ** 0.4
                    * math.exp(-_COST_OF_A_FLAW * trouble)
                    / (words + _WORDS_A_POINT_COSTS)
                )
                points.append(Point(run, chapter, quotable.terms_of(run), words, appeal))
    return points


def summary_of(quotable: Quotable, points: list[Point]) -> list[Quote]:
    """Take what adds the most for its length, and go on, preferring chapters not yet quoted."""
    worth, chosen = _worth(quotable), list[Point]()
    while points and len(chosen) < MOST_POINTS:
        quoted = Counter(point.chapter for point in chosen)
        best = max(
            points, key=lambda point: point.gain(worth) * _SAME_CHAPTER ** quoted[point.chapter]
        )
        chosen.append(best)
        worth.update(dict.fromkeys(best.terms, 0.0))
        room = MOST_WORDS - sum(point.words for point in chosen)
        points = [
            point
            for point in points
            if point.words <= room
            and set(point.clauses).isdisjoint(best.clauses)
            and len(point.terms & best.terms) < len(point.terms) / 2
        ]
    chosen.sort(key=lambda point: point.clauses.start)
    return [quote for point in chosen for quote in quotable.quotes(point.clauses)]


def key_lines(quotable: Quotable, points: list[Point]) -> dict[int, list[Quote]]:
    """Each chapter's best point, by the chapter's number."""
    worth = _worth(quotable)
    best = {point.chapter: point for point in sorted(points, key=lambda point: point.gain(worth))}
    return {chapter: quotable.quotes(point.clauses) for chapter, point in best.items()}


def _worth(quotable: Quotable) -> defaultdict[str, float]:
    """A term that is worth noting ten times over is not worth ten others."""
    expected = defaultdict[str, float](float)
    for own in quotable.worth:
        for term, chance in own.items():
            expected[term] += chance
    return defaultdict(float, {term: total**0.6 for term, total in expected.items()})
