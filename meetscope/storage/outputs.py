"""Files that leave the archive: where they may be written, and knowing them if they come back."""

import os
from contextlib import suppress
from pathlib import Path

from meetscope.errors import MeetscopeError, UnwritableError
from meetscope.storage.files import digest_of
from meetscope.storage.folder import has_own_name
from meetscope.storage.store import Store


def note_export(store: Store, number: int, data: bytes) -> None:
    with suppress(UnwritableError):
        digest = _digest(len(data), data[: 2**20])
        store.db.run("INSERT OR IGNORE INTO exports VALUES (?, ?)", digest, number)


def export_digest(path: Path) -> str:
    with path.open("rb") as file:
        return _digest(path.stat().st_size, file.read(2**20))


def exported_from(store: Store, digest: str) -> int | None:
    number: int | None = store.db.value("SELECT meeting FROM exports WHERE digest = ?", digest)
    return number


def refuse_to_overwrite(store: Store, target: Path) -> None:
    """Any file may be replaced but those that were imported, and the archive's own."""
    if has_own_name(target.resolve(), store.folder.path):
        raise MeetscopeError(f"{target} is part of the archive. Choose another name.")
    if not target.exists():
        return
    status = target.stat()
    if _is_among(status, [store.folder.store, *store.recordings.made()]):
        raise MeetscopeError(f"{target} is part of the archive. Choose another name.")
    imported = store.files.imported_paths()
    zips = {
        parent for path in imported for parent in path.parents if parent.suffix.lower() == ".zip"
    }
    if _is_among(status, [path for path in (*imported, *zips) if path.is_absolute()]):
        raise MeetscopeError(
            f"{target} was imported, and is never overwritten. Choose another name."
        )


def _is_among(status: os.stat_result, paths: list[Path]) -> bool:
    """By identity, so that links and another letter case make no difference."""
    for path in paths:
        with suppress(OSError):
            if os.path.samestat(status, path.stat()):
                return True
    return False


def _digest(size: int, opening: bytes) -> str:
    return digest_of(b"export %d " % size, opening)
