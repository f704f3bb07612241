"""Teaches a network which passage answers a question, and which of its sentences do."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.reader_network import Network
from meetscope.indexing.answers.spelling import OF_THE_QUESTION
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

    def sampled(self, course: "Course", random: np.random.Generator) -> "Lesson":
        """A right passage if there is one, and wrong ones, the likeliest most often."""
        order = np.argsort(-self.scores - random.gumbel(size=len(self.scores)))
        is_right = self.is_right[order]
        kept = [*order[is_right][:1], *order[~is_right]][: course.passages]
        cut = [_cut(self.passages[n], self.answers[n], course.tokens, random) for n in kept]
        return Lesson(cut, self.scores[kept], [self.answers[n] for n in kept])


@dataclass(frozen=True)
class Course:
    questions: int
    """In a step."""
    passages: int
    """For a question."""
    tokens: int
    """Of a passage, at most."""
    learning_rates: tuple[float, float]
    """The highest, and the last."""


def _cut(passage: Spelt, answers: np.ndarray, tokens: int, random: np.random.Generator) -> Spelt:
    """The question, and a part with as much as may be of the answer, and many of its words."""
    asked = int((passage.marks >= OF_THE_QUESTION).sum())
    if len(passage.tokens) <= tokens:
        return passage
    worths = 3 * np.r_[answers, False][passage.line] + 0.3 * passage.marks
    totals = np.convolve(worths[asked:], np.ones(tokens - asked), "valid")
    first = np.argmax(totals + random.gumbel(size=len(totals)))
    kept = np.r_[:asked, asked + first : tokens + first]
    return Spelt(passage.tokens[kept], passage.marks[kept], passage.line[kept])


def read(network: Network, batch: list[Lesson]) -> tuple[Tensor, Tensor]:
    """Log odds: of each question's passages after a 0 for none, and of each passage's sentences."""
    passages = [passage for lesson in batch for passage in lesson.passages]
    of_passages, of_tokens = _scores(network, passages)
    by_question = _padded(of_passages.split([len(lesson.passages) for lesson in batch]), -1e4)
    lines = _padded([torch.tensor(one.line) for one in passages], -1).long() + 1
    means = of_tokens.new_zeros(
        len(passages), 1 + max(len(own) for one in batch for own in one.answers)
    )
    means = means.scatter_reduce(1, lines, of_tokens, "mean", include_self=False)
    return nn.functional.pad(by_question, (1, 0)), means[:, 1:]


def _scores(network: Network, passages: list[Spelt]) -> tuple[Tensor, Tensor]:
    """Passages of like length go together, so that little is padding."""
    order = np.argsort([len(one.tokens) for one in passages])
    groups = np.array_split(order, -(-len(order) // 6))
    is_quicker = torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast("cpu", torch.bfloat16, enabled=is_quicker):
        read = [network(*network.padded([passages[n] for n in group])) for group in groups]
    of_tokens = _padded([row for _, own in read for row in own], 0)[
        :, : len(passages[order[-1]].line)
    ]
    back = np.argsort(order)
    return torch.cat([own for own, _ in read]).float()[back], of_tokens.float()[back]


def loss_of(network: Network, batch: list[Lesson]) -> Tensor:
    of_passages, of_sentences = read(network, batch)
    right = torch.tensor([np.argmax([False, *lesson.is_right]) for lesson in batch])
    answers = [torch.tensor(own).float() for lesson in batch for own in lesson.answers]
    wanted = _padded(answers, -1)
    losses = nn.functional.binary_cross_entropy_with_logits(
        of_sentences, wanted.clamp(min=0), reduction="none"
    )
    is_taught = (wanted >= 0) & (wanted > 0).any(dim=1, keepdim=True)
    choosing = nn.functional.cross_entropy(of_passages, right)
    return choosing + (losses * is_taught).sum() / (4 * len(batch))


def train(network: Network, lessons: list[Lesson], course: Course) -> Network:
    """Once through the lessons, in their order."""
    random, (highest, last) = np.random.default_rng(0), course.learning_rates
    sampled = [lesson.sampled(course, random) for lesson in lessons]
    steps = [sampled[n : n + course.questions] for n in range(0, len(sampled), course.questions)]
    marks = [*network.bert.embeddings.token_type_embeddings.parameters()]
    new = {*marks, *network.of_tokens.parameters()}
    groups = [
        {"params": [p for p in network.parameters() if (p in new) == n]} for n in (False, True)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [highest, 10 * highest],
        total_steps=len(steps),
        pct_start=0.05,
        final_div_factor=highest / 25 / last,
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
        if number % 50 == 0:
            print(f"step {number} of {len(steps)}", flush=True)
    return network.eval()


def _padded(rows: list[Tensor], filler: float) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)
