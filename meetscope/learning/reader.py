"""A small network reads a passage beside a question: does it answer, and in which sentences?

It is ms-marco-MiniLM-L6-v2 with half of its neurons, fine-tuned by `benchmarks.reader`.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.language.models import onnx_session
from meetscope.learning import tagger
from meetscope.learning.passages import spelling_of
from meetscope.meeting.record import Floats, Ints

WEIGHTS_FILE = WEIGHTS / "reader.onnx"
WIDTH = 384
NO_LINE = -1


@dataclass(frozen=True)
class Spelt:
    tokens: Ints
    marks: Ints
    line: Ints
    """Each token's. The question and speakers' names have NO_LINE."""


@dataclass(frozen=True)
class Reading:
    """Log odds that the passage answers, and that each line that was read is part of the answer."""

    of_passage: float
    of_lines: Floats


class Reader:
    """Its vocabulary and words' vectors would be 12 MB, so it uses those in the tagger's file."""

    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._session = onnx_session(path, threads=1)
        places = self._session.get_modelmeta().custom_metadata_map
        file = np.memmap(tagger.WEIGHTS_FILE, mode="r")
        words, vocabulary = (
            file[slice(*map(int, places[part].split()))] for part in ("words", "tokenizer")
        )
        self.words = words.reshape(-1, WIDTH)
        self.spell = spelling_of(Tokenizer.from_buffer(vocabulary.tobytes()))
        # A question's hits and its answer are mostly read from the same passages.
        self._scores = lru_cache(maxsize=128)(self._run)

    def read(self, passages: Sequence[Spelt]) -> list[Reading]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self._reading, passages))

    def _reading(self, passage: Spelt) -> Reading:
        of_passage, of_tokens = self._scores(
            *(tuple(a.tolist()) for a in (passage.tokens, passage.marks))
        )
        lines = passage.line - NO_LINE
        means = np.bincount(lines, of_tokens) / np.maximum(np.bincount(lines), 1)
        return Reading(of_passage, means[1:])

    def _run(self, tokens: tuple[int, ...], marks: tuple[int, ...]) -> tuple[float, Floats]:
        # One at a time: 8-bit scales are set by the batch, so company would change the scores.
        inputs = {"words": self.words[np.array([tokens])], "marks": np.array([marks], np.int64)}
        (of_passage,), (of_tokens,) = self._session.run(None, inputs)
        return float(of_passage), of_tokens


@cache
def load_reader() -> Reader:
    return Reader(WEIGHTS_FILE)
