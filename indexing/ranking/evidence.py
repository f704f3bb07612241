"""What the default ranking weighs: evidence from words and from meaning, at several scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from meetscope.indexing.concordance import SLOT_MS, SLOTS_PER_MEETING
from meetscope.indexing.queries.phrases import Phrases
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.axis import Axis
from meetscope.indexing.ranking.candidates import GAP, WEIGHED, Candidate, Windows, window
from meetscope.indexing.wordings import Totals
from meetscope.language.encoder import Vectors
from meetscope.meeting.record import Flags, Floats, Ints

_B = 0.75
_ABOVE_THE_MEAN = 0.6
"""Deviations, by which a guessed meaning is raised: a meeting ranks by its luckiest excerpt."""


@dataclass(frozen=True)
class Asked:
    """What the archive and the encoder make of a query, with a value for each content clause."""

    totals: Totals
    excerpt_idf: Floats
    meeting_idf: Floats
    related: list[dict[int, float]]
    """The codes of terms that mean or sound much the same, with how much."""
    salience: Floats
    """How much more of the query's meaning it carries than the others do."""
    vector: Vectors | None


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


def gather(query: Query, candidates: Sequence[Candidate], asked: Asked) -> Evidence:
    axis, content = Axis(candidates), query.content
    concordances = [candidate.concordance for candidate in candidates]
    found = Phrases(content, query.speakers).find(concordances)
    slot = axis.offsets[found["meeting"]] + found["start"] // SLOT_MS
    row = found["meeting"].astype(np.int64) * 2**32 + found["row"]
    own = [np.flatnonzero(found["clause"] == n) for n in range(len(content))]
    counts = axis.counts([slot[matches] for matches in own])
    pairs = axis.counts(
        [slot[a[_is_close_before(row[a], row[b])]] for a, b in pairwise(own)] or [slot[:0]]
    )
    cosine = axis.cosines(asked.vector)

    intent, shape, said = query.intent, axis.shape, Windows(counts)
    words = _words(axis, said, pairs, asked)
    features = (
        {name: shape[name] for name in WEIGHED}
        | words
        | _related(axis, said, asked)
        | _meaning(axis, cosine, words["words in the excerpt"])
    )
    features["recent, if the latest is asked for"] = (
        shape["place in the archive"] * intent.wants_latest
    )
    features["outcome, if a decision is asked for"] = shape["outcome"] * intent.wants_decision

    theirs = window(axis.terms_said_by(query.named), 0, 3)
    features["someone named speaks"] = theirs / (axis.length(0, 3) + 5)

    present = said(0, 2) > 0
    allowed = present[[clause.is_required for clause in content]].all(axis=0)
    talk = Windows(axis.terms_said_by(query.speakers)) if query.speakers else axis.length
    allowed &= talk(0, 2) > 0
    if query.excluded:
        unwanted = Phrases(query.excluded).find(concordances)
        slots = axis.offsets[unwanted["meeting"]] + unwanted["start"] // SLOT_MS
        allowed &= window(axis.counts([slots])[0], 0, 2) == 0
    # The slot before a meeting's first is in the gap, and is no excerpt.
    allowed[axis.offsets - 1] = False
    firsts = np.array([c.number for c in concordances]) * SLOTS_PER_MEETING - axis.offsets
    idf = asked.excerpt_idf
    keys = np.repeat(firsts, axis.sizes) + np.arange(axis.size)
    return Evidence(keys, allowed, features, idf @ present / idf.sum(), cosine)


