"""An archive's folder: which paths in it are Meetscope's, its locks, and room for work in hand."""

import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from meetscope.errors import READ_ONLY, MeetscopeError, UnwritableError

STORE = "archive.sqlite"
KEPT_FOR = 7 * 24 * 3600
"""Seconds for which interrupted work waits for another try."""
_OWN_PATHS = re.compile(
    r"archive\.sqlite(?:-\w+)*|(?:archive|analysis|opening|speech)\.lock"
    r"|derived/meetscope-(?:\d+|jobs|scratch|unfinished)(?:/.*)?|models/hot_spots\.\w+"
)
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "lost+found")


def is_visible(name: str) -> bool:
    """False for what systems and file managers leave in any folder."""
    return not name.startswith((".", "~$")) and name not in _LITTER


def has_own_name(path: Path, archive: Path) -> bool:
    """Whether only Meetscope would have put this into that archive's folder."""
    return path.is_relative_to(archive) and bool(
        _OWN_PATHS.fullmatch(path.relative_to(archive).as_posix())
    )


def is_unused(path: Path) -> bool:
    """Whether opening it would make a new archive there."""
    path = path.expanduser()
    return not path.exists() or (
        path.is_dir() and not any(is_visible(x.name) for x in path.iterdir())
    )


class ArchiveFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.store = self.path / STORE
        self.models = self.path / "models"
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._refuse_other_peoples_folder()
        except OSError as error:
            raise MeetscopeError(f"{path} cannot hold an archive: {error.strerror}.") from error
        self.is_writable = os.access(self.path, os.W_OK)

    def derived(self, name: str | int) -> Path:
        """`derived/` itself may be the user's, so all that is disposable lies one level down."""
        return self.path / "derived" / f"meetscope-{name}"

    def lock(self, name: str) -> BaseFileLock:
        """Held across threads and processes alike, and again by the thread that holds it."""
        self._require_writable()
        return FileLock(self.path / f"{name}.lock", is_singleton=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder on the archive's disk, for unpacked zips, uploads and clips."""
        self._require_writable()
        self.sweep_scratch()
        folder = self.derived("scratch") / uuid.uuid4().hex
        try:
            with FileLock(folder.with_suffix(".lock"), thread_local=False):
                folder.mkdir()
                try:
                    yield folder
                finally:
                    shutil.rmtree(folder, ignore_errors=True)
        finally:
            with suppress(OSError):
                folder.with_suffix(".lock").unlink()

    @contextmanager
    def scratch_anywhere(self) -> Iterator[Path]:
        """For work that must go on where the archive cannot be written."""
        if self.is_writable:
            with self.scratch() as folder:
                yield folder
        else:
            with tempfile.TemporaryDirectory(prefix="meetscope-") as name:
                yield Path(name)

    def sweep_scratch(self) -> None:
        """Delete what killed processes left. A live one holds its folder's lock."""
        for folder in filter(Path.is_dir, list(self.derived("scratch").glob("*"))):
            lock = folder.with_suffix(".lock")
            # Windows refuses to unlink a lock that another sweep has just opened.
            with suppress(Timeout, PermissionError):
                with FileLock(lock, timeout=0):
                    shutil.rmtree(folder, ignore_errors=True)
                lock.unlink(missing_ok=True)
        for saved in list(self.derived("unfinished").glob("*")):
            with suppress(FileNotFoundError):
                last_change = max(path.stat().st_mtime for path in (saved, *saved.iterdir()))
                if time.time() - last_change > KEPT_FOR:
                    shutil.rmtree(saved, ignore_errors=True)

    def _require_writable(self) -> None:
        if not self.is_writable:
            raise UnwritableError(READ_ONLY)

    def _refuse_other_peoples_folder(self) -> None:
        held = [path for path in self.path.iterdir() if is_visible(path.name)]
        if self.store.exists() or all(has_own_name(path, self.path) for path in held):
            return
        if (self.path / "archive.lock").exists() or any(
            self.path.glob("derived/meetscope-*/index")
        ):
            raise MeetscopeError(
                f"{self.store} is missing, and with it the archive. Put it back from a backup, "
                "or name another folder."
            )
        raise MeetscopeError(
            f"{self.path} holds other files, and an archive needs a folder of its own. "
            f"Name a new or empty one, such as {self.path / 'Meetscope'}."
        )
