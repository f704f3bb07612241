"""The reader's network: a cross-encoder, made small enough to ship beside the tagger."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from transformers import BertForSequenceClassification

from meetscope.indexing.answers.spelling import MARKS, OF_THE_QUESTION
from meetscope.learning.reader import Spelt


class Network(nn.Module):
    """Its words' vectors are given, and turned to where the cross-encoder's own were."""

    def __init__(self, base: BertForSequenceClassification, words: Tensor) -> None:
        super().__init__()
        embeddings = base.bert.embeddings
        self.words = nn.Embedding.from_pretrained(words)
        self.turn = _fitted_linear(words, embeddings.word_embeddings.weight.data)
        is_talk = (torch.arange(MARKS) < OF_THE_QUESTION).long()
        kinds = embeddings.token_type_embeddings.weight.data[is_talk]
        embeddings.token_type_embeddings = nn.Embedding.from_pretrained(kinds, freeze=False)
        embeddings.word_embeddings = None
        self.bert, self.of_passage = base.bert, base.classifier
        self.of_tokens = nn.Linear(words.shape[1], 1)

    def forward(
        self, tokens: Tensor, marks: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Log odds that the passage answers, and that each token is part of the answer."""
        return self.of_vectors(self.words(tokens), marks, mask)

    def of_vectors(
        self, words: Tensor, marks: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        read = self.bert(inputs_embeds=self.turn(words), token_type_ids=marks, attention_mask=mask)
        return self.of_passage(read.pooler_output)[:, 0], self.of_tokens(read[0])[..., 0]

    def padded(self, passages: list[Spelt]) -> tuple[Tensor, Tensor, Tensor]:
        rows = [torch.stack([torch.tensor(p.tokens), torch.tensor(p.marks)], 1) for p in passages]
        table = nn.utils.rnn.pad_sequence(rows, batch_first=True).long()
        table = nn.functional.pad(table, (0, 0, 0, -table.shape[1] % 32))  # few shapes, few kernels
        return table[..., 0], table[..., 1], table[..., 0] > 0

    @torch.no_grad()
    def pruned(self, samples: list[Spelt], kept: int) -> "Network":
        """Each layer keeps its weightiest neurons, refitted to give what all of them gave."""
        small = deepcopy(self.eval())
        tokens, marks, mask = self.padded(samples)
        words, barred = self.turn(self.words(tokens)), torch.where(mask, 0, -1e9)[:, None, None]
        states = own_states = self.bert.embeddings(inputs_embeds=words, token_type_ids=marks)
        for layer, own in zip(self.bert.encoder.layer, small.bert.encoder.layer, strict=True):
            attended = layer.attention(states, barred)[0]
            sums = attended + layer.output.dense(layer.intermediate(attended))
            attended = own.attention(own_states, barred)[0]
            active, widening = own.intermediate(attended)[mask], own.intermediate.dense
            best = (active.std(0) * own.output.dense.weight.norm(dim=0)).topk(kept).indices
            widening.weight = nn.Parameter(widening.weight[best])
            widening.bias = nn.Parameter(widening.bias[best])
            own.output.dense = _fitted_linear(active[:, best], (sums - attended)[mask])
            states = layer.output.LayerNorm(sums)
            own_states = own.output(own.intermediate(attended), attended)
        return small


def _fitted_linear(given: Tensor, wanted: Tensor) -> nn.Linear:
    centred = given - given.mean(0)
    gram = centred.T @ centred
    gram.diagonal().add_(1e-3 * gram.diagonal().mean())
    linear = nn.Linear(given.shape[1], wanted.shape[1])
    linear.weight.data = torch.linalg.solve(gram, centred.T @ wanted).T.contiguous()
    linear.bias.data = wanted.mean(0) - linear.weight.data @ given.mean(0)
    return linear