def _words(axis: Axis, said: Windows, pairs: Floats, asked: Asked) -> dict[str, Floats]:
    totals, terms, counts = asked.totals, axis.shape["terms"], said(0, 1)
    idf = asked.excerpt_idf / asked.excerpt_idf.sum()
    usual = totals.terms / max(totals.slots, 1)

    def bm25(before: int, after: int, k1: float) -> Floats:
        relative = axis.length(before, after) / (usual * (before + after))
        return np.asarray(idf @ _saturated(said(before, after), relative, k1))

    in_meeting = axis.by_meeting(counts)
    whole = _saturated(in_meeting, axis.by_meeting(terms) * totals.meetings / totals.terms, 1.2)
    pair_idf = np.minimum(idf[:-1], idf[1:]) if len(idf) > 1 else np.zeros(1, np.float32)
    words = {
        "words in the excerpt": bm25(0, 2, 1.2),
        "words in a minute": bm25(1, 3, 0.6),
        "words before it": bm25(4, 2, 0.6),
        "words in two minutes": bm25(3, 5, 1.2),
        "words long before it": idf @ _few(said(GAP, 1)),
        "words in its chapter": axis.over_chapters(idf @ _few(axis.by_chapter(counts))),
        "words in the meeting": axis.over_meetings(
            asked.meeting_idf @ whole / asked.meeting_idf.sum()
        ),
        "share of the meeting's words": idf @ (said(3, 5) / axis.over_meetings(in_meeting + 1)),
        "pairs in two minutes": pair_idf @ np.sqrt(np.minimum(window(pairs, 3, 5), 4)),
        "pairs in the meeting": axis.over_meetings(pair_idf @ np.log1p(axis.by_meeting(pairs))),
    }
    # Each further word of a query is further evidence; one vector is not.
    even = np.full(len(idf), 1 / len(idf), np.float32)
    # The words that carry a query's meaning tell the subject, and the others the place within it.
    salience = asked.salience / math.sqrt(len(idf))
    return {name: values * math.sqrt(len(idf)) for name, values in words.items()} | {
        "all words in six minutes": (idf @ (said(11, 13) > 0)) ** 2,
        "number of words close by": even @ (said(1, 4) > 0),
        "first to say them": idf @ ((said(0, 3) > 0) & (said(8, 0) == 0)),
        "salient words close by": salience @ _few(said(0, 2) / 2 + said(2, 4) / 3 + said(5, 7) / 8),
        "salient words in six minutes": salience @ _few(said(11, 13)),
    }


def _related(axis: Axis, said: Windows, asked: Asked) -> dict[str, Floats]:
    """What there is in place of the words that are lacking."""
    idf = asked.excerpt_idf
    weights = idf / idf.sum() * math.sqrt(len(idf))
    codes = np.array(sorted(set().union(*asked.related)), np.uint32)
    places, slots = axis.places_of(codes)
    rarity = np.log(axis.size / (1 + np.bincount(places, minlength=len(codes))))
    likeness = np.zeros((len(idf), len(codes)))
    for row, own in zip(likeness, asked.related, strict=True):
        row[codes.searchsorted(list(own))] = list(own.values())
    # A word that is said everywhere stands in for no rare one.
    likeness = likeness * np.clip(rarity / idf[:, None], 0, 1)
    related = np.zeros((len(idf), axis.size), np.float32)
    clauses, found = likeness[:, places].nonzero()
    np.add.at(related, (clauses, slots[found]), likeness[clauses, places[found]].astype(np.float32))
    near = Windows(related)
    return {
        "related words in two minutes": weights @ (_few(3 * near(3, 5)) * (said(3, 5) == 0)),
        "related words in six minutes": weights @ (_few(3 * near(11, 13)) * (said(11, 13) == 0)),
    }


def _meaning(axis: Axis, cosine: Floats, words: Floats) -> dict[str, Floats]:
    known = ~np.isnan(cosine) & (cosine != 0)
    filled = np.where(np.isnan(cosine), _expected(cosine[known], words[known], words), cosine)
    weight = (known | axis.over_meetings(axis.by_meeting(known * 1.0) == 0)).astype(np.float32)
    weighted = filled * weight
    around = np.r_[weighted[-2:], weighted, weighted[:2]]
    of_chapter = axis.by_chapter(weighted) / (axis.by_chapter(weight) + 2)
    return {
        "meaning of the excerpt": filled,
        "best meaning close by": np.max([around[n : n + axis.size] for n in range(5)], axis=0),
        "meaning of its chapter": axis.over_chapters(of_chapter),
        "best meaning in the meeting": axis.over_meetings(
            np.maximum.reduceat(filled, axis.offsets)
        ),
        "meaning of the meeting": axis.over_meetings(
            axis.by_meeting(weighted) / axis.by_meeting(weight)
        ),
    }


def _expected(cosine: Floats, given: Floats, words: Floats) -> Floats | float:
    """A meeting that is not encoded yet, or not in English, is as apt as most with such words."""
    if not len(cosine):
        return 0.0
    slope = (given - given.mean()) @ cosine / (len(given) * given.var() + 1e-6)
    rest = cosine - slope * given
    return np.asarray(rest.mean() + _ABOVE_THE_MEAN * rest.std() + slope * words)


def _is_close_before(rows: Ints, following: Ints) -> Flags:
    """Whether one of `following` comes within four words after each of `rows`."""
    return np.asarray(
        np.searchsorted(following, rows + 4, "right") > np.searchsorted(following, rows, "right")
    )


def _saturated(counts: Floats, relative_length: Floats, k1: float) -> Floats:
    return np.asarray(counts * (k1 + 1) / (counts + k1 * (1 - _B + _B * relative_length)))


def _few(counts: Floats) -> Floats:
    """The first time tells the most."""
    return np.asarray(counts / (counts + np.float32(0.6)))
