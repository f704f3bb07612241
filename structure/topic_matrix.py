"""How alike any two minutes are in their words (Renals and Ellis §3.2, Figure 1, left)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from meeting.record import Floats, Meeting
from meeting.tokens import content_terms
from structure.turn_matrix import MINUTE


@dataclass(frozen=True)
class Rarity:
    """In how many of the archive's minutes each term occurs."""

    minutes: int
    minutes_with: Mapping[str, int]

    def idf(self, term: str) -> float:
        # The paper's log(N / n), with one added to N so that a lone minute's words still count.
        return float(np.log((self.minutes + 1) / max(self.minutes_with.get(term, 1), 1)))


def minute_count(meeting: Meeting) -> int:
    return max(int(np.ceil(meeting.duration / MINUTE)), 1)


def terms_by_minute(meeting: Meeting) -> list[Counter[str]]:
    minutes: list[list[str]] = [[] for _ in range(minute_count(meeting))]
    minute_of = np.minimum(meeting.words.start // MINUTE, len(minutes) - 1).astype(int).tolist()
    counted = meeting.by_people(meeting.words).tolist()
    for word, minute, counts in zip(meeting.word_texts, minute_of, counted, strict=True):
        if counts:
            minutes[minute] += content_terms(word, meeting.language)
    return [Counter(terms) for terms in minutes]


def term_weights(minutes: list[Counter[str]], rarity: Rarity) -> list[dict[str, float]]:
    """Each minute as a unit vector of (1 + log tf) × idf."""
    idf = {term: rarity.idf(term) for term in set().union(*minutes)}
    vectors = []
    for counts in minutes:
        weights = (1 + np.log(list(counts.values()))) * [idf[term] for term in counts]
        weights /= np.linalg.norm(weights) or 1
        vectors.append(dict(zip(counts, weights.tolist(), strict=True)))
    return vectors


def topic_similarities(vectors: list[dict[str, float]]) -> Floats:
    """The cosine of every pair of minutes; NaN for a minute without a content word."""
    # A term that is in one minute only adds nothing off the diagonal.
    spread = Counter(term for vector in vectors for term in vector)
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
