"""What the reader is given: a question, then some talk, with the words that they share marked."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

import numpy as np

from meetscope.indexing.concordance import code_of
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.ranker import Ranker
from meetscope.language.tokens import STOP_WORDS, terms_of
from meetscope.learning.passages import Spelling
from meetscope.learning.reader import NO_LINE, Spelt

Line = tuple[str | None, str]
"""A sentence, after its speaker."""
MARKS = 10
"""Of talk: none, a related word, then the question's own by rarity. Then the same of the question."""
_RELATED, _SHARED, OF_THE_QUESTION = 1, 2, 5
_RARITIES = (3.0, 5.5)
"""The idf above which a word is uncommon, and rare."""
_LEAST_RELATED = 0.15
_START, _BREAK = 101, 102
"""BERT's [CLS] and [SEP]."""
_MOST_OF_A_QUESTION, _MOST_TOKENS = 40, 384


class Speller:
    """Marks tell the reader what only the archive knows: what is rare, and what is misheard."""

    def __init__(self, query: Query, ranker: Ranker, spell: Spelling) -> None:
        self._spell, self._named = spell, {*query.named, *query.speakers}
        self._marks: dict[int, int] = {}
        for clause in query.content:
            related = ranker.related(clause.words).items()
            self._marks |= {code: _RELATED for code, like in related if like >= _LEAST_RELATED}
        for clause in sorted(query.content, key=ranker.idf):
            mark = _SHARED + int(np.searchsorted(_RARITIES, ranker.idf(clause)))
            terms = {term for form in clause.every_form for term in form}
            self._marks |= {code_of(term): mark for term in terms - STOP_WORDS or terms}
        self._word = lru_cache(maxsize=None)(self._spelt_word)
        asked = [pair for word in query.text.split() for pair in self._word(word)]
        self._question = [
            (token, OF_THE_QUESTION + mark, NO_LINE)
            for token, mark in [(_START, 0), *asked[:_MOST_OF_A_QUESTION]]
        ]

    def spelt(self, lines: Iterable[Line]) -> Spelt:
        rows = self._question.copy()
        for speaker, turn in groupby(enumerate(lines), lambda numbered: numbered[1][0]):
            mark = _SHARED + len(_RARITIES) if speaker in self._named else 0
            name = self._spell(speaker.split()[0])[:2] if speaker else []
            rows += [(token, mark, NO_LINE) for token in (_BREAK, *name)]
            for place, (_, text) in turn:
                rows += [(*pair, place) for word in text.split() for pair in self._word(word)]
        return Spelt(*np.array(rows[:_MOST_TOKENS], np.int16).T.copy())

    def _spelt_word(self, word: str) -> list[tuple[int, int]]:
        mark = max((self._marks.get(code_of(term), 0) for term in terms_of([word])), default=0)
        # A recogniser's commas would be a tenth of the reading, and say little.
        return [(token, mark) for token in self._spell(word.strip(",…"))]
