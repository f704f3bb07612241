"""Teaches a network which passage answers a question, and which of its sentences do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.reader_network import Network
from meetscope.learning.reader import Spelt


@dataclass(frozen=True)
class Lesson:
    """A question, with the passages that search finds for it."""

    passages: list[Spelt]
    scores: np.ndarray
    """The ranking's."""
    answers: list[np.ndarray]
    """Whether each sentence of each passage is part of the answer."""

    @property
    def is_right(self) -> np.ndarray:
        return np.array([own.any() for own in self.answers])

    def sampled(self, size: int, random: np.random.Generator) -> "Lesson":
        """A right passage if there is one, and wrong ones, the likeliest most often."""
        order = np.argsort(-self.scores - random.gumbel(size=len(self.scores)))
        is_right = self.is_right[order]
        kept = [*order[is_right][:1], *order[~is_right]][:size]
        passages, answers = ([every[n] for n in kept] for every in (self.passages, self.answers))
        return Lesson(passages, self.scores[kept], answers)


@dataclass(frozen=True)
class Course:
    rounds: int
    questions: int
    """In a step."""
    passages: int
    """For a question."""
    learning_rate: float


def read(network: Network, batch: list[Lesson]) -> tuple[Tensor, Tensor]:
    """Log odds: of each question's passages after a 0 for none, and of each passage's sentences."""
    passages = [passage for lesson in batch for passage in lesson.passages]
    with torch.autocast("cuda", torch.bfloat16, enabled=network.bert.device.type == "cuda"):
        of_passages, of_tokens = (one.float() for one in network(*network.padded(passages)))
    by_question = _padded(of_passages.split([len(lesson.passages) for lesson in batch]), -1e4)
    lines = (
        _padded([torch.tensor(one.line) for one in passages], -1).to(of_tokens.device).long() + 1
    )
    means = of_tokens.new_zeros(len(passages), int(lines.max()) + 1)
    means = means.scatter_reduce(1, lines, of_tokens, "mean", include_self=False)
    return nn.functional.pad(by_question, (1, 0)), means[:, 1:]


def loss_of(network: Network, batch: list[Lesson]) -> Tensor:
    of_passages, of_sentences = read(network, batch)
    right = torch.tensor([np.argmax([False, *lesson.is_right]) for lesson in batch])
    answers = [torch.tensor(own).float() for lesson in batch for own in lesson.answers]
    wanted = _padded(answers, -1)[:, : of_sentences.shape[1]].to(of_sentences.device)
    losses = nn.functional.binary_cross_entropy_with_logits(
        of_sentences, wanted.clamp(min=0), reduction="none"
    )
    is_taught = (wanted >= 0) & (wanted > 0).any(dim=1, keepdim=True)
    choosing = nn.functional.cross_entropy(of_passages, right.to(of_passages.device))
    return choosing + (losses * is_taught).sum() / (4 * len(batch))


def train(network: Network, lessons: list[Lesson], course: Course) -> Network:
    steps = list(_batches(lessons, course))
    marks = [*network.bert.embeddings.token_type_embeddings.parameters()]
    new = {*marks, *network.of_tokens.parameters()}
    groups = [
        {"params": [p for p in network.parameters() if (p in new) == n]} for n in (False, True)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [course.learning_rate, 10 * course.learning_rate],
        total_steps=len(steps),
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    network.train()
    for number, batch in enumerate(steps):
        loss_of(network, batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if number % 200 == 0:
            print(f"step {number} of {len(steps)}", flush=True)
    return network.eval()


def _batches(lessons: list[Lesson], course: Course) -> Iterator[list[Lesson]]:
    random = np.random.default_rng(0)
    for _ in range(course.rounds):
        for places in np.array_split(
            random.permutation(len(lessons)), len(lessons) // course.questions
        ):
            yield [lessons[n].sampled(course.passages, random) for n in places]


def _padded(rows: list[Tensor], filler: float) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)
