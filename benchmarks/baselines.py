"""Plain implementations on other libraries, to measure against and to check results with."""

import re
import sqlite3
from collections.abc import Sequence
from functools import cache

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
        """An excerpt next to a better one is merged into it."""
        ranked = self.excerpts(query, 10 * count)
        rank = {place: n for n, place in enumerate(ranked)}
        peaks = [
            (m, t)
            for n, (m, t) in enumerate(ranked)
            if all(rank.get((m, t + step), n) >= n for step in (-15, 15))
        ]
        return peaks[:count]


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


def bic_splits(sequence: Sequence[int], speakers: int, penalty: float, margin: int) -> list[int]:
    """The paper's test, tried at every split with running counts."""

    def likelihood(counts: Floats) -> float:
        seen = counts > 0
        return float(
            (
                counts[seen]
                * np.log((counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[seen])
            ).sum()
        )

    steps = len(sequence) - 1
    whole, left = transition_counts(sequence, speakers), np.zeros((speakers, speakers))
    best, best_gain = 0, penalty / 2 * np.log(max(steps, 1)) * speakers**2 + likelihood(whole)
    for split in range(1, steps - margin + 1):
        left[sequence[split - 1], sequence[split]] += 1
        if (
            split >= margin
            and (gain := likelihood(left) + likelihood(whole - left)) > best_gain + 1e-9
        ):
            best, best_gain = split, gain
    if not best:
        return []
    after = bic_splits(sequence[best:], speakers, penalty, margin)
    return [
        *bic_splits(sequence[: best + 1], speakers, penalty, margin),
        best,
        *(best + split for split in after),
    ]
