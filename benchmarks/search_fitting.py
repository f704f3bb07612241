"""Fits the weights of search and answers. Run, it writes those that ship, from every fold."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache

import msgspec
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import calls_archive
from benchmarks.search_cases import (
    READERS,
    Question,
    call_questions,
    fold_of_name,
    half_of,
    icsi_questions,
    names,
)
from meetscope.indexing.answers.doubts import READING, SIZE, doubts
from meetscope.indexing.answers.passages import Passage, Passages, gather
from meetscope.indexing.answers.surroundings import OF_READING, surroundings
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.ranking.evidence import kind_of
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.indexing.weights import WEIGHTS_FILE, AnswerWeights, Weighing, Weights
from meetscope.language.tokens import content_terms
from meetscope.learning.reader import Reader
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats
from tests.helpers import inside

CREDIT = (
    "Fitted to QMSum's queries (Zhong et al. 2021, MIT) on the ICSI Meeting Corpus (CC BY 4.0), and "
    "to model-labelled questions and corrections on calls from github.com/ethereum/pm (CC BY-SA 3.0)."
)
_INTO_ITS_SLOT = 4
"""Seconds, at which a hit starts on average."""
DECLINED, DECLINED_AMONG_FEW = 0.82, 0.62
"""The share of unanswerable questions, among those fitted to, that is to get no answer. A small
archive lacks many of any question's words, and so gives more of the benefit of the doubt."""


@dataclass(frozen=True)
class Case:
    """Rows to choose among, or to judge one by one, and how right each is."""

    fold: int
    features: dict[str, Floats]
    truth: Floats


def fit_choice(cases: list[Case], penalty: float, start: Floats | float = 0.0) -> Weighing:
    """Maximise the probability, under a softmax over a case's rows, of landing on a right one.

    The penalty is on leaving the weights at `start`.
    """
    cases = [case for case in cases if case.truth.any()]
    titles, rows, truth = _table(cases)
    sizes = [len(case.truth) for case in cases]
    firsts, spread = np.cumsum(sizes) - sizes, np.maximum(rows.std(axis=0), 0.05)
    rows, start = (rows - rows.mean(axis=0)) / spread, start * spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = (rows @ weights.astype(np.float32)).astype(float)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        every, right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * truth, firsts) + 1e-30
        slope = odds / np.repeat(every, sizes) - odds * truth / np.repeat(right, sizes)
        value = np.log(every / right).sum() + penalty * np.square(weights - start).sum()
        return value, rows.T @ slope.astype(np.float32) + 2 * penalty * (weights - start)

    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60})
    return Weighing(dict(zip(titles, (best.x / spread).round(3).tolist(), strict=True)))


def fit_chance(
    cases: list[Case], inverse_penalty: float, importance: Floats | None = None
) -> Weighing:
    titles, rows, truth = _table(cases)
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.05)
    fitted = LogisticRegression(C=inverse_penalty, solver="newton-cholesky")
    fitted.fit(((rows - mean) / spread).astype(float), truth, importance)
    weights = fitted.coef_[0] / spread
    bias = round(float(fitted.intercept_[0] - weights @ mean), 3)
    return Weighing(dict(zip(titles, weights.round(3).tolist(), strict=True)), bias)


def _table(cases: list[Case]) -> tuple[list[str], Floats, Floats]:
    titles = list(cases[0].features)
    rows = np.column_stack([np.concatenate([c.features[t] for c in cases]) for t in titles])
    return titles, rows.astype(np.float32), np.concatenate([case.truth for case in cases])


@cache
def excerpt_case(question: Question) -> tuple[str, Case]:
    indexed = inside(question.archive)
    query = indexed.search.rewriter.rewrite(Request(question.text))
    found = indexed.search.ranker.gather(query, None)
    numbers, slots = np.divmod(found.keys, SLOTS_PER_MEETING)
    starts = slots * SLOT + _INTO_ITS_SLOT
    is_right = np.any(
        [(a - question.lead <= starts) & (starts <= b) for a, b in question.spans], axis=0
    )
    is_right &= numbers == indexed.catalogue.by_id[question.meeting].number
    # The excerpts that are nothing like the query teach nothing.
    roughly = found.features["words in two minutes"] + 6 * found.features["meaning of the excerpt"]
    kept = np.argsort(-np.where(found.is_allowed, roughly, -np.inf))[:300]
    features = {title: values[kept] for title, values in found.features.items()}
    return kind_of(query), Case(question.fold, features, is_right[kept])


@cache
def fit_excerpts(without: int | None) -> dict[str, Weighing]:
    asked = [q for q in (*call_questions(), *icsi_questions()) if q.spans and q.fold != without]
    cases = list(map(excerpt_case, asked))
    # Each kind of query departs from weights that all share, as there are few of some kinds.
    shared = fit_choice([case for _, case in cases], penalty=10)
    start = np.array(list(shared.weights.values()))
    return {
        kind: fit_choice([case for own, case in cases if own == kind], penalty=15, start=start)
        for kind in ("question", "subject", "description")
    }


