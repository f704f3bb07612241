"""The paper's two feed-forward networks (§4.2), with tanh and a dropout of 0.4.

Its learning rate of 1e-7 would need days; Adam at 1e-3 converges in a few passes.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from meetscope.hotspot.paper.prosody import FEATURES
from meetscope.language.encoder import Vectors
from meetscope.meeting.record import Flags, Floats, Ints

_DROPOUT = 0.4
_STEPS_AT_LEAST = 200
ProsodyCase = tuple[Vectors, Ints]
"""One meeting's emobase features, and the subwindows of each of its windows."""


class _Network(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        layers = ((nn.Linear(a, b), nn.Tanh(), nn.Dropout(_DROPOUT)) for a, b in pairwise(sizes))
        self.hidden = nn.Sequential(*(part for layer in layers for part in layer))
        self.output = nn.Linear(sizes[-1], 2)
        self.register_buffer("mean", torch.zeros(sizes[0]))
        self.register_buffer("spread", torch.ones(sizes[0]))

    def _learn_scale(self, rows: Vectors) -> None:
        self.mean = torch.from_numpy(np.nanmean(rows, axis=0))
        self.spread = torch.from_numpy(np.nanstd(rows, axis=0)) + 1e-6

    def _hidden(self, features: Vectors) -> Tensor:
        standard = (torch.from_numpy(features) - self.mean) / self.spread
        hidden: Tensor = self.hidden(standard.nan_to_num().clamp(-10, 10))
        return hidden

    def _descend(
        self, scores_of: Callable[[int], Tensor], labels: Sequence[Flags], passes: int, decay: float
    ) -> None:
        """A step for each batch, with the classes weighted equally."""
        share = float(np.concatenate(labels).mean())
        loss = nn.CrossEntropyLoss(torch.tensor([share, 1 - share]))
        optimiser = torch.optim.Adam(self.parameters(), 1e-3, weight_decay=decay)
        self.train()
        for _ in range(max(passes, _STEPS_AT_LEAST // len(labels))):
            for batch in torch.randperm(len(labels)).tolist():
                optimiser.zero_grad()
                loss(scores_of(batch), torch.from_numpy(labels[batch]).long()).backward()
                optimiser.step()
        self.eval()


class WordNetwork(_Network):
    """768-64-32-12-2, on pooled vectors. The paper's BERT has 1024 dimensions."""

    def __init__(self, vectors: Vectors, is_hot: Flags) -> None:
        torch.manual_seed(0)
        super().__init__([vectors.shape[1], 64, 32, 12])
        self._learn_scale(vectors)
        batches = np.array_split(torch.randperm(len(vectors)).numpy(), len(vectors) // 128 + 1)
        self._descend(
            lambda n: self(vectors[batches[n]]),
            [is_hot[rows] for rows in batches],
            passes=3,
            decay=1e-3,
        )

    def forward(self, vectors: Vectors) -> Tensor:
        scores: Tensor = self.output(self._hidden(vectors))
        return scores

    @torch.inference_mode()
    def predict(self, vectors: Vectors) -> Flags:
        return np.asarray(self(vectors).argmax(dim=1).numpy() == 1)


class ProsodyNetwork(_Network):
    """988-512-128-16-pool-2: the maximum over channels and over time.

    The paper takes the mean over time. But one involved utterance makes a window hot, and a mean
    gives it a twelfth of the say, so that the network learns the noise of the other eleven.
    """

    def __init__(self) -> None:
        torch.manual_seed(0)
        super().__init__([FEATURES, 512, 128, 16])
        self.eval()

    def forward(self, features: Vectors, subwindows: Ints) -> Tensor:
        by_time = self._hidden(features).amax(dim=0)
        scores: Tensor = self.output(by_time[torch.from_numpy(subwindows)].amax(dim=1))
        return scores

    def fit(self, cases: Sequence[ProsodyCase], labels: Sequence[Flags]) -> "ProsodyNetwork":
        self._learn_scale(
            np.concatenate([features[:, ::3].reshape(-1, FEATURES) for features, _ in cases])
        )
        # Half a million weights would otherwise learn each recording's noise.
        self._descend(lambda n: self(*cases[n]), labels, passes=5, decay=0.05)
        return self

    @torch.inference_mode()
    def log_posteriors(self, case: ProsodyCase) -> Floats:
        return np.asarray(self(*case).log_softmax(dim=1).numpy())
