"""Meetscope beside bm25s, vectors alone and LanceDB, in one run on the calls. Needs the `rivals` extra.

All have the same excerpts and encoder, and are timed from the query's text to ten hits. If
`large_archive` has been run, hits and answers are timed at 1,000 hours too.
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial

import bm25s
import lancedb
import numpy as np
import Stemmer

from benchmarks.baselines import Place, excerpts_of, peaks
from benchmarks.corpora import BUILD, calls_archive, print_table, records
from benchmarks.search_cases import PLAIN, Question, call_questions, icsi_questions
from benchmarks.search_fitting import left_out
from meetscope import Archive
from meetscope.language.encoder import Vectors, load_encoder
from meetscope.meeting.excerpts import SLOT
from tests.helpers import inside

LARGE = BUILD / "1000-hours"
DEPTH = 30
"""Excerpts, to leave ten hits once neighbours are merged."""
Ranking = Callable[[str], Sequence[int]]


def by_bm25s(texts: list[str]) -> Ranking:
    options = {
        "stopwords": "en_plus",
        "stemmer": Stemmer.Stemmer("english"),
        "show_progress": False,
    }
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)
    return lambda query: index.retrieve(
        bm25s.tokenize(query, return_ids=False, **options), k=DEPTH, show_progress=False
    ).documents[0]


def by_vectors(vectors: Vectors) -> Ranking:
    def ranking(query: str) -> Sequence[int]:
        cosines = vectors @ load_encoder().encode([query])[0]
        best = np.argpartition(-cosines, DEPTH)[:DEPTH]
        return best[np.argsort(-cosines[best])]

    return ranking


def by_lancedb(texts: list[str], vectors: Vectors, folder: str) -> Ranking:
    """Its full-text index and exact vector search, fused by reciprocal rank, which is its default."""
    rows = [{"row": n, "text": text, "vector": vectors[n]} for n, text in enumerate(texts)]
    table = lancedb.connect(folder).create_table("excerpts", rows)
    table.create_fts_index("text", stem=True, remove_stop_words=True)

    def ranking(query: str) -> Sequence[int]:
        search = table.search(query_type="hybrid").vector(load_encoder().encode([query])[0])
        return search.text(query.replace('"', "")).limit(DEPTH).to_arrow()["row"].to_pylist()

    return ranking


def timed(work: Callable[[Question], object], questions: list[Question]) -> tuple[list, list[str]]:
    """The results; and in milliseconds the mean, the 95th percentile, and the processor's mean."""
    work(questions[-1])
    results, seconds, began = [], [], time.process_time()
    for question in questions:
        start = time.perf_counter()
        results.append(work(question))
        seconds.append(time.perf_counter() - start)
    used = (time.process_time() - began) / len(questions)
    return results, [
        f"{1000 * s:.1f}" for s in (np.mean(seconds), np.quantile(seconds, 0.95), used)
    ]


def compare(archive: Archive, questions: list[Question], folder: str) -> None:
    indexed, (places, texts) = inside(archive), excerpts_of(records(archive))
    entries = indexed.catalogue.entries
    stored = list(map(indexed.search.caches.vectors.of, entries))
    vectors = np.array([stored[n][int(start // SLOT)] for n, start in places])
    for question in questions:  # fitting and loading are not to be timed
        left_out(question)

    def rival(ranking: Ranking) -> Callable[[Question], list[tuple[str, float]]]:
        def hits(question: Question) -> list[tuple[str, float]]:
            ranked: list[Place] = [places[row] for row in ranking(question.text)]
            # From the excerpt's middle, which serves each of them better than its start.
            return [(entries[n].id, start + SLOT / 2) for n, start in peaks(ranked)[:10]]

        return hits

    def ours(question: Question, **options: object) -> list[tuple[str, float]]:
        left_out(question)
        return [(hit.meeting, hit.start) for hit in archive.search(question.text, **options)]

    rows = []
    for name, method in {
        "Meetscope, read": ours,
        "Meetscope, first hits": partial(ours, quick=True),
        "Meetscope, keyword": partial(ours, mode="keyword"),
        "bm25s, with a stop list": rival(by_bm25s(texts)),
        "Vectors alone": rival(by_vectors(vectors)),
        "LanceDB, hybrid": rival(by_lancedb(texts, vectors, folder)),
    }.items():
        found, times = timed(method, questions)
        right = [
            [q.span_of(*hit) is not None for hit in own]
            for q, own in zip(questions, found, strict=True)
        ]
        rows.append(
            [name, *(f"{np.mean([any(r[:n]) for r in right]):.2f}" for n in (1, 5)), *times]
        )
    print_table(
        [f"Calls ({len(questions)})", "Moment@1", "Moment@5", "Mean ms", "p95", "Processor"], rows
    )


def time_answers(title: str, archive: Archive, texts: list[Question]) -> list[list[object]]:
    return [
        [
            f"{title}: {verb.__name__}",
            *timed(lambda question, verb=verb: verb(question.text), texts)[1],
        ]
        for verb in (archive.search, archive.ask)
    ]


if __name__ == "__main__":
    asked = [question for question in call_questions() if question.kind in (*PLAIN, "topic")]
    with tempfile.TemporaryDirectory() as scratch:
        compare(calls_archive(), asked, scratch)
    table = time_answers("The calls, opened afresh", Archive(calls_archive().folder), asked[::8])
    if LARGE.exists():
        table += time_answers("1,000 hours", Archive(LARGE), icsi_questions()[:288:5])
    print_table(["", "Mean ms", "p95", "Processor"], table)
