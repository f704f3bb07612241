"""Every command, page and analysis, timed beside a plain implementation where there is one.

python -m benchmarks.speed [importing] [analyses] [searching] [commands] [pages] [crowd]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks import baselines
from benchmarks.command_timing import time_commands
from benchmarks.corpora import BUILD, calls_archive, icsi_archive, print_table, records, unpacked
from benchmarks.crowd import crowd
from benchmarks.large_archive import large_archive, write_meeting
from benchmarks.page_timing import time_pages
from benchmarks.search_cases import icsi_questions
from benchmarks.stopwatch import each_timed, timed
from meetscope import Archive
from meetscope.choices import Mode
from meetscope.learning.reading import Reading
from meetscope.structure.topic_matrix import (
    Rarity,
    minute_count,
    term_weights,
    terms_by_minute,
    topic_similarities,
)
from meetscope.structure.turn_matrix import turn_distances
from meetscope.structure.turns import transitions
from tests.helpers import inside


def importing(hours: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, icsi = Path(scratch), unpacked("icsi")
        line = [sys.executable, "-m", "meetscope", "import", icsi, "--archive", folder / "icsi"]
        start = time.perf_counter()
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
            next(message for message in process.stderr if "searchable" in message)
            rows = [["ICSI searchable by keyword", f"{time.perf_counter() - start:.1f} s"]]
            process.kill()
        for size in (10, hours):
            archive = large_archive(size)
            copy = Archive(shutil.copytree(archive.folder, BUILD / "copy", dirs_exist_ok=False))
            adding, analysing = [], []
            for number in range(20_000, 20_005):
                path = write_meeting(number, folder)
                adding.append(timed(lambda copy=copy, path=path: copy.add(path, analyse=False)))
                analysing.append(timed(lambda copy=copy: copy.analyse()))
            shutil.rmtree(copy.folder)
            rows.append(
                [
                    f"One more hour at {size:,} hours",
                    f"{np.median(adding):.0f} ms to searchable, "
                    f"{np.median(analysing) / 1000:.1f} s for every analysis",
                ]
            )
    print_table(["Import", "Time"], rows)


def analyses(_: int) -> None:
    archive = icsi_archive()
    entry = inside(archive).catalogue.find("Bmr005")
    meeting = inside(archive).meeting(entry)
    turns, size, minutes = transitions(meeting), len(meeting.speakers), minute_count(meeting)
    floor = np.r_[turns.source[:1], turns.target]

    def plain_distances() -> np.ndarray:
        edges = np.searchsorted(turns.time, 60 * np.arange(minutes + 1))
        counts = [
            baselines.transition_counts(floor[edges[m] : edges[m + 1] + 1], size)
            for m in range(minutes)
        ]
        return np.array(
            [[baselines.symmetric_kl(one, other) for other in counts] for one in counts]
        )

    def similarities() -> np.ndarray:
        counts = terms_by_minute(meeting)
        spread = Counter(term for minute in counts for term in minute)
        return topic_similarities(term_weights(counts, Rarity(sum(map(bool, counts)), spread)))

    pairs = {
        "tf.idf matrix": (similarities, lambda: baselines.minute_similarities(meeting)),
        "KL matrix": (lambda: turn_distances(turns, minutes), plain_distances),
    }
    rows = []
    for name, (ours, plain) in pairs.items():
        answer = np.array(ours())
        assert np.allclose(answer[~np.isnan(answer)], plain()[~np.isnan(answer)])
        quick, slow = min(timed(ours) for _ in range(5)), timed(plain)
        rows.append([name, f"{quick:.1f} ms", f"{slow:.0f} ms", f"{slow / quick:.0f}×"])
    caches = inside(archive).search.caches
    reading = Reading.of(meeting)
    scoring = timed(lambda: caches.analyses.detector.hot_spots(reading, caches.vectors.of(entry)))
    rows.append(["Hot spots, given the vectors", f"{scoring:.0f} ms", "", ""])
    print_table(["Bmr005, 71 minutes", "Meetscope", "Plain, same result", "Gain"], rows)


def searching(hours: int) -> None:
    texts = [question.text for question in icsi_questions() if question.kind == "query"]
    rows = []
    for name, archive in (("ICSI", icsi_archive()), (f"{hours:,} hours", large_archive(hours))):
        times = {}
        for mode in Mode:
            each_timed(
                lambda text, mode=mode, archive=archive: archive.search(text, mode=mode),
                texts[::6],
            )
            fresh = [text for n, text in enumerate(texts) if n % 6]
            times[f"Meetscope, {mode}"] = each_timed(
                lambda text, mode=mode, archive=archive: archive.search(text, mode=mode), fresh
            )
        places, excerpts = baselines.excerpts_of(records(archive))
        for rival, make in (
            ("rank-bm25", lambda p=places, e=excerpts: baselines.PaperSearch(p, e)),
            ("SQLite FTS5", lambda e=excerpts: baselines.FtsSearch(e)),
        ):
            times[rival] = each_timed(make().hits, fresh if name == "ICSI" else fresh[::8])
        ours = np.mean(times["Meetscope, keyword"])
        rows += [
            [
                name,
                method,
                f"{np.mean(t):.1f}",
                f"{np.percentile(t, 95):.1f}",
                "" if method.startswith("Meetscope") else f"{np.mean(t) / ours:.0f}×",
            ]
            for method, t in times.items()
        ]
    print_table(["Archive", "Search", "Mean ms", "p95 ms", "Keyword's gain"], rows)


def archives(hours: int) -> dict[str, Archive]:
    return {
        "10 hours": large_archive(10),
        "92 calls": calls_archive(),
        f"{hours:,} hours": large_archive(hours),
    }


def commands(hours: int) -> None:
    time_commands(archives(hours))


def pages(hours: int) -> None:
    time_pages(archives(hours))


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (importing, analyses, searching, commands, pages, crowd)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--hours", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.hours)
