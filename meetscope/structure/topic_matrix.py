"""How alike any two minutes are in their words (Renals and Ellis §3.2, Figure 1, left)."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from meetscope.language.tokens import content_terms
from meetscope.meeting.record import Floats, Meeting
from meetscope.structure.turn_matrix import MINUTE


@dataclass(frozen=True)
class Rarity:
    """In how many of the archive's minutes each term occurs."""

    minutes: int
    minutes_with: Mapping[str, int]

    def idf(self, term: str) -> float:
        # The paper's log(N / n), with one added to N so that a lone minute's words still count.
        return math.log((self.minutes + 1) / (self.minutes_with.get(term) or 1))


def minute_count(meeting: Meeting) -> int:
    return max(int(np.ceil(meeting.duration / MINUTE)), 1)


def terms_by_minute(meeting: Meeting) -> list[Counter[str]]:
    count, counted = minute_count(meeting), np.flatnonzero(meeting.by_people(meeting.words))
    minute = np.minimum(meeting.words.start[counted] // MINUTE, count - 1)
    order = np.argsort(minute, kind="stable")
    words = np.array(meeting.word_texts, object)[counted[order]].tolist()
    terms = {word: content_terms(word, meeting.language) for word in set(words)}
    edges = np.searchsorted(minute[order], np.arange(count + 1)).tolist()
    return [
        Counter(chain.from_iterable(map(terms.__getitem__, words[first:last])))
        for first, last in pairwise(edges)
    ]


def term_weights(minutes: list[Counter[str]], rarity: Rarity) -> list[dict[str, float]]:
    """Each minute as a unit vector of (1 + log tf) × idf."""
    idf = {term: rarity.idf(term) for term in set().union(*minutes)}
    vectors = []
    for counts in minutes:
        weights = {term: (1 + math.log(count)) * idf[term] for term, count in counts.items()}
        length = math.hypot(*weights.values()) or 1
        vectors.append({term: weight / length for term, weight in weights.items()})
    return vectors


def topic_similarities(vectors: list[dict[str, float]]) -> Floats:
    """The cosine of every pair of minutes; NaN for a minute without a content word."""
    # A term that is in one minute only adds nothing off the diagonal.
    spread = Counter(chain.from_iterable(vectors))
    column = {term: n for n, term in enumerate(term for term in spread if spread[term] > 1)}
    table = np.zeros((len(vectors), len(column)), np.float32)
    for row, vector in zip(table, vectors, strict=True):
        shared = [term for term in vector if term in column]
        row[[column[term] for term in shared]] = [vector[term] for term in shared]
    similarities = (table @ table.T).astype(np.float64)
    np.fill_diagonal(similarities, 1)
    silent = np.array([not vector for vector in vectors])
    similarities[silent] = similarities[:, silent] = np.nan
    return similarities
