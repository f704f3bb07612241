"""The import's use of speech recognition: for bare recordings, and for transcripts that lack something."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from meetscope.choices import Device
from meetscope.errors import BadFileError, UnknownLayoutError, how_to_install
from meetscope.importing.tally import Tally
from meetscope.meeting.audio import Track
from meetscope.meeting.record import Meeting
from meetscope.results import OnProgress
from meetscope.storage.glossary import glossary
from meetscope.storage.recordings import sound_digest
from meetscope.storage.store import Store
from meetscope.workers import Workers

if TYPE_CHECKING:
    from meetscope.speech.pipeline import Heard, Transcriber

_MOST_READ_AT_ONCE = 32


@dataclass(frozen=True, kw_only=True)
class SpeechOptions:
    model: str | None = None
    language: str | None = None
    speakers: int | None = None
    device: Device = Device.AUTO
    saved_in: Path | None = None


def can_transcribe() -> bool:
    return all(map(find_spec, ("faster_whisper", "kaldi_native_fbank")))


class Transcribing:
    """An interrupted job's work is kept, under the digest of its sound."""

    def __init__(
        self, store: Store, options: SpeechOptions, workers: Workers, on_progress: OnProgress
    ) -> None:
        self._store, self._options, self._workers = store, options, workers
        self._transcribed = Tally("Transcribing", on_progress)
        self._improved = Tally("Finding speakers and word times", on_progress)
        self._expected: dict[Path, Path] = {}
        self._begun: dict[Path, Future[Heard]] = {}
        self._ending = ExitStack()

    def expect(self, recording: Path, duration: float) -> None:
        """It will probably be transcribed: count it in the time left, and let a cluster begin on it."""
        if can_transcribe():
            self._expected[saved := self._saved([recording])] = recording
            self._transcribed.expect(saved, duration)

    def transcribe(self, files: Sequence[Track], duration: float) -> "Heard":
        if not can_transcribe():
            raise UnknownLayoutError(
                f"a recording with no transcript. To make one, {how_to_install('speech')}"
            )
        saved, tally = self._saved([file.path for file in files]), self._transcribed
        with self._job(saved, duration, tally):
            if saved in self._expected and self._workers.room > 1:
                self._begin_all_expected()
            self._expected.pop(saved, None)
            if not (begun := self._begun.pop(saved, None)):
                return self._hear(files, saved, tally.show)
            while wait([begun], timeout=0.5).not_done:
                tally.show()
            return begun.result()

    def improve(self, meeting: Meeting, recording: Path, duration: float) -> "Heard | None":
        saved, tally = self._saved([recording]), self._improved

        def on_heard(seconds: float, problem: str) -> None:
            tally.count(saved, seconds, problem)
            tally.show()

        with self._job(saved, duration, tally):
            return self._transcriber.improve(meeting, recording, saved, on_heard)

    def finish(self) -> None:
        """What is still expected has turned out to be another meeting's recording."""
        wait(self._begun.values())
        for saved in (*self._expected, *self._begun):
            shutil.rmtree(saved, ignore_errors=True)
            self._transcribed.finish(saved)
        self._transcribed.show()

    def close(self) -> None:
        self._ending.close()

    def _begin_all_expected(self) -> None:
        """One recording cannot keep a cluster busy. They are still filed one by one, in order."""
        readers = ThreadPoolExecutor(min(self._workers.room, _MOST_READ_AT_ONCE))
        self._ending.enter_context(self._store.folder.lock("speech"))
        self._ending.callback(readers.shutdown, wait=False, cancel_futures=True)
        _ = self._transcriber  # made once, and not by each thread
        for saved, path in self._expected.items():
            self._begun[saved] = readers.submit(self._hear, [Track(path)], saved, lambda: None)
        self._expected.clear()

    def _hear(self, files: Sequence[Track], saved: Path, show: Callable[[], None]) -> "Heard":
        from meetscope.speech.tracks import sides_of_a_call

        tracks = files if len(files) > 1 else sides_of_a_call(files[0].path)

        def on_heard(seconds: float, problem: str) -> None:
            self._transcribed.count(saved, seconds / len(tracks), problem)
            show()

        return self._transcriber.transcribe(tracks, saved, on_heard)

    def _saved(self, paths: Sequence[Path]) -> Path:
        home = self._options.saved_in or self._store.folder.derived("unfinished")
        return home / sound_digest(paths)[:16]

    @contextmanager
    def _job(self, saved: Path, duration: float, tally: Tally) -> Iterator[None]:
        tally.expect(saved, duration)
        with self._turn(tally):
            tally.show()
            try:
                yield
            except BadFileError:
                shutil.rmtree(saved, ignore_errors=True)
                raise
            finally:
                tally.finish(saved)
            shutil.rmtree(saved, ignore_errors=True)
        tally.show()

    def _turn(self, tally: Tally) -> AbstractContextManager[object]:
        """One at a time, since each takes every core."""
        lock = self._store.folder.lock("speech")
        with suppress(Timeout):
            return lock.acquire(blocking=False)
        tally.show_instead("Waiting for another transcription")
        return lock.acquire()

    @cached_property
    def _transcriber(self) -> "Transcriber":
        from meetscope.speech.pipeline import Transcriber

        terms = dict.fromkeys(term for term, _ in glossary(self._store))
        names = [name for name in self._store.catalogue().people if name.replace(" ", "").isalpha()]
        return Transcriber(
            model=self._options.model,
            language=self._options.language,
            speaker_count=self._options.speakers,
            device=self._options.device,
            hints=[*terms, *names[:12]],
            workers=self._workers,
        )
