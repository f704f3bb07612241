"""The file that a browser is sent: the recording itself, or a copy converted for it."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from meetscope.errors import UnwritableError
from meetscope.meeting.playable import write_playable
from meetscope.meeting.recording import OGG, probe
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import RecordingFile
from meetscope.storage.store import Store

_ONE_AT_A_TIME = threading.Lock()


class Playable(NamedTuple):
    path: Path
    media_type: str


class Playback:
    def __init__(self, store: Store, copies: Path) -> None:
        self._store, self._copies = store, copies

    def of(self, entry: Entry) -> Playable | None:
        if (file := entry.recording) is None:
            return None
        if not file.media.media_type:
            return Playable(self._copy(file), "video/mp4") if self._copy(file).is_file() else None
        path = self._store.recordings.find(file)
        return Playable(path, file.media.media_type) if path else None

    def for_browser(self, entry: Entry, *, takes_ogg: bool) -> Playable | None:
        """Converts now what only some browsers need converted, so that the others never wait for it."""
        file, playable = entry.recording, self.of(entry)
        if file is None or playable is None:
            return None
        media_type = _media_type(playable.path, file.id)
        if media_type and (takes_ogg or media_type != OGG):
            return playable
        with _ONE_AT_A_TIME, suppress(UnwritableError):
            if not self._copy(file).is_file():
                self.convert(entry)
        return Playable(self._copy(file), "video/mp4") if self._copy(file).is_file() else playable

    def awaits_conversion(self, entry: Entry) -> bool:
        file = entry.recording
        is_unfit = file is not None and not file.media.media_type
        return is_unfit and not self.of(entry) and self._store.recordings.find(file) is not None

    def convert(self, entry: Entry) -> None:
        if (file := entry.recording) and (path := self._store.recordings.find(file)):
            with self._store.folder.scratch() as scratch:
                write_playable([replace(file.media, path=str(path))], scratch / "copy")
                with self._store.folder.lock("archive"):
                    if self._store.has(entry.number):
                        self._copies.mkdir(parents=True, exist_ok=True)
                        (scratch / "copy").replace(self._copy(file))

    def sweep(self) -> None:
        wanted = {self._copy(file) for file in self._store.files.every(RecordingFile)}
        for copy in set(self._copies.glob("*.mp4")) - wanted:
            copy.unlink()

    def _copy(self, file: RecordingFile) -> Path:
        return self._copies / f"{file.id}.mp4"


@lru_cache(maxsize=256)
def _media_type(path: Path, _id: str) -> str:
    """Asked of the file, since what an earlier release stored may hold for Chromium alone."""
    return probe(path).media_type
