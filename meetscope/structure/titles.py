"""Chapter titles: the one or two phrases that an agenda would most likely have used."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import capitalised
from meetscope.language.patterns import deferred
from meetscope.language.tokens import is_unspaced, search_words, stem
from meetscope.learning.linear import Variants
from meetscope.meeting.record import Floats
from meetscope.structure.phrase_table import PhraseTable
from meetscope.structure.spelling import identifiers

_ASPECTS = {
    stem(word): word
    for word in """
    changes concerns demo design discussion feedback issues options plan proposal questions
    readiness results review scope status testing timeline updates
    """.split()
}
"""What an agenda puts after a subject, and what is no subject on its own."""
_PLURAL = deferred(r"[^isu]s$")
_SHORTLIST = 12
_THRIFT = 5
"""Words added to each title's length, so that the shortest does not always win."""
_LONGER_IS_BETTER, _AS_A_WHOLE = 1.2, 0.45
"""Powers: of a phrase's words, and of its worth as a whole against that of its words one by one."""
_SAID_ALREADY = 0.7
"""What a phrase keeps of its worth if the title before has it too."""


def chapter_titles(table: PhraseTable, model: Variants) -> list[str]:
    """Each says something that the one before does not. With nothing to name, it is empty."""
    if not table.rows:
        return [""] * len(table.chapters)
    worths = _worths(table, model.probabilities(table.features))
    titles: list[str] = []
    before: set[str] = set()
    for chapter in range(len(table.chapters)):
        worth = {
            row: worths[row] * (_SAID_ALREADY if before.issuperset(table.terms[row]) else 1)
            for row in np.flatnonzero(table.chapter == chapter).tolist()
        }
        options = (
            (capitalised(title), {term for row in rows for term in table.terms[row]})
            for _, title, rows in sorted(_options(table, worth), reverse=True)
        )
        fresh = (
            (title, terms)
            for title, terms in options
            if title not in titles and terms.difference(before, _ASPECTS)
        )
        title, before = next(fresh, ("", set()))
        titles.append(title)
    return titles


def _worths(table: PhraseTable, chances: Floats) -> Floats:
    """How many words of a person's title each phrase can be expected to match."""
    words = np.array([len(search_words(spelling)) for spelling in table.spellings])
    by_word = words * table.mean_of_words(chances)
    if table.reading.meeting.language == ENGLISH:
        chances = np.where(table.is_attested, chances, chances / 2)
    worths = (chances * words**_LONGER_IS_BETTER) ** _AS_A_WHOLE * by_word ** (1 - _AS_A_WHOLE)
    # An everyday word that the whole meeting uses is likely in the title, but names nothing.
    is_a_word = [
        spelling.isalpha() and terms[0] not in _ASPECTS
        for spelling, terms in zip(table.spellings, table.terms, strict=True)
    ]
    worths = np.where(is_a_word, worths * 0.8 * np.sqrt(table.share_in_chapter), worths)
    # Nor does `RFC`, where RFCs have numbers, or someone who is there.
    empty = {search_words(spelling)[0] for spelling in identifiers(table.reading).values()}
    empty |= {word for name in table.reading.meeting.speakers for word in search_words(name)[:1]}
    return np.where([spelling.lower() in empty for spelling in table.spellings], 0, worths)


def _options(
    table: PhraseTable, worth: Mapping[int, float]
) -> Iterator[tuple[float, str, tuple[int, ...]]]:
    """Titles of these rows, each after how much of a person's it can be expected to match."""
    terms, spellings = table.terms, table.spellings
    aspects = [row for row in worth if len(terms[row]) == 1 and terms[row][0] in _ASPECTS]
    subjects = sorted(worth.keys() - aspects, key=lambda row: (-worth[row], row))[:_SHORTLIST]

    def option(title: str, *rows: int) -> tuple[float, str, tuple[int, ...]]:
        words = sum(len(search_words(spellings[row])) for row in rows)
        return sum(worth[row] for row in rows) / (words + len(rows) / 4 + _THRIFT), title, rows

    for row in subjects:
        yield option(spellings[row], row)
        if _ASPECTS.keys().isdisjoint(terms[row]) and not _PLURAL.search(spellings[row]):
            for aspect in aspects:
                yield option(f"{spellings[row]} {_ASPECTS[terms[aspect][0]]}", row, aspect)
    joint = " and " if table.reading.meeting.language == ENGLISH else ", "
    # Rows are in the order in which their phrases were first said.
    for first, second in combinations(sorted(subjects), 2):
        if not _overlap(terms[first], terms[second]):
            yield option(spellings[first] + joint + spellings[second], first, second)


def _overlap(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Also where one is written solid: `phase 2` and `phase2`; or pairs of characters share one."""
    return any(
        a in b or b in a or (is_unspaced(a) and not set(a).isdisjoint(b))
        for a in first
        for b in second
    )
