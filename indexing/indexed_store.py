"""The store together with all that is made from it, kept in step."""

import logging
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from meetscope.errors import DamagedArchiveError, MeetscopeError, UnwritableError
from meetscope.hotspot.detectors import DEFAULT_WEIGHTS, PAPER_WEIGHTS
from meetscope.indexing.caches import LAYOUT, Caches
from meetscope.indexing.search import Search
from meetscope.meeting.record import Meeting
from meetscope.storage import removal
from meetscope.storage.analyses import Analyses
from meetscope.storage.asides import Aside, asides_of
from meetscope.storage.cache import DamagedCacheError
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.storage.folder import ArchiveFolder
from meetscope.storage.glossary import glossary
from meetscope.storage.playback import Playback
from meetscope.storage.upgrading import open_store

T = TypeVar("T")
log = logging.getLogger(__name__)


class IndexedStore:
    def __init__(self, path: Path) -> None:
        self.folder = ArchiveFolder(path)
        self.store = open_store(self.folder)
        self.caches_home = self.folder.derived(LAYOUT)
        self.playback = Playback(self.store, self.caches_home / "playable")
        self._caches: Caches | None = None
        self._search: tuple[object, Search] | None = None
        self._stand_in: tempfile.TemporaryDirectory[str] | None = None
        """Where the caches are kept while the archive's own disk takes no writes."""

    @property
    def catalogue(self) -> Catalogue:
        return self.store.catalogue()

    @property
    def analyses(self) -> Analyses:
        return self.search.caches.analyses

    @property
    def search(self) -> Search:
        """On an index that is up to date, or as near as a running import has brought it."""
        try:
            return self._current_search()
        except (OSError, UnwritableError) as error:
            log.info("The caches cannot be written: %s", error)
        try:
            self._use_a_stand_in()
            return self._current_search()
        except (OSError, UnwritableError):
            self._drop_caches()
        return Search(self.catalogue, self._opened(), glossary(self.store))

    def meeting(self, entry: Entry) -> Meeting:
        return self.store.meeting(entry.number)

    def speakers(self, entry: Entry) -> tuple[str, ...]:
        """Those of `meeting`, which a list of many meetings would take too long to open."""
        indexed = self.repairing(lambda: self.search.caches.wordings.speakers(entry))
        return self.meeting(entry).speakers if indexed is None else indexed

    def asides(self, entry: Entry, meeting: Meeting) -> list[Aside]:
        return asides_of(self.store, entry, meeting)

    def use_hot_spot_model(self, weights: bytes) -> None:
        self.folder.models.mkdir(exist_ok=True)
        for name in (DEFAULT_WEIGHTS, PAPER_WEIGHTS):
            (self.folder.models / name).unlink(missing_ok=True)
        is_json = weights.startswith(b'{"')
        (self.folder.models / (DEFAULT_WEIGHTS if is_json else PAPER_WEIGHTS)).write_bytes(weights)
        self._drop_caches()

    def update(self) -> None:
        """Make everything in the store searchable by keyword, and finish any removal."""
        if self._stand_in and self.folder.is_writable:
            self._drop_caches()
        self.repairing(self._update)

    def repairing(self, action: Callable[[], T]) -> T:
        """Run an action. Any cache that turns out damaged is deleted, and the action run again."""
        for _ in range(3):  # one for each of the caches
            try:
                return action()
            except DamagedCacheError as damage:
                log.warning("%s is damaged, and is made afresh.", damage.path)
                with self.lock():
                    self._caches = self._search = None
                    damage.discard()
        return action()

    def close(self) -> None:
        if self._caches:
            self._caches.close()
        self._drop_caches()
        self.store.db.close()

    def _current_search(self) -> Search:
        caches = self._opened()
        state, current = (self.store.db.state(), caches.state()), self._search
        if current is None or current[0] != state:
            known: object = state
            if caches.is_stale() or self._is_sweep_due():
                known = None  # look again next time: whoever holds the lock may never finish
                with suppress(Timeout), self.lock().acquire(blocking=not caches.index.revisions):
                    self._update()
            current = self._search = known, Search(self.catalogue, caches, glossary(self.store))
        return current[1]

    def _update(self) -> None:
        with self.lock():
            is_sweep_due = self._is_sweep_due()
            caches = self._opened()
            self._index(caches)
            if is_sweep_due:
                log.info("Wiping what was removed")
                caches.wipe()
                self.playback.sweep()
                self._delete_other_layouts()
                removal.sweep(self.store)

    def _index(self, caches: Caches) -> None:
        """A meeting that a join takes away meanwhile only means that there is more to do."""
        state = self.store.db.state()
        try:
            caches.update()
        except (UnwritableError, DamagedArchiveError):
            raise
        except MeetscopeError:
            if state == self.store.db.state():
                raise
            self._index(caches)

    def _is_sweep_due(self) -> bool:
        return not self._stand_in and removal.is_sweep_due(self.store)

    def _opened(self) -> Caches:
        """Opened afresh if someone has deleted or replaced them meanwhile."""
        caches = self._caches
        if caches is None or not caches.is_on_disk():
            if not self.folder.is_writable and not self._stand_in:
                self._use_a_stand_in()
            with self.lock("opening"):
                if not self._stand_in:
                    self._delete_other_layouts()
                home = Path(self._stand_in.name) if self._stand_in else self.caches_home
                caches = self._caches = Caches(home, self.store)
        return caches

    def _use_a_stand_in(self) -> None:
        self._drop_caches()
        self._stand_in = tempfile.TemporaryDirectory(
            prefix="meetscope-", ignore_cleanup_errors=True
        )
        if self.caches_home.is_dir():
            leaving_out = shutil.ignore_patterns("playable")
            shutil.copytree(
                self.caches_home, self._stand_in.name, ignore=leaving_out, dirs_exist_ok=True
            )
            for path in (Path(self._stand_in.name), *Path(self._stand_in.name).rglob("*")):
                path.chmod(0o700)

    def _drop_caches(self) -> None:
        if self._stand_in:
            self._stand_in.cleanup()
        self._caches = self._search = self._stand_in = None

    def _delete_other_layouts(self) -> None:
        for other in self.caches_home.parent.glob("meetscope-*"):
            if other != self.caches_home and re.fullmatch(r"meetscope-\d+", other.name):
                shutil.rmtree(other, ignore_errors=True)

    def lock(self, name: str = "archive") -> BaseFileLock:
        if self._stand_in:
            return FileLock(Path(self._stand_in.name, f"{name}.lock"), is_singleton=True)
        return self.folder.lock(name)
