"""The reranker, ms-marco-MiniLM-L6-v2: it reads a question and a passage together.

Its published weights are laid into a graph of onnxruntime's fused int8 operators as it loads.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meetscope.language.models import cached_file, model_file, onnx_session

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
_FILES = ("model.safetensors", "tokenizer.json")
_LAYERS, _MAX_TOKENS = 6, 224
_GRAPH = """
<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
bert (float[1, tokens, 384] embedded) => (float[1, tokens, 384] x{last}) {{
    x0 = LayerNormalization<epsilon = 1e-12>(embedded, gain, bias)
    {layers}
}}"""
_LAYER = """
    q{n} = com.microsoft.DynamicQuantizeMatMul(x{n}, query_w{n}, query_s{n}, , query_b{n})
    k{n} = com.microsoft.DynamicQuantizeMatMul(x{n}, key_w{n}, key_s{n}, , key_b{n})
    v{n} = com.microsoft.DynamicQuantizeMatMul(x{n}, value_w{n}, value_s{n}, , value_b{n})
    a{n} = com.microsoft.MultiHeadAttention<num_heads = 12>(q{n}, k{n}, v{n})
    m{n} = com.microsoft.DynamicQuantizeMatMul(a{n}, mix_w{n}, mix_s{n}, , mix_b{n})
    h{n} = com.microsoft.SkipLayerNormalization(m{n}, x{n}, mix_gain{n}, mix_bias{n})
    u{n} = com.microsoft.DynamicQuantizeMatMul(h{n}, up_w{n}, up_s{n}, , up_b{n})
    g{n} = com.microsoft.FastGelu(u{n})
    d{n} = com.microsoft.DynamicQuantizeMatMul(g{n}, down_w{n}, down_s{n}, , down_b{n})
    x{next} = com.microsoft.SkipLayerNormalization(d{n}, h{n}, down_gain{n}, down_bias{n})
"""
_MATRICES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
Weights = dict[str, NDArray[np.float32]]


class Reranker:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        every = {name.removeprefix("bert."): array for name, array in load_file(weights).items()}
        self._session = onnx_session(_graph(every), threads=1)
        self._weights = {n: array for n, array in every.items() if not n.startswith("encoder.")}
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def scores(self, question: str, passages: Sequence[str]) -> NDArray[np.float64]:
        """For each passage, the log odds that it answers the question."""
        pairs = self._tokenizer.encode_batch_fast([(question, passage) for passage in passages])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.array(list(pool.map(lambda p: self._score(p.ids, p.type_ids), pairs)))

    def _score(self, ids: list[int], sides: list[int]) -> float:
        weights = self._weights
        embedded = (
            weights["embeddings.word_embeddings.weight"][ids]
            + weights["embeddings.token_type_embeddings.weight"][sides]
            + weights["embeddings.position_embeddings.weight"][: len(ids)]
        )
        first = self._session.run(None, {"embedded": embedded[None]})[0][0, 0]
        pooled = np.tanh(
            (weights["pooler.dense.weight"] * first).sum(1) + weights["pooler.dense.bias"]
        )
        return float(weights["classifier.weight"][0] @ pooled + weights["classifier.bias"][0])


def _graph(weights: Weights) -> bytes:
    from onnx import numpy_helper, parser

    arrays: dict[str, NDArray[np.generic]] = {
        "gain": weights["embeddings.LayerNorm.weight"],
        "bias": weights["embeddings.LayerNorm.bias"],
    }
    for n in range(_LAYERS):
        for name, path in _MATRICES.items():
            matrix = weights[f"encoder.layer.{n}.{path}.weight"].T
            # Seven bits, since eight overflow on processors without VNNI.
            scale = np.abs(matrix).max(axis=0) / 63
            arrays[f"{name}_w{n}"] = np.rint(matrix / scale).astype(np.int8)
            arrays[f"{name}_s{n}"] = scale
            arrays[f"{name}_b{n}"] = weights[f"encoder.layer.{n}.{path}.bias"]
        for name, path in (("mix", "attention.output"), ("down", "output")):
            arrays[f"{name}_gain{n}"] = weights[f"encoder.layer.{n}.{path}.LayerNorm.weight"]
            arrays[f"{name}_bias{n}"] = weights[f"encoder.layer.{n}.{path}.LayerNorm.bias"]
    layers = "".join(_LAYER.format(n=n, next=n + 1) for n in range(_LAYERS))
    model = parser.parse_model(_GRAPH.format(layers=layers, last=_LAYERS))
    model.graph.initializer.extend(numpy_helper.from_array(a, name) for name, a in arrays.items())
    return bytes(model.SerializeToString())


def download_reranker() -> None:
    """91 MB, the first time. Raises ModelUnavailableError if it cannot be had."""
    for name in _FILES:
        model_file(REPOSITORY, name)


def has_reranker() -> bool:
    return all(cached_file(REPOSITORY, name) for name in _FILES)


def installed_reranker() -> Reranker | None:
    """The reranker if it is on this machine. Never touches the network."""
    return _loaded() if _loaded.cache_info().currsize or has_reranker() else None


@cache
def _loaded() -> Reranker:
    return Reranker(*(model_file(REPOSITORY, name) for name in _FILES))
