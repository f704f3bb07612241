"""The two similarity matrices as the player draws them: a byte a cell, and what explains a cell."""

import base64
from collections import Counter, defaultdict

import numpy as np

from meetscope.language.tokens import content_terms
from meetscope.meeting.record import Floats, Meeting
from meetscope.sharing import View
from meetscope.structure.topic_matrix import minute_count, topic_similarities
from meetscope.structure.turn_matrix import MINUTE, turn_distances
from meetscope.structure.turns import Transitions

_TOO_SHORT = {"why": "This meeting is too short to compare its minutes."}


def topic_view(meeting: Meeting, vectors: list[dict[str, float]]) -> View:
    if not meeting.has_words:
        return {"why": "This transcript has no words to compare."}
    if _minutes_shown(meeting) < 2:
        return _TOO_SHORT
    # Most pairs of minutes have next to nothing in common: the logarithm spreads them out.
    likeness = np.log1p(20 * topic_similarities(vectors))
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(meeting.word_texts).items():
        for term in (terms := content_terms(word, meeting.language)):
            spellings[term][word.strip("\"'.,;:?!()").lower() if len(terms) == 1 else term] += count
    number = {term: n for n, term in enumerate(spellings)}
    return _cells(meeting, likeness, low=20) | {
        "words": [spelled.most_common(1)[0][0] for spelled in spellings.values()],
        "minutes": [
            [
                (number[term], round(100 * weight))
                for term, weight in Counter(vector).most_common(60)
            ]
            for vector in vectors
        ],
    }


def turn_view(meeting: Meeting, turns: Transitions) -> View:
    if len(meeting.speakers) < 2:
        cause = "has one speaker" if meeting.has_speakers else "does not say who is speaking"
        return {"why": f"This transcript {cause}, so it has no pattern of turns."}
    if _minutes_shown(meeting) < 2:
        return _TOO_SHORT
    minutes = minute_count(meeting)
    frames = np.zeros((minutes, turns.speaker_count))
    np.add.at(frames, (np.minimum(turns.time // MINUTE, minutes - 1).astype(int), turns.target), 1)
    shares = np.rint(100 * frames / np.maximum(frames.sum(axis=1, keepdims=True), 1)).astype(int)
    leaders = np.argsort(-shares, axis=1, kind="stable")[:, :3].tolist()
    return _cells(meeting, -np.sqrt(turn_distances(turns, minutes)), low=2) | {
        "minutes": [
            [(who, int(own[who])) for who in top if own[who] >= 5]
            for own, top in zip(shares, leaders, strict=True)
        ]
    }


def _minutes_shown(meeting: Meeting) -> int:
    return minute_count(meeting) - int(meeting.begin // MINUTE)


def _cells(meeting: Meeting, likeness: Floats, low: float) -> View:
    """0 for silence, then 1 to 255 over the range that the pairs of different minutes span."""
    first = int(meeting.begin // MINUTE)
    likeness = likeness[first:, first:]
    pairs = likeness[~np.eye(len(likeness), dtype=bool) & ~np.isnan(likeness)]
    least, most = (
        np.percentile(pairs, [low, 99])
        if len(pairs) > 20
        else (pairs.min(initial=0), np.nanmax(likeness, initial=0))
    )
    scaled = 1 + 254 * ((likeness - least) / max(most - least, 1e-9)).clip(0, 1)
    return {
        "first": first,
        "cells": base64.b64encode(np.nan_to_num(scaled).astype(np.uint8).tobytes()).decode(),
    }
