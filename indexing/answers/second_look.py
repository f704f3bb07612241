"""A question's best places, put in the order in which they are likely to answer it."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from meetscope.indexing.answers.passages import OF_TALK, Passage, passage_at, weighed
from meetscope.indexing.hits import Stretch
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.ranker import KEYWORDS
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search

_SAME_ANSWER = 0.8
"""Beside the likeliest sentence, the chance of one before it that is part of the same answer."""


def second_look(
    search: Search, request: Request, query: Query, stretches: Iterator[Stretch]
) -> Iterator[Stretch]:
    """Each takes the score of the one whose place it takes, so that scores still fall."""
    if not (ranked := list(islice(stretches, OF_TALK))):
        return stretches
    found = [passage_at(search, one.best, one.score - ranked[0].score) for one in ranked]
    passages = weighed(search, request, query, found)
    order = np.argsort(-passages.chances(search.answer_weights.passages), kind="stable").tolist()
    unread = {(p.entry.number, p.time): one for p, one in zip(found, ranked, strict=True)}
    read = [
        unread.pop((p.entry.number, p.time))._replace(answer=_answer_row(query, p))
        for p in map(passages.found.__getitem__, order)
    ]
    reordered = zip([*read, *unread.values()], ranked, strict=True)
    return chain((one._replace(score=other.score) for one, other in reordered), stretches)


def _answer_row(query: Query, passage: Passage) -> int | None:
    """A hit for a word or two, a phrase or an identifier stays where it shows them."""
    is_for_words = len(query.content) <= KEYWORDS or any(c.is_required for c in query.content)
    if is_for_words or not passage.reading:
        return None
    chances = {
        place: 1 / (1 + np.exp(-score))
        for place, score in enumerate(passage.reading.of_lines.tolist())
        if not query.speakers or passage.sentences[place].speaker in query.speakers
    }
    if not chances:
        return None
    first = best = max(chances, key=chances.__getitem__)
    while chances.get(first - 1, 0) > _SAME_ANSWER * chances[best]:
        first -= 1
    return passage.sentences[first].rows.start
