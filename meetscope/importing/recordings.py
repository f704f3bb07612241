"""Recordings in an import: paired with their meeting, or else made into one."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from meetscope.importing.discovery import Found
from meetscope.importing.filing import already_filed, file_meetings
from meetscope.importing.reports import Outcome, outcome
from meetscope.importing.transcribing import Transcribing, sound_digest
from meetscope.importing.versions import richness, runs_of
from meetscope.indexing.archive import Archive
from meetscope.meeting.recording import Recording, probe

_TRIED = "improvements tried"


class Recordings:
    def __init__(self, archive: Archive, scratch: Path, speech: Transcribing) -> None:
        self._archive, self._store, self._scratch, self._speech = (
            archive,
            archive.store,
            scratch,
            speech,
        )

    def is_another_meetings(self, number: int, recording: Recording) -> bool:
        """Zoom's audio and video of one meeting are equally long; its next meeting's are not."""
        current = self._current(number)
        if (
            current is None
            or current.path == recording.path
            or not (current.duration and recording.duration)
        ):
            return False
        return abs(current.duration - recording.duration) > 5 + 0.05 * current.duration

    def attach(self, found: Found, number: int, recording: Recording) -> Outcome:
        entry, current = self._store.entry(number), self._current(number)
        if found.is_temporary:
            recording = replace(
                recording, path=str(self._archive.home_for_recording(entry, found.path))
            )
        if current and (
            current == recording
            or (current.path != recording.path and _preference(current) >= _preference(recording))
        ):
            is_same = Path(current.path).name == Path(recording.path).name
            return outcome(
                found, "unchanged", "recording of" if is_same else "a second recording of", entry
            )
        if found.is_temporary:
            whole = shutil.copyfile(found.path, self._scratch / "recording")
            Path(recording.path).parent.mkdir(parents=True, exist_ok=True)
            whole.replace(recording.path)
        self._store.set_recording(number, recording)
        return outcome(found, "updated", "recording of", entry)

    def transcribe(
        self, found: Found, tracks: Sequence[tuple[Path, str | None]]
    ) -> Iterator[Outcome]:
        """`found` stands for the whole meeting, which may be one file or a track for each person."""
        paths = [path for path, _ in tracks]
        digest, duration = sound_digest(paths), max(probe(path).duration for path in paths)
        if not (outcomes := already_filed(self._store, found, digest)):
            heard = self._speech.transcribe(tracks, duration)
            voices = heard.speakers.prints if heard.speakers else {}
            [filed] = file_meetings(self._store, found, digest, [heard.meeting], [], voices)
            outcomes = [
                replace(
                    filed, detail=f"{filed.detail}, transcribed. {heard.meeting.remark}".strip()
                )
            ]
        self.attach_tracks(found, self._store.meetings_from(digest)[0], paths)
        yield from outcomes

    def attach_tracks(self, found: Found, number: int, paths: Sequence[Path]) -> Outcome:
        if len(paths) == 1:
            return self.attach(found, number, probe(paths[0]))
        if self._current(number):
            return outcome(found, "unchanged", "separate tracks of", self._store.entry(number))
        from meetscope.speech.tracks import Track, write_mix

        write_mix([Track(path) for path in paths], mix := self._scratch / "mix.ogg")
        return self.attach(replace(found, path=mix, is_temporary=True), number, probe(mix))

    def improve(self, found: Found, number: int) -> Iterator[Outcome]:
        """Add a version with speakers or word times, if the transcript lacks them. Tried once."""
        entry, source, recording = (
            self._store.entry(number),
            self._store.source(number),
            self._current(number),
        )
        in_use = self._store.version_in_use(number)
        attempt = f"{number} {in_use[:16]} {recording and recording.duration}"
        lacks_nothing = source.has_speakers and source.timing.has_ends
        if (
            not recording
            or lacks_nothing
            or not source.has_words
            or "+" in in_use
            or attempt in self._tried()
        ):
            return
        heard = self._speech.improve(source, Path(recording.path), recording.duration)
        with self._store.transaction():
            if attempt in self._tried():
                return
            self._store.set_setting(_TRIED, self._tried() | {attempt})
            if heard is None:
                return
            [version] = (v for v in self._store.versions(number) if v.digest == in_use)
            improved = msgspec.structs.replace(
                version,
                digest=f"+{attempt}",
                file=f"{version.file} (with what the recording adds)",
                richness=richness(
                    heard.meeting,
                    is_corrected=version.richness >= richness(source, is_corrected=True),
                ),
                voices=heard.speakers.prints if heard.speakers else {},
            )
            self._store.add_version(number, improved, heard.meeting, runs_of(heard.meeting).prints)
        yield outcome(
            found, "updated", "word times for" if source.has_speakers else "speakers for", entry
        )

    def _tried(self) -> set[str]:
        return self._store.setting(_TRIED, set[str], set())

    def _current(self, number: int) -> Recording | None:
        recording = self._store.entry(number).recording
        return recording if recording and Path(recording.path).is_file() else None


def _preference(recording: Recording) -> tuple[bool, bool, int]:
    """Of one meeting's recordings: one that plays as it is, then video, then the longer."""
    return bool(recording.media_type), recording.has_video, round(recording.duration / 10)
