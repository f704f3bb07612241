"""The import's use of speech recognition: for bare recordings, and for transcripts that lack something."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.errors import BadFileError, UnknownLayoutError, how_to_install
from meetscope.meeting.audio import Track
from meetscope.meeting.record import Meeting
from meetscope.results import OnProgress, Progress
from meetscope.storage.glossary import glossary
from meetscope.storage.recordings import sound_digest
from meetscope.storage.store import Store

if TYPE_CHECKING:
    from meetscope.speech.pipeline import Heard, Transcriber


@dataclass(frozen=True)
class SpeechOptions:
    model: str | None = None
    language: str | None = None
    speakers: int | None = None


def can_transcribe() -> bool:
    return all(map(find_spec, ("faster_whisper", "kaldi_native_fbank")))


class Transcribing:
    def __init__(self, store: Store, options: SpeechOptions, on_progress: OnProgress) -> None:
        self._store, self._options, self._on_progress = store, options, on_progress

    def transcribe(self, files: Sequence[Track], duration: float) -> "Heard":
        if not can_transcribe():
            raise UnknownLayoutError(
                f"a recording with no transcript. To make one, {how_to_install('speech')}"
            )
        from meetscope.speech.tracks import sides_of_a_call

        tracks = files if len(files) > 1 else sides_of_a_call(files[0].path)
        with self._job(
            [file.path for file in files], "Transcribing", duration * len(tracks)
        ) as job:
            return self._transcriber.transcribe(tracks, *job)

    def improve(self, meeting: Meeting, recording: Path, duration: float) -> "Heard | None":
        with self._job([recording], "Finding speakers and word times", duration) as job:
            return self._transcriber.improve(meeting, recording, *job)

    @contextmanager
    def _job(
        self, paths: Sequence[Path], task: str, seconds: float
    ) -> Iterator[tuple[Path, Callable[[float], None]]]:
        """One at a time, since each takes every core. An interrupted job's work is kept."""
        saved, heard = self._store.folder.derived("unfinished") / sound_digest(paths)[:16], 0.0

        def on_heard(more: float) -> None:
            nonlocal heard
            heard += more
            self._on_progress(Progress(task, round(min(heard, seconds)), round(seconds)))

        with self._store.folder.lock("speech"):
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

        terms = dict.fromkeys(term for term, _ in glossary(self._store))
        names = [name for name in self._store.catalogue().people if name.replace(" ", "").isalpha()]
        options = self._options
        return Transcriber(options.model, options.language, options.speakers, [*terms, *names[:12]])
