"""Room for unpacked zips and uploads while they are imported."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout


def safe_parts(name: str) -> tuple[str, ...]:
    """Whatever a zip member's or an upload's name says, these parts stay inside a folder."""
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return tuple(part.replace(":", "_") for part in parts if part.strip("/."))


@contextmanager
def scratch_folder(archive_folder: Path) -> Iterator[Path]:
    """A private folder on the archive's disk. Those that killed imports left behind are swept."""
    incoming = archive_folder / "incoming"
    incoming.mkdir(exist_ok=True)
    for lock in incoming.glob("*.lock"):
        with suppress(Timeout), FileLock(lock, timeout=0):
            shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink(missing_ok=True)
    folder = incoming / uuid.uuid4().hex
    with FileLock(folder.with_suffix(".lock"), thread_local=False):
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    folder.with_suffix(".lock").unlink(missing_ok=True)
