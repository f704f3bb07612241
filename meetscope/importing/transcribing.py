"""The import's use of speech recognition: for bare recordings, and for transcripts that lack something."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from meetscope.errors import BadFileError, UnknownLayoutError, how_to_install
from meetscope.indexing.archive import Archive
from meetscope.meeting.record import Meeting

if TYPE_CHECKING:
    from meetscope.speech.pipeline import Heard, Transcriber

Report = Callable[[str, int, int], None]


@dataclass(frozen=True)
class SpeechOptions:
    model: str | None = None
    language: str | None = None
    speakers: int | None = None


def can_transcribe() -> bool:
    return all(map(find_spec, ("faster_whisper", "kaldi_native_fbank")))


def sound_digest(paths: Sequence[Path]) -> str:
    """Of each file's size and its two ends, since reading hours of video whole would take minutes."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(file.read(2**20))
            digest.update(
                str(file.seek(max(path.stat().st_size - 2**20, 0))).encode() + file.read()
            )
    return digest.hexdigest()


class Transcribing:
    def __init__(self, archive: Archive, options: SpeechOptions, report: Report) -> None:
        self._archive, self._options, self._report = archive, options, report

    def transcribe(self, files: Sequence[tuple[Path, str | None]], duration: float) -> "Heard":
        """Each file comes with its speaker, if it is one person's track."""
        if not can_transcribe():
            raise UnknownLayoutError(
                f"a recording with no transcript. To make one, {how_to_install('speech')}"
            )
        from meetscope.speech.tracks import Track, sides_of_a_call

        tracks = (
            [Track(*file) for file in files] if len(files) > 1 else sides_of_a_call(files[0][0])
        )
        with self._job([path for path, _ in files], "Transcribing", duration * len(tracks)) as job:
            return self._transcriber.transcribe(tracks, *job)

    def improve(self, meeting: Meeting, recording: Path, duration: float) -> "Heard | None":
        with self._job([recording], "Finding speakers and word times", duration) as job:
            return self._transcriber.improve(meeting, recording, *job)

    @contextmanager
    def _job(
        self, paths: Sequence[Path], task: str, seconds: float
    ) -> Iterator[tuple[Path, Callable[[float], None]]]:
        """One at a time, since each takes every core. An interrupted job's work is kept."""
        saved, heard = self._archive.folder / "unfinished" / sound_digest(paths)[:16], 0.0

        def on_heard(more: float) -> None:
            nonlocal heard
            heard += more
            self._report(task, round(min(heard, seconds)), round(seconds))

        with FileLock(self._archive.folder / "speech.lock"):
            on_heard(0)
            try:
                yield saved, on_heard
            except BadFileError:
                shutil.rmtree(saved, ignore_errors=True)
                raise
            shutil.rmtree(saved, ignore_errors=True)

    @cached_property
    def _transcriber(self) -> "Transcriber":
        from meetscope.speech.pipeline import Transcriber

        terms = dict.fromkeys(term for term, _ in self._archive.glossary)
        names = [name for name in self._archive.catalogue.people if name.replace(" ", "").isalpha()]
        options = self._options
        return Transcriber(options.model, options.language, options.speakers, [*terms, *names[:12]])
