"""Scoring a line by its words and word pairs, with weights learned from labelled lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from meetscope.language.patterns import deferred
from meetscope.meeting.record import Floats, Meeting

_PIECE = deferred(r"[\w']+|[!?\"]")


def grams_of(text: str) -> set[str]:
    pieces = _PIECE.findall(text.lower().replace("’", "'").replace("okay", "ok"))
    return {*pieces, *map(" ".join, pairwise(pieces))}


def wording_scores(grams: Iterable[set[str]], weights: Mapping[str, float]) -> Floats:
    """The weights of a line's known grams, as a linear model over unit-length rows has them."""
    known = ([weights[gram] for gram in line if gram in weights] for line in grams)
    return np.array([sum(found) / max(len(found), 1) ** 0.5 for found in known])


def fit_wording(lines: list[set[str]], target: Floats, vocabulary: list[str]) -> dict[str, float]:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import normalize

    rows = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float64).transform(lines)
    weights = Ridge(alpha=10).fit(normalize(rows), target).coef_
    return dict(zip(vocabulary, weights.round(4).tolist(), strict=True))


def everyday_grams(meetings: list[Meeting]) -> list[str]:
    """Grams that many people use in many meetings. Names and a team's jargon are left out."""
    speakers: defaultdict[str, set[str | None]] = defaultdict(set)
    spread: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for meeting in meetings:
        seen: set[str] = set()
        for text, speaker in zip(meeting.texts, meeting.utterances.speaker.tolist(), strict=True):
            for gram in (grams := grams_of(text)):
                speakers[gram].add(meeting.name(speaker))
            seen |= grams
            for word in re.findall(r"(?<=[a-z,] )[A-Za-z]{2}[\w']*", text):
                capitalised[word.lower()] += 1 if word[0].isupper() and word != "OK" else -1
        spread.update(seen)
    everyone = {name for meeting in meetings for name in meeting.speakers}
    return sorted(
        gram
        for gram, count in spread.items()
        if count >= len(meetings) / 5
        and len(speakers[gram]) >= len(everyone) / 5
        and all(capitalised[word] <= 0 for word in gram.split())
    )
