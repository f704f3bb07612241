"""What the default ranking weighs: evidence from words and from meaning, at several scales."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from meetscope.indexing.concordance import SLOT_MS, SLOTS_PER_MEETING
from meetscope.indexing.queries.phrases import Phrases
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.candidates import SHAPE, WEIGHED, Candidate, Windows, window
from meetscope.indexing.wordings import Totals
from meetscope.language.encoder import Vectors
from meetscope.meeting.record import Flags, Floats, Ints

_B = 0.75
_BLUR = np.exp(-0.5 * (np.arange(-12, 13) / 6) ** 2).astype(np.float32)


@dataclass(frozen=True)
class Statistics:
    """With a value for each content clause."""

    totals: Totals
    excerpt_idf: Floats
    meeting_idf: Floats


@dataclass(frozen=True)
class Evidence:
    """A row for each excerpt of the candidate meetings."""

    keys: Ints
    is_allowed: Flags
    features: dict[str, Floats]
    coverage: Floats
    cosine: Floats


def inverse_frequency(count: int, total: int) -> float:
    """Lucene's, as tantivy has it."""
    return math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))


def kind_of(query: Query) -> str:
    if not query.intent.wants_overview:
        return "question"
    return "description" if len(query.content) > 10 else "subject"


class _Axis:
    """All candidates end to end on one axis of slots, so that each feature is one array operation."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self.sizes = np.array([candidate.shape.shape[1] for candidate in candidates])
        self.offsets, self.size = np.cumsum(self.sizes) - self.sizes, int(self.sizes.sum())
        self.shape = dict(zip(SHAPE, np.hstack([c.shape for c in candidates]), strict=True))

    def counts(self, slots: Sequence[Ints]) -> Floats:
        return np.array([np.bincount(own, minlength=self.size) for own in slots], np.float32)

    def terms_said_by(self, speakers: Collection[str]) -> Floats:
        terms = np.zeros(self.size, np.float32)
        for candidate, offset in zip(self._candidates, self.offsets.tolist(), strict=True):
            for name in candidate.voices.keys() & speakers:
                terms[offset : offset + candidate.shape.shape[1]] += candidate.voices[name]
        return terms

    def by_meeting(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self.offsets, axis=-1))

    def spread(self, by_meeting: Floats) -> Floats:
        return np.repeat(by_meeting, self.sizes)


def gather(
    query: Query, candidates: Sequence[Candidate], statistics: Statistics, vector: Vectors | None
) -> Evidence:
    axis, content = _Axis(candidates), query.content
    concordances = [candidate.concordance for candidate in candidates]
    found = Phrases(content, query.speakers).find(concordances)
    slot = axis.offsets[found["meeting"]] + found["start"] // SLOT_MS
    row = found["meeting"].astype(np.int64) * 2**32 + found["row"]
    own = [np.flatnonzero(found["clause"] == n) for n in range(len(content))]
    counts = axis.counts([slot[matches] for matches in own])
    pairs = axis.counts(
        [slot[a[_is_close_before(row[a], row[b])]] for a, b in pairwise(own)] or [slot[:0]]
    )
    cosine = np.full(axis.size, np.nan, np.float32)
    for candidate, offset in zip(candidates, axis.offsets.tolist(), strict=True):
        if vector is not None and candidate.vectors is not None:
            cosine[offset : offset + len(candidate.vectors)] = candidate.vectors @ vector

    intent, shape = query.intent, axis.shape
    features = (
        {name: shape[name] for name in WEIGHED}
        | _words(axis, counts, pairs, statistics)
        | _meaning(axis, cosine)
    )
    features["recent, if the latest is asked for"] = (
        shape["place in the archive"] * intent.wants_latest
    )
    features["outcome, if a decision is asked for"] = shape["outcome"] * intent.wants_decision

    theirs = window(axis.terms_said_by(query.named), 0, 3)
    features["someone named speaks"] = theirs / (window(shape["terms"], 0, 3) + 5)

    present = window(counts, 0, 2) > 0
    allowed = present[[clause.is_required for clause in content]].all(axis=0)
    talk = axis.terms_said_by(query.speakers) if query.speakers else shape["terms"]
    allowed &= window(talk, 0, 2) > 0
    if query.excluded:
        unwanted = Phrases(query.excluded).find(concordances)
        slots = axis.offsets[unwanted["meeting"]] + unwanted["start"] // SLOT_MS
        allowed &= window(axis.counts([slots])[0], 0, 2) == 0
    # The slot before a meeting's first is in the gap, and is no excerpt.
    allowed[axis.offsets - 1] = False
    firsts = np.array([c.number for c in concordances]) * SLOTS_PER_MEETING - axis.offsets
    idf = statistics.excerpt_idf
    keys = np.repeat(firsts, axis.sizes) + np.arange(axis.size)
    return Evidence(keys, allowed, features, idf @ present / idf.sum(), cosine)


def _words(axis: _Axis, counts: Floats, pairs: Floats, statistics: Statistics) -> dict[str, Floats]:
    totals, terms = statistics.totals, axis.shape["terms"]
    idf = statistics.excerpt_idf / statistics.excerpt_idf.sum()
    said, length, usual = Windows(counts), Windows(terms), totals.terms / max(totals.slots, 1)

    def bm25(before: int, after: int, k1: float) -> Floats:
        relative = length(before, after) / (usual * (before + after))
        return np.asarray(idf @ _saturated(said(before, after), relative, k1))

    in_meeting = axis.by_meeting(counts)
    whole = _saturated(in_meeting, axis.by_meeting(terms) * totals.meetings / totals.terms, 1.2)
    pair_idf = np.minimum(idf[:-1], idf[1:]) if len(idf) > 1 else np.zeros(1, np.float32)
    words = {
        "words in the excerpt": bm25(0, 2, 1.2),
        "words in a minute": bm25(1, 3, 0.6),
        "words before it": bm25(4, 2, 0.6),
        "words in two minutes": bm25(3, 5, 1.2),
        "words in six minutes": bm25(11, 13, 2.0),
        "words in the meeting": axis.spread(
            statistics.meeting_idf @ whole / statistics.meeting_idf.sum()
        ),
        "pairs in two minutes": pair_idf @ np.sqrt(np.minimum(window(pairs, 3, 5), 4)),
        "pairs in the meeting": axis.spread(pair_idf @ np.log1p(axis.by_meeting(pairs))),
    }
    # Each further word of a query is further evidence; one vector is not.
    even = np.full(len(idf), 1 / len(idf), np.float32)
    return {name: values * math.sqrt(len(idf)) for name, values in words.items()} | {
        "all words in six minutes": (idf @ (said(11, 13) > 0)) ** 2,
        "number of words close by": even @ (said(1, 4) > 0),
        "first to say them": idf @ ((said(0, 3) > 0) & (said(8, 0) == 0)),
    }


def _meaning(axis: _Axis, cosine: Floats) -> dict[str, Floats]:
    known = ~np.isnan(cosine) & (cosine != 0)
    # A meeting that is not encoded yet, or not in English, is taken to be as apt as most.
    usual = cosine[known].mean() + 0.84 * cosine[known].std() if known.any() else 0
    filled = np.nan_to_num(cosine, nan=usual)
    weight = (known | axis.spread(axis.by_meeting(known * 1.0) == 0)).astype(np.float32)
    weighted = filled * weight
    around = np.convolve(weighted, _BLUR, "same") / np.maximum(
        np.convolve(weight, _BLUR, "same"), 1e-3
    )
    openings = np.flatnonzero(axis.shape["starts a chapter"])
    of_chapter = np.add.reduceat(weighted, openings) / (np.add.reduceat(weight, openings) + 2)
    return {
        "meaning of the excerpt": filled,
        "best meaning close by": np.max([np.roll(weighted, n) for n in (-2, -1, 0, 1, 2)], axis=0),
        "meaning around it": around,
        "meaning of its chapter": np.repeat(of_chapter, np.diff(openings, append=axis.size)),
        "best meaning in the meeting": axis.spread(np.maximum.reduceat(filled, axis.offsets)),
        "meaning of the meeting": axis.spread(axis.by_meeting(weighted) / axis.by_meeting(weight)),
    }


def _is_close_before(rows: Ints, following: Ints) -> Flags:
    """Whether one of `following` comes within four words after each of `rows`."""
    return np.asarray(
        np.searchsorted(following, rows + 4, "right") > np.searchsorted(following, rows, "right")
    )


def _saturated(counts: Floats, relative_length: Floats, k1: float) -> Floats:
    return np.asarray(counts * (k1 + 1) / (counts + k1 * (1 - _B + _B * relative_length)))
