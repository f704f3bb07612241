"""Each meeting's hot spots and recap: from the cache, or made when they are first asked for."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import msgspec
import numpy as np

from meetscope.errors import UnwritableError
from meetscope.hotspot.detectors import Detector
from meetscope.hotspot.moments import HotSpots
from meetscope.language.encoder import Vectors, encoder_name, installed_encoder
from meetscope.meeting.record import Meeting
from meetscope.storage.cache import Cache
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store
from meetscope.storage.vectors import ExcerptVectors
from meetscope.structure.recap import Recap, recap, recap_stamp

T = TypeVar("T")


class Analyses:
    def __init__(self, store: Store, cache: Cache, vectors: ExcerptVectors) -> None:
        self._store, self._cache, self._vectors = store, cache, vectors
        self.detector = Detector(store.folder.models)

    def lacking(self, entries: Iterable[Entry]) -> list[Entry]:
        made = {name: self._cache.stamps(name) for name in ("hot spots", "recap")}
        return [
            entry
            for entry in entries
            if any(made[name].get(entry.number) != self._stamp(entry, name) for name in made)
        ]

    def has_recap(self, entry: Entry) -> bool:
        return self._cache.stamp(entry.number, "recap") is not None

    def state(self, entry: Entry) -> object:
        """Changes whenever the meeting's analyses do."""
        return self._cache.stamp(entry.number, "hot spots"), self._vectors.has(entry)

    def hot_spots(self, entry: Entry, *, listen: bool = False) -> HotSpots:
        """Only with `listen` is the recording heard, which takes seconds that a page does not have."""
        if entry.recording and not listen and not self._cached(entry, "hot spots"):
            quick = partial(self.detector.hot_spots, recording=None)
            return self._analysis(entry, "hot spots unheard", HotSpots, quick)
        heard = partial(
            self.detector.hot_spots, recording=self._store.recordings.find(entry.recording)
        )
        return self._analysis(entry, "hot spots", HotSpots, heard)

    def known_hot_spots(self, numbers: Collection[int]) -> dict[int, HotSpots]:
        """Those that have been found, even if they are about to be found again."""
        found = self._cache.results("hot spots", numbers).items()
        return {number: msgspec.msgpack.decode(data, type=HotSpots) for number, data in found}

    def recap(self, entry: Entry) -> Recap:
        """With the titles that people have given to chapters."""

        def make(meeting: Meeting, vectors: Vectors | None) -> Recap:
            encoder = None if vectors is None else installed_encoder()
            return recap(meeting, vectors, encoder.encode if encoder else None)

        found = self._analysis(entry, "recap", Recap, make)
        chapters = list(found.chapters)
        for second, title in self._store.log.own(entry.number).chapter_titles.items():
            start = int(second) + entry.offset
            if chapters and start < chapters[-1].end and chapters[0].start - start < 60:
                # Other edits can move a boundary a little, and the title should move with it.
                nearest = int(np.argmin([abs(chapter.start - start) for chapter in chapters]))
                title = title or found.chapters[nearest].title
                chapters[nearest] = msgspec.structs.replace(chapters[nearest], title=title)
        return msgspec.structs.replace(found, chapters=chapters)

    def chapter_starts(self, entry: Entry) -> list[float]:
        """As last found, if ever: a search does not wait for an analysis."""
        data = self._cache.result(entry.number, "recap")
        return [c.start for c in msgspec.msgpack.decode(data, type=Recap).chapters] if data else []

    def related(self, entry: Entry, count: int = 4) -> list[Entry]:
        """The meetings whose talk is closest in meaning, once what all share is taken out."""
        gists, entries = self._vectors.gists(), self._store.catalogue().by_number
        numbers = [number for number in gists if number in entries and gists[number].any()]
        if entry.number not in numbers or len(numbers) < 3:
            return []
        table = np.array([gists[number] for number in numbers])
        table -= table.mean(axis=0)
        table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
        cosines = table @ table[numbers.index(entry.number)]
        closest = [numbers[n] for n in np.argsort(-cosines)[: count + 1] if cosines[n] > 0]
        return [entries[number] for number in closest if number != entry.number][:count]

    def _analysis(
        self, entry: Entry, name: str, kind: type[T], make: Callable[[Meeting, Vectors | None], T]
    ) -> T:
        if data := self._cached(entry, name):
            return msgspec.msgpack.decode(data, type=kind)
        # An edit may have overtaken the entry, and the stamp must be that of what is analysed.
        entry = self._store.entry(entry.number)
        stamp = self._stamp(entry, name)
        result = make(self._store.meeting(entry.number), self._vectors.of(entry))
        with suppress(UnwritableError):
            self._cache.put(entry.number, stamp, {name: msgspec.msgpack.encode(result)})
        return result

    def _cached(self, entry: Entry, name: str) -> bytes | None:
        return self._cache.result(entry.number, name, self._stamp(entry, name))

    def _stamp(self, entry: Entry, name: str) -> str:
        sound = entry.recording and entry.recording.id
        maker = recap_stamp() if name == "recap" else f"{self.detector.stamp} {sound}"
        return f"{entry.talk_revision} {maker} {self._vectors.has(entry) and encoder_name()}"
