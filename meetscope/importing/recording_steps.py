"""The way in for recordings: each waits until the transcripts are in, and is then paired or heard."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from meetscope.importing import pairing
from meetscope.importing.discovery import (
    Found,
)
from meetscope.importing.pairing import Clues
from meetscope.importing.pieces import Pieces
from meetscope.importing.recordings import RecordingImporter
from meetscope.importing.run import Reports, Run, Stage
from meetscope.importing.tracks import as_numbered, as_part, as_track
from meetscope.importing.transcribing import Transcribing, can_transcribe
from meetscope.meeting.audio import Track
from meetscope.meeting.recording import probe
from meetscope.results import ImportedFile
from meetscope.storage.files import Place
from meetscope.storage.recordings import sound_digest


class RecordingSteps:
    def __init__(self, run: Run, scratch: Path, speech: Transcribing) -> None:
        self._run, self._store, self._speech = run, run.store, speech
        self._recordings = RecordingImporter(run.store, scratch, speech)
        self._pieces = Pieces(run.store, self._recordings, run.owner)
        self._waiting: list[Found] = []
        self._bare: defaultdict[Place, list[float]] = defaultdict(list)

    def take(self, found: Found) -> None:
        later, pieces = self._run.later, self._pieces
        if track := as_track(found):
            if pieces.add_track(found, track):
                later(Stage.TRACKS, track.whole, partial(pieces.mix, track.whole))
        elif part := as_part(found):
            whole, number = part
            if pieces.add_part(found, whole, number):
                self._waiting.append(whole)
                later(Stage.PARTS, whole, partial(self._in_parts, whole))
        else:
            self._waiting.append(found)
            later(Stage.PAIRING, found, partial(self._recording, found))
            whole, number = as_numbered(found)
            if pieces.add_numbered(found, whole, number):
                later(Stage.NUMBERED, whole, partial(self._numbered, whole))

    def awaiting(self, transcript: Found) -> list[Found]:
        """A recording that is named on its own should find the transcript beside it."""
        return [f for f in self._waiting if not f.is_bystander and f.group == transcript.group]

    def _recording(self, found: Found, *, is_last_chance: bool = False) -> Reports:
        if found.path in self._pieces.joined:
            return
        media, digest = probe(found.path), sound_digest([found.path])
        owner = self._run.owner(found, Clues(duration=media.duration), digest)
        result = self._recordings.known(found, digest, owner)
        if (
            not result
            and owner
            and (
                self._run.options.into
                or not pairing.is_another_meetings(self._store, owner, found, media.duration)
            )
        ):
            result = self._recordings.attach(found, owner, media)
        if result:
            if owner or not found.is_bystander:
                yield result
            if owner and can_transcribe():
                self._run.later(
                    Stage.IMPROVING, found, partial(self._recordings.improve, found, owner.number)
                )
        elif is_last_chance:
            yield from self._recordings.transcribe(found, [Track(found.path)])
        elif not found.is_bystander:
            # Of a call's picture and sound, the second will join the meeting that the first makes.
            if all(abs(other - media.duration) > 5 for other in self._bare[found.group]):
                self._speech.expect(found.path, media.duration)
            self._bare[found.group].append(media.duration)
            self._run.later(
                Stage.TRANSCRIBING, found, partial(self._recording, found, is_last_chance=True)
            )

    def _in_parts(self, whole: Found) -> Reports:
        joined = self._pieces.join(whole)
        yield from joined
        if not joined:
            for found in self._pieces.parts_of(whole):
                yield from self._run.attempt(found, partial(self._recording, found))
        else:
            self._improve_later(whole, joined[0])

    def _numbered(self, whole: Found) -> Reports:
        if joined := self._pieces.join_numbered(whole):
            yield joined
            self._improve_later(whole, joined)

    def _improve_later(self, whole: Found, joined: ImportedFile) -> None:
        if can_transcribe():
            number = self._store.catalogue().find(joined.meeting or "").number
            self._run.later(
                Stage.IMPROVING, whole, partial(self._recordings.improve, whole, number)
            )
