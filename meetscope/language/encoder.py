"""The text encoder: all-MiniLM-L6-v2, int8, on onnxruntime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

from meetscope.language.models import cached_file, model_file, onnx_session, revision_of

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 160
_TOKENS_PER_BATCH = 256

Vectors = NDArray[np.float32]


def encoder_name() -> str:
    """Changes with anything that changes the vectors."""
    return f"{REPOSITORY}@{revision_of(REPOSITORY)}/{_FILES[0]}/{_MAX_TOKENS}"


class Encoder:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        model, vocabulary = (model_file(REPOSITORY, name) for name in _FILES)
        self._session = onnx_session(model, threads=1)
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, and zeros for empty texts. A text that occurs twice is encoded once."""
        distinct = list(dict.fromkeys(filter(None, texts)))
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(distinct)]
        # Texts of one length need no padding, and small batches stay in the processor's cache.
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(ids):
            by_length.setdefault(len(tokens), []).append(row)
        batches = [
            rows[first : first + _TOKENS_PER_BATCH // length]
            for length, rows in by_length.items()
            for first in range(0, len(rows), _TOKENS_PER_BATCH // length)
        ]
        vectors = np.zeros((len(distinct) + 1, DIMENSIONS), np.float32)

        def run(batch: list[int]) -> None:
            tokens = np.array([ids[row] for row in batch], np.int64)
            inputs = {
                "input_ids": tokens,
                "attention_mask": np.ones_like(tokens),
                "token_type_ids": np.zeros_like(tokens),
            }
            vectors[batch] = self._session.run(None, inputs)[0].mean(axis=1)

        if len(batches) == 1:  # starting a thread would take as long as encoding a query
            run(batches[0])
        else:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(run, batches))
        vectors[:-1] /= np.linalg.norm(vectors[:-1], axis=1, keepdims=True)
        row_of = {text: row for row, text in enumerate(distinct)}
        return vectors[[row_of.get(text, -1) for text in texts]]


@cache
def load_encoder() -> Encoder:
    """Downloads the model (23 MB) the first time. Raises ModelUnavailableError if it cannot."""
    return Encoder()


def installed_encoder() -> Encoder | None:
    """The encoder if it is on this machine. Never touches the network."""
    is_here = load_encoder.cache_info().currsize or all(cached_file(REPOSITORY, n) for n in _FILES)
    return load_encoder() if is_here else None
