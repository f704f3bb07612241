"""Recordings that come in pieces, gathered over an import: a track for each person, or parts in a row."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePath

from meetscope.errors import BadFileError, UnrelatedFileError
from meetscope.importing import pairing
from meetscope.importing.discovery import Found
from meetscope.importing.pairing import Clues
from meetscope.importing.recordings import RecordingImporter
from meetscope.importing.tracks import OneTrack
from meetscope.importing.transcribing import can_transcribe
from meetscope.meeting.audio import Track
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
        self._tracks: dict[PurePath, dict[Path, OneTrack]] = {}
        self._parts: dict[PurePath, dict[int, Found]] = {}
        self._numbered: dict[PurePath, list[tuple[int, Found]]] = {}
        self.joined: set[Path] = set()
        """The numbered files that turned out to be parts."""

    def add_track(self, found: Found, track: OneTrack) -> bool:
        """True for the first of its meeting."""
        is_first = track.whole.shown not in self._tracks
        self._tracks.setdefault(track.whole.shown, {})[found.path] = track
        return is_first

    def add_part(self, found: Found, whole: Found, number: int) -> bool:
        """True for the first of its recording."""
        is_first = whole.shown not in self._parts
        self._parts.setdefault(whole.shown, {})[number] = found
        return is_first

    def add_numbered(self, found: Found, whole: Found, number: int) -> bool:
        """True for the second of its name: one alone is no part."""
        self._numbered.setdefault(whole.shown, []).append((number, found))
        return len(self._numbered[whole.shown]) == 2

    def parts_of(self, whole: Found) -> list[Found]:
        return [found for _, found in sorted(self._parts[whole.shown].items())]

    def mix(self, whole: Found) -> Iterator[ImportedFile]:
        tracks = _on_one_clock(self._tracks[whole.shown])
        tracks = [track for track in tracks if track.speaker] or tracks[:1]
        if owner := self._owner_of(whole, Clues()):
            yield self._recordings.attach_tracks(whole, owner, tracks)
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

    def join_numbered(self, whole: Found) -> ImportedFile | None:
        """`Board_1` and `Board_2` are parts only if `Board`'s transcript takes them all."""
        numbered = sorted(self._numbered[whole.shown], key=lambda one: one[0])
        files = [found for _, found in numbered]
        if any(b - a != 1 for (a, _), (b, _) in pairwise(numbered)) or any(
            found.shown != whole.shown and pairing.has_own_transcript(self._store, found)
            for found in files
        ):
            return None
        with suppress(BadFileError, UnrelatedFileError):
            parts = [probe(found.path) for found in files]
            lengths = [part.duration for part in parts]
            owner = self._owner_of(whole, Clues(duration=sum(lengths)))
            if owner and pairing.takes_them_all(self._store, owner, lengths):
                attached = self._recordings.attach_parts(whole, owner, parts)
                self.joined.update(found.path for found in files)
                return attached
        return None


def _on_one_clock(tracks: Mapping[Path, OneTrack]) -> list[Track]:
    """Each part of a call starts where the longest track of the part before it ends."""
    parts = sorted({track.part for track in tracks.values()})
    starts = {parts[0]: 0.0}
    for part, following in pairwise(parts):
        own = (path for path, track in tracks.items() if track.part == part)
        starts[following] = starts[part] + max(probe(path).duration for path in own)
    return [Track(path, track.speaker, delay=starts[track.part]) for path, track in tracks.items()]
