"""Each meeting's hot spots and recap: from the cache, or made when they are first asked for."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TypeVar

import msgspec
import numpy as np

from meetscope.errors import UnwritableError
from meetscope.hotspot.detectors import Detector
from meetscope.hotspot.spots import A_DEBATE, HotSpots, Moment, Span
from meetscope.language.encoder import Vectors, encoder_name
from meetscope.learning.reading import Reading
from meetscope.meeting.record import Message
from meetscope.storage.asides import asides_of
from meetscope.storage.cache import Cache
from meetscope.storage.catalogue import Entry
from meetscope.storage.headings import with_titles
from meetscope.storage.outcome_overlay import with_edits
from meetscope.storage.store import Store
from meetscope.storage.tags import kept_tags
from meetscope.storage.vectors import ExcerptVectors
from meetscope.structure.recap import Recap, recap, recap_stamp
from meetscope.structure.subjects import SUBJECTS_VERSION, Subject, subjects

T = TypeVar("T")


class _Exchange(msgspec.Struct, gc=False):
    peak: Span
    debate: float


class _Exchanges(msgspec.Struct):
    """As much of a meeting's hot spots as it takes to place its debates."""

    moments: list[_Exchange]


def _debates_among(moments: Iterable[Moment | _Exchange]) -> list[float]:
    """When each is at its height."""
    return [sum(one.peak) / 2 for one in moments if one.debate >= A_DEBATE]


class Analyses:
    def __init__(self, store: Store, cache: Cache, vectors: ExcerptVectors) -> None:
        self._store, self._cache, self._vectors = store, cache, vectors
        self.detector = Detector(store.folder.models)
        # The analyses of one meeting follow one another, and start from the same reading.
        self._reading = lru_cache(maxsize=1)(self._read)

    def lacking(self, entries: Iterable[Entry]) -> list[Entry]:
        made = {name: self._cache.stamps(name) for name in ("hot spots", "recap", "subjects")}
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

    def debates(self, entry: Entry) -> list[float]:
        return _debates_among(self.hot_spots(entry).moments)

    def known_debates(self, numbers: Collection[int]) -> dict[int, list[float]]:
        return {
            number: _debates_among(msgspec.msgpack.decode(data, type=_Exchanges).moments)
            for number, data in self._cache.results("hot spots", numbers).items()
        }

    def recap(self, entry: Entry) -> Recap:
        """With people's edits."""
        return self._edited(entry, self._analysis(entry, "recap", Recap, recap))

    def known_recap(self, entry: Entry) -> Recap | None:
        """None unless it was found in the talk as it now is: a list does not wait for one."""
        stamp = self._cache.stamp(entry.number, "recap") or ""
        is_current = stamp.startswith(f"{entry.talk_revision} ")
        found = self.last_recap(entry) if is_current else None
        return found and self._edited(entry, found)

    def last_recap(self, entry: Entry) -> Recap | None:
        """As last found, if ever: a search does not wait for an analysis."""
        data = self._cache.result(entry.number, "recap")
        return msgspec.msgpack.decode(data, type=Recap) if data else None

    def subjects(self, entry: Entry) -> list[Subject]:
        if data := self._cached(entry, "subjects"):
            return msgspec.msgpack.decode(data, type=list[Subject])
        chapters = self._analysis(entry, "recap", Recap, recap).chapters
        return self._analysis(entry, "subjects", list[Subject], partial(subjects, chapters))

    def subject_stamps(self, entries: Iterable[Entry]) -> dict[int, str]:
        """Of the meetings whose subjects were found in the talk as it now is, and in today's form."""
        stamps = self._cache.stamps("subjects")
        return {
            entry.number: stamps[entry.number]
            for entry in entries
            if stamps.get(entry.number, "").startswith(
                f"{entry.talk_revision} {entry.chat_revision} {SUBJECTS_VERSION} "
            )
        }

    def known_subjects(self, numbers: Collection[int]) -> dict[int, list[Subject]]:
        found = self._cache.results("subjects", numbers).items()
        return {number: msgspec.msgpack.decode(data, type=list[Subject]) for number, data in found}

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

    def _edited(self, entry: Entry, found: Recap) -> Recap:
        edits = self._store.log.own(entry.number)
        outcomes = with_edits(found.outcomes, edits.outcomes.values(), self._store, entry)
        return Recap(
            with_titles(found.chapters, edits.chapter_titles, entry.offset),
            found.summary,
            [one for one in outcomes if not one.is_dismissed],
            [one for one in outcomes if one.is_dismissed],
        )

    def _analysis(
        self, entry: Entry, name: str, kind: type[T], make: Callable[[Reading, Vectors | None], T]
    ) -> T:
        if data := self._cached(entry, name):
            return msgspec.msgpack.decode(data, type=kind)
        # An edit may have overtaken the entry, and the stamp must be that of what is analysed.
        entry = self._store.entry(entry.number)
        stamp = self._stamp(entry, name)
        reading = self._reading(entry.number, entry.revision)
        result = make(reading, self._vectors.nearly(entry, reading.meeting))
        with suppress(UnwritableError):
            self._cache.put(entry.number, stamp, {name: msgspec.msgpack.encode(result)})
        return result

    def _read(self, number: int, _revision: int) -> Reading:
        meeting = self._store.meeting(number)
        asides = asides_of(self._store, self._store.entry(number), meeting)
        chat = [Message(a.time or 0, a.author or "", a.text) for a in asides if a.kind == "chat"]
        return Reading.of(meeting, chat, partial(kept_tags, self._cache, number))

    def _cached(self, entry: Entry, name: str) -> bytes | None:
        return self._cache.result(entry.number, name, self._stamp(entry, name))

    def _stamp(self, entry: Entry, name: str) -> str:
        sound = entry.recording and entry.recording.id
        makers = {"recap": recap_stamp(), "subjects": f"{SUBJECTS_VERSION} {recap_stamp()}"}
        maker = makers.get(name) or f"{self.detector.stamp} {sound}"
        encoder = self._vectors.has(entry) and encoder_name()
        return f"{entry.talk_revision} {entry.chat_revision} {maker} {encoder}"
