"""Meetings as read by a tagger that has not learnt from them, and intervals for figures on them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from benchmarks.corpora import BUILD, remember
from benchmarks.labelled import FOLDS, Example
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Sentences
from meetscope.learning.tagger import Tagger, Tags
from meetscope.meeting.record import Floats

CREDIT = (
    "Trained on public calls from github.com/ethereum/pm (CC BY-SA 3.0) with model-written labels, "
    "and on ICSI (Janin et al. 2003) and AMI (Carletta et al. 2005), both CC BY 4.0."
)
_tagger = cache(Tagger)


@cache
def reading_of(example: Example) -> Reading:
    return Reading(example.sentences, tags_of(example.sentences, example.fold), example.chat)


def tags_of(sentences: Sentences, fold: int) -> Tags:
    path = BUILD / "taggers" / f"{fold}.onnx"
    if not path.exists():
        raise SystemExit("Run benchmarks.tagger first.")
    key = path.stat().st_mtime, "\n".join(sentences.texts), sentences.spans
    return _remembered_tags(key, _tagger(path), sentences)


@remember(ignore=["tagger", "sentences"])
def _remembered_tags(key: object, tagger: Tagger, sentences: Sentences) -> Tags:
    return tagger.tags(sentences)


def without_each_fold(examples: Sequence[Example]) -> Iterator[list[Example]]:
    return ([example for example in examples if example.fold != fold] for fold in range(FOLDS))


def with_interval(
    examples: Sequence[Example], figure: Callable[[list[int]], float], digits: int = 2
) -> str:
    """A figure over the examples of these numbers, and its 95% interval as whole series are resampled."""
    series = [example.series for example in examples]
    members = [[n for n, own in enumerate(series) if own == name] for name in sorted(set(series))]
    draws = np.random.default_rng(0).integers(len(members), size=(500, len(members)))
    low, high = np.nanpercentile(
        [figure([n for k in draw for n in members[k]]) for draw in draws], [2.5, 97.5]
    )
    return f"{figure(list(range(len(series)))):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def ratio(examples: Sequence[Example], parts: Sequence[tuple[float, float]]) -> str:
    """`parts` holds each example's share of the numerator and of the denominator."""
    table: Floats = np.array(parts, np.float64)
    return with_interval(
        examples, lambda rows: table[rows, 0].sum() / (table[rows, 1].sum() or np.nan)
    )


def one_to_one(costs: Iterator[tuple[float, int, int]]) -> dict[int, int]:
    """The cheapest pairs first, from (cost, left, right)."""
    pairs: dict[int, int] = {}
    for _, left, right in sorted(costs):
        if left not in pairs and right not in pairs.values():
            pairs[left] = right
    return pairs
