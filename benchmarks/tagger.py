"""Fine-tunes the tagger: once without each fold, for the other benchmarks, and once on everything.

The networks go to build/taggers. `--save` copies the last to the shipped weights.
"""

import random
import shutil
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from benchmarks.corpora import BUILD
from benchmarks.labelled import AMI, CALLS, FOLDS, ICSI, ICSI_AS_ZOOM, Example, ami, calls, icsi
from benchmarks.targets import targets
from meetscope.learning.passages import LENGTH, NO_WORD, Passage, Spelling, passages, spelling_of
from meetscope.learning.tagger import SENTENCE_TAGS, TAGS, WEIGHTS_FILE, WORD_TAGS
from meetscope.meeting.record import Floats, Ints

BASE = "sentence-transformers/all-MiniLM-L6-v2"
CREDIT = (
    "all-MiniLM-L6-v2 (Apache 2.0), fine-tuned on public calls from github.com/ethereum/pm "
    "(CC BY-SA 3.0), ICSI (Janin et al. 2003) and AMI (Carletta et al. 2005), both CC BY 4.0."
)
LAYERS, ROUNDS, BATCH, LEARNING_RATE = 4, 4, 8, 2e-4
SAMPLED = {CALLS: (1.0, 0.6), ICSI: (0.3, 0.1), ICSI_AS_ZOOM: (0.3, 0.1), AMI: (0.25, 0.03)}
"""The share of passages that a round takes: of those with a rare tag, and of the rest."""
RARE = [TAGS.index(tag) for tag in ("outcome", "opens topic", "involved")]
WEIGHT = defaultdict(lambda: 1.0, {"outcome": 3, "opens topic": 2, "involved": 2, "debate": 0.4})
WEIGHT |= {"small talk": 0.5, "in title": 2}
SWAPPED = 0.25
"""How often a word that only one corpus uses is swapped for another, so that jargon tells little."""


@dataclass(frozen=True)
class Lesson:
    passage: Passage
    sentence: Ints
    """Each token's, counted from the passage's first."""
    of_sentences: Floats
    of_tokens: Floats


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Dropout would take a third of the time; swapped words and shifted cuts stand in for it.
        self.encoder = AutoModel.from_pretrained(
            BASE,
            num_hidden_layers=LAYERS,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
            add_pooling_layer=False,
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(TAGS))
        nn.init.constant_(self.head.bias, -2.5)

    def forward(self, tokens: Tensor, by_chair: Tensor, mask: Tensor | None = None) -> Tensor:
        read = self.encoder(tokens, attention_mask=mask, token_type_ids=by_chair)
        return self.head(read.last_hidden_state)


def with_jargon_swapped(spell: Spelling, examples: Sequence[Example]) -> Spelling:
    counts = {is_call: Counter() for is_call in (True, False)}
    for example in examples:
        words = " ".join(example.sentences.texts).lower().split()
        counts[example.corpus == CALLS].update(word.strip(".,?!…") for word in words)
    both = counts[True] + counts[False]
    jargon = {
        word
        for word, count in both.items()
        if min(own[word] for own in counts.values()) < 0.02 * count and word.isalpha()
    }
    spare = sorted(word for word in jargon if both[word] >= 5)

    def swapped(word: str) -> Sequence[int]:
        bare = word.rstrip(".,?!…")
        if bare.lower() in jargon and random.random() < SWAPPED:
            return spell(random.choice(spare) + word[len(bare) :])
        return spell(word)

    return swapped


def lessons(example: Example, wanted: dict[str, Floats], spell: Spelling) -> Iterator[Lesson]:
    sentences = example.sentences
    sentence_of = sentences.sentence_of_word
    of_sentences, of_words = (
        np.column_stack([wanted.get(tag, np.full(size, np.nan)) for tag in tags])
        for tags, size in ((SENTENCE_TAGS, len(sentences)), (WORD_TAGS, len(sentence_of)))
    )
    for passage in passages(sentences, spell, random.uniform(0, LENGTH)):
        is_word = passage.word != NO_WORD
        own, local = np.unique(sentence_of[passage.word[is_word]], return_inverse=True)
        if_rare, otherwise = SAMPLED[example.corpus]
        is_rare = (of_sentences[own][:, RARE] >= 0.5).any()
        if len(own) and random.random() < (if_rare if is_rare else otherwise):
            yield Lesson(passage, local, of_sentences[own], of_words[passage.word[is_word]])


