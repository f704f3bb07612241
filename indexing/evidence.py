"""The default ranking: evidence from words and from meaning, at several scales, weighed linearly."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.indexing.concordance import SLOTS_PER_MEETING, Concordance
from meetscope.indexing.phrases import Phrases
from meetscope.indexing.query import Clause, Query
from meetscope.indexing.wordings import Totals
from meetscope.language.encoder import Vectors
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats, Ints

WEIGHTS_FILE = WEIGHTS / "search.json"
_GAP = 24
"""Empty slots between meetings, so that no window or blur reaches from one into the next."""
_B = 0.75
_OPENING = 8
"""Slots. A subject is named where its chapter opens, and that is the place to start listening."""


@dataclass(frozen=True)
class Candidate:
    number: int
    concordance: Concordance
    cosines: Vectors | None
    """Each excerpt's similarity to the query, if the meeting has been encoded."""
    chapter_starts: Sequence[float]


@dataclass(frozen=True)
class Statistics:
    totals: Totals
    excerpt_idf: Mapping[Clause, float]
    meeting_idf: Mapping[Clause, float]


@dataclass(frozen=True)
class Evidence:
    """A row for each excerpt of the candidate meetings that the query allows."""

    keys: Ints
    features: dict[str, Floats]
    coverage: Floats
    cosine: Floats

    def scores(self, weights: Mapping[str, float]) -> Floats:
        return np.asarray(sum(weight * self.features[name] for name, weight in weights.items()))


def inverse_frequency(count: int, total: int) -> float:
    """Lucene's, as tantivy has it."""
    return math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))


def kind_of(query: Query) -> str:
    return "description" if len(query.content) > 10 else "question"


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    """For each kind of query."""
    return dict(json.loads(WEIGHTS_FILE.read_text())["weights"])


def gather(query: Query, candidates: Sequence[Candidate], statistics: Statistics) -> Evidence:
    """All candidates lie end to end on one axis of slots, so each feature is one array operation."""
    sizes = np.array([candidate.concordance.slot_count + _GAP for candidate in candidates])
    offsets = np.cumsum(sizes) - sizes
    meeting = np.repeat(np.arange(len(sizes)), sizes)
    slots = np.concatenate(
        [c.concordance.slot + at for c, at in zip(candidates, offsets, strict=True)]
    )
    codes = np.concatenate([candidate.concordance.rows["code"] for candidate in candidates])
    is_speakers = np.concatenate([_said_by(query.speaker, c.concordance) for c in candidates])

    def per_slot(rows: Ints) -> Floats:
        return np.bincount(slots[rows], minlength=len(meeting)) * 1.0

    content = query.content
    found = Phrases([*content, *query.excluded]).rows_by_clause(codes)
    heard = [rows[is_speakers[rows]] for rows in found[: len(content)]]
    counts = np.array([per_slot(rows) for rows in heard])
    length = np.bincount(slots, minlength=len(meeting)) * 1.0
    idf = np.array([statistics.excerpt_idf[clause] for clause in content])
    per_meeting_idf = np.array([statistics.meeting_idf[clause] for clause in content])
    usual = statistics.totals.terms / max(statistics.totals.slots, 1)

    def bm25(before: int, after: int, k1: float) -> Floats:
        relative = _window(length, before, after) / (usual * (before + after))
        return _bm25(_window(counts, before, after), relative, idf, k1)

    whole_length = np.add.reduceat(length, offsets) / (
        statistics.totals.terms / statistics.totals.meetings
    )
    whole = _bm25(np.add.reduceat(counts, offsets, axis=1), whole_length, per_meeting_idf, 1.2)
    pairs = np.array([per_slot(_close_before(a, b)) for a, b in pairwise(heard)] or [length * 0])
    pair_idf = np.minimum(idf[:-1], idf[1:]) / idf.sum() if len(idf) > 1 else np.zeros(1)
    words = {
        "words in the excerpt": bm25(0, 2, 1.2),
        "words in two minutes": bm25(3, 5, 1.2),
        "words in six minutes": bm25(11, 13, 2.0),
        "words in the meeting": whole[meeting],
        "pairs in two minutes": pair_idf @ np.sqrt(np.minimum(_window(pairs, 3, 5), 4)),
        "pairs in the meeting": (pair_idf @ np.log1p(np.add.reduceat(pairs, offsets, axis=1)))[
            meeting
        ],
    }
    # Each further word of a query is further evidence; one vector is not.
    features = {name: values * np.sqrt(len(content)) for name, values in words.items()}

    cosine = np.full(len(meeting), np.nan)
    for candidate, offset in zip(candidates, offsets, strict=True):
        if candidate.cosines is not None:
            cosine[offset : offset + len(candidate.cosines)] = candidate.cosines
    openings = _chapter_openings(candidates, offsets)
    place = np.arange(len(meeting))
    chapter, slot = np.searchsorted(openings, place, "right") - 1, place - offsets[meeting]
    features |= _meaning(cosine, offsets, meeting, chapter)
    features["opens its chapter"] = np.exp((openings[chapter] - place) / _OPENING)
    features["amount of talk"] = np.log1p(_window(length, 0, 2)) / 5
    features["all words close by"] = (idf @ (_window(counts, 1, 3) > 0) / idf.sum()) ** 2

    present = _window(counts, 0, 2) > 0
    allowed = _window(per_slot(np.flatnonzero(is_speakers)) if query.speaker else length, 0, 2) > 0
    allowed &= present[[clause.is_required for clause in content]].all(axis=0)
    for rows in found[len(content) :]:
        allowed &= _window(per_slot(rows), 0, 2) == 0
    allowed &= slot < (sizes - _GAP)[meeting]
    keys = (
        np.array([candidate.number for candidate in candidates])[meeting] * SLOTS_PER_MEETING + slot
    )
    return Evidence(
        keys[allowed],
        {name: values[allowed] for name, values in features.items()},
        (idf @ present / idf.sum())[allowed],
        cosine[allowed],
    )


