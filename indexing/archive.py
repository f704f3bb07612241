"""The Archive: what pages and commands call. It keeps derived data in step with the store."""

import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.hotspot.moments import HotSpots
from meetscope.importing import editing
from meetscope.indexing.asides import Aside, asides_of
from meetscope.indexing.derived import Derived, damaged_part
from meetscope.indexing.expansion import Glossary
from meetscope.indexing.keyword_index import IndexDamagedError
from meetscope.indexing.request import Request, Results
from meetscope.indexing.search import Search
from meetscope.language.encoder import installed_encoder, load_encoder
from meetscope.language.models import ModelUnavailableError
from meetscope.meeting.record import Meeting
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.storage.location import sample_folder
from meetscope.storage.store import Store
from meetscope.structure.recap import Recap
from meetscope.structure.topic_matrix import term_weights, terms_by_minute

T = TypeVar("T")
_ANALYSING = "Indexing by meaning, finding chapters and hot spots"
_PURGE_PENDING, _GLOSSARY = "purge pending", "glossary"


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int
    problem: str = ""


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MeetscopeError(f"{folder} cannot hold an archive: {error.strerror}.") from error
        self.store = Store(self.folder / "archive.sqlite")
        self._threads = threading.RLock()
        self._processes = FileLock(self.folder / "archive.lock", thread_local=False)
        self._derived: Derived | None = None
        self._files: tuple[int, int] | None = None
        self._search: tuple[object, Search] | None = None

    @property
    def catalogue(self) -> Catalogue:
        return self.store.catalogue()

    @property
    def is_sample(self) -> bool:
        return self.folder == sample_folder().resolve()

    def meeting(self, entry: Entry) -> Meeting:
        return self.store.meeting(entry.number)

    def asides(self, entry: Entry, meeting: Meeting) -> list[Aside]:
        return asides_of(self.store, entry, meeting)

    def search(self, request: Request) -> Results:
        return self.searching(lambda search: search.run(request))

    def searching(self, action: Callable[[Search], T]) -> T:
        return self._repairing(lambda _: action(self._current_search()))

    def hot_spots(self, entry: Entry) -> HotSpots:
        return self._repairing(lambda derived: derived.hot_spots(entry))

    def all_hot_spots(self, numbers: list[int]) -> dict[int, HotSpots]:
        return self._repairing(lambda derived: derived.all_hot_spots(numbers))

    def state_of(self, entry: Entry) -> int:
        """Changes with anything that a meeting's page shows, so that the page can be cached by it."""
        stamp = self._repairing(lambda derived: derived.cache.stamp(entry.number, "hot spots"))
        return hash((repr(entry), repr(self.store.edits(entry.number)), stamp, len(self.catalogue)))

    def is_analysed(self, entry: Entry) -> bool:
        return self._repairing(lambda derived: derived.is_analysed(entry))

    def recap(self, entry: Entry) -> Recap:
        """With the titles that people have given to chapters."""
        recap = self._repairing(lambda derived: derived.recap(entry))
        edits, chapters = self.store.edits(entry.number), list(recap.chapters)
        for start, title in edits.chapter_titles.items() if chapters else ():
            # Other edits can move a boundary a little, and the title should move with it.
            distances = [abs(chapter.start - start - edits.shift) for chapter in chapters]
            nearest = distances.index(min(distances))
            chapters[nearest] = msgspec.structs.replace(chapters[nearest], title=title)
        return Recap(chapters, recap.outcomes)

    def minute_vectors(self, meeting: Meeting) -> list[dict[str, float]]:
        """Each minute's tf.idf weights, with idf over the whole archive."""
        minutes = terms_by_minute(meeting)
        rarity = self._repairing(lambda derived: derived.cache.rarity(set().union(*minutes)))
        return term_weights(minutes, rarity)

    def related(self, entry: Entry, count: int = 4) -> list[Entry]:
        """The meetings whose talk is closest in meaning, once what all share is taken out."""
        gists = self._repairing(Derived.gists)
        numbers = [
            number for number in gists if number in self.catalogue.by_number and gists[number].any()
        ]
        if entry.number not in numbers or len(numbers) < 3:
            return []
        table = np.array([gists[number] for number in numbers])
        table -= table.mean(axis=0)
        table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
        cosines = table @ table[numbers.index(entry.number)]
        closest = [numbers[n] for n in np.argsort(-cosines)[: count + 1] if cosines[n] > 0]
        return [self.catalogue.by_number[n] for n in closest if n != entry.number][:count]

    def playable(self, entry: Entry) -> tuple[Path, str] | None:
        """The file that a browser should be sent, and its media type, if it is there."""
        if entry.recording is None:
            return None
        copy = self._opened().playable(entry)
        path = copy or Path(entry.recording.path)
        return (path, entry.recording.media_type or "video/mp4") if path.is_file() else None

    def is_being_converted(self, entry: Entry) -> bool:
        recording = entry.recording
        if recording is None or recording.media_type:
            return False
        return not self.playable(entry) and Path(recording.path).is_file()

    def is_users_own(self, entry: Entry, path: Path) -> bool:
        """Whether this is one of the files that the meeting came from, which nothing may overwrite."""
        files = [version.file for version in self.store.versions(entry.number)]
        return str(path.resolve()) in [*files, entry.recording and entry.recording.path]

    def home_for_recording(self, entry: Entry, upload: Path) -> Path:
        """Where to keep a recording that has no lasting place of its own."""
        return self.folder / "recordings" / entry.id / upload.name

    @property
    def glossary(self) -> Glossary:
        return self.store.setting(_GLOSSARY, list[tuple[str, str]], [])

    @glossary.setter
    def glossary(self, pairs: Glossary) -> None:
        cleaned = ((term.strip(), other.strip()) for term, other in pairs)
        self.store.set_setting(_GLOSSARY, list(dict.fromkeys(pair for pair in cleaned if pair[0])))

    def use_hot_spot_model(self, name: str, weights: bytes) -> None:
        """Deleting the archive's `models` folder brings the shipped model back."""
        shutil.rmtree(self.folder / "models", ignore_errors=True)
        (self.folder / "models").mkdir()
        (self.folder / "models" / name).write_bytes(weights)
        self._derived = None

    def remove(self, entry: Entry) -> None:
        """Remove a meeting and every trace of its words. The user's own files are left alone."""
        with self._locked(), self.store.transaction():
            self.store.remove(entry.number)
            editing.forget_absent_people(self.store)
            self.store.set_setting(_PURGE_PENDING, True)
        self.update_index()

    def update_index(self) -> None:
        """Make everything in the store searchable by keyword."""
        with self._locked():
            self._repairing(self._update, catch_up=False)

    def unfinished(self) -> int:
        """How many meetings still wait for an analysis or a playable recording."""
        return len({entry.id for entry in [*self._unanalysed(), *self._unconverted()]})

    def unencoded(self) -> list[Entry]:
        return self._repairing(lambda derived: derived.unencoded(self.catalogue))

    def analyse(self) -> Iterator[Progress]:
        """Do whatever slow work is outstanding. Interrupted, it loses one meeting's at most."""
        with FileLock(self.folder / "analysis.lock"):
            self.update_index()
            unencoded, encoder = {entry.id for entry in self.unencoded()}, None
            if unencoded and not installed_encoder():
                yield Progress("Downloading the encoder (23 MB)", 0, 1)
            try:
                encoder = load_encoder() if unencoded else None
            except ModelUnavailableError as error:
                unencoded.clear()
                yield Progress(
                    _ANALYSING, 0, 0, f"{error}. Until it can be, search is by keyword alone."
                )

            def finish(derived: Derived, entry: Entry) -> None:
                if encoder and entry.id in unencoded:
                    derived.encode(entry, encoder)
                derived.hot_spots(entry, listen=True)
                derived.recap(entry)

            due = unencoded | {entry.id for entry in self._unanalysed()}
            # The latest meetings are the likeliest to be looked for.
            yield from self._each(
                _ANALYSING, [e for e in self.catalogue.entries[::-1] if e.id in due], finish
            )
            yield from self._each("Converting recordings", self._unconverted(), Derived.convert)

    def _unanalysed(self) -> list[Entry]:
        return self._repairing(lambda derived: derived.unanalysed(self.catalogue))

    def _each(
        self, task: str, entries: list[Entry], work: Callable[..., object]
    ) -> Iterator[Progress]:
        for done, entry in enumerate(entries, 1):
            problem = ""
            try:
                self._repairing(partial(work, entry=entry), catch_up=False)
            except BadFileError as error:
                problem = f"The recording of “{entry.title}”: {error}."
            except MeetscopeError:
                if entry.id in self.catalogue.by_id:
                    raise
            yield Progress(task, done, len(entries), problem)

    def _unconverted(self) -> list[Entry]:
        return list(filter(self.is_being_converted, self.catalogue))

    def _update(self, derived: Derived) -> None:
        if self.store.setting(_PURGE_PENDING, bool, False):
            for folder in (self.folder / "recordings").glob("*"):
                if folder.name not in self.catalogue.by_id:
                    shutil.rmtree(folder)
            derived.purge()
            self.store.compact()
            self.store.set_setting(_PURGE_PENDING, False)
        derived.update()

    def _current_search(self) -> Search:
        """A Search on an index that is up to date, or as near as a running import has brought it."""
        derived = self._opened()
        state, current = self._state(derived), self._search
        if current is None or current[0] != state:
            is_purge_pending = self.store.setting(_PURGE_PENDING, bool, False)
            if derived.stale() or is_purge_pending:
                state = None  # look again next time: whoever holds the lock may never finish
                with suppress(Timeout), self._locked(wait=not derived.index.revisions()):
                    self._update(derived)
            current = self._search = state, Search(self.catalogue, derived, self.glossary)
        return current[1]

    def _state(self, derived: Derived) -> object:
        commit = derived.index_commit.stat()
        return (
            derived,
            self.store.state(),
            derived.cache.state()[0],
            derived.encodings,
            commit.st_ino,
            commit.st_mtime_ns,
        )

    def _opened(self) -> Derived:
        """The derived data, opened afresh if someone has deleted or replaced it meanwhile."""
        derived = self._derived
        if derived is None or self._files != _identity(derived):
            with self._threads, FileLock(self.folder / "opening.lock"):
                derived = self._derived = Derived(
                    self.folder / "derived", self.store, self.folder / "models"
                )
                self._files = _identity(derived)
        return derived

    def _repairing(self, action: Callable[[Derived], T], *, catch_up: bool = True) -> T:
        """Run an action on the derived data. What turns out corrupt is deleted and made afresh."""
        for _ in range(2):  # the cache may be damaged, and then the index too
            try:
                if catch_up:
                    self._current_search()
                return action(self._opened())
            except (sqlite3.DatabaseError, IndexDamagedError) as error:
                damaged = damaged_part(self.folder / "derived", error)
                if damaged is None:
                    raise
            with self._locked():
                shutil.rmtree(damaged, ignore_errors=True)
                self._derived = self._search = None
        return action(self._opened())

    @contextmanager
    def _locked(self, *, wait: bool = True) -> Iterator[None]:
        if not self._threads.acquire(blocking=wait):
            raise Timeout(self._processes.lock_file)
        try:
            with self._processes.acquire(timeout=-1 if wait else 0):
                yield
        finally:
            self._threads.release()


def _identity(derived: Derived) -> tuple[int, int] | None:
    try:
        cache, index, _ = (
            path.stat().st_ino
            for path in (derived.cache_file, derived.index_folder, derived.index_commit)
        )
    except (FileNotFoundError, NotADirectoryError):
        return None
    return cache, index
