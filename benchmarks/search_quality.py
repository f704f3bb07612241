"""Search on ICSI with QMSum's queries, cross-validated by meeting. `--save` writes the weights."""

import json
import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from rank_bm25 import BM25Okapi
from scipy.optimize import minimize

from benchmarks.baselines import PaperSearch, excerpts_of, stems
from benchmarks.corpora import CORPORA, icsi_archive, print_table, records
from meetscope.choices import Mode
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.evidence import WEIGHTS_FILE, Evidence, kind_of
from meetscope.indexing.request import Request
from meetscope.indexing.search import Search
from meetscope.language.tokens import tokens
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Flags, Floats, Meeting
from tests.helpers import inside

CREDIT = (
    "Fitted to QMSum's queries (Zhong et al. 2021, MIT) on the ICSI Meeting Corpus (CC BY 4.0)."
)
FOLDS = 5
Hits = list[tuple[str, float]]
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


@dataclass(frozen=True)
class Question:
    text: str
    meeting: str
    spans: list[list[float]]
    is_long: bool
    fold: int

    def span_of(self, title: str, start: float) -> int | None:
        spans = self.spans if title == self.meeting else []
        return next(
            (n for n, (first, last) in enumerate(spans) if first - 15 <= start <= last), None
        )


def load_questions() -> list[Question]:
    rows = [json.loads(line) for line in (CORPORA / "icsi-queries.jsonl").read_text().splitlines()]
    meetings = sorted({row["meeting"] for row in rows})
    return [
        Question(
            row[field],
            row["meeting"],
            row["spans"],
            field == "answer",
            meetings.index(row["meeting"]) % FOLDS,
        )
        for field in ("query", "answer")
        for row in rows
        if row.get(field)
    ]


def fit(cases: list[tuple[str, Evidence, Flags]]) -> dict[str, dict[str, float]]:
    """Weights for each kind of query."""
    kinds = sorted({kind for kind, _, _ in cases})
    return {
        kind: _fit([(found, relevant) for k, found, relevant in cases if k == kind])
        for kind in kinds
    }


def _fit(cases: list[tuple[Evidence, Flags]]) -> dict[str, float]:
    """Maximise the probability, under a softmax over excerpts, of landing on a relevant one."""
    names = list(cases[0][0].features)
    cases = [(found, relevant) for found, relevant in cases if relevant.any()]
    rows = np.concatenate(
        [np.column_stack([found.features[n] for n in names]) for found, _ in cases]
    ).astype(np.float32)
    relevant, sizes = np.concatenate([r for _, r in cases]), [len(r) for _, r in cases]
    firsts = np.cumsum(sizes) - sizes

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = (rows @ weights.astype(np.float32)).astype(float)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        every, right = (
            np.add.reduceat(odds, firsts),
            np.add.reduceat(odds * relevant, firsts) + 1e-30,
        )
        slope = odds / np.repeat(every, sizes) - odds * relevant / np.repeat(right, sizes)
        return np.log(every / right).sum() + 0.05 * weights @ weights, rows.T @ slope.astype(
            np.float32
        ) + 0.1 * weights

    best = minimize(
        loss,
        np.ones(len(names)),
        jac=True,
        bounds=[(0, None)] * len(names),
        options={"maxiter": 30},
    )
    return dict(zip(names, best.x.round(3).tolist(), strict=True))


def measures(
    questions: list[Question],
    moments: Callable[[Question], Hits],
    meetings: Callable[[Question], list[str]],
) -> Floats:
    """Moment@1, meeting MRR, P@5, P@10 and R-precision. A relevant span counts once."""
    rows = []
    for question in questions:
        spans = [question.span_of(*hit) for hit in moments(question)]
        found = [len(set(spans[:n]) - {None}) / n for n in (1, 5, 10, len(question.spans))]
        titles = meetings(question)[:10]
        rows.append(
            [
                found[0],
                1 / (titles.index(question.meeting) + 1) if question.meeting in titles else 0,
                *found[1:],
            ]
        )
    return np.mean(rows, axis=0)


