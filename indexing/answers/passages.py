"""The passages that may answer a question, and the evidence for each."""

from dataclasses import dataclass

import numpy as np

from meetscope.indexing.answers.wording import clauses_in, cues
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.evidence import kind_of
from meetscope.indexing.ranking.ranker import is_latin
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.language.detection import ENGLISH
from meetscope.language.reranker import Reranker
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats, Ints
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry

_OF_TALK, _OF_ASIDES = 16, 3
_BEFORE, _AFTER = 2, 35
"""Seconds around the start of an excerpt."""
_AROUND = 75
_NO_ANSWER = -11.0
"""What the reranker gives a passage on another subject."""


@dataclass(frozen=True)
class Passage:
    entry: Entry
    time: float
    text: str
    around: str
    """With the talk of a minute and more on either side."""
    aside: Aside | None = None


@dataclass(frozen=True, eq=False)
class Passages:
    query: Query
    found: list[Passage]
    features: dict[str, Floats]
    idf: Floats
    """Of each content clause, as a share of the highest that there can be."""
    is_around: np.typing.NDArray[np.bool_]
    """Which of those clauses are said in or around each passage."""
    is_reranked: bool


def gather(
    search: Search, request: Request, query: Query, reranker: Reranker | None
) -> Passages | None:
    talk, scores = _of_talk(search, request, query)
    if not (found := [*talk, *_of_asides(search, request, query)]):
        return None
    idf = np.array(list(map(search.ranker.idf, query.content))) / search.ranker.highest_idf
    is_in = np.vstack([clauses_in(query, [one.text], one.entry.language) for one in found])
    is_around = np.vstack([clauses_in(query, [one.around], one.entry.language) for one in found])
    coverage, is_aside = is_in @ idf / idf.sum(), np.arange(len(found)) >= len(talk)
    intent, said = query.intent, cues([one.text for one in found])
    days = np.array([one.entry.day.toordinal() for one in found])
    # What is typed has no score of its own, and is judged by its words alone.
    first = np.r_[scores - scores.max(initial=-np.inf), np.zeros(is_aside.sum())]
    features = {
        "first score": first,
        "typed": is_aside * 1.0,
        "typed, lacking words": is_aside * (1 - coverage),
        "words in it": coverage,
        "words around it": is_around @ idf / idf.sum(),
        "asks": said["asks"],
        "runs the meeting": said["runs the meeting"],
        "gives the reason": said["gives a reason"] * intent.wants_reason,
        "gives the amount": said["gives an amount"] * intent.wants_amount,
        "gives the decision": said["decides"] * intent.wants_decision,
        "superseded": (days[:, None] < days).mean(axis=1) * intent.wants_latest,
    }
    is_english = is_latin(query.text) and found[0].entry.language == ENGLISH
    if reranker and is_english:
        features |= _read_closely(found, reranker.scores(query.text, [one.text for one in found]))
    return Passages(query, found, features, idf, is_around, "answers it" in features)


def _read_closely(found: list[Passage], scores: Floats) -> dict[str, Floats]:
    numbers, times = np.array([(one.entry.number, one.time) for one in found]).T
    is_same, later = numbers[:, None] == numbers, times[:, None] - times

    def best(among: np.typing.NDArray[np.bool_]) -> Floats:
        return np.asarray(np.where(among, scores, _NO_ANSWER).max(axis=1))

    return {
        "answers it": scores,
        "best answer just before it": best(is_same & (later >= 0) & (later <= _AROUND)),
        "best answer in the meeting": best(is_same),
    }


def _of_talk(search: Search, request: Request, query: Query) -> tuple[list[Passage], Floats]:
    if not (evidence := search.ranker.gather(query, request.meetings)):
        return [], np.zeros(0)
    scores = search.ranker.weights[kind_of(query)].scores(evidence.features)
    allowed = np.flatnonzero(evidence.is_allowed)
    found: dict[int, Passage] = {}
    for row in _apart(allowed[np.argsort(-scores[allowed], kind="stable")]):
        number, slot = divmod(int(evidence.keys[row]), SLOTS_PER_MEETING)
        sentences, time = search.sentences(number), slot * SLOT
        text = sentences.dialogue(sentences.between(time - _BEFORE, time + _AFTER), query.speakers)
        around = sentences.dialogue(sentences.between(time - _AROUND, time + _AFTER + _AROUND))
        if text:
            found[row] = Passage(search.catalogue.by_number[number], time, text, around)
    return list(found.values()), scores[list(found)]


def _apart(rows: Ints) -> list[int]:
    """The first few, but none that shares a slot with one before it."""
    kept: list[int] = []
    for row in rows[: 3 * _OF_TALK].tolist():
        if row - 1 not in kept and row + 1 not in kept:
            kept.append(row)
    return kept[:_OF_TALK]


def _of_asides(search: Search, request: Request, query: Query) -> list[Passage]:
    found = search.asides(query, request.meetings, 3 * _OF_ASIDES, whole=False)
    return [
        Passage(entry, aside.time or 0, text, text, aside)
        for entry, aside in found
        if aside.kind != "title" and not aside.text.endswith("?")
        for text in [f"{aside.author}: {aside.text}" if aside.kind == "chat" else aside.text]
    ][:_OF_ASIDES]
