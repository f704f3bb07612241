"""A large archive of varied text: ten-minute stretches of ICSI and AMI, recombined and imported."""

import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import ami_labels
from benchmarks.corpora import BUILD, unpacked
from meetscope import Archive
from meetscope.language.encoder import DIMENSIONS, Vectors, load_encoder
from meetscope.meeting.assemble import Cue, assemble, cues_of
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Timing
from meetscope.meeting.writers.captions import as_vtt

STRETCH = 600


@cache
def _stretches() -> list[list[Cue]]:
    meetings = [
        *map(read_meeting, sorted(unpacked("icsi").glob("B*.mrt"))),
        *map(ami_labels.meeting, ami_labels.names("topics", "topic")),
    ]
    found: dict[tuple[int, float], list[Cue]] = {}
    for number, meeting in enumerate(meetings):
        for cue in cues_of(meeting):
            at = cue.start // STRETCH * STRETCH
            found.setdefault((number, at), []).append(
                Cue(
                    cue.start - at,
                    cue.end - at,
                    f"Person {meeting.speakers.index(cue.speaker) if cue.speaker else 0}",
                    cue.text,
                )
            )
    return list(found.values())


def write_meeting(number: int, folder: Path, hours: int = 1) -> Path:
    chosen = random.Random(number).sample(_stretches(), hours * 3600 // STRETCH)
    cues = [
        replace(c, start=c.start + STRETCH * n, end=c.end + STRETCH * n)
        for n, own in enumerate(chosen)
        for c in own
    ]
    path = folder / f"Team {chr(65 + number % 20)} {date(2000, 1, 1) + timedelta(number)}.vtt"
    path.write_text(as_vtt(assemble(cues, Timing.CUES)), encoding="utf-8")
    return path


def _remembering(encode: Callable[[Sequence[str]], Vectors]) -> Callable[[Sequence[str]], Vectors]:
    """Most excerpts recur, and the encoder would give them the same vectors again."""
    known: dict[str, Vectors] = {}

    def remembered(texts: Sequence[str]) -> Vectors:
        new = [text for text in texts if text not in known]
        known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    return remembered


def large_archive(hours: int) -> Archive:
    archive = Archive(BUILD / f"{hours}-hours")
    for first in range(len(archive), hours, 100):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(first, min(first + 100, hours)):
                write_meeting(number, Path(folder))
            archive.add(Path(folder), analyse=False)
    encoder = load_encoder()
    with patch.object(encoder, "encode", _remembering(encoder.encode)):
        archive.analyse()
    return archive
