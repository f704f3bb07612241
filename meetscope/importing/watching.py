"""Noticing when files appear or change, and when they have stopped being written."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from meetscope.importing.discovery import Walker
from meetscope.storage.store import Store

SECONDS_BETWEEN_LOOKS = 2.0
_LOOKS_UNTIL_SETTLED = 2
_UNFINISHED = (".part", ".crdownload", ".download", ".partial", ".tmp")


class Watcher:
    """Polls, since change notifications do not reach network drives and synced folders."""

    def __init__(self, roots: Sequence[Path], store: Store) -> None:
        self._roots, self._store = [root.resolve() for root in roots], store
        self._seen: dict[Path, tuple[tuple[int, int], int]] = {}

    def look(self) -> set[Path]:
        """The files that have just settled: no change in size or time for two looks."""
        seen, walker = {}, Walker(self._store)
        for root in self._roots:
            for path in walker.walk(root) if root.is_dir() else [root]:
                with suppress(OSError):
                    status = path.stat()
                    state = status.st_size, status.st_mtime_ns
                    earlier, looks = self._seen.get(path, (None, 0))
                    if status.st_size and path.suffix not in _UNFINISHED:
                        seen[path] = state, looks + 1 if state == earlier else 0
        self._seen = seen
        return {path for path, (_, looks) in seen.items() if looks == _LOOKS_UNTIL_SETTLED}

    def is_settled(self, path: Path) -> bool:
        return path in self._seen and self._seen[path][1] >= _LOOKS_UNTIL_SETTLED
