"""Fine-tunes the reader: on each half of the series, for the other benchmarks, and merges the two.

The networks go to build/readers. `--save` copies the last to the shipped weights.
"""

import shutil
import sys
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from benchmarks.reader_lessons import BASE, lessons
from benchmarks.reader_network import Network
from benchmarks.reader_training import Course, Lesson, train
from benchmarks.search_cases import HALVES, READERS
from benchmarks.tagger import save_in_8_bits
from meetscope.learning import tagger
from meetscope.learning.reader import WEIGHTS_FILE, WIDTH

CREDIT = (
    "ms-marco-MiniLM-L6-v2 (Apache 2.0), fine-tuned on model-written questions about public calls "
    "from github.com/ethereum/pm (CC BY-SA 3.0), ICSI (Janin et al. 2003) and AMI (Carletta et al. "
    "2005), both CC BY 4.0."
)
CUT, WHOLE = Course(8, 3, 160, (1.2e-4, 3e-5)), Course(8, 3, 384, (3e-5, 1e-6))
WHOLE_LESSONS, LAST_LESSONS = 800, 1600
NEURONS = 768
_TABLE = "encoder.embeddings.word_embeddings.weight"


class TaggersWords:
    """The table of words' vectors in the tagger's file, which holds a byte for each number."""

    def __init__(self) -> None:
        self.model = onnx.load(tagger.WEIGHTS_FILE)
        held = {one.name: one for one in self.model.graph.initializer}
        self.bytes, self.scale, self.zero = (
            torch.tensor(onnx.numpy_helper.to_array(held[f"{_TABLE}_{part}"]))
            for part in ("quantized", "scale", "zero_point")
        )

    def vectors(self, rows: Tensor) -> Tensor:
        return (rows.float() - float(self.zero)) * float(self.scale)

    def places(self) -> dict[str, str]:
        """Where in the file the table and the tokenizer start and end."""
        file = tagger.WEIGHTS_FILE.read_bytes()
        (tokenizer,) = (one.value for one in self.model.metadata_props if one.key == "tokenizer")
        parts = {"words": self.bytes.numpy().tobytes(), "tokenizer": tokenizer.encode()}
        return {
            name: f"{(at := file.index(part))} {at + len(part)}" for name, part in parts.items()
        }


class Shipped(nn.Module):
    """It is given the rows of the table, and not the tokens."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network, self.table = network, TaggersWords()

    def forward(self, words: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        return self.network.of_vectors(self.table.vectors(words), marks)


def untrained() -> Network:
    base = AutoModelForSequenceClassification.from_pretrained(
        BASE, hidden_dropout_prob=0, attention_probs_dropout_prob=0, attn_implementation="eager"
    )
    table = TaggersWords()
    return Network(base, table.vectors(table.bytes))


def shuffled(halves: Iterable[int]) -> list[Lesson]:
    seen = [
        one for corpus in ("calls", "icsi", "ami") for h in halves for one in lessons(h, corpus)
    ]
    return [seen[n] for n in np.random.default_rng(0).permutation(len(seen))]


def taught(start: Network, seen: list[Lesson]) -> Network:
    """Cut passages teach twice as quickly. The last lessons are whole, as in use."""
    return train(train(deepcopy(start), seen[:-WHOLE_LESSONS], CUT), seen[-WHOLE_LESSONS:], WHOLE)


def merged(networks: list[Network]) -> Network:
    """The mean of their weights, taught a little more."""
    mean, states = deepcopy(networks[0]), [network.state_dict() for network in networks]
    mean.load_state_dict(
        {name: sum(own[name] for own in states) / len(states) for name in states[0]}
    )
    return train(mean, shuffled(range(len(HALVES)))[:LAST_LESSONS], WHOLE)


def export(network: Network, path: Path) -> None:
    shipped = Shipped(network).eval()
    sample = {
        "words": torch.ones((1, 8, WIDTH), dtype=torch.uint8),
        "marks": torch.ones((1, 8), dtype=torch.int64),
    }
    save_in_8_bits(shipped, sample, shipped.table.places() | {"credit": CREDIT}, path)


def main() -> None:
    torch.manual_seed(0)
    READERS.mkdir(exist_ok=True)
    icsi = lessons(0, "icsi")
    start = untrained().pruned([one.passages[0] for one in icsi[:: len(icsi) // 24]], NEURONS)
    networks = [taught(start, shuffled([half])) for half in range(len(HALVES))]
    for left_out, network in enumerate(reversed(networks)):
        export(network, READERS / f"{left_out}.onnx")
    export(merged(networks), READERS / "all.onnx")
    if "--save" in sys.argv:
        shutil.copy(READERS / "all.onnx", WEIGHTS_FILE)


if __name__ == "__main__":
    main()
