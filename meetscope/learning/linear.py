"""Logistic regression over named features, in a form that ships as JSON and can be explained."""

from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np

from meetscope.meeting.record import Flags, Floats

Columns = dict[str, Floats]
Groups = dict[str, Columns]
"""Features by name, in groups that a source either can or cannot supply."""


class Linear(msgspec.Struct, frozen=True):
    bias: float
    terms: dict[str, dict[str, tuple[float, float]]]
    """Each feature's mean and weight, by group."""

    @classmethod
    def fit(
        cls,
        meetings: Sequence[tuple[Groups, Flags, Flags]],
        groups: Sequence[str],
        inverse_penalty: float,
        *,
        is_balanced: bool = False,
        trusted: Sequence[str] = (),
    ) -> Self:
        """Each item holds one meeting's features, its labels, and which of its rows count.

        `inverse_penalty` is the inverse of the penalty on weights. Trusted groups are penalised far less.
        """
        from sklearn.linear_model import LogisticRegression

        names = [(group, name) for group in groups for name in meetings[0][0].get(group, ())]
        rows = np.concatenate(
            [np.column_stack([f[g][n] for g, n in names])[counts] for f, _, counts in meetings]
        )
        mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.01)
        spread = spread / [10 if group in trusted else 1 for group, _ in names]
        labels = np.concatenate([labels[counts] for _, labels, counts in meetings])
        fitted = LogisticRegression(
            C=inverse_penalty,
            solver="newton-cholesky",
            class_weight="balanced" if is_balanced else None,
        ).fit((rows - mean) / spread, labels)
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


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def blur(values: Floats, reach: int) -> Floats:
    bell = np.exp(-0.5 * (np.arange(-3 * reach, 3 * reach + 1) / reach) ** 2)
    return np.convolve(np.pad(values, 3 * reach, "symmetric"), bell / bell.sum(), "valid")
