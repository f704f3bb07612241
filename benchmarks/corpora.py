"""The corpora that benchmarks read, unpacked and imported once into the ignored build/ folder."""

import os
import tarfile
from functools import cache
from pathlib import Path

from joblib import Memory

from meetscope import Archive
from meetscope.language.encoder import Vectors, load_encoder
from meetscope.meeting.record import Meeting
from tests.helpers import inside

ROOT = Path(__file__).parent.parent
CORPORA = Path(os.environ.get("MEETSCOPE_CORPORA", ROOT.parent / "shared" / "corpora"))
BUILD = ROOT / "build"
remember = Memory(BUILD / "memory", verbose=0).cache


def unpacked(name: str) -> Path:
    """`icsi`, `ami` or `calls`. The first two are packed in a folder of their name."""
    if not (BUILD / name).exists():
        with tarfile.open(CORPORA / f"{name}.tar.xz") as packed:
            packed.extractall(BUILD / name if name == "calls" else BUILD, filter="data")
    return BUILD / name


@cache
def icsi_archive() -> Archive:
    return _imported("icsi", unpacked("icsi"), meetings=75)


@cache
def calls_archive() -> Archive:
    return _imported("calls", unpacked("calls") / "calls", meetings=92)


@cache
def ami_archive(names: frozenset[str]) -> Archive:
    files = (unpacked("ami") / "words").glob("*.words.xml")
    wanted = sorted(path for path in files if path.name.split(".")[0] in names)
    return _imported("ami", *wanted, meetings=len(names))


def _imported(name: str, *paths: Path, meetings: int) -> Archive:
    archive = Archive(BUILD / f"{name}-archive")
    if len(archive) < meetings:
        archive.add(*paths)
    archive.analyse()
    return archive


def records(archive: Archive) -> list[Meeting]:
    return list(map(inside(archive).meeting, inside(archive).catalogue))


@remember
def encode(texts: list[str]) -> Vectors:
    return load_encoder().encode(texts)


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
