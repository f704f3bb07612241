"""What the tagger reads: the sentences of forty seconds, with a little of the talk on either side.

Passages are cut by the clock, so a corrected word changes its own passage and shifts no other.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from meetscope.learning.sentences import Sentences
from meetscope.meeting.record import Ints

if TYPE_CHECKING:
    from tokenizers import Tokenizer

LENGTH = 40.0
NO_WORD = -1
_START, _NEW_SPEAKER = 101, 102
"""BERT's [CLS] and [SEP]."""
_CONTEXT = 12
_MOST_TOKENS = 256
_MOST_TOKENS_A_WORD = 5

Spelling = Callable[[str], Sequence[int]]


@dataclass(frozen=True)
class Passage:
    tokens: Ints
    by_chair: Ints
    word: Ints
    """Each token's word, counted through the meeting. Marks and context have NO_WORD."""


def spelling_of(tokenizer: "Tokenizer") -> Spelling:
    @lru_cache(maxsize=2**16)
    def spell(word: str) -> list[int]:
        tokens: list[int] = tokenizer.encode(word, add_special_tokens=False).ids
        return tokens[:_MOST_TOKENS_A_WORD]

    return spell


def passages(sentences: Sentences, spell: Spelling, shift: float = 0.0) -> Iterator[Passage]:
    """Training moves the cuts by `shift` seconds, to see each sentence in new company."""
    rows: list[tuple[int, bool, int]] = []
    firsts, word_number = [], 0
    for text, by_chair, is_new in zip(
        sentences.texts, sentences.is_by_chair.tolist(), sentences.takes_floor, strict=True
    ):
        firsts.append(len(rows))
        if is_new:
            rows.append((_NEW_SPEAKER, by_chair, NO_WORD))
        for word in text.split():
            rows += [(token, by_chair, word_number) for token in spell(word)]
            word_number += 1
    table = np.array(rows, np.int64).reshape(-1, 3)
    _, openers = np.unique((sentences.elapsed + shift) // LENGTH, return_index=True)
    for begin, end in pairwise([*(firsts[sentence] for sentence in openers), len(rows)]):
        parts = -(-(end - begin) // _MOST_TOKENS)
        for first, last in pairwise(np.linspace(begin, end, parts + 1).astype(int).tolist()):
            yield _with_context(table, first, last)


def _with_context(table: Ints, first: int, last: int) -> Passage:
    before, after = table[max(first - _CONTEXT, 0) : first], table[last : last + _CONTEXT]
    tokens, by_chair, word = np.vstack([(_START, 0, 0), before, table[first:last], after]).T.copy()
    word[: 1 + len(before)] = word[len(word) - len(after) :] = NO_WORD
    return Passage(tokens, by_chair, word)
