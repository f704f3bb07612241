"""Recordings on disk: the user's own, which may move or be overwritten, and the archive's copies."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePath, PurePosixPath

import msgspec

from meetscope.errors import BadFileError
from meetscope.meeting.recording import Recording, probe
from meetscope.storage.database import Database
from meetscope.storage.files import Files, Placement, RecordingFile, digest_of
from meetscope.storage.folder import ArchiveFolder


def sound_digest(paths: Sequence[Path]) -> str:
    """Of each file's size and its two ends, since reading hours of video whole would take minutes."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(file.read(2**20))
            digest.update(str(file.seek(max(path.stat().st_size - 2**20, 0))).encode())
            digest.update(file.read())
    return digest.hexdigest()


def describe(path: Path, shown: str, origin: Placement, media: Recording) -> RecordingFile:
    digest = sound_digest([path])
    id_ = digest_of(f"{digest} {origin.meeting}".encode())[:12]
    return RecordingFile(
        id=id_, digest=digest, path=shown, origin=origin, media=media, stat=_stat(path)
    )


class Recordings:
    def __init__(self, folder: ArchiveFolder, database: Database, files: Files) -> None:
        self._folder, self._db, self._files = folder, database, files

    def path_of(self, file: RecordingFile) -> Path:
        return self._folder.path / file.media.path

    def find(self, file: RecordingFile | None) -> Path | None:
        """None if it has gone, or if another recording has taken its place."""
        if file is None:
            return None
        path = self.path_of(file)
        with suppress(OSError, BadFileError):
            stat = _stat(path)
            if stat == file.stat or _holds(path, stat, file.digest, file.media.duration):
                return path
        return None

    def lying_at(self, file: RecordingFile, path: PurePath) -> RecordingFile:
        is_a_copy = path in self.made()
        media = replace(
            file.media, path=(path.relative_to(self._folder.path) if is_a_copy else path).as_posix()
        )
        return msgspec.structs.replace(file, media=media, stat=_stat(self._folder.path / path))

    def copy_in(self, source: Path, digest: str) -> PurePath:
        """The copy's path. Hold the archive's lock until a file refers to it, or it may be swept."""
        path = PurePosixPath("recordings", digest[:16], source.name)
        self.note_made(path)
        if not (target := self._folder.path / path).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with self._folder.scratch() as scratch:
                shutil.move(shutil.copyfile(source, scratch / "copy"), target)
        return path

    def note_made(self, path: PurePosixPath) -> None:
        self._db.run("INSERT OR IGNORE INTO made VALUES (?)", str(path))

    def made(self) -> list[Path]:
        """All that Meetscope has a record of making, apart from the paths that bear its name."""
        return [self._folder.path / path for path in self._db.column("SELECT path FROM made")]

    def sweep(self) -> None:
        """Delete what was made and is no longer wanted, and the folders that this leaves empty."""
        wanted = {self.path_of(file) for file in self._files.every(RecordingFile)}
        for path in set(self.made()) - wanted:
            relative = path.relative_to(self._folder.path)
            path.unlink(missing_ok=True)
            for parent in relative.parents[:-2]:
                with suppress(OSError):
                    (self._folder.path / parent).rmdir()
            self._db.run("DELETE FROM made WHERE path = ?", relative.as_posix())


def _stat(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=2**14)
def _holds(path: Path, _stat: tuple[int, int], digest: str, duration: float) -> bool:
    """A recording that was out of reach when its archive left format 1 has no digest."""
    return sound_digest([path]) == digest if digest else probe(path).duration == duration
