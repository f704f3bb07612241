"""A question's answer: up to three quotations, or none."""

from dataclasses import dataclass, replace

import numpy as np

from meetscope.indexing.answers import passages as gathering
from meetscope.indexing.answers.doubts import RARE, READING, doubts
from meetscope.indexing.answers.passages import Passage, Passages
from meetscope.indexing.answers.quoting import Quotation, quotation
from meetscope.indexing.queries.query import Query
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.indexing.weights import AnswerWeights
from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import search_stop_words
from meetscope.meeting.record import Flags, Floats

MOST_WORDS, _MOST_QUOTATIONS = 99, 3
_FEWEST_WORDS = 22
"""That are kept for each quotation after the first."""
_WORTH_QUOTING = 0.08
"""The chance that a further passage is the answer."""
_READS_WORSE = 3.0
"""In log odds, by how much the reader may prefer the likeliest passage to one that follows it."""
_APT, _AS_APT = 0.6, 0.8
"""Of the query's words around the likeliest passage, what another needs to follow it, and to lead."""
_AS_LIKELY = 0.03
"""Beside the likeliest, the chance that another needs to lead."""


@dataclass(frozen=True)
class Reply:
    question: str
    query: Query
    quotations: list[Quotation]


def answer(search: Search, request: Request) -> Reply:
    query = search.rewriter.rewrite(request, is_thorough=True)
    is_empty = not _has_a_subject(query) or (request.meetings is not None and not request.meetings)
    found = None if is_empty else gathering.gather(search, request, query)
    if not found:
        return Reply(request.text, query, [])
    return Reply(request.text, query, quote(search, found, search.answer_weights))


def quote(search: Search, passages: Passages, weights: AnswerWeights) -> list[Quotation]:
    chances = passages.chances(weights.passages)
    if not _is_answerable(search, passages, chances, weights):
        return []
    chosen = _leading(passages, chances)
    quotations: list[Quotation] = []
    left = MOST_WORDS
    for place, passage in enumerate(chosen, 1):
        room = left - _FEWEST_WORDS * (len(chosen) - place)
        if one := quotation(search, passages.query, passage, weights, room, quotations):
            leading = (quotations or [one])[0].entry
            is_earlier = passages.query.intent.wants_latest and one.entry.day < leading.day
            quotations.append(replace(one, is_earlier=is_earlier))
            left -= len(one.text.split()) + len((one.speaker or "").split()) + is_earlier
    return quotations


def _is_answerable(
    search: Search, passages: Passages, chances: Floats, weights: AnswerWeights
) -> bool:
    if (passages.presence[chances.argmax()] == 1).all():
        return True
    evidence = doubts(search, passages, chances)
    judge = weights.answerable if READING in evidence else weights.answerable_unread
    return bool(judge.scores(evidence)[0] >= 0)


def _has_a_subject(query: Query) -> bool:
    """`What is it?` is said everywhere, and answered nowhere."""
    function_words = search_stop_words(ENGLISH)
    return any(c.is_required or not function_words.issuperset(c.words) for c in query.content)


def _leading(passages: Passages, chances: Floats) -> list[Passage]:
    order = np.argsort(-chances, kind="stable").tolist()
    best, found, intent = order[0], passages.found, passages.query.intent
    words, reading = passages.features["words around it"], passages.features["reading"]
    is_apt = (words >= _APT * words[best]) & (reading >= reading[best] - _READS_WORSE)
    likely = [found[n] for n in order if n == best or (is_apt[n] and chances[n] >= _WORTH_QUOTING)]
    is_a_rival = _are_rivals(passages, chances)
    rivals = [found[n] for n in order if is_a_rival[n]]
    if intent.wants_latest:
        first = max(rivals, key=lambda one: one.entry.day)
        likely = [one for one in likely if one.entry.day <= first.entry.day]
    else:
        first = next((one for one in rivals if one.decision is not None), found[best])
    others = [one for one in likely if one is not first][: _MOST_QUOTATIONS - 1]
    if intent.wants_latest:
        others.sort(key=lambda one: one.entry.day, reverse=True)
    return [first, *others]


def _are_rivals(passages: Passages, chances: Floats) -> Flags:
    """The likeliest, and those that may lead in its place by being later or the decision."""
    best, words = chances.argmax(), passages.features["words around it"]
    is_as_apt = (chances >= _AS_LIKELY * chances[best]) & (words >= _AS_APT * words[best])
    # Another number is spelt much the same, and is another thing. A rare one may be garbled.
    is_numbered = np.array([clause.is_identifier for clause in passages.query.content])
    is_named = passages.presence[:, is_numbered & (passages.idf < RARE)] == 1
    return np.asarray(is_as_apt & (is_named >= is_named[best]).all(axis=1))
