"""One small network reads a meeting, and scores each sentence and word for every analysis.

It is the first four layers of all-MiniLM-L6-v2, fine-tuned by `benchmarks.tagger`.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.language.models import onnx_session
from meetscope.learning.linear import Columns
from meetscope.learning.passages import NO_WORD, Passage, passages, spelling_of
from meetscope.learning.sentences import Sentences
from meetscope.meeting.record import Floats

WEIGHTS_FILE = WEIGHTS / "tagger.onnx"
SENTENCE_TAGS = (
    "outcome",
    "decision",
    "own task",
    "highlight",
    "opens topic",
    "small talk",
    "debate",
    "involved",
    "draws a laugh",
)
"""`decision` tells an outcome from an action, and `own task` whether an action is its speaker's."""
WORD_TAGS = ("in title", "in notes")
"""Whether a note-taker would use the word in its chapter's title, and in the minutes."""
TAGS = (*SENTENCE_TAGS, *WORD_TAGS)
_WORDLESS = -6.0


@dataclass(frozen=True, eq=False)
class Tags:
    """Log odds by tag. Training oversamples what is rare, so they rank well but are too high."""

    of_sentences: Columns
    of_words: Columns
    """For the words of `Sentences.texts`, end to end."""


class Tagger:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._session = onnx_session(path, threads=1)
        vocabulary = self._session.get_modelmeta().custom_metadata_map["tokenizer"]
        self._spell = spelling_of(Tokenizer.from_str(vocabulary))
        # After a correction, only its own passage is read again. This holds about ten hours.
        self._scores = lru_cache(maxsize=1024)(self._run)

    def tags(self, sentences: Sentences) -> Tags:
        word_count = int(sentences.lengths.sum())
        totals, tokens = np.zeros((word_count, len(TAGS))), np.zeros(word_count)
        every = list(passages(sentences, self._spell))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for passage, scores in zip(every, pool.map(self._read, every), strict=True):
                is_word = passage.word != NO_WORD
                np.add.at(totals, passage.word[is_word], scores[is_word])
                np.add.at(tokens, passage.word[is_word], 1)
        columns = dict(zip(TAGS, totals.T, strict=True))

        def by_sentence(values: Floats) -> Floats:
            return np.bincount(sentences.sentence_of_word, values, len(sentences)).astype(
                np.float64
            )

        return Tags(
            {tag: _mean(by_sentence(columns[tag]), by_sentence(tokens)) for tag in SENTENCE_TAGS},
            {tag: _mean(columns[tag], tokens) for tag in WORD_TAGS},
        )

    def _read(self, passage: Passage) -> Floats:
        return self._scores(tuple(passage.tokens.tolist()), tuple(passage.by_chair.tolist()))

    def _run(self, tokens: tuple[int, ...], by_chair: tuple[int, ...]) -> Floats:
        # One at a time: 8-bit scales are set by the batch, so company would change the scores.
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "by_chair": np.array([by_chair], np.int64),
        }
        return np.asarray(self._session.run(None, inputs)[0][0])


def _mean(totals: Floats, counts: Floats) -> Floats:
    return np.where(counts > 0, totals / np.maximum(counts, 1), _WORDLESS)


@cache
def load_tagger() -> Tagger:
    return Tagger(WEIGHTS_FILE)


def tagged(sentences: Sentences) -> Tags:
    return load_tagger().tags(sentences)
