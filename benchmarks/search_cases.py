"""The questions and misheard names that search is fitted to and scored on, each with its fold."""

import csv
import json
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.corpora import BUILD, CORPORA, ami_archive, calls_archive, icsi_archive, unpacked
from meetscope import Archive

FOLDS = 5
HALVES = ((0, 1), (2, 3, 4))
"""Folds, each left out of one reader. The first two are series that share people and subjects."""
READERS = BUILD / "readers"
PLAIN = ("fact", "why", "who", "decision")
_LEAD = {"calls": 20, "icsi": 15, "ami": 15}
"""Seconds by which a hit may start before its span."""
_PRACTICE = Path(__file__).with_name("questions.tsv")


@dataclass(frozen=True, eq=False)
class Question:
    text: str
    kind: str
    corpus: str
    fold: int
    meeting: str = ""
    spans: tuple[tuple[float, float], ...] = ()
    answer: str = ""

    @property
    def archive(self) -> Archive:
        return _archive(self.corpus)

    @property
    def lead(self) -> float:
        return _LEAD[self.corpus]

    def span_of(self, meeting: str, start: float) -> int | None:
        spans = self.spans if meeting == self.meeting else ()
        return next((n for n, (a, b) in enumerate(spans) if a - self.lead <= start <= b), None)

    def overlaps(self, meeting: str, start: float, end: float) -> bool:
        end = min(end, start + 90)
        return meeting == self.meeting and any(min(end, b) > max(start, a) for a, b in self.spans)


@dataclass(frozen=True)
class Name:
    word: str
    is_scored: bool
    """Corrected in three calls or more, and misheard five times or more."""
    said: dict[str, list[float]]
    misheard: list[tuple[str, float, float, str]]
    """The meeting, start, end and words of each cue that lacks it."""


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


@cache
def call_ids() -> dict[str, str]:
    meetings = calls_archive().meetings()
    return {
        call["call"]: min(
            (one for one in meetings if one.date[:10] == call["date"]),
            key=lambda one: abs(one.duration - call["duration"]),
        ).id
        for call in _lines(unpacked("calls") / "calls.jsonl")
    }


def half_of(question: Question) -> int:
    return int(question.fold in HALVES[1])


def fold_of_name(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


@cache
def series_folds() -> dict[str, int]:
    """A series lies in one fold, and each fold has about as many of the corpus's questions."""
    counts = Counter(dict.fromkeys((call.split("/")[0] for call in call_ids()), 0))
    rows = _lines(unpacked("calls") / "questions.jsonl")
    counts.update(row["call"].split("/")[0] for row in rows if row.get("call"))
    sizes, folds = [0] * FOLDS, {}
    for series, count in counts.most_common():
        folds[series] = fold = sizes.index(min(sizes))
        sizes[fold] += count
    return folds


@cache
def icsi_folds() -> dict[str, int]:
    """Of the meetings that QMSum asks about."""
    titles = sorted({row["meeting"] for row in _lines(CORPORA / "icsi-queries.jsonl")})
    return {title: n % FOLDS for n, title in enumerate(titles)}


@cache
def call_questions() -> list[Question]:
    """The corpus's own, which are scored. The unanswerable have no series, and are dealt in turn."""
    rows, folds = _lines(unpacked("calls") / "questions.jsonl"), series_folds()
    return [
        Question(
            row["question"],
            row["kind"],
            "calls",
            folds[row["call"].split("/")[0]],
            call_ids()[row["call"]],
            tuple(map(tuple, row["spans"])),
            row["answer"],
        )
        if row.get("call")
        else Question(row["question"], row["kind"], "calls", n % FOLDS)
        for n, row in enumerate(rows)
    ]


@cache
def icsi_questions() -> list[Question]:
    """QMSum's queries, and its answers as long descriptions. A meeting lies in one fold."""
    rows = _lines(CORPORA / "icsi-queries.jsonl")
    return [
        Question(
            row[kind],
            kind,
            "icsi",
            icsi_folds()[row["meeting"]],
            icsi_archive().meeting(row["meeting"]).id,
            tuple(map(tuple, row["spans"])),
        )
        for kind in ("query", "answer")
        for row in rows
        if row.get(kind)
    ]


def _practice_rows(corpus: str) -> list[dict[str, str]]:
    with _PRACTICE.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if _corpus_of(row["meeting"]) == corpus]


def _corpus_of(meeting: str) -> str:
    series = meeting.split("/", maxsplit=1)[0]
    return series if series in _LEAD else "calls"


@cache
def _archive(corpus: str) -> Archive:
    if corpus == "ami":
        return ami_archive(
            frozenset(row["meeting"].split("/")[1] for row in _practice_rows(corpus))
        )
    return calls_archive() if corpus == "calls" else icsi_archive()


@cache
def practice_questions(corpus: str) -> list[Question]:
    """Model-written for this project, to learn from. A span is just the sentences that answer."""
    return [_practice_question(row, corpus) for row in _practice_rows(corpus)]


def _practice_question(row: dict[str, str], corpus: str) -> Question:
    series, name = row["meeting"].split("/")
    if corpus == "calls":
        fold, meeting = series_folds()[series], call_ids()[row["meeting"]]
    else:
        fold, meeting = (
            icsi_folds().get(name, fold_of_name(name)),
            _archive(corpus).meeting(name).id,
        )
    spans = tuple((float(a), float(b)) for a, b in re.findall(r"(\d+)-(\d+)", row["spans"]))
    text = row["question"]
    if "@" in text:  # stands for whoever answers, so that the file names nobody
        start = spans[0][0] if spans else 600
        said = _archive(corpus).read(meeting, start + 1, start + 30)
        text = text.replace("@", ((said and said[0].speaker) or "someone").split()[0])
    return Question(text, row["kind"], corpus, fold, meeting, spans)


@cache
def names() -> list[Name]:
    """Every word that the calls' corrections put in."""
    folder, calls_with = unpacked("calls"), Counter()
    fixed = [call for call in call_ids() if (folder / "corrected" / call).exists()]
    for call in fixed:
        with (folder / "corrected" / call / "changes.tsv").open() as file:
            words = {
                (row["corrected"] or "").lower() for row in csv.DictReader(file, delimiter="\t")
            }
        calls_with.update(filter(str.isalpha, words))
    said, misheard = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for call in fixed:
        raw = {start: text for start, _, text in _cues(folder / "calls" / call)}
        for start, end, text in _cues(folder / "corrected" / call):
            for word in calls_with.keys() & set(re.findall(r"\w+", text)):
                said[word][call_ids()[call]].append(start)
                if word not in re.sub(r"\W", "", raw.get(start, text)):
                    misheard[word].append((call_ids()[call], start, end, raw[start]))
    return [
        Name(word, calls >= 3 and len(misheard[word]) >= 5, said[word], misheard[word])
        for word, calls in sorted(calls_with.items())
    ]


def _cues(call: Path) -> list[tuple[float, float, str]]:
    def seconds(stamp: str) -> float:
        hours, minutes, rest = stamp.split(":")
        return int(hours) * 3600 + int(minutes) * 60 + float(rest)

    text = (call / "transcript.vtt").read_text("utf-8-sig").lower()
    found = re.findall(r"([\d:.]+) --> ([\d:.]+).*\n(.*)", text)
    return [(seconds(start), seconds(end), words.split(": ", 1)[-1]) for start, end, words in found]
