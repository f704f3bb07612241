"""Word features (§3.2): BERT vectors of each utterance, cut at window edges and pooled."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from meetscope.hotspot.windows import Windows
from meetscope.language.encoder import Vectors
from meetscope.language.models import cached_file, revision_of
from meetscope.meeting.record import Meeting

# The paper's sentiment model is private. These two public ones stand in for it and its base.
ADAPTED = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
UNADAPTED = "distilbert/distilbert-base-uncased"
POOLINGS: dict[str, Callable[[Vectors], Vectors]] = {
    "L2": lambda vectors: np.sqrt((vectors**2).sum(axis=0)),
    "mean": lambda vectors: vectors.mean(axis=0),
    "max": lambda vectors: vectors.max(axis=0),
    "min": lambda vectors: vectors.min(axis=0),
}
_TOKENS_PER_BATCH = 1024
Embed = Callable[[str, list[str]], Vectors]


def pieces_by_window(meeting: Meeting, windows: Windows) -> list[list[str]]:
    """For each window, the words of each utterance that start within it."""
    pieces: list[list[str]] = [[] for _ in range(len(windows))]
    words, offsets = np.array(meeting.word_texts, object), meeting.word_offsets
    for window, utterance in zip(*windows.pairs(meeting.utterances), strict=True):
        own = slice(offsets[utterance], offsets[utterance + 1])
        start = meeting.words.start[own]
        if text := " ".join(
            words[own][(start >= windows.start[window]) & (start < windows.end[window])]
        ):
            pieces[window].append(text)
    return pieces


def pooled(pieces: list[list[str]], model: str, embed: Embed) -> dict[str, Vectors]:
    """A vector a window for each way of pooling; zeros for a window without words."""
    texts = sorted({text for window in pieces for text in window})
    vectors, row = embed(model, texts), {text: n for n, text in enumerate(texts)}
    rows = [vectors[[row[text] for text in own]] if own else 0 * vectors[:1] for own in pieces]
    return {name: np.array([pool(own) for own in rows]) for name, pool in POOLINGS.items()}


def bert_vectors(model: str, texts: list[str]) -> Vectors:
    """Each text's [CLS] vector."""
    import torch

    tokenizer, network = _load(model)
    ids = tokenizer(texts, truncation=True, max_length=512)["input_ids"]
    order = sorted(range(len(texts)), key=lambda n: -len(ids[n]))
    vectors = np.zeros((len(texts), network.config.dim), np.float32)
    while order:
        size = _TOKENS_PER_BATCH // len(ids[order[0]])
        batch, order = order[:size], order[size:]
        inputs = tokenizer.pad({"input_ids": [ids[n] for n in batch]}, return_tensors="pt")
        with torch.inference_mode():
            vectors[batch] = network(**inputs).last_hidden_state[:, 0].numpy()
    return vectors


@cache
def _load(model: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    is_here = all(cached_file(model, name) for name in ("model.safetensors", "vocab.txt"))
    source: dict[str, Any] = {"revision": revision_of(model), "local_files_only": is_here}
    network = AutoModel.from_pretrained(model, **source).eval()
    return AutoTokenizer.from_pretrained(model, **source), network