def batches(pool: list[Lesson]) -> list[list[Lesson]]:
    """Passages of like length go together, so that little is padding."""
    pool.sort(key=lambda lesson: len(lesson.passage.tokens) + random.random())
    cut = [pool[first : first + BATCH] for first in range(0, len(pool), BATCH)]
    return random.sample(cut, len(cut))


def loss_of(network: Network, batch: list[Lesson]) -> Tensor:
    def padded(rows: list[Ints]) -> Tensor:
        return nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, rows)), batch_first=True)

    def cross_entropy(scores: Tensor, wanted: Floats, tags: Sequence[str]) -> Tensor:
        truth = torch.from_numpy(wanted).float()
        losses = nn.functional.binary_cross_entropy_with_logits(
            scores, truth.nan_to_num(), reduction="none"
        )
        return (losses * ~truth.isnan() * torch.tensor([WEIGHT[tag] for tag in tags])).sum()

    tokens = padded([lesson.passage.tokens for lesson in batch])
    with torch.autocast("cpu", torch.bfloat16):
        scores = network(tokens, padded([lesson.passage.by_chair for lesson in batch]), tokens > 0)
    total = torch.zeros(())
    for row, lesson in zip(scores.float(), batch, strict=True):
        own = row[np.flatnonzero(lesson.passage.word != NO_WORD)]
        members = nn.functional.one_hot(torch.from_numpy(lesson.sentence)).T.float()
        means = members @ own[:, : len(SENTENCE_TAGS)] / members.sum(dim=1, keepdim=True)
        total += cross_entropy(means, lesson.of_sentences, SENTENCE_TAGS)
        total += cross_entropy(own[:, len(SENTENCE_TAGS) :], lesson.of_tokens, WORD_TAGS) / 12
    return total / BATCH


def train(wanted: dict[Example, dict[str, Floats]], spell: Spelling) -> Network:
    random.seed(0)
    torch.manual_seed(0)
    spell = with_jargon_swapped(spell, list(wanted))
    steps = [
        batch
        for _ in range(ROUNDS)
        for batch in batches([one for e in wanted for one in lessons(e, wanted[e], spell)])
    ]
    network = Network()
    groups = [{"params": part.parameters()} for part in (network.encoder, network.head)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [LEARNING_RATE, 5 * LEARNING_RATE],
        total_steps=len(steps),
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for number, batch in enumerate(steps):
        loss_of(network, batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if number % 200 == 0:
            print(f"step {number} of {len(steps)}", flush=True)
    return network.eval()


def export(network: Network, tokenizer: str, path: Path) -> None:
    sample = {name: torch.ones((1, 8), dtype=torch.int64) for name in ("tokens", "by_chair")}
    save_in_8_bits(network, sample, {"tokenizer": tokenizer, "credit": CREDIT}, path)


def save_in_8_bits(
    network: nn.Module, sample: dict[str, Tensor], metadata: dict[str, str], path: Path
) -> None:
    unquantised = path.with_suffix(".float")
    with warnings.catch_warnings(action="ignore"):
        names, axes = list(sample), {name: {1: "length"} for name in sample}
        arguments = tuple(sample.values())
        torch.onnx.export(
            network, arguments, unquantised, input_names=names, dynamic_axes=axes, dynamo=False
        )
    # Seven bits for weights, since without VNNI the products of eight can overflow.
    quantize_dynamic(unquantised, path, per_channel=True, reduce_range=True)
    unquantised.unlink()
    model = onnx.load(path)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    wanted = {example: targets(example) for example in (*calls(), *icsi(), *ami())}
    (BUILD / "taggers").mkdir(exist_ok=True)
    for fold in (*range(FOLDS), "all"):
        if not (path := BUILD / "taggers" / f"{fold}.onnx").exists():
            seen = {example: own for example, own in wanted.items() if example.fold != fold}
            export(train(seen, spelling_of(tokenizer)), tokenizer.to_str(), path)
    if "--save" in sys.argv:
        shutil.copy(path, WEIGHTS_FILE)


if __name__ == "__main__":
    main()
