"""Downloading ICSI and AMI meetings from their home at the University of Edinburgh."""

import os
import re
import shutil
import urllib.error
import urllib.request
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path, PurePosixPath

from meetscope.errors import MeetscopeError
from meetscope.results import ImportedFile, OnProgress, Progress

HOME = "https://groups.inf.ed.ac.uk/ami/"


class _RefusedError(MeetscopeError):
    """The server is there, but does not give this file."""


@dataclass(frozen=True)
class Corpus:
    annotations: str
    audio: str
    transcript: re.Pattern[str]
    """Matches the name of a transcript file; its first group is the meeting."""
    folder: str


CORPORA = {
    "icsi": Corpus(
        "ICSICorpusAnnotations/ICSI_original_transcripts.zip",
        "ICSIsignals/NXT/{0}.interaction.wav",
        re.compile(r"(B\w\w\d{3})\.(?:mrt|dadb|trans)"),
        "icsi",
    ),
    "ami": Corpus(
        "AMICorpusAnnotations/ami_public_manual_1.6.2.zip",
        "AMICorpusMirror/amicorpus/{0}/audio/{0}.Mix-Headset.wav",
        re.compile(r"(\w+)\.[A-Z]\.words\.xml"),
        "ami/words",
    ),
}


def fetch(
    corpus: Corpus, names: Sequence[str], downloads: Path, *, audio: bool, on_progress: OnProgress
) -> tuple[list[Path], list[ImportedFile]]:
    """The named meetings' files, or all; and the recordings that the server does not have.

    Nothing is downloaded twice.
    """
    folder = downloads / corpus.folder
    package = download(corpus.annotations, downloads, on_progress)
    files: dict[str, list[Path]] = {}
    wanted = {name.casefold() for name in names}
    try:
        with zipfile.ZipFile(package) as packed:
            for member in packed.namelist():
                name = PurePosixPath(member).name
                if name == "meetings.xml":
                    _extract(packed, member, folder.parent / "corpusResources" / name)
                elif (match := corpus.transcript.fullmatch(name)) and (
                    not wanted or match[1].casefold() in wanted
                ):
                    files.setdefault(match[1], []).append(_extract(packed, member, folder / name))
    except zipfile.BadZipFile as error:
        package.unlink()
        raise MeetscopeError(f"{package.name} arrived damaged. Run the command again.") from error
    if unknown := wanted - {name.casefold() for name in files}:
        raise MeetscopeError(f"The corpus has no meeting called {', '.join(sorted(unknown))}.")
    paths, missing = [path for paths in files.values() for path in paths], []
    for address in (corpus.audio.format(name) for name in files if audio):
        try:
            paths.append(download(address, folder, on_progress))
        except _RefusedError as error:
            missing.append(ImportedFile(PurePosixPath(address).name, "failed", str(error)))
    return paths, missing


def download(address: str, folder: Path, on_progress: OnProgress) -> Path:
    """Carries on from where an interrupted download stopped."""
    url = os.environ.get("MEETSCOPE_CORPUS_MIRROR", HOME).rstrip("/") + "/" + address
    target = folder / PurePosixPath(address).name
    if target.exists():
        return target
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f"{target.name}.part")
    have = unfinished.stat().st_size if unfinished.exists() else 0
    try:
        with urllib.request.urlopen(
            urllib.request.Request(url, headers={"Range": f"bytes={have}-"}), timeout=60
        ) as response:
            have = have if response.status == HTTPStatus.PARTIAL_CONTENT else 0
            total = have + int(response.headers.get("Content-Length", 0))
            with unfinished.open("ab" if have else "wb") as file:
                while block := response.read1(2**18):
                    have += file.write(block)
                    on_progress(Progress(target.name, have, total))
    except urllib.error.HTTPError as error:
        if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            raise _RefusedError(
                f"{url} could not be downloaded: {error.code} {error.reason}."
            ) from error
        total = have
    except (urllib.error.URLError, HTTPException, ConnectionError, TimeoutError) as error:
        raise MeetscopeError(
            f"{url} could not be downloaded ({error}). Run the command again to resume."
        ) from error
    if have < total:
        raise MeetscopeError(f"{url} broke off. Run the command again to resume.")
    return unfinished.replace(target)


def _extract(packed: zipfile.ZipFile, member: str, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    with packed.open(member) as source, target.open("wb") as file:
        shutil.copyfileobj(source, file)
    return target
