"""Telling two versions of one transcript from two meetings."""

import zlib
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from meetscope.language.tokens import tokens
from meetscope.meeting.record import Floats, Ints, Meeting, Timing
from meetscope.times import local_time

RECOGNISED = 1
"""The richness of our own transcript of a recording: any other is preferred."""
_PRINTS = 48
_LONG = 150
"""Three-word runs. With this many in common, and in step, the talk is the same."""
_TIMING_RANK = {Timing.APPROXIMATE: 0, Timing.STARTS: 1, Timing.CUES: 2, Timing.WORDS: 3}


@dataclass(frozen=True)
class Runs:
    """A hash of each distinct run of three words, ascending, and when it is first said."""

    hashes: Ints
    times: Floats

    @property
    def prints(self) -> list[int]:
        """The smallest hashes: two versions of a transcript all but surely share some."""
        return list(self.hashes[:_PRINTS].tolist())


def runs_of(meeting: Meeting) -> Runs:
    if meeting.has_words:
        code = {w: [zlib.crc32(t.encode()) for t in tokens(w)] for w in set(meeting.word_texts)}
        codes = [code[word] for word in meeting.word_texts]
        flat = np.array([c for word in codes for c in word], np.int64)
        times = np.repeat(meeting.words.start, [len(word) for word in codes])
    else:
        times = meeting.utterances.start
        flat = np.rint(times * 1000 + meeting.utterances.end * 7000).astype(np.int64)
    padded = np.r_[flat, 0, 0] if len(flat) < 3 else flat
    # Wrapping multiplication mixes the three, so that the smallest hashes are a fair sample.
    mixed = (
        (padded[:-2] * 0x9E3779B1 + padded[1:-1]) * 0x85EBCA77 + padded[2:]
    ) * 0x27D4EB2F165667C5
    hashes, firsts = np.unique(mixed, return_index=True)
    return Runs(hashes, times[firsts])


def same_day(one: str | None, other: str | None) -> bool:
    """False only if both dates are known, and further apart than time zones can explain."""
    if not one or not other:
        return True
    return abs(local_time(one) - local_time(other)) < timedelta(
        hours=23 if "T" in one and "T" in other else 24
    )


def same_talk(one: Meeting, other: Meeting, *, named_alike: bool) -> bool:
    """Files that are named alike, in one folder, need less in common than strangers do."""
    if named_alike and one.has_words != other.has_words:
        return abs(one.duration - other.duration) < 0.1 * one.duration + 5
    ours, theirs = runs_of(one), runs_of(other)
    _, here, there = np.intersect1d(ours.hashes, theirs.hashes, True, return_indices=True)
    if not len(here):
        return False
    lags = ours.times[here] - theirs.times[there]
    is_long = len(lags) >= _LONG
    is_rough = not (one.timing.has_ends and other.timing.has_ends)
    tolerance = (300 if is_rough else 15) if is_long or named_alike else 2
    in_step = np.sum(np.abs(lags - (np.median(lags) if is_long else 0)) <= tolerance)
    shorter, longer = sorted((len(ours.hashes), len(theirs.hashes)))
    if named_alike or is_long:
        return bool(in_step >= 0.5 * shorter and (named_alike or shorter > 0.5 * longer))
    return bool(in_step >= 0.95 * longer)


def same_cue_times(one: Meeting, other: Meeting) -> bool:
    ours, theirs = (set(m.utterances.start.round(1).tolist()) for m in (one, other))
    return len(ours & theirs) >= 0.8 * max(len(ours), len(theirs))


def richness(meeting: Meeting, *, is_corrected: bool) -> int:
    """Higher is better: corrected, then with words, with speakers, finer times, laughter."""
    rank = 0
    for feature in (
        is_corrected,
        meeting.has_words,
        meeting.has_speakers,
        _TIMING_RANK[meeting.timing],
        meeting.knows_laughter,
    ):
        rank = rank * 4 + feature
    return rank
