"""A question's answer: up to three quotations, or none."""

from dataclasses import dataclass, replace

import numpy as np

from meetscope.indexing.answers import passages as gathering
from meetscope.indexing.answers.doubts import RARE, READING, doubts
from meetscope.indexing.answers.passages import Passage, Passages
from meetscope.indexing.answers.quoting import (
    Quotation,
    Surroundings,
    most_telling,
    shortened,
    surroundings,
)
from meetscope.indexing.answers.wording import cues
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
_AS_SURE = 0.5
"""In log odds, how far below the reader's best sentence the one that leads may be."""
_FOLLOWING = 2
"""Sentences."""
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
    room -= max(len((one.speaker or "").split()) for one in passage.sentences) + 1
    if room <= 0:
        return None
    around = surroundings(search, query, passage)
    open_ = _quotable(query, passage, around, earlier)
    if earlier:  # only the first is worth having in part
        open_ = [n for n in open_ if len(passage.sentences[n].quoted.split()) <= room]
    leads = _leads(query, passage, around, open_) or ([] if earlier else open_)
    if recap := search.caches.analyses.last_recap(passage.entry):
        chapters = [recap.chapter_at((one.start + one.end) / 2) for one in passage.sentences]
        open_ = [n for n in open_ if any(chapters[n] is chapters[lead] for lead in leads)]
    chances = (weights.terms if passage.reading else weights.terms_unread).chances(around.features)
    run = most_telling(around, chances, room, among=open_, leads=leads)
    return Quotation.of(passage.entry, run, room) if run else None


def _is_about_a_speaker(query: Query) -> bool:
    return bool(query.speakers) and query.intent.wants_overview


def _quotable(
    query: Query, passage: Passage, around: Surroundings, earlier: list[Quotation]
) -> list[int]:
    quoted = [one for one in earlier if one.entry is passage.entry and one.kind == "talk"]
    is_asking = cues([sentence.text for sentence in passage.sentences])["asks"]
    places = list(range(len(passage.sentences)))
    if _is_about_a_speaker(query) and around.worded:
        # What someone says about a thing names it, and does not run on to their next subject.
        places = [n for n in places if any(0 <= n - m <= _FOLLOWING for m in around.worded)]
    return [
        n
        for n in places
        if (sentence := passage.sentences[n]).quoted
        and not any(one.start <= sentence.start < one.end for one in quoted)
        and (not query.speakers or sentence.speaker in query.speakers)
        and (not is_asking[n] or query.intent.wants_person)
    ]


def _leads(query: Query, passage: Passage, around: Surroundings, open_: list[int]) -> list[int]:
    """A quotation holds one of these sentences."""
    if passage.decision in open_:
        return [passage.decision]
    if _is_about_a_speaker(query):
        return [n for n in open_ if n in around.worded]
    if not passage.reading:
        return [n for n in open_ if n in around.worded or n - 1 in around.worded]
    scores = {n: score for n, score in enumerate(passage.reading.of_lines.tolist()) if n in open_}
    return [n for n, score in scores.items() if score >= max(scores.values()) - _AS_SURE]
