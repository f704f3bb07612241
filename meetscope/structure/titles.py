"""Chapter titles: the one or two phrases that an agenda would most likely have used."""

import re
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import stem
from meetscope.learning.linear import Variants
from meetscope.meeting.record import Floats
from meetscope.structure.phrase_table import PhraseTable

_ASPECTS = {
    stem(word): word
    for word in """
    changes concerns demo design discussion feedback issues options plan proposal questions
    readiness results review scope status testing timeline updates
    """.split()
}
"""What an agenda puts after a subject, and what is no subject on its own."""
_PLURAL = re.compile(r"[^isu]s$")
_SHORTLIST = 12
_THRIFT = 5
"""Words added to each title's length, so that the shortest does not always win."""
_LONGER_IS_BETTER = 1.3
"""A phrase is worth its words to this power."""


def chapter_titles(table: PhraseTable, model: Variants) -> list[str]:
    """No two are the same. A chapter in which nothing is named has an empty one."""
    if not table.rows:
        return [""] * len(table.chapters)
    chances = model.probabilities(table.features)
    if table.reading.meeting.language == ENGLISH:
        chances = np.where(table.is_attested, chances, chances / 2)
    titles: list[str] = []
    for chapter in range(len(table.chapters)):
        options = sorted(_options(table, chapter, chances), reverse=True)
        spelt = (_capitalised(title) for _, title in options)
        titles.append(next((title for title in spelt if title not in titles), ""))
    return titles


def _options(table: PhraseTable, chapter: int, chances: Floats) -> Iterator[tuple[float, str]]:
    """Titles, each with how much of a person's title it can be expected to match."""
    terms, spellings = table.terms, table.spellings
    rows = np.flatnonzero(table.chapter == chapter).tolist()
    worth = {row: float(chances[row]) * len(terms[row]) ** _LONGER_IS_BETTER for row in rows}
    aspects = [row for row in rows if len(terms[row]) == 1 and terms[row][0] in _ASPECTS]
    for row in rows:
        # An everyday word that the whole meeting uses is likely in the title, but names nothing.
        if len(terms[row]) == 1 and spellings[row].isalpha() and row not in aspects:
            worth[row] *= 0.8 * table.share_in_chapter[row] ** 0.5
    subjects = sorted(set(rows) - set(aspects), key=lambda row: -worth[row])[:_SHORTLIST]

    def expected(*parts: int, joints: int = 0) -> float:
        words = sum(len(terms[row]) for row in parts) + joints
        return sum(worth[row] for row in parts) / (words + _THRIFT)

    for row in subjects:
        yield expected(row), spellings[row]
        if _ASPECTS.keys().isdisjoint(terms[row]) and not _PLURAL.search(spellings[row]):
            for aspect in aspects:
                yield expected(row, aspect), f"{spellings[row]} {_ASPECTS[terms[aspect][0]]}"
    joint = " and " if table.reading.meeting.language == ENGLISH else ", "
    for first, second in permutations(subjects, 2):
        # Rows are in the order in which their phrases were first said.
        if first < second and not _overlap(terms[first], terms[second]):
            yield expected(first, second, joints=1), spellings[first] + joint + spellings[second]


def _overlap(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Also where one is written solid: `phase 2` and `phase2`."""
    return any(a in b or b in a for a in first for b in second)


def _capitalised(title: str) -> str:
    return title[:1].upper() + title[1:] if title.partition(" ")[0].islower() else title
