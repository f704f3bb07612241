"""A question's answer: up to three quotations, or none."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from meetscope.indexing.answers import passages as gathering
from meetscope.indexing.answers.doubts import OF_MEANING, RARE, doubts
from meetscope.indexing.answers.passages import Passage, Passages
from meetscope.indexing.answers.quoting import Quotation, most_telling, shortened, surroundings
from meetscope.indexing.answers.wording import cues
from meetscope.indexing.queries.query import Query
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.indexing.weights import AnswerWeights, shipped
from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import search_stop_words
from meetscope.meeting.record import Floats

MOST_WORDS, _MOST_QUOTATIONS = 99, 3
_FEWEST_WORDS = 18
"""That are kept for each quotation after the first."""
_FOLLOWING = 2
"""Sentences."""
_WORTH_QUOTING = 0.05
"""The chance that a further passage is the answer."""
_APT, _AS_APT = 0.6, 0.8
"""Of the query's words around the likeliest passage, what another needs to follow it, and to lead."""
_LATER_IS_BETTER = 0.03
"""When the latest is asked for, it leads if it is at least this likely beside the likeliest."""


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
    return Reply(request.text, query, quote(search, found, shipped().answers))


def quote(search: Search, passages: Passages, weights: AnswerWeights) -> list[Quotation]:
    chances = passages.chances(weights.passages)
    if not _is_answerable(search, passages, chances, weights):
        return []
    chosen = _leading(passages, chances)
    quotations: list[Quotation] = []
    left = MOST_WORDS
    for place, passage in enumerate(chosen, 1):
        room = left - _FEWEST_WORDS * (len(chosen) - place)
        if one := _quotation(search, passages.query, passage, weights, room, quotations):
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
    judge = weights.answerable if OF_MEANING[0] in evidence else weights.answerable_by_words
    return bool(judge.scores(evidence)[0] >= 0)


def _has_a_subject(query: Query) -> bool:
    """`What is it?` is said everywhere, and answered nowhere."""
    function_words = search_stop_words(ENGLISH)
    return any(c.is_required or not function_words.issuperset(c.words) for c in query.content)


def _leading(passages: Passages, chances: Floats) -> list[Passage]:
    best, *rest = np.argsort(-chances, kind="stable").tolist()
    found, words = passages.found, passages.features["words around it"]
    apt = (n for n in rest if chances[n] >= _WORTH_QUOTING and words[n] >= _APT * words[best])
    likely = [found[n] for n in (best, *apt)]
    if not passages.query.intent.wants_latest:
        return likely[:_MOST_QUOTATIONS]
    is_a_rival = (chances >= _LATER_IS_BETTER * chances[best]) & (words >= _AS_APT * words[best])
    # Another number is spelt much the same, and is another thing. A rare one may be garbled.
    is_numbered = np.array([clause.is_identifier for clause in passages.query.content])
    is_named = passages.presence[:, is_numbered & (passages.idf < RARE)] == 1
    is_a_rival &= (is_named >= is_named[best]).all(axis=1)
    latest = max((found[n] for n in (best, *rest) if is_a_rival[n]), key=lambda one: one.entry.day)
    others = [one for one in likely if one is not latest and one.entry.day <= latest.entry.day]
    return [
        latest,
        *sorted(others[: _MOST_QUOTATIONS - 1], key=lambda one: one.entry.day, reverse=True),
    ]


def _quotation(
    search: Search,
    query: Query,
    passage: Passage,
    weights: AnswerWeights,
    room: int,
    earlier: list[Quotation],
) -> Quotation | None:
    """`room` is in words, those of the speaker's name and of "Earlier" included."""
    if aside := passage.aside:
        author = aside.author if aside.kind == "chat" else None
        text = shortened(aside.text, room - len((author or "").split()) - 1)
        start = passage.time
        return Quotation(
            passage.entry, start=start, end=start + 1, speaker=author, text=text, kind=aside.kind
        )
    around = surroundings(search, query, passage)
    quoted = [one for one in earlier if one.entry is passage.entry and one.kind == "talk"]
    is_asking = cues([sentence.text for sentence in around.sentences])["asks"]
    leads = {*around.worded, *(n + 1 for n in around.worded)}
    on_the_subject: Collection[int] = range(len(is_asking))
    if query.speakers and query.intent.wants_overview and leads:
        # What someone says about a thing names it, and does not run on to their next subject.
        leads = set(around.worded)
        on_the_subject = {n + step for n in leads for step in range(1 + _FOLLOWING)}
    barred = {
        n
        for n, sentence in enumerate(around.sentences)
        if any(one.start <= sentence.start < one.end for one in quoted)
        or n not in on_the_subject
        or (query.speakers and sentence.speaker not in query.speakers)
        or (is_asking[n] and not query.intent.wants_person)
    }
    room -= max(len((one.speaker or "").split()) for one in around.sentences) + 1
    if room <= 0:
        return None
    chances = weights.terms.chances(around.features)
    run = most_telling(around, chances, room, barred=barred, leads=leads)
    if not run and not earlier:
        run = most_telling(around, chances, room, barred=barred, leads=range(len(is_asking)))
    return Quotation.of(passage.entry, run, room) if run else None
