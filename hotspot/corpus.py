"""ICSI's involvement labels (Wrede et al. 2005), and which windows are scored."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from meetscope.errors import MeetscopeError
from meetscope.hotspot.windows import Windows
from meetscope.meeting.prosody import Prosody
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.readers.icsi import dadb_rows
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import UNKNOWN, Flags, Meeting, Spans


@dataclass(frozen=True)
class Labelled:
    meeting: Meeting
    involved: Spans
    in_hot_spot: Spans
    """Utterances with any hot-spot label, such as those that trigger or close one."""
    proper: Spans
    """The meeting proper: all speech but digit reading and chatter before and after."""
    prosody: Prosody | None = None

    @property
    def windows(self) -> Windows:
        return Windows.over(self.meeting)

    @property
    def is_hot(self) -> Flags:
        return self.windows.touch(self.involved)

    @property
    def is_scored(self) -> Flags:
        windows = self.windows
        inside = (windows.start >= self.proper.start.min()) & (windows.end <= self.proper.end.max())
        return np.asarray(inside & windows.touch(self.proper))


def is_involved(label: str) -> bool:
    """`b` or `b+` marks involvement. In `10=l=a.a.b`, the first two parts describe the hot spot."""
    parts = label.split(".")
    rest = parts[2:] if "=" in parts[0] else parts
    return any(mark in ("b", "b+") for part in rest for mark in part.split("*"))


def read_corpus(folder: Path, prosody: Path | None = None) -> list[Labelled]:
    """Every meeting under the folder that has a `.dadb` file with hot-spot labels."""
    corpus = [read_labelled(path) for path in sorted(folder.rglob("*.dadb"))]
    if sum(len(labelled.involved) > 0 for labelled in corpus) < 10:
        raise MeetscopeError(f"{folder} needs at least ten ICSI .dadb files with hot-spot labels.")
    return _with_prosody(corpus, prosody) if prosody else corpus


def _with_prosody(corpus: list[Labelled], table: Path) -> list[Labelled]:
    """Gabriel Murray's measurements of ICSI's words, a tab-separated row each."""
    import pandas as pd

    rows = dict(iter(pd.read_csv(table, sep="\t").groupby("meeting")))
    for n, labelled in enumerate(corpus):
        if (own := rows.get(labelled.meeting.title)) is not None:
            number = {name: index for index, name in enumerate(labelled.meeting.speakers)}
            speaker = np.array([number.get(name, UNKNOWN) for name in own["speaker"]])
            start, end, *measures = (
                own[["start", "end", "f0_mean", "f0_std", "energy"]].to_numpy(float).T
            )
            corpus[n] = replace(labelled, prosody=Prosody(Spans(start, end, speaker), *measures))
    return corpus


def read_labelled(path: Path) -> Labelled:
    meeting = read_meeting(path)
    number = {name: index for index, name in enumerate(meeting.speakers)}
    rows = [[*fields, *[""] * 12] for fields in dadb_rows(Source.load(path))]

    def spans(chosen: list[list[str]]) -> Spans:
        return Spans.of([(float(f[0]), float(f[1]), number.get(f[7], UNKNOWN)) for f in chosen])

    return Labelled(
        meeting,
        involved=spans([fields for fields in rows if is_involved(fields[11])]),
        in_hot_spot=spans([fields for fields in rows if fields[11]]),
        proper=spans([f for f in rows if f[3] != "D" and not re.fullmatch(r"z\W*", f[5])]),
    )
