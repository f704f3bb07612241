"""The calls, ICSI and AMI in one form: each meeting with whatever labels it has, and its fold."""

import csv
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks import ami_labels
from benchmarks.ami_labels import Span
from benchmarks.corpora import CORPORA, remember, unpacked
from meetscope.hotspot.corpus import Labelled, read_labelled
from meetscope.learning.sentences import Sentences
from meetscope.meeting.degrade import as_captions
from meetscope.meeting.readers import read_file, read_meeting
from meetscope.meeting.record import Chat, Meeting, Message

FOLDS = 3
CALLS, ICSI, ICSI_AS_ZOOM, AMI = "Calls", "ICSI", "ICSI as Zoom cues", "AMI"
_stem = Stemmer.Stemmer("porter").stemWord


@dataclass(frozen=True)
class Note:
    """A decision or an action, as the minutes have it."""

    kind: str
    time: float
    text: str
    owner: str | None = None


@dataclass(frozen=True, eq=False)
class Example:
    corpus: str
    name: str
    series: str
    fold: int
    meeting: Meeting
    chat: tuple[Message, ...] = ()
    chapters: list[tuple[float, str]] = field(default_factory=list)
    """Starts and titles. Only the calls' titles are kept."""
    notes: list[Note] = field(default_factory=list)
    highlights: list[str] = field(default_factory=list)
    spans: dict[str, list[Span]] = field(default_factory=dict)
    """The calls' `small talk` and `debate`; AMI's `summary`, `decisions` and `actions`."""
    hot_spots: Labelled | None = None

    @cached_property
    def sentences(self) -> Sentences:
        return Sentences.of(self.meeting)

    @property
    def boundaries(self) -> list[float]:
        return [start for start, _ in self.chapters[1:]]


@cache
def terms(text: str, most_words: int | None = None) -> frozenset[str]:
    """What two texts are compared by. It is the corpus's definition, and not the product's."""
    words = re.findall(r"[a-z]+|\d+", " ".join(text.lower().split()[:most_words]))
    return frozenset(
        _stem(w) for w in words if w not in ENGLISH_STOP_WORDS and (len(w) > 1 or w.isdigit())
    )


def share_of(wanted: frozenset[str], given: frozenset[str]) -> float:
    return len(wanted & given) / max(len(wanted), 1)


@remember
def calls() -> list[Example]:
    folder = unpacked("calls")
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    series = [label["call"].split("/")[0] for label in labels]
    folds = _balanced_folds(series)
    examples = []
    for label, own in zip(labels, series, strict=True):
        files = folder / "calls" / label["call"]
        chat = read_file(files / "chat.txt") if (files / "chat.txt").exists() else None
        examples.append(
            Example(
                CALLS,
                label["call"],
                own,
                folds[own],
                read_meeting(files / "transcript.vtt"),
                chat=chat.messages if isinstance(chat, Chat) else (),
                chapters=[(chapter["start"], chapter["title"]) for chapter in label["chapters"]],
                notes=[Note(**outcome) for outcome in label["outcomes"]],
                highlights=label["highlights"],
                spans={
                    "small talk": [tuple(span) for span in label["small_talk"]],
                    "debate": [(debate["start"], debate["end"]) for debate in label["debates"]],
                },
            )
        )
    return examples


@remember
def icsi() -> list[Example]:
    """Each meeting with topics or hot spots, verbatim and then as Zoom would have written it."""
    folder, starts = unpacked("icsi"), defaultdict(list)
    with (CORPORA / "icsi-topics.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["level"] == "1":
                starts[row["meeting"]].append((float(row["start"]), ""))
    examples = []
    for n, name in enumerate(sorted({*starts, *(path.stem for path in folder.glob("*.dadb"))})):
        acts = folder / f"{name}.dadb"
        hot_spots = read_labelled(acts) if acts.exists() else None
        meeting = read_meeting(folder / f"{name}.mrt")
        verbatim = Example(
            ICSI, name, name, n % FOLDS, meeting, chapters=sorted(starts[name]), hot_spots=hot_spots
        )
        examples += [verbatim, replace(verbatim, corpus=ICSI_AS_ZOOM, meeting=as_captions(meeting))]
    return examples


@remember
def ami() -> list[Example]:
    names = ami_labels.names("topics", "topic")
    summarised = ami_labels.names("extractive", "summlink")
    teams = sorted({name[:6] for name in names})
    return [
        Example(
            AMI,
            name,
            name[:6],
            teams.index(name[:6]) % FOLDS,
            ami_labels.meeting(name),
            chapters=[(start, "") for start in ami_labels.topic_starts(name)],
            spans=ami_labels.summary_spans(name) if name in summarised else {},
        )
        for name in names
    ]


def _balanced_folds(series: list[str]) -> dict[str, int]:
    """The largest series first, each into the fold that has the fewest meetings so far."""
    folds: dict[str, int] = {}
    for name in sorted(set(series), key=lambda name: (-series.count(name), name)):
        folds[name] = min(range(FOLDS), key=lambda k: sum(folds.get(s) == k for s in series))
    return folds