@cache
def hearing_cases() -> list[Case]:
    """An excerpt is right if a cue in it holds the sound-alike, and was corrected to the name."""
    indexed, cases = inside(calls_archive()), []
    for name in names():
        if not (found := indexed.search.rewriter.hearings.cases(name.word)):
            continue
        truth = np.zeros(len(found.keys), bool)
        numbers, slots = np.divmod(found.keys, SLOTS_PER_MEETING)
        for meeting, start, end, text in name.misheard:
            words = f" {' '.join(re.findall('[a-z]+', text))} "
            is_held = np.array([f" {' '.join(heard)} " in words for heard in found.heard])
            is_there = (numbers == indexed.catalogue.by_id[meeting].number) & is_held[found.which]
            truth |= is_there & (start // SLOT - 1 <= slots) & (slots <= end // SLOT)
        # The corrections miss many. What is no word at all, and was the name once, always is.
        was_ever = np.bincount(found.which, truth)[found.which] > 0
        truth |= (
            was_ever
            & (found.features["commonness"] == 0)
            & (found.features["times typed itself"] == 0)
        )
        cases.append(Case(fold_of_name(name.word), found.features, truth))
    return cases


def fit_hearings(without: int | None) -> Weighing:
    cases = [case for case in hearing_cases() if case.fold != without]
    # Or the few words that are said a thousand times would be all that is learnt.
    importance = np.concatenate([np.exp(-case.features["times heard"] / 2) for case in cases])
    return fit_chance(cases, 1.0, importance)


@cache
def _reader(half: int) -> Reader:
    return Reader(READERS / f"{half}.onnx")


def _unseen_by(question: Question) -> Search:
    """Its archive's search, with a ranking and a reader that never saw its series."""
    search = inside(question.archive).search
    search.ranker.weights, search.reader = fit_excerpts(question.fold), _reader(half_of(question))
    return search


def _passages(question: Question, meetings: list[int] | None = None) -> Passages:
    search, request = _unseen_by(question), Request(question.text, meetings=meetings)
    return gather(search, request, search.rewriter.rewrite(request, is_thorough=True))


@cache
def passages_of_questions() -> dict[Question, Passages]:
    return {question: _passages(question) for question in call_questions()}


@cache
def passages_among_few() -> dict[Question, Passages]:
    """As in a small archive: the answer's call, or else the likeliest, and the two before it."""
    entries, found = inside(calls_archive()).catalogue.entries, {}
    for question, passages in passages_of_questions().items():
        own = question.meeting or passages.found[0].entry.id
        place = [entry.id for entry in entries].index(own)
        found[question] = _passages(question, [entries[place - n].number for n in range(3)])
    return found


def is_right(question: Question, passage: Passage) -> bool:
    return question.overlaps(passage.entry.id, passage.time + 10, passage.time + 25)


@cache
def term_case(question: Question, passages: Passages) -> Case | None:
    """Around the first right passage: which terms are the answer's."""
    right = (one for one in passages.found if is_right(question, one) and not one.aside)
    if not (passage := next(right, None)):
        return None
    around = surroundings(inside(calls_archive()).search, passages.query, passage)
    wanted = {term for word in question.answer.split() for term in content_terms(word)}
    return Case(question.fold, around.features, np.array([t in wanted for _, t in around.terms]))


def lacking(cases: Iterable[Case], names: Collection[str]) -> list[Case]:
    return [
        replace(case, features={n: v for n, v in case.features.items() if n not in names})
        for case in cases
    ]


def fit_doubts(among_all: list[Case], among_few: list[Case], without: Collection[str]) -> Weighing:
    """The archive's size sets only the threshold, so that each declines its share."""
    kept = lacking([*among_all, *among_few], without)
    fitted, sizes, thresholds = fit_chance(kept, 0.1), [], []
    for cases, share in ((among_all, DECLINED), (among_few, DECLINED_AMONG_FEW)):
        unanswerable = [case.features for case in cases if not case.truth[0]]
        sizes.append(np.mean([features[SIZE] for features in unanswerable]))
        thresholds.append(np.quantile(list(map(fitted.scores, unanswerable)), share))
    slope, intercept = np.polyfit(sizes, thresholds, 1).round(3).tolist()
    return Weighing(fitted.weights | {SIZE: -slope}, round(fitted.bias - intercept, 3))


@cache
def fit_answers(without: int | None) -> AnswerWeights:
    search = inside(calls_archive()).search
    asked, among_few = (
        {q: p for q, p in found.items() if q.fold != without}
        for found in (passages_of_questions(), passages_among_few())
    )
    choices = [
        Case(q.fold, p.features, np.array([is_right(q, one) for one in p.found]))
        for q, p in asked.items()
    ]
    passages = fit_choice(choices, penalty=1)

    def doubted(found: dict[Question, Passages]) -> list[Case]:
        return [
            Case(q.fold, doubts(search, p, p.chances(passages)), np.array([bool(q.spans)]))
            for q, p in found.items()
        ]

    both = doubted(asked), doubted(among_few)
    terms = list(filter(None, map(term_case, asked, asked.values())))
    return AnswerWeights(
        passages,
        answerable=fit_doubts(*both, without=[SIZE]),
        answerable_unread=fit_doubts(*both, without=[SIZE, READING]),
        terms=fit_chance(terms, 0.1),
        terms_unread=fit_chance(lacking(terms, OF_READING), 0.1),
    )


def left_out(question: Question) -> None:
    """Gives its archive's search only weights that never saw its series."""
    weights = fit_answers(question.fold)
    _unseen_by(question).answer_weights = weights


if __name__ == "__main__":
    weights = Weights(
        CREDIT,
        excerpts=fit_excerpts(None),
        hearings=fit_hearings(None),
        answers=fit_answers(None),
    )
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
