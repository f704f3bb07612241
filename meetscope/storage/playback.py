"""The file that a browser is sent: the recording itself, or a copy converted for it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from meetscope.meeting.playable import write_playable
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import RecordingFile
from meetscope.storage.store import Store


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
