"""A large archive of varied text: five-minute stretches of ICSI and AMI, recombined and imported."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import ami_labels
from benchmarks.corpora import BUILD, icsi_archive
from indexing.archive import Archive
from indexing.importer import import_paths
from meeting.assemble import Cue, assemble, cues_of
from meeting.encoder import Vectors
from meeting.record import Timing
from meeting.writers.captions import as_vtt

STRETCH = 300


@cache
def _stretches() -> list[list[Cue]]:
    icsi = icsi_archive()
    meetings = [
        *map(icsi.meeting, icsi.catalogue),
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


class BorrowedVectors:
    """Stands in for the encoder, which would take 40 minutes for 1,000 hours: ICSI's vectors at random."""

    def __init__(self) -> None:
        icsi = icsi_archive()
        self._rows = np.concatenate([icsi._opened().vectors(entry) for entry in icsi.catalogue])
        self._random = np.random.default_rng(0)

    def encode(self, texts: list[str]) -> Vectors:
        return self._rows[self._random.integers(0, len(self._rows), len(texts))]


def _batches(first: int, last: int) -> Iterator[range]:
    return (range(start, min(start + 100, last)) for start in range(first, last, 100))


def large_archive(hours: int) -> Archive:
    archive = Archive(BUILD / f"{hours}-hours")
    for numbers in _batches(len(archive.catalogue), hours):
        with tempfile.TemporaryDirectory() as folder:
            for number in numbers:
                write_meeting(number, Path(folder))
            list(import_paths(archive, [Path(folder)]))
    if waiting := archive.unencoded():
        encoder = BorrowedVectors()
        for entry in waiting:
            archive._opened().encode(entry, encoder)
    return archive
