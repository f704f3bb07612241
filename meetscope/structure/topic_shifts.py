"""Evidence, at the start of each sentence, that the topic changes there."""

import zlib

import numpy as np

from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Columns, Groups, total_near
from meetscope.learning.sentences import Sentences
from meetscope.meeting.activity import spurts, time_covered
from meetscope.meeting.excerpts import SLOT, slot_count
from meetscope.meeting.record import Flags, Floats, Ints

_REACHES = (4, 10, 24)
"""Slots on either side that are compared: one, two and a half, and six minutes."""
_TERM_BUCKETS = 1024


def slot_tables(sentences: Sentences, vectors: Vectors | None) -> Columns:
    """What is said in each slot, by whom, and if it has been encoded, what it means."""
    meeting, spans = sentences.meeting, sentences.spans
    slots, slot = slot_count(meeting), (spans.start // SLOT).astype(np.int64)
    sentence, term = sentences.mentions
    # Terms weigh more the fewer of the meeting's minutes they occur in.
    minutes = np.bincount(np.unique(term * slots + slot[sentence] // 4) // slots, minlength=1)
    weight = np.where(minutes[term] > 1, np.log((slots / 4 + 1) / minutes[term]), 0)
    seconds, voices = spans.end - spans.start, len(meeting.speakers) + 1
    tables = {
        "words": _table(slot[sentence], _buckets(sentences), weight, slots, _TERM_BUCKETS),
        "talkers": _table(slot, spans.speaker + 1, seconds, slots, voices),
    }
    if vectors is not None:
        spoken = vectors.any(axis=1, keepdims=True)
        centred = (vectors - vectors.sum(axis=0) / max(spoken.sum(), 1)) * spoken
        tables["meaning"] = centred.astype(np.float64)
    return tables


def shift_features(sentences: Sentences, tables: Columns) -> Groups:
    meeting, spans = sentences.meeting, sentences.spans
    start, slots, talkers = spans.start, slot_count(meeting), tables["talkers"]
    talk = spurts(meeting)

    def silence(begin: Floats, end: Floats) -> Floats:
        return np.log1p(np.maximum(end - begin - time_covered(talk, begin, end), 0))

    def cohesion(name: str, table: Floats) -> Columns:
        columns: Columns = {}
        for reach in _REACHES:
            similarity = _similarity_across(table, reach)
            columns[f"{name} across {reach}"] = np.interp(
                start / SLOT, np.arange(slots + 1), similarity
            )
            columns[f"{name} dip {reach}"] = np.interp(
                start / SLOT, np.arange(slots + 1), _dip(similarity, reach)
            )
        return columns

    first, last = start[0], spans.end.max()
    pauses = {f"silence within {s}": silence(start - s, start) for s in (2, 6, 20)}
    groups = {
        "words": cohesion("words", np.sqrt(tables["words"]))
        | _turnover(start, *sentences.mentions),
        "turns": cohesion("talkers", np.sqrt(talkers))
        | {
            "takes the floor": sentences.takes_floor * 1.0,
            "speakers": np.full(len(start), np.log(np.clip(len(meeting.speakers), 4, 20))),
            "by the chair": (spans.speaker == sentences.chair) * 1.0,
            "usual share": np.log(
                talkers.sum(axis=0)[spans.speaker + 1] / (talkers.sum() + 1e-9) + 0.01
            ),
            "holds the floor": _own_share(sentences, 0, 30) - _own_share(sentences, -30, 0),
        },
        "pauses": pauses
        | {
            f"unusual {name}": (own - own.mean()) / (own.std() + 0.1)
            for name, own in pauses.items()
        }
        | _rhythm(sentences)
        | {"silence after": silence(start, start + 15), "length": np.log1p(sentences.lengths)},
        "place": {
            f"{scale} s from the {edge}": np.exp(-distance / scale)
            for edge, distance in (("start", start - first), ("end", last - start))
            for scale in (30, 120, 400)
        },
    }
    if "meaning" in tables:
        groups["meaning"] = cohesion("meaning", tables["meaning"])
    return groups


def _rhythm(sentences: Sentences) -> Columns:
    """A topic runs out in few words and brief replies, and the next may open with a question."""
    start, lengths = sentences.spans.start, sentences.lengths * 1.0
    asks = np.array([text.endswith("?") for text in sentences.texts]) * 1.0
    everyone = np.ones(len(start))
    columns = {"asks": asks, "sentences": everyone * np.log(len(start) / (np.ptp(start) + 1))}
    for begin, end in ((-90, 0), (-30, 0), (-10, 0), (0, 30), (0, 90)):
        count, words, brief, questions = (
            total_near(values, start, begin, end)
            for values in (everyone, lengths, (lengths < 3) * 1.0, asks)
        )
        columns |= {
            f"words from {begin} to {end}": np.log1p(words),
            f"brief from {begin} to {end}": brief / (count + 3),
            f"questions from {begin} to {end}": questions / (count + 3),
        }
    return columns


def _buckets(sentences: Sentences) -> Ints:
    """Each mention's column. It goes by the term alone, so that a corrected word moves no other."""
    hashes = [zlib.crc32(term.encode()) for terms in sentences.terms for term in terms]
    return np.array(hashes, np.int64) % _TERM_BUCKETS


def _table(row: Ints, column: Ints, values: Floats, rows: int, columns: int) -> Floats:
    cells = np.bincount(row * columns + column, values, rows * columns)
    return cells.reshape(rows, columns).astype(np.float64)


def _similarity_across(table: Floats, reach: int) -> Floats:
    """At each edge between slots, the cosine of the talk before and after it, in standard scores.

    Silent slots are passed over, so that a long silence is no change of topic.
    """
    spoken = table.any(axis=1)
    running = np.cumsum(np.vstack([table[:1] * 0, table[spoken]]), axis=0)
    edge = np.arange(len(running))
    before = running - running[np.maximum(edge - reach, 0)]
    after = running[np.minimum(edge + reach, edge[-1])] - running
    norms = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    cosine = np.einsum("ij,ij->i", before, after) / np.maximum(norms, 1e-9)
    inner = cosine[1:-1] if len(cosine) > 2 else cosine
    standard = np.where(norms > 0, (cosine - inner.mean()) / (inner.std() + 0.02), 0)
    return np.asarray(standard[np.r_[0, np.cumsum(spoken)]])


def _dip(similarity: Floats, reach: int) -> Floats:
    """How far the similarity lies above the lowest nearby: zero at the bottom of a valley."""
    around = np.lib.stride_tricks.sliding_window_view(
        np.pad(similarity, reach, "edge"), 2 * reach + 1
    )
    return np.asarray(np.sqrt(similarity - around.min(axis=1)))


def _turnover(start: Floats, sentence: Ints, term: Ints) -> Columns:
    """Runs of a repeated term that begin just after each sentence, and that end just before it."""
    order = np.lexsort((sentence, term))
    time, term = start[sentence[order]], term[order]
    linked = (np.diff(term) == 0) & (np.diff(time) < 240)
    from_before, to_after = np.r_[False, linked][: len(time)], np.r_[linked, False][: len(time)]

    def rate(chosen: Flags, begin: float, end: float) -> Floats:
        def count(times: Floats) -> Ints:
            return np.searchsorted(times, start + end) - np.searchsorted(times, start + begin)

        return np.asarray((count(np.sort(time[chosen])) + 1) / (count(np.sort(time)) + 6))

    begins, ends = to_after & ~from_before, from_before & ~to_after
    fresh = ~from_before
    return {
        "runs begin after": rate(begins, 0, 45),
        "runs begin before": rate(begins, -45, 0),
        "runs end before": rate(ends, -45, 0),
        "runs end after": rate(ends, 0, 45),
        "fresh terms after": rate(fresh, 0, 25),
        "fresh terms before": rate(fresh, -25, 0),
    }


def _own_share(sentences: Sentences, begin: float, end: float) -> Floats:
    """How much of this stretch around each sentence's start its own speaker fills."""
    spans = sentences.spans
    shares = np.zeros(len(spans))
    for speaker in np.unique(spans.speaker):
        own = spans[spans.speaker == speaker]
        shares[spans.speaker == speaker] = time_covered(own, own.start + begin, own.start + end)
    return shares / (end - begin)
