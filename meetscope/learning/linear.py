"""Logistic regression over named features, in a form that ships as JSON and can be explained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Self

import msgspec
import numpy as np

from meetscope.meeting.record import Flags, Floats

Columns = dict[str, Floats]
Groups = dict[str, Columns]
"""Features by name, in groups that a source either can or cannot supply."""


@dataclass(frozen=True, eq=False)
class Rows:
    """What one meeting teaches."""

    features: Groups
    truth: Flags | Floats
    counted: Flags | EllipsisType = ...


class Linear(msgspec.Struct, frozen=True):
    bias: float
    terms: dict[str, dict[str, tuple[float, float]]]
    """Each feature's mean and weight, by group."""

    @classmethod
    def fit(
        cls,
        meetings: Sequence[Rows],
        groups: Sequence[str],
        *,
        inverse_penalty: float,
        is_balanced: bool = False,
        trusted: Sequence[str] = (),
    ) -> Self:
        """Trusted groups are penalised far less than the others."""
        from sklearn.linear_model import LogisticRegression

        names = [(group, name) for group in groups for name in meetings[0].features.get(group, ())]
        rows = np.concatenate(
            [np.column_stack([m.features[g][n] for g, n in names])[m.counted] for m in meetings]
        )
        mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.01)
        spread = spread / [10 if group in trusted else 1 for group, _ in names]
        truth = np.concatenate([m.truth[m.counted] for m in meetings]).astype(np.float64)
        # A row that is partly true counts once as true and once as false, each by its share.
        share = np.array([1 - truth, truth])
        label, row = np.nonzero(share)
        fitted = LogisticRegression(
            C=inverse_penalty,
            solver="newton-cholesky",
            class_weight="balanced" if is_balanced else None,
        ).fit((rows[row] - mean) / spread, label, share[label, row])
        terms: dict[str, dict[str, tuple[float, float]]] = {}
        for (group, name), centre, weight in zip(
            names, mean, fitted.coef_[0] / spread, strict=True
        ):
            terms.setdefault(group, {})[name] = round(float(centre), 4), round(float(weight), 5)
        return cls(round(float(fitted.intercept_[0]), 4), terms)

    def by_group(self, groups: Groups) -> dict[str, Floats]:
        """What each group adds to the log odds of an average row."""
        return {
            group: np.sum(
                [(groups[group][name] - mean) * weight for name, (mean, weight) in terms.items()],
                axis=0,
            )
            for group, terms in self.terms.items()
        }

    def log_odds(self, groups: Groups) -> Floats:
        return np.asarray(self.bias + np.sum(list(self.by_group(groups).values()), axis=0))

    def probabilities(self, groups: Groups) -> Floats:
        return sigmoid(self.log_odds(groups))


class Variants(msgspec.Struct, frozen=True):
    """A regression for each choice of groups that a source may supply."""

    by_groups: dict[str, Linear]

    @classmethod
    def fit(
        cls, meetings: Sequence[Rows], choices: Iterable[Sequence[str]], *, inverse_penalty: float
    ) -> Self:
        return cls(
            {
                _key(groups): Linear.fit(meetings, groups, inverse_penalty=inverse_penalty)
                for groups in choices
            }
        )

    def probabilities(self, groups: Groups) -> Floats:
        return self.by_groups[_key(groups)].probabilities(groups)


def _key(groups: Iterable[str]) -> str:
    return "+".join(sorted(groups))


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def blur(values: Floats, reach: int) -> Floats:
    bell = np.exp(-0.5 * (np.arange(-3 * reach, 3 * reach + 1) / reach) ** 2)
    return np.convolve(np.pad(values, 3 * reach, "symmetric"), bell / bell.sum(), "valid")


def total_near(values: Floats | Flags, start: Floats, begin: float, end: float) -> Floats:
    """For each row, the sum over those that start from `begin` to `end` seconds after it."""
    running = np.r_[0.0, np.cumsum(values)]
    first, last = np.searchsorted(start, start + begin), np.searchsorted(start, start + end)
    return np.asarray(running[last] - running[first])


def shifted(values: Floats, rows: int) -> Floats:
    """Each row gets the value of the row this much later, or of the last that there is."""
    return values.take(np.arange(len(values)) + rows, mode="clip")
