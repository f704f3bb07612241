"""The passages that may answer a question, and the evidence for each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from rapidfuzz import fuzz

from meetscope.choices import Kind
from meetscope.indexing.answers.spelling import Line, Speller
from meetscope.indexing.answers.wording import clauses_in, shares_in
from meetscope.indexing.concordance import SLOTS_PER_MEETING, code_of
from meetscope.indexing.hits import SAME_PLACE, places
from meetscope.indexing.queries.query import Clause, Query
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.indexing.sentences import Sentence, Sentences
from meetscope.indexing.weights import Weighing
from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import terms_of
from meetscope.learning.reader import Reading
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry

OF_TALK, _OF_ASIDES = 10, 3
_CLOSE, _SEEMS_TO_ANSWER = 1.5, 1.0
"""Log odds: the ranking's, below those of the best place; and the reader's."""
_FAR_BEHIND = 2.0
"""Beyond this the ranking tells no more, and could only overrule a reader that is sure."""
_BEFORE, _AFTER = 2, 35
"""Seconds around the start of an excerpt."""
_AROUND = 75
_READ_BEFORE, _READ_AFTER = 25, 62
_SILENCE = 25
_INTO_IT = 0.5
"""Seconds, so that a sentence's start is not taken for the end of the one before."""
_RUN_UP = 2
"""Sentences."""
_ON_THE_SUBJECT = 0.6
"""A share of the question's weight."""
_AS_GOOD, _NEARLY = 0.4, 0.95
_TELLING_LETTERS, _LIKE_LETTERS = 5, (65, 90)


@dataclass(frozen=True)
class Passage:
    entry: Entry
    time: float
    around: str
    """Its talk, with that of a minute and more on either side."""
    score: float = 0.0
    """The ranking's, less the best passage's. What is typed has none."""
    aside: Aside | None = None
    sentences: Sequence[Sentence] = ()
    """Those that are read for the answer."""
    reading: Reading | None = None
    """The reader knows only English."""
    decision: int | None = None
    """If one is asked for, the place of the sentence that settles it."""

    @property
    def lines(self) -> list[Line]:
        if self.aside:
            return [(self.aside.author if self.aside.kind == "chat" else None, self.aside.text)]
        return [(sentence.speaker, sentence.text) for sentence in self.sentences]


@dataclass(frozen=True, eq=False)
class Passages:
    request: Request
    query: Query
    found: list[Passage]
    features: dict[str, Floats]
    idf: Floats
    """Of each content clause."""
    presence: Floats
    """For each passage, how nearly each of those clauses is said in or around it, from 0 to 1."""

    def chances(self, weights: Weighing) -> Floats:
        """That each is the answer, if one is."""
        odds = np.exp(weights.scores(self.features))
        return np.asarray(odds / odds.sum())


def gather(search: Search, request: Request, query: Query) -> Passages | None:
    found = [*of_talk(search, request, query), *_of_asides(search, request, query)]
    found = [one for one in found if not _has_an_exclusion(query, one)]
    return weighed(search, request, query, found) if found else None


def weighed(search: Search, request: Request, query: Query, found: list[Passage]) -> Passages:
    found = _worth_weighing(search, query, found)
    if query.intent.wants_decision:
        found = [replace(one, decision=_decision(search, query, one)) for one in found]
    idf = np.array(list(map(search.ranker.idf, query.content)))
    presence = np.array([_presence(search, query, one) for one in found])
    features = {
        "ranking": np.maximum([one.score for one in found], -_FAR_BEHIND),
        "reading": np.array([one.reading.of_passage if one.reading else 0 for one in found]),
        "typed": np.array([bool(one.aside) for one in found], float),
        "words around it": presence @ idf / idf.sum(),
    }
    return Passages(request, query, found, features, idf, presence)


def _has_an_exclusion(query: Query, passage: Passage) -> bool:
    texts, unwanted = (text for _, text in passage.lines), Query("", query.excluded)
    return bool(query.excluded) and bool(clauses_in(unwanted, texts, passage.entry.language).any())


def _worth_weighing(search: Search, query: Query, found: list[Passage]) -> list[Passage]:
    """Reading is slow, so it stops at those that rank well, if one of them seems to answer."""
    # The last word on a subject is often not its best match.
    if not (query.intent.wants_latest or query.intent.wants_decision):
        found = _read(search, query, found, above=-_CLOSE)
        if any(one.reading and one.reading.of_passage > _SEEMS_TO_ANSWER for one in found):
            return [one for one in found if one.score > -_CLOSE]
    return _read(search, query, found, above=-np.inf)


