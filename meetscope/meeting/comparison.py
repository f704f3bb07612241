"""What two transcripts have in common, word for word and in step."""

import zlib
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from meetscope.language.tokens import tokens
from meetscope.meeting.record import Flags, Floats, Ints, Meeting

RUN = 3
"""Words. Transcripts are matched by runs of this length."""
_SENTENCE = 4
"""Words. Any fewer that one transcript lacks may be a matter of hearing."""
_LONGEST_MISHEARING = 25
_ENOUGH_TO_TELL_A_LAG = 30


@dataclass(frozen=True)
class Comparison:
    """One transcript, held against another."""

    lag: float
    """How much later the same words come in this one."""
    runs: int
    shared_runs: int
    is_verbatim: bool
    """Where both have a line they all but agree on it, as two recognisers never do."""
    missing: Flags
    """The utterances in whose place the other has nothing."""
    replaced: Flags
    """The utterances in whose place the other says something else altogether."""


@dataclass(frozen=True)
class _Wording:
    codes: Ints
    times: Floats
    utterances: Ints


def run_hashes(meeting: Meeting, length: int = RUN) -> Ints:
    """A hash for each run of words, in order. The smallest are a fair sample of them."""
    return _hashes(_wording(meeting).codes, length)


def samples_of(meeting: Meeting) -> list[int]:
    """Two versions all but surely share some of these, even if one has only the opening."""
    hashes = run_hashes(meeting)
    return sorted({*np.unique(hashes)[:32].tolist(), *np.unique(hashes[:100])[:16].tolist()})


def compare_shorter(one: Meeting, other: Meeting) -> Comparison:
    """Whichever has fewer words, against the other."""
    return compare(*sorted((one, other), key=lambda meeting: len(meeting.words)))


def compare(one: Meeting, other: Meeting) -> Comparison:
    ours, theirs = _wording(one), _wording(other)
    tolerance = 15 if one.timing.has_ends and other.timing.has_ends else 300
    lag, counterparts = max(
        ((lag, _counterparts(ours, theirs, lag, tolerance)) for lag in _lags(ours, theirs)),
        key=lambda tried: (tried[1] >= 0).sum(),
    )
    matched = np.flatnonzero(counterparts >= 0)
    is_shared = np.zeros(len(ours.codes) + RUN, bool)
    is_shared[matched[:, None] + np.arange(RUN)] = True
    is_shared = is_shared[:-RUN]
    is_missing = _gaps(matched, counterparts[matched], len(ours.codes), len(theirs.codes))

    def by_utterance(words: Flags) -> Floats:
        return np.bincount(ours.utterances, words, len(one.texts)).astype(np.float64)

    lengths, shared = by_utterance(np.ones_like(is_shared)), by_utterance(is_shared)
    missing = by_utterance(is_missing & ~is_shared) > lengths / 2
    replaced = (shared <= lengths / 4) & (lengths >= _SENTENCE) & ~missing
    common = ~missing & ~replaced
    is_verbatim = bool(shared[common].sum() >= 0.95 * lengths[common].sum())
    return Comparison(lag, len(counterparts), len(matched), is_verbatim, missing, replaced)


def _wording(meeting: Meeting) -> _Wording:
    if not meeting.has_words:  # who spoke when: the times stand in for words
        said = meeting.utterances
        times_as_codes = np.rint(said.start * 1000 + said.end * 7000).astype(np.int64)
        return _Wording(times_as_codes, said.start, np.arange(len(said)))
    known = {w: [zlib.crc32(t.encode()) for t in tokens(w)] for w in set(meeting.word_texts)}
    codes = [known[word] for word in meeting.word_texts]
    counts = [len(own) for own in codes]
    return _Wording(
        np.array([code for own in codes for code in own], np.int64),
        np.repeat(meeting.words.start, counts),
        np.repeat(meeting.word_utterance, counts),
    )


def _hashes(codes: Ints, length: int) -> Ints:
    padded = np.pad(codes, (0, length - len(codes))) if 0 < len(codes) < length else codes
    mixed = np.zeros(max(len(padded) - length + 1, 0), np.int64)
    for step in range(length):
        mixed = (mixed ^ mixed >> 29) * 0x27D4EB2F165667C5 + padded[step : step + len(mixed)]
    return mixed * 0x27D4EB2F165667C5


def _lags(ours: _Wording, theirs: _Wording) -> list[float]:
    """Worth trying: none, and that of the longer runs that both have."""
    _, here, there = np.intersect1d(
        _hashes(ours.codes, RUN + 2), _hashes(theirs.codes, RUN + 2), return_indices=True
    )
    if len(here) < _ENOUGH_TO_TELL_A_LAG:
        return [0.0]
    return [round(float(np.median(ours.times[here] - theirs.times[there])), 3), 0.0]


def _counterparts(ours: _Wording, theirs: _Wording, lag: float, tolerance: float) -> Ints:
    """For each of our runs, where they say the same at about that time; or -1."""
    here, there = _hashes(ours.codes, RUN), _hashes(theirs.codes, RUN)
    if not len(there):
        return np.full(len(here), -1)
    # On one axis, each distinct run has a stretch of its own that is longer than any meeting.
    places = np.unique(np.r_[here, there], return_inverse=True)[1] * 1e6
    wanted = places[: len(here)] + ours.times[: len(here)] - lag
    held = places[len(here) :] + theirs.times[: len(there)]
    order = np.argsort(held, kind="stable")
    after = np.searchsorted(held[order], wanted)
    around = order.take(np.column_stack([after - 1, after]), mode="clip")
    nearest = around[np.arange(len(here)), np.abs(held[around] - wanted[:, None]).argmin(axis=1)]
    return np.where(np.abs(held[nearest] - wanted) <= tolerance, nearest, -1)


def _gaps(here: Ints, there: Ints, our_length: int, their_length: int) -> Flags:
    """Our words between two shared runs that have too few words between them on the other side."""
    in_order = _longest_ascending(there.tolist())
    anchors = zip(here[in_order].tolist(), there[in_order].tolist(), strict=True)
    is_missing = np.zeros(our_length, bool)
    for (a, x), (b, y) in pairwise([(-RUN, -RUN), *anchors, (our_length, their_length)]):
        gap, room = b - a - RUN, max(y - x - RUN, 0)
        if gap - room >= min(max(_SENTENCE - 1, gap / 2), _LONGEST_MISHEARING):
            is_missing[a + RUN : b] = True
    return is_missing


def _longest_ascending(values: list[int]) -> list[int]:
    """Its indices, by patience sorting. Chance matches fall outside it."""
    tails: list[int] = []
    tail_indices, before = [-1], []
    for index, value in enumerate(values):
        length = bisect_left(tails, value)
        before.append(tail_indices[length])
        tails[length : length + 1], tail_indices[length + 1 : length + 2] = [value], [index]
    chain = [tail_indices[-1]]
    while chain[-1] >= 0:
        chain.append(before[chain[-1]])
    return chain[-2::-1]
