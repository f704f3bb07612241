"""Plain implementations on other libraries, to measure against and to check results with."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from statistics import NormalDist

import numpy as np
from nltk.stem import PorterStemmer
from rank_bm25 import BM25Okapi
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

from meetscope.language.tokens import STOP_WORDS, tokens
from meetscope.meeting.record import Floats, Meeting

_porter = cache(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem)
Place = tuple[int, float]
"""A meeting's position in the list, and a time."""


def stems(text: str) -> list[str]:
    return [_porter(word) for word in re.findall(r"\w+", text.lower().replace("'", ""))]


def excerpts_of(meetings: Sequence[Meeting]) -> tuple[list[Place], list[str]]:
    places, texts = [], []
    for number, meeting in enumerate(meetings):
        words = np.array(meeting.word_texts, object)
        for start in range(0, int(meeting.duration) + 1, 15):
            said = words[(meeting.words.start >= start) & (meeting.words.start < start + 30)]
            if len(said):
                places.append((number, float(start)))
                texts.append(" ".join(said))
    return places, texts


class PaperSearch:
    """Renals and Ellis §3.1 on rank-bm25."""

    def __init__(self, places: list[Place], texts: list[str]) -> None:
        self._places, self._bm25 = places, BM25Okapi([stems(text) for text in texts])

    def excerpts(self, query: str, count: int) -> list[Place]:
        scores = self._bm25.get_scores(stems(query))
        best = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
        return [self._places[n] for n in best[np.argsort(-scores[best], kind="stable")]]

    def hits(self, query: str, count: int = 10) -> list[Place]:
        return peaks(self.excerpts(query, 10 * count))[:count]


def peaks(ranked: list[Place]) -> list[Place]:
    """An excerpt next to a better one is merged into it."""
    rank = {place: n for n, place in enumerate(ranked)}
    return [
        (m, t)
        for n, (m, t) in enumerate(ranked)
        if all(rank.get((m, t + step), n) >= n for step in (-15, 15))
    ]


class FtsSearch:
    def __init__(self, texts: list[str]) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE excerpts USING fts5(text, tokenize = porter)")
        self._db.executemany("INSERT INTO excerpts VALUES (?)", zip(texts))

    def hits(self, query: str) -> list[tuple[int, str]]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        sql = "SELECT rowid, snippet(excerpts, 0, '[', ']', '…', 30) FROM excerpts(?) ORDER BY rank LIMIT 10"
        return self._db.execute(sql, [words]).fetchall()


def minute_similarities(meeting: Meeting) -> Floats:
    """The paper's tf.idf matrix on nltk and scikit-learn, with idf from this meeting alone."""
    minutes: list[list[str]] = [[] for _ in range(int(np.ceil(meeting.duration / 60)))]
    for word, start in zip(meeting.word_texts, meeting.words.start, strict=True):
        if not word.endswith("-"):
            minutes[int(start // 60)] += (_porter(t) for t in tokens(word) if t not in STOP_WORDS)
    counts = CountVectorizer(analyzer=list).fit_transform(minutes)
    weights = TfidfTransformer(sublinear_tf=True)
    weights.idf_ = np.log((sum(map(bool, minutes)) + 1) / counts.getnnz(axis=0))
    return cosine_similarity(weights.transform(counts))


def transition_counts(sequence: Sequence[int], speakers: int) -> Floats:
    counts = np.zeros((speakers, speakers))
    np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
    return counts


def symmetric_kl(one: Floats, other: Floats) -> float:
    """Between two tables of transition counts, straight from the definition."""

    def divergence(p: Floats, q: Floats) -> float:
        ratio = (p / p.sum(axis=1, keepdims=True)) / (q / q.sum(axis=1, keepdims=True))
        return float((p / p.sum() * np.log(ratio)).sum())

    p, q = one + 1 / len(one), other + 1 / len(one)
    return divergence(p, q) + divergence(q, p)


def turn_splits(sequence: Sequence[int], speakers: int, penalty: float, margin: int) -> list[int]:
    """The frames at which to split, with both parts predicted afresh for every candidate."""
    turns = [(speaker, len(list(frames))) for speaker, frames in groupby(sequence)]
    logs = np.log1p([frames / 4 for _, frames in turns])
    lengths = (logs - logs.mean()) / max(logs.std(), 0.2)
    rows = [(speaker, length) for (speaker, _), length in zip(turns, lengths, strict=True)]

    def likelihood(part: list[tuple[int, float]]) -> float:
        total, last, earlier, pairs = 0.0, None, defaultdict(list), Counter()
        for speaker, length in part:
            claims = {s: len(earlier[s]) + 1 / speakers for s in range(speakers) if s != last}
            chance = claims[speaker] / sum(claims.values())
            if last is not None:
                chance = (pairs[last, speaker] + 30 * chance) / (len(earlier[last]) - 1 + 30)
            count = len(earlier[speaker]) + 1
            normal = NormalDist(sum(earlier[speaker]) / count, (1 + 1 / count) ** 0.5)
            total += math.log(chance * normal.pdf(length))
            earlier[speaker].append(length)
            pairs[last, speaker] += 1
            last = speaker
        return total

    whole = max(likelihood(rows), likelihood(rows[::-1]))
    best, best_gain, frame = 0, penalty / 2 * math.log(len(rows) + 1), 0
    for split, (_, frames) in enumerate(turns, start=1):
        frame += frames
        if margin <= frame <= len(sequence) - margin:
            gain = likelihood(rows[:split]) + likelihood(rows[split:][::-1]) - whole
            if gain > best_gain:
                best, best_gain = frame, gain
    if not best:
        return []
    before, after = (
        turn_splits(part, speakers, penalty, margin) for part in (sequence[:best], sequence[best:])
    )
    return [*before, best, *(best + split for split in after)]
