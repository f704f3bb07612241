"""Recordings in an import: joined to their meeting, or else made into one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from meetscope.importing import filing, pairing, removed
from meetscope.importing.discovery import Found, printable
from meetscope.importing.reports import report
from meetscope.importing.transcribing import Transcribing
from meetscope.meeting.audio import Track
from meetscope.meeting.playable import write_playable
from meetscope.meeting.recording import Recording, probe
from meetscope.results import ImportedFile
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import Placement, RecordingFile, Version, version_id
from meetscope.storage.recordings import describe, sound_digest
from meetscope.storage.store import Store

_TRIED = "improvements tried"


class RecordingImporter:
    def __init__(self, store: Store, scratch: Path, speech: Transcribing) -> None:
        self._store, self._scratch, self._speech = store, scratch, speech

    def known(self, found: Found, digest: str, owner: Entry | None) -> ImportedFile | None:
        """A recording that the archive has is found again here, if it has moved."""
        store = self._store
        if not isinstance(file := pairing.known_file(store, found, digest, owner), RecordingFile):
            return None
        if is_lost := store.recordings.find(file) is None:
            self._keep(found, msgspec.structs.replace(file, path=printable(found.as_seen)))
        store.files.note_place(file.id, found.place)
        meeting, is_attached = store.files.placement(file)
        detail = "recording of" if is_attached else "detached from"
        return report(found, "updated" if is_lost else "unchanged", detail, store.entry(meeting))

    def attach(self, found: Found, entry: Entry, media: Recording) -> ImportedFile:
        file = describe(found.path, printable(found.as_seen), Placement(entry.number), media)
        self._keep(found, file)
        entry = self._store.entry(entry.number)
        is_in_use = entry.recording and entry.recording.id == file.id
        if not is_in_use:
            return report(found, "updated", "a second recording of", entry)
        return replace(report(found, "updated", "recording of", entry), warning=entry.overrun)

    def transcribe(
        self, found: Found, tracks: Sequence[Track], digest: str = ""
    ) -> Iterator[ImportedFile]:
        """`found` stands for the whole meeting, which may be one file or a track for each person."""
        digest = digest or sound_digest([track.path for track in tracks])
        duration = max(track.delay + probe(track.path).duration for track in tracks)
        if known := filing.already_filed(self._store, found, digest):
            filed = known[0]
        else:
            removed.keep_out(self._store, found, version_id(digest, 0))
            heard = self._speech.transcribe(tracks, duration)
            filed = filing.file_transcription(self._store, found, digest, heard)
            filed = replace(
                filed, detail=f"{filed.detail}, transcribed. {heard.meeting.remark}".strip()
            )
        self.attach_tracks(found, self._store.catalogue().find(filed.meeting or ""), tracks)
        yield filed

    def attach_tracks(self, found: Found, entry: Entry, tracks: Sequence[Track]) -> ImportedFile:
        paths = [track.path for track in tracks]
        if len(paths) == 1:
            found = replace(found, path=paths[0])
            known = self.known(found, sound_digest(paths), entry)
            return known or self.attach(found, entry, probe(paths[0]))
        for path in paths:
            self._store.files.note_place(None, replace(found, shown=path).place)
        if self._store.recordings.find(entry.recording) or self._has_mix(found, entry):
            return report(found, "unchanged", "separate tracks of", entry)
        from meetscope.speech.tracks import write_mix

        write_mix(tracks, mix := self._scratch / "mix.ogg")
        attached = self.attach(replace(found, path=mix, is_temporary=True), entry, probe(mix))
        return replace(attached, detail=f"{len(paths)} tracks, mixed as the {attached.detail}")

    def attach_parts(self, whole: Found, entry: Entry, parts: Sequence[Recording]) -> ImportedFile:
        """They are joined into one recording, which the archive keeps."""
        for part in parts:
            self._store.files.note_place(None, replace(whole, shown=Path(part.path)).place)
        length = sum(part.duration for part in parts)
        # Zoom saves the sound of each part beside its picture, and one whole is enough.
        if any(
            isinstance(file, RecordingFile) and file.media.duration > length - 2
            for file in self._store.files.all_of(entry.number)
        ):
            return report(whole, "unchanged", f"{len(parts)} parts of the recording of", entry)
        joined = self._joined(whole, parts)
        attached = self.attach(joined, entry, probe(joined.path))
        return replace(attached, detail=f"{len(parts)} parts, joined as the {attached.detail}")

    def transcribe_parts(self, whole: Found, parts: Sequence[Recording]) -> Iterator[ImportedFile]:
        digest = sound_digest([Path(part.path) for part in parts])
        if known := filing.already_filed(self._store, whole, digest):
            yield from known
            return
        removed.keep_out(self._store, whole, version_id(digest, 0))
        joined = self._joined(whole, parts)
        yield from self.transcribe(joined, [Track(joined.path)], digest)

    def improve(self, found: Found, number: int) -> Iterator[ImportedFile]:
        """Add a version with speakers or word times, if the transcript lacks them. Tried once."""
        store = self._store
        entry = store.entry(number)
        version, transcript = store.files.get(entry.version), store.files.transcript(entry.version)
        path = store.recordings.find(entry.recording)
        is_lacking = transcript.has_words and not (
            transcript.has_speakers and transcript.timing.has_ends
        )
        if not (entry.recording and path and is_lacking and isinstance(version, Version)):
            return
        attempt = version_id(f"{version.id} {entry.recording.digest}", 0)
        if version.improves or attempt in self._tried():
            return
        heard = self._speech.improve(transcript, path, entry.recording.media.duration)
        with store.transaction():
            if attempt in self._tried() or not store.has(number):
                return
            store.set_setting(_TRIED, self._tried() | {attempt})
            if heard is None:
                return
            improved = msgspec.structs.replace(
                version,
                id=attempt,
                digest=attempt,
                origin=Placement(number),
                improves=version.id,
            )
            filing.add_version(store, filing.with_voices(improved, heard), heard.meeting)
        gain = "word times" if transcript.has_speakers else "speakers"
        yield report(found, "updated", f"{gain} for", entry)

    def _joined(self, whole: Found, parts: Sequence[Recording]) -> Found:
        suffix = ".mp4" if all(part.has_video for part in parts) else ".m4a"
        write_playable(parts, path := self._scratch / f"joined{suffix}")
        return replace(whole, path=path, shown=whole.shown.with_suffix(suffix), is_temporary=True)

    def _keep(self, found: Found, file: RecordingFile) -> None:
        """Where it lies; or, if it will not last there, as a copy inside the archive."""
        store = self._store
        with store.folder.lock("archive"):
            path = (
                store.recordings.copy_in(found.path, file.digest)
                if found.is_temporary
                else found.path
            )
            with store.transaction():
                store.files.save(store.recordings.lying_at(file, path))
                store.files.note_place(file.id, found.place)
                store.summarise(store.files.placement(file).meeting)

    def _has_mix(self, found: Found, entry: Entry) -> bool:
        """Even a detached one is not made again."""
        here = self._store.files.at(found.place)
        return any(isinstance(f, RecordingFile) and f.origin.meeting == entry.number for f in here)

    def _tried(self) -> set[str]:
        return self._store.setting(_TRIED, set[str], set())
