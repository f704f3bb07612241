"""Files that leave the archive: where they may be written, and knowing them if they come back."""

import os
import re
from contextlib import suppress
from pathlib import Path

from meetscope.errors import MAX_TRANSCRIPT_BYTES, MeetscopeError, UnwritableError
from meetscope.storage.files import digest_of
from meetscope.storage.folder import STORE, has_own_name
from meetscope.storage.recordings import sound_digest
from meetscope.storage.store import Store

_NOTES = re.compile(
    rb"# [^\n]*\s+\d+ \w+ \d{4} \xc2\xb7 \d+:\d\d.*?- (?:`[\d:]+`|\[[\d:]+\]\(<https?://)",
    re.DOTALL,
)
"""A title; the date and the length; and an item that starts with a time."""


def note_export(store: Store, number: int, data: bytes) -> None:
    with suppress(UnwritableError):
        digest = _digest(len(data), data[: 2**20])
        store.db.run("INSERT OR IGNORE INTO exports VALUES (?, ?)", digest, number)


def export_digest(path: Path) -> str:
    with path.open("rb") as file:
        return _digest(path.stat().st_size, file.read(2**20))


def is_export(store: Store, path: Path, digest: str) -> bool:
    """Notes are known by their shape as well: read as a transcript, they would be nonsense."""
    if store.db.run("SELECT 1 FROM exports WHERE digest = ?", digest):
        return True
    if path.suffix.lower() != ".md":
        return False
    with path.open("rb") as file:
        return _NOTES.match(file.read(2**16)) is not None


def refuse_to_overwrite(store: Store, target: Path) -> None:
    """Any file may be replaced but those that were imported, and the archive's own."""
    if target.name == STORE or has_own_name(target.resolve(), store.folder.path):
        raise MeetscopeError(f"{target} is part of the archive. Choose another name.")
    if not target.is_file():
        return
    status = target.stat()
    if _is_among(status, [store.folder.store, *store.recordings.made()]):
        raise MeetscopeError(f"{target} is part of the archive. Choose another name.")
    imported = store.files.imported_paths()
    zips = {
        parent for path in imported for parent in path.parents if parent.suffix.lower() == ".zip"
    }
    on_disk = [path for path in (*imported, *zips) if path.is_absolute()]
    if _is_among(status, on_disk) or _has_imported_content(store, target):
        raise MeetscopeError(
            f"{target} was imported, and is never overwritten. Choose another name."
        )


def _has_imported_content(store: Store, path: Path) -> bool:
    """As a file has that was uploaded, or whose folder has been renamed since."""
    is_small = path.stat().st_size <= MAX_TRANSCRIPT_BYTES
    digests = [sound_digest([path]), *([digest_of(path.read_bytes())] if is_small else [])]
    return any(map(store.files.with_digest, digests))


def _is_among(status: os.stat_result, paths: list[Path]) -> bool:
    """By identity, so that links and another letter case make no difference."""
    for path in paths:
        with suppress(OSError):
            if os.path.samestat(status, path.stat()):
                return True
    return False


def _digest(size: int, opening: bytes) -> str:
    return digest_of(b"export %d " % size, opening)
