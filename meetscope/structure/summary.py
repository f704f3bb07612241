"""A summary: the few quotations that together hold most of what the minutes would say."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from meetscope.language.patterns import deferred
from meetscope.language.tokens import content_terms
from meetscope.learning.linear import sigmoid
from meetscope.learning.sentences import Quote
from meetscope.structure.acts import Act, acts_of
from meetscope.structure.clauses import faults, flaws, parts_a_condition, runs, text_of, word_count
from meetscope.structure.quotes import Quotable

MOST_POINTS, MOST_WORDS = 8, 198
_LENGTHS = range(8, 35)
_SHORTLIST = 30
_IDLE = deferred(
    r"^(?:if|once|when|maybe)\b|\bi (?:was|guess|feel|don't know)\b"
    r"|\b(?:agenda|slides?|screen|can see|questions?)\b",
    re.IGNORECASE,
)
"""It supposes, muses or points, and reports nothing."""
_COST_OF_A_FLAW = 0.3
_WORDS_A_POINT_COSTS = 40
"""Beyond its own, since there is room for only a few."""
_SAME_CHAPTER = 0.85
"""What a point keeps of its worth for each that its chapter has already."""


@dataclass(frozen=True)
class Point:
    """A stretch of clauses that could be quoted alone."""

    clauses: range
    chapter: int
    terms: set[str]
    words: int
    """With its chapter's title, which has to be read too."""
    heading: set[str]
    """The title's terms, which come with it and need no other point."""
    appeal: float

    def gain(self, worth: Mapping[str, float]) -> float:
        return self.appeal * sum(worth[term] for term in self.terms | self.heading)


def points_of(quotable: Quotable, chapters: Sequence[range], titles: Sequence[str]) -> list[Point]:
    reading, clauses = quotable.reading, quotable.clauses
    notable, language = np.ones(len(reading.sentences)), reading.meeting.language
    if reading.tags:
        chance = {tag: sigmoid(scores) for tag, scores in reading.tags.of_sentences.items()}
        notable = chance["highlight"] + chance["outcome"] * chance["decision"] / 2
        notable *= (1 - chance["opens topic"]) ** 2
    points = []
    for chapter, (own, title) in enumerate(zip(chapters, titles, strict=True)):
        for run in _shortlist(quotable, own):
            sentence, text = clauses[run.start].sentence, text_of(clauses, run)
            if word_count(text.split()) in _LENGTHS:
                words = word_count(f"{title or 'Part 1'} {text}".split())
                trouble = flaws(clauses, run) + (_trouble(text) if reading.tags else 0)
                terms, heading = (set(content_terms(one, language)) for one in (text, title))
                trouble += terms.isdisjoint(heading)  # it may be an aside
                appeal = notable[sentence] ** 0.2 * math.exp(-_COST_OF_A_FLAW * trouble)
                appeal /= words + _WORDS_A_POINT_COSTS
                points.append(Point(run, chapter, terms, words, heading, appeal))
    return points


def _shortlist(quotable: Quotable, chapter: range) -> list[range]:
    """Wording a quotation and judging it takes time, which most stretches are plainly not worth."""
    clauses, worth = quotable.clauses, quotable.worth_in_all

    def promise(run: range) -> float:
        told = sum(worth[term] for term in quotable.terms_of(run))
        return told * math.exp(-_COST_OF_A_FLAW * flaws(clauses, run))

    stretches = (
        run
        for run in runs(clauses, quotable.among(chapter), _LENGTHS[-1])
        if quotable.length(run) in _LENGTHS
        and not parts_a_condition(clauses, run)
        and not quotable.reading.is_small_talk[clauses[run.start].sentence]
    )
    return nlargest(_SHORTLIST, stretches, key=promise)


def _trouble(text: str) -> float:
    return faults(text) + len(_IDLE.findall(text)) + 2 * (Act.RUNS_THE_MEETING in acts_of(text))


def summary_of(quotable: Quotable, points: list[Point]) -> list[Quote]:
    """Take what adds the most for its length, and go on, preferring chapters not yet quoted."""
    worth, chosen = quotable.worth_in_all.copy(), list[Point]()
    while points and len(chosen) < MOST_POINTS:
        quoted = Counter(point.chapter for point in chosen)
        best = max(
            points, key=lambda point: point.gain(worth) * _SAME_CHAPTER ** quoted[point.chapter]
        )
        chosen.append(best)
        worth.update(dict.fromkeys(best.terms | best.heading, 0.0))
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
    worth = quotable.worth_in_all
    best = {point.chapter: point for point in sorted(points, key=lambda point: point.gain(worth))}
    return {chapter: quotable.quotes(point.clauses) for chapter, point in best.items()}
