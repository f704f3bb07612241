"""Search, answers and misheard names, cross-validated. Name parts to run only those.

python -m benchmarks.search_quality [calls] [icsi] [answers] [misheard] [extremes]
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from statistics import fmean

import numpy as np
from rank_bm25 import BM25Okapi

from benchmarks import search_fitting as fitting
from benchmarks.baselines import PaperSearch, excerpts_of, stems
from benchmarks.corpora import calls_archive, icsi_archive, print_table, records
from benchmarks.labelled import share_of, terms
from benchmarks.search_cases import (
    FOLDS,
    PLAIN,
    Question,
    call_questions,
    fold_of_name,
    icsi_questions,
    names,
)
from meetscope import Archive
from meetscope.choices import Mode
from meetscope.indexing.answers.answering import Reply, quote
from meetscope.language.tokens import search_words
from meetscope.meeting.record import Floats, Meeting
from meetscope.results import Answer, SearchHit
from meetscope.sharing import findings
from tests.helpers import inside

Hits = list[tuple[str, float]]
"""Meetings' ids, and times."""
Method = Callable[[Question, bool], Hits]
"""It is told whether to rank meetings."""
# Invented, and model-written: none of these is a subject of ICSI's meetings.
UNRELATED = (
    "sourdough starter hydration",
    "how do volcanoes erupt",
    "mortgage refinancing rates",
    "giraffe",
    "knitting a wool scarf",
    "who won the football world cup",
    "medieval castle sieges",
    "xqzvk plorbnat",
    "treating a sprained ankle",
    "tomato blight in greenhouses",
    "cryptocurrency wallet",
    "scuba diving in coral reefs",
    "changing the oil in a motorcycle",
    "orchestra violin auditions",
    "penguin migration",
    "wedding cake flavours",
)


def ours(mode: Mode) -> Method:
    def hits(question: Question, by_meeting: bool) -> Hits:
        fitting.left_out(question)
        found = question.archive.search(
            question.text, mode=mode, by="meeting" if by_meeting else "moment"
        )
        return [(hit.meeting, hit.start) for hit in found]

    return hits


def measures(questions: list[Question], method: Method) -> Floats:
    """Moment@1 and @5, meeting MRR, P@5, P@10 and R-precision. A relevant span counts once."""
    rows = []
    for question in questions:
        spans = [question.span_of(*hit) for hit in method(question, False)]
        found = [len(set(spans[:n]) - {None}) / n for n in (1, 5, 10, len(question.spans))]
        ids = list(dict.fromkeys(id_ for id_, _ in method(question, True)))[:10]
        rank = 1 / (ids.index(question.meeting) + 1) if question.meeting in ids else 0
        rows.append([found[0], found[1] > 0, rank, *found[1:]])
    return np.mean(rows, axis=0)


def compare(title: str, questions: list[Question], methods: dict[str, Method]) -> None:
    """Each figure with its ratio to the first method's."""
    scores = {name: measures(questions, method) for name, method in methods.items()}
    first = next(iter(scores.values()))
    rows = [
        [name, *(f"{v:.3f} ({v / b:.2f}×)" if v else "" for v, b in zip(own, first, strict=True))]
        for name, own in scores.items()
    ]
    header = ["Moment@1", "Moment@5", "Meeting MRR", "P@5", "P@10", "R-precision"]
    print_table([f"{title} ({len(questions)})", *header], rows)


def calls() -> None:
    asked = [q for q in call_questions() if q.kind in (*PLAIN, "topic")]
    compare(
        "Calls", asked, {f"Meetscope, {mode}": ours(mode) for mode in (Mode.KEYWORD, Mode.HYBRID)}
    )


def icsi() -> None:
    meetings, ids = records(icsi_archive()), [one.id for one in icsi_archive().meetings()]
    paper = PaperSearch(*excerpts_of(meetings))
    whole = BM25Okapi([stems(" ".join(meeting.texts)) for meeting in meetings])
    methods: dict[str, Method] = {
        "The paper's, on rank-bm25": lambda q, by_meeting: [
            (ids[n], start)
            for n, start in (paper.excerpts(q.text, 2000) if by_meeting else paper.hits(q.text))
        ],
        "BM25 over whole meetings": lambda q, by_meeting: [
            (ids[n], -np.inf) for n in np.argsort(-whole.get_scores(stems(q.text)))
        ],
    } | {f"Meetscope, {mode}": ours(mode) for mode in (Mode.KEYWORD, Mode.HYBRID)}
    for title, kind in (("Questions and topics", "query"), ("Long descriptions", "answer")):
        compare(title, [q for q in icsi_questions() if q.kind == kind], methods)


