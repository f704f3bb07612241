"""Recordings that come in pieces, gathered over an import: a track for each person, or parts in a row."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from meetscope.errors import BadFileError
from meetscope.importing import pairing
from meetscope.importing.discovery import Found
from meetscope.importing.pairing import Clues
from meetscope.importing.recordings import RecordingImporter
from meetscope.importing.transcribing import can_transcribe
from meetscope.meeting.recording import probe
from meetscope.results import ImportedFile
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store


class Pieces:
    """`whole` is the file as it would be if it held the whole meeting."""

    def __init__(
        self,
        store: Store,
        recordings: RecordingImporter,
        owner_of: Callable[[Found, Clues], Entry | None],
    ) -> None:
        self._store, self._recordings, self._owner_of = store, recordings, owner_of
        self._tracks: dict[PurePath, list[tuple[Path, str | None]]] = {}
        self._parts: dict[PurePath, dict[int, Found]] = {}

    def add_track(self, found: Found, whole: Found, speaker: str | None) -> bool:
        """True for the first of its meeting."""
        self._tracks.setdefault(whole.shown, []).append((found.path, speaker))
        return len(self._tracks[whole.shown]) == 1

    def add_part(self, found: Found, whole: Found, number: int) -> bool:
        """True for the first of its recording."""
        is_first = whole.shown not in self._parts
        self._parts.setdefault(whole.shown, {})[number] = found
        return is_first

    def parts_of(self, whole: Found) -> list[Found]:
        return [found for _, found in sorted(self._parts[whole.shown].items())]

    def mix(self, whole: Found) -> Iterator[ImportedFile]:
        tracks = self._tracks[whole.shown]
        tracks = [track for track in tracks if track[1]] or tracks[:1]
        if owner := self._owner_of(whole, Clues()):
            yield self._recordings.attach_tracks(whole, owner, [path for path, _ in tracks])
        elif not whole.is_bystander:
            yield from self._recordings.transcribe(whole, tracks)

    def join(self, whole: Found) -> list[ImportedFile]:
        """Nothing if the parts must be taken one by one: each has its transcript, or one is damaged."""
        files = self.parts_of(whole)
        if len(files) < 2 or any(pairing.has_own_transcript(self._store, f) for f in files):
            return []
        whole = replace(whole, is_bystander=all(found.is_bystander for found in files))
        with suppress(BadFileError):
            parts = [probe(found.path) for found in files]
            if owner := self._owner_of(whole, Clues(duration=sum(part.duration for part in parts))):
                return [self._recordings.attach_parts(whole, owner, parts)]
            if can_transcribe() and not whole.is_bystander:
                return list(self._recordings.transcribe_parts(whole, parts))
        return []
