"""Measuring hot-spot detectors: folds of whole meetings, and unweighted average recall."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from meetscope.meeting.record import Flags

FOLDS = 5
T = TypeVar("T")


def folds(meetings: Sequence[T]) -> Iterator[tuple[list[T], list[T]]]:
    """Each fold's training meetings and test meetings."""
    for fold in range(FOLDS):
        yield [m for n, m in enumerate(meetings) if n % FOLDS != fold], list(meetings[fold::FOLDS])


def unweighted_average_recall(is_hot: Flags, is_called_hot: Flags) -> float:
    """In per cent. Chance is 50, whatever the share of hot windows."""
    return 50 * float(is_called_hot[is_hot].mean() + (~is_called_hot)[~is_hot].mean())
