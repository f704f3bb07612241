"""A copy of an archive that is itself an archive, made while others go on using the original."""

import os
import shutil
import tempfile
from pathlib import Path

from meetscope.errors import MeetscopeError
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.storage.folder import STORE, has_own_name


def back_up(indexed: IndexedStore, target: Path) -> None:
    """The copy appears whole or not at all."""
    home, target = indexed.folder.path, target.expanduser().resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise MeetscopeError(f"{target} is already there. Name a new or empty folder.")
    if has_own_name(target, home):
        raise MeetscopeError(f"{target} is part of the archive. Name a folder outside it.")
    target.parent.mkdir(parents=True, exist_ok=True)
    caches = indexed.search.caches
    # Within the folder, which may be a disk of its own. The store comes last, and completes it.
    target.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target) as name, indexed.lock():
        draft = Path(name)
        indexed.store.db.copy_to(draft / STORE)
        for path in (*indexed.store.recordings.made(), *indexed.folder.models.glob("hot_spots.*")):
            if path.is_file():
                (copy := draft / path.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, copy)
        caches.copy_to(draft / indexed.caches_home.relative_to(home))
        with (draft / STORE).open("r+b") as store:
            os.fsync(store.fileno())
        for part in sorted(draft.iterdir(), key=lambda part: part.name == STORE):
            part.rename(target / part.name)