def _read(search: Search, query: Query, found: list[Passage], above: float) -> list[Passage]:
    due = {
        place: one
        for place, one in enumerate(found)
        if one.score > above and one.entry.language == ENGLISH and not one.reading
    }
    if not due:
        return found
    speller = Speller(query, search.ranker, search.reader.spell)
    spelt = [speller.spelt(one.lines) for one in due.values()]
    readings = dict(zip(due, search.reader.read(spelt), strict=True))
    return [replace(one, reading=readings.get(n, one.reading)) for n, one in enumerate(found)]


def _decision(search: Search, query: Query, passage: Passage) -> int | None:
    """Of the recap's decisions here, one that has the question's words in it or just before."""
    recap, sentences = search.caches.analyses.last_recap(passage.entry), passage.sentences
    times = [one.time for one in recap.outcomes if one.kind is Kind.DECISION] if recap else []
    places = [
        n
        for n, one in enumerate(sentences)
        if any(one.start <= t + _INTO_IT < one.end for t in times)
    ]

    def shares(before: int) -> Floats:
        texts = (" ".join(s.text for s in sentences[max(n - before, 0) : n + 1]) for n in places)
        return shares_in(search.ranker, query, texts, passage.entry.language)

    own, about_it = shares(0), np.flatnonzero(shares(_RUN_UP) >= _ON_THE_SUBJECT)
    return places[about_it[own[about_it].argmax()]] if len(about_it) else None


def _presence(search: Search, query: Query, passage: Passage) -> Floats:
    """In other words, or in much the same letters however they are spaced: `TX pool`, `txpool`."""
    language, letters = passage.entry.language, re.sub(r"\W", "", passage.around.casefold())
    codes = set(map(code_of, terms_of(set(passage.around.split()), language)))

    def nearly(clause: Clause) -> float:
        related, own = search.ranker.related(clause.words), "".join(clause.words)
        by_meaning = max((related[code] for code in codes & related.keys()), default=0)
        by_letters = fuzz.partial_ratio(own, letters) if len(own) >= _TELLING_LETTERS else 0
        return max(by_meaning / _AS_GOOD, float(np.interp(by_letters, _LIKE_LETTERS, (0, 1))))

    is_said = clauses_in(query, [passage.around], language)[0]
    return np.where(is_said, 1, np.minimum(list(map(nearly, query.content)), _NEARLY))


def of_talk(search: Search, request: Request, query: Query) -> list[Passage]:
    if not (evidence := search.ranker.gather(query, request.meetings)):
        return []
    scores = search.ranker.scores(query, evidence, as_places=True)
    rows = np.flatnonzero(evidence.is_allowed)
    rows = rows[np.argsort(-scores[rows], kind="stable")][: OF_TALK * (2 * SAME_PLACE + 1)]
    best = islice(places({row: scores[row] for row in rows.tolist()}), OF_TALK)
    found = (
        passage_at(search, int(evidence.keys[place.best]), place.score - scores[rows[0]])
        for place in best
    )
    return [passage for passage in found if _is_spoken(search, query, passage)]


def _is_spoken(search: Search, query: Query, passage: Passage) -> bool:
    """By the people asked about, if there are any."""
    sentences = search.sentences(passage.entry.number)
    within = sentences.between(passage.time - _BEFORE, passage.time + _AFTER)
    return any(not query.speakers or sentences[n].speaker in query.speakers for n in within)


def passage_at(search: Search, key: int, score: float) -> Passage:
    number, slot = divmod(key, SLOTS_PER_MEETING)
    sentences, time = search.sentences(number), slot * SLOT
    return Passage(
        search.catalogue.by_number[number],
        time,
        around=sentences.dialogue(sentences.between(time - _AROUND, time + _AFTER + _AROUND)),
        score=score,
        sentences=_read_from(sentences, time),
    )


def _read_from(sentences: Sentences, time: float) -> list[Sentence]:
    """The talk that goes on from this time. What is said after a long silence does not answer it."""
    talk: list[Sentence] = []
    for number in sentences.between(time - _READ_BEFORE, time + _READ_AFTER):
        if talk and sentences[number].start - (ended := max(one.end for one in talk)) > _SILENCE:
            if ended > time:
                break
            talk = []
        talk.append(sentences[number])
    return talk


def _of_asides(search: Search, request: Request, query: Query) -> list[Passage]:
    found = search.asides.matching(query, request.meetings, 3 * _OF_ASIDES, whole=False)
    return [
        Passage(entry, aside.time or 0, text, aside=aside)
        for entry, aside in found
        if aside.kind != "title" and not aside.text.endswith("?")
        for text in [f"{aside.author}: {aside.text}" if aside.kind == "chat" else aside.text]
    ][:_OF_ASIDES]
