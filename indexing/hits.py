"""Hits, and the stretches of ranked excerpts that they are made from."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, NamedTuple

from meetscope.results import Snippet
from meetscope.storage.asides import AsideKind
from meetscope.storage.catalogue import Entry

RELEVANT_SHARE = 0.6
"""A neighbouring excerpt joins a hit if it scores this much of the hit's best."""
MOST_EXCERPTS_IN_A_HIT = 12
SAME_PLACE = 4
"""Slots."""


@dataclass(frozen=True, slots=True)
class Hit:
    entry: Entry
    _: KW_ONLY
    start: float
    time: float
    """Of the words that it was found by. It starts a little before them."""
    end: float
    score: float
    snippets: list[Snippet]
    kind: Literal["talk"] | AsideKind = "talk"
    coverage: float = 1.0
    """How much of the query's weight its words match. Zero for a match by meaning alone."""
    heard_as: str | None = None
    """What its snippets have in place of a word of the query."""
    rows: range = range(0)
    """Those of the concordance that its snippets show."""

    @property
    def text(self) -> str:
        return " ".join(snippet.text for snippet in self.snippets)


class Stretch(NamedTuple):
    """A run of excerpts, by their keys."""

    first: int
    last: int
    best: int
    score: float
    answer: int | None = None
    """The row of the concordance at which the answer starts, if the stretch has been read."""


def merge_excerpts(scores: Mapping[int, float], share: float = RELEVANT_SHARE) -> Iterator[Stretch]:
    """Grow each best excerpt over its relevant neighbours. `scores` is in descending order.

    excerpt  3   4   5   6   7   8   9
    score    1   7  10   8   2   1   6
    hits        [---------]         [-]
    """
    taken: set[int] = set()
    for key, score in scores.items():
        if key in taken:
            continue
        first = last = key
        while last - first + 1 < MOST_EXCERPTS_IN_A_HIT:
            before, after = (0 if k in taken else scores.get(k, 0) for k in (first - 1, last + 1))
            if max(before, after) < share * score or score <= 0:
                break
            first, last = (first - 1, last) if before >= after else (first, last + 1)
        # The excerpts on either side share 15 s with the hit, and would only repeat it.
        taken.update(range(first - 1, last + 2))
        yield Stretch(first, last, key, score)


def places(scores: Mapping[int, float]) -> Iterator[Stretch]:
    """The best excerpts, but none that whoever listens from a better one will hear anyway."""
    taken: set[int] = set()
    for key, score in scores.items():
        if key not in taken:
            taken.update(range(key - SAME_PLACE, key + SAME_PLACE + 1))
            yield Stretch(key - 1, key + 1, key, score)


def joined(better: Hit, other: Hit) -> Hit:
    is_as_apt = other.coverage >= better.coverage and other.score > better.score / 2
    first = other if is_as_apt and other.start < better.start else better
    return replace(first, score=better.score, end=max(better.end, other.end))


def grouped(
    hits: list[Hit], most_meetings: int | None = None, most_each: int | None = None
) -> list[Hit]:
    groups: dict[int, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.entry.number, []).append(hit)
    return [hit for group in list(groups.values())[:most_meetings] for hit in group[:most_each]]