def rare_queries(meetings: list[Meeting]) -> list[tuple[str, ...]]:
    """200 words and 200 three-word phrases, each said once in the corpus."""
    sampled = []
    for length in (1, 3):
        runs: Counter[tuple[str, ...]] = Counter()
        for words in (text.split() for meeting in meetings for text in meeting.texts):
            runs.update(
                tuple(t for w in words[n : n + length] for t in tokens(w))
                for n in range(len(words) - length + 1)
            )
        sampled += random.Random(0).sample(
            sorted(run for run, count in runs.items() if count == 1 and len(run) == length), 200
        )
    return sampled


def run(search: Search) -> None:
    archive, questions = icsi_archive(), load_questions()
    entries = inside(archive).catalogue.entries
    cases = []
    for question in questions:
        query = search.rewriter.rewrite(Request(question.text))
        found = search.ranker.gather(query, None)
        numbers, slots = np.divmod(found.keys, SLOTS_PER_MEETING)
        starts = slots * SLOT + SLOT / 2
        in_span = np.any(
            [(first - 15 <= starts) & (starts <= last) for first, last in question.spans], axis=0
        )
        cases.append(
            (
                kind_of(query),
                found,
                in_span & (numbers == inside(archive).catalogue.find(question.meeting).number),
            )
        )
    if "--save" in sys.argv:
        WEIGHTS_FILE.write_text(
            json.dumps({"credit": CREDIT, "weights": fit(cases)}, indent=2) + "\n"
        )
        return
    shipped = search.ranker.weights
    weights = [
        fit([c for c, q in zip(cases, questions, strict=True) if q.fold != fold])
        for fold in range(FOLDS)
    ]

    def ours(question: Question, mode: Mode, by_meeting: bool) -> Hits:
        search.ranker.weights = weights[question.fold]
        return [
            (hit.entry.title, hit.start)
            for hit in search.run(Request(question.text, mode=mode, by_meeting=by_meeting)).hits
        ]

    meetings = records(archive)
    paper, whole = (
        PaperSearch(*excerpts_of(meetings)),
        BM25Okapi([stems(" ".join(m.texts)) for m in meetings]),
    )
    methods = {
        "The paper's, on rank-bm25": (
            lambda q: [(entries[n].title, start) for n, start in paper.hits(q.text)],
            lambda q: list(
                dict.fromkeys(entries[n].title for n, _ in paper.excerpts(q.text, 2000))
            ),
        ),
        "BM25 over whole meetings": (
            lambda q: [],
            lambda q: [entries[n].title for n in np.argsort(-whole.get_scores(stems(q.text)))],
        ),
    } | {
        f"Meetscope, {mode}": (
            lambda q, mode=mode: ours(q, mode, False),
            lambda q, mode=mode: [title for title, _ in ours(q, mode, True)],
        )
        for mode in (Mode.KEYWORD, Mode.HYBRID)
    }
    for kind, is_long in (("Questions and topics", False), ("Long descriptions", True)):
        chosen = [question for question in questions if question.is_long == is_long]
        scores = {name: measures(chosen, *method) for name, method in methods.items()}
        baseline = next(iter(scores.values()))
        rows = [
            [
                name,
                *(
                    f"{v:.3f} ({v / b:.2f}×)" if v else ""
                    for v, b in zip(values, baseline, strict=True)
                ),
            ]
            for name, values in scores.items()
        ]
        print_table(
            [
                f"{kind} ({len(chosen)})",
                "Moment@1 (P@1)",
                "Meeting MRR",
                "P@5",
                "P@10",
                "R-precision",
            ],
            rows,
        )

    search.ranker.weights = shipped
    rare = rare_queries(meetings)
    tops = [(run, search.run(Request(" ".join(run))).hits[:1]) for run in rare]
    missed = [
        " ".join(run)
        for run, top in tops
        if not top or f" {' '.join(run)} " not in f" {' '.join(tokens(top[0].text))} "
    ]
    print(f"Said once and found first: {len(rare) - len(missed)} of {len(rare)}. Missed: {missed}")
    answered = [text for text in UNRELATED if search.run(Request(text)).hits]
    unanswered = sum(not search.run(Request(question.text)).hits for question in questions)
    print(
        f"Unrelated queries with hits: {len(answered)} of {len(UNRELATED)} {answered}. "
        f"Real ones without: {unanswered} of {len(questions)}."
    )


if __name__ == "__main__":
    run(inside(icsi_archive()).search)