def _chapter_openings(candidates: Sequence[Candidate], offsets: Ints) -> Ints:
    """The first excerpt whose middle lies in each chapter. A meeting without any is one chapter."""
    return np.unique(
        [
            offset + min(int(start // SLOT), candidate.concordance.slot_count)
            for candidate, offset in zip(candidates, offsets, strict=True)
            for start in (0, *candidate.chapter_starts)
        ]
    )


def _meaning(cosine: Floats, offsets: Ints, meeting: Ints, chapter: Ints) -> dict[str, Floats]:
    known = ~np.isnan(cosine) & (cosine != 0)
    # A meeting that is not encoded yet, or not in English, is taken to be as apt as most.
    filled = np.where(
        np.isnan(cosine), np.quantile(cosine[known], 0.8) if known.any() else 0, cosine
    )
    weight = (known | ~np.add.reduceat(known, offsets).astype(bool)[meeting]) * 1.0
    blur = np.exp(-0.5 * (np.arange(-_GAP // 2, _GAP // 2 + 1) / 6) ** 2)
    around = np.convolve(filled * weight, blur, "same") / np.maximum(
        np.convolve(weight, blur, "same"), 1e-3
    )
    whole = np.add.reduceat(filled * weight, offsets) / np.add.reduceat(weight, offsets)
    of_chapter = np.bincount(chapter, filled * weight) / (np.bincount(chapter, weight) + 2)
    return {
        "meaning of the excerpt": filled,
        "meaning around it": around,
        "meaning of its chapter": of_chapter[chapter],
        "best meaning in the meeting": np.maximum.reduceat(filled, offsets)[meeting],
        "meaning of the meeting": whole[meeting],
    }


def _said_by(speaker: str, concordance: Concordance) -> np.typing.NDArray[np.bool_]:
    if not speaker:
        return np.ones(len(concordance.rows), bool)
    index = concordance.speakers.index(speaker) if speaker in concordance.speakers else -2
    return np.asarray(concordance.rows["speaker"] == index)


def _close_before(rows: Ints, following: Ints) -> Ints:
    """Those of `rows` that one of `following` comes after within four words."""
    return rows[
        np.searchsorted(following, rows + 4, "right") > np.searchsorted(following, rows, "right")
    ]


def _window(values: Floats, before: int, after: int) -> Floats:
    """For each slot, the sum from `before` slots earlier up to, but not including, `after` later."""
    padding = [(0, 0)] * (values.ndim - 1) + [(before + 1, after - 1)]
    running = np.cumsum(np.pad(values, padding), axis=-1)
    return np.asarray(running[..., before + after :] - running[..., : -before - after])


def _bm25(counts: Floats, relative_length: Floats, idf: Floats, k1: float) -> Floats:
    saturated = counts * (k1 + 1) / (counts + k1 * (1 - _B + _B * relative_length))
    return np.asarray(idf @ saturated / idf.sum())