def cites(question: Question, answer: Answer, most: int = 3) -> bool:
    return any(question.overlaps(c.meeting, c.start, c.end) for c in answer.citations[:most])


def tells(question: Question, answer: Answer, text: str | None) -> bool:
    new = terms(question.answer) - terms(question.text)
    return cites(question, answer) and share_of(new, terms(text or "", 100)) >= 1 / 3


def answers() -> None:
    search, rows = inside(calls_archive()).search, []
    weights = [fitting.fit_answers(fold) for fold in range(FOLDS)]
    for name, found in (
        ("All calls", fitting.passages_of_questions()),
        ("Three calls", fitting.passages_among_few()),
    ):
        given = [
            (q, findings.answer(Reply(q.text, own.query, quote(search, own, weights[q.fold]))))
            for q, own in found.items()
        ]
        plain = [(q, answer) for q, answer in given if q.kind in PLAIN]
        figures = (
            fmean(cites(q, answer) for q, answer in plain),
            fmean(cites(q, answer, 1) for q, answer in plain),
            fmean(tells(q, answer, answer.answer) for q, answer in plain),
            fmean(cites(q, answer, 1) for q, answer in given if q.kind == "latest"),
            fmean(not answer.answer for q, answer in given if q.kind == "unanswerable"),
            fmean(not answer.answer for _, answer in plain),
        )
        rows.append([name, *(f"{figure:.2f}" for figure in figures)])
    header = ["Cites it", "First", "Tells it", "Latest first", "Declines", "Declines wrongly"]
    print_table(["Answers", *header], rows)


def misheard() -> None:
    """A name is left out of the weights that find it."""

    def holds(hit: SearchHit, time: float) -> bool:
        return hit.start - 30 <= time <= hit.end + 15

    archive, rows = calls_archive(), {"Only what is said": [], "With what is learnt": []}
    weights = [fitting.fit_hearings(fold) for fold in range(FOLDS)]
    for name in (name for name in names() if name.is_scored):
        inside(archive).search.rewriter.hearings.weights = weights[fold_of_name(name.word)]
        found = [
            h
            for h in archive.search(name.word, limit=1000)
            if h.kind == "talk" and not h.by_meaning
        ]
        for own, hits in zip(
            rows.values(), ([h for h in found if not h.heard_as], found), strict=True
        ):
            is_found = (
                any(h.meeting == m and holds(h, t) for h in hits) for m, t, *_ in name.misheard
            )
            is_right = [any(holds(h, t) for t in name.said.get(h.meeting, ())) for h in hits]
            own.append((fmean(is_found), fmean(is_right) if hits else np.nan))
    table = [[name, *np.nanmean(own, axis=0).round(2)] for name, own in rows.items()]
    print_table(["Misheard names", "Found", "Hits that are the name"], table)


def rare_queries(meetings: list[Meeting]) -> list[tuple[str, ...]]:
    """200 words and 200 three-word phrases, each said once in the corpus."""
    sampled = []
    for length in (1, 3):
        runs: Counter[tuple[str, ...]] = Counter()
        for words in (text.split() for meeting in meetings for text in meeting.texts):
            runs.update(
                tuple(t for w in words[n : n + length] for t in search_words(w))
                for n in range(len(words) - length + 1)
            )
        sampled += random.Random(0).sample(
            sorted(run for run, count in runs.items() if count == 1 and len(run) == length), 200
        )
    return sampled


def extremes() -> None:
    archive, questions = Archive(icsi_archive().folder), icsi_questions()
    rare = [" ".join(run) for run in rare_queries(records(archive))]
    missed = [
        text
        for text in rare
        if not any(
            f" {text} " in f" {' '.join(search_words(hit.text))} "
            for hit in archive.search(text)[:1]
        )
    ]
    print(f"Said once and found first: {len(rare) - len(missed)} of {len(rare)}. Missed: {missed}")
    answered = [text for text in UNRELATED if archive.search(text)]
    unanswered = sum(not archive.search(question.text) for question in questions)
    print(
        f"Unrelated queries with hits: {len(answered)} of {len(UNRELATED)} {answered}. "
        f"Real ones without: {unanswered} of {len(questions)}."
    )


if __name__ == "__main__":
    for part in (calls, icsi, answers, misheard, extremes):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
