"""Everything made from the store: the keyword index, the vectors and the analyses."""

import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from meetscope.hotspot.detectors import Detector
from meetscope.hotspot.moments import HotSpots
from meetscope.indexing.asides import asides_of
from meetscope.indexing.cache import Cache
from meetscope.indexing.concordance import Concordance
from meetscope.indexing.keyword_index import KeywordIndex
from meetscope.indexing.vectors import ExcerptVectors, SignIndex
from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import DIMENSIONS, REPOSITORY, Encoder, Vectors, installed_encoder
from meetscope.meeting.record import Meeting
from meetscope.meeting.recording import convert_for_browsers
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store
from meetscope.structure.recap import Recap, recap, recap_stamp

LAYOUT = 1
"""Raise this when tokens, the index or the cache change. All is then made afresh."""
T = TypeVar("T")


class Derived:
    def __init__(self, root: Path, store: Store, own_models: Path) -> None:
        self.folder = root / str(LAYOUT)
        for other in root.glob("*"):
            if other != self.folder:
                shutil.rmtree(other, ignore_errors=True)
        (self.folder / "playable").mkdir(parents=True, exist_ok=True)
        self._store = store
        self.cache_file, self.index_folder = self.folder / "cache.sqlite", self.folder / "index"
        self.index_commit = self.index_folder / "meta.json"
        self.cache, self.index = Cache(self.cache_file), KeywordIndex(self.index_folder)
        self._detector = Detector(own_models)
        self.encodings = 0
        self._signs: tuple[dict[int, str], SignIndex] | None = None

    def stale(self) -> set[int]:
        """The meetings that were added, changed or removed since they were indexed."""
        self.index.reload()
        wanted = {entry.number: entry.revision for entry in self._store.catalogue()}.items()
        indexed, cached = self.index.revisions().items(), self.cache.revisions().items()
        return {number for number, _ in (wanted ^ indexed) | (wanted ^ cached)}

    def update(self) -> None:
        """Bring the index up to date. Hold the archive's lock."""
        if not (stale := self.stale()):
            return
        entries = self._store.catalogue().by_number
        with self.index.writing() as writer:
            for number in sorted(stale):
                writer.delete(number)
                if entry := entries.get(number):
                    meeting = self._store.meeting(number)
                    concordance = Concordance.of(meeting)
                    self.cache.put_wording(number, entry.revision, meeting, concordance)
                    writer.add(entry, meeting, concordance, asides_of(self._store, entry, meeting))
                else:
                    self.cache.forget(number)

    def purge(self) -> None:
        """Leave no trace of removed meetings. tantivy keeps a deleted document's terms, so the
        index is written afresh."""
        catalogue = self._store.catalogue()
        for number in self.cache.revisions().keys() - catalogue.by_number.keys():
            self.cache.forget(number)
        self.cache.compact()
        self.cache.concordance.cache_clear()
        with self.index.writing() as writer:
            writer.clear()
            for entry in catalogue:
                meeting = self._store.meeting(entry.number)
                writer.add(
                    entry, meeting, Concordance.of(meeting), asides_of(self._store, entry, meeting)
                )
        for copy in (self.folder / "playable").iterdir():
            if copy.name.partition("-")[0] not in catalogue.by_id:
                copy.unlink()

    def concordance(self, entry: Entry) -> Concordance | None:
        """None while another process is still indexing the meeting."""
        with suppress(LookupError):
            return self.cache.concordance(entry.number, entry.revision)
        return None

    def vectors(self, entry: Entry) -> Vectors | None:
        data = self.cache.result(entry.number, "vectors", _vector_stamp(entry))
        return ExcerptVectors(data).vectors if data else None

    def gists(self) -> dict[int, Vectors]:
        found = self.cache.results("gist").items()
        return {number: np.frombuffer(data, np.float32, DIMENSIONS) for number, data in found}

    def sign_index(self) -> SignIndex:
        stamps = self.cache.stamps("signs")
        if self._signs is None or self._signs[0] != stamps:
            self._signs = stamps, SignIndex(self.cache.results("signs"))
        return self._signs[1]

    def unencoded(self, entries: Iterable[Entry]) -> list[Entry]:
        stamps = self.cache.stamps("vectors")
        return [
            e for e in entries if e.language == ENGLISH and stamps.get(e.number) != _vector_stamp(e)
        ]

    def encode(self, entry: Entry, encoder: Encoder) -> None:
        earlier = self.cache.result(entry.number, "vectors")
        meeting = self._store.meeting(entry.number)
        vectors = ExcerptVectors.encode(
            meeting, encoder, ExcerptVectors(earlier) if earlier else None
        )
        parts = {"vectors": vectors.data, "signs": vectors.signs, "gist": vectors.gist.tobytes()}
        self.cache.put_results(
            entry.number, {n: (_vector_stamp(entry), d) for n, d in parts.items()}
        )
        self.encodings += 1

    def unanalysed(self, entries: Iterable[Entry]) -> list[Entry]:
        encoded = self.cache.stamps("vectors")
        made = {name: self.cache.stamps(name) for name in ("hot spots", "recap")}
        return [
            entry
            for entry in entries
            if any(
                made[name].get(entry.number) != self._stamp(entry, name, encoded.get(entry.number))
                for name in made
            )
        ]

    def hot_spots(self, entry: Entry, *, listen: bool = False) -> HotSpots:
        """Only with `listen` is the recording heard, which takes seconds that a page does not have."""
        recording = Path(entry.recording.path) if entry.recording else None
        if recording and not listen and not self._cached(entry, "hot spots"):
            quick = partial(self._detector.hot_spots, recording=None)
            return self._analysis(entry, "hot spots unheard", HotSpots, quick)
        heard = recording if recording and recording.is_file() else None
        return self._analysis(
            entry, "hot spots", HotSpots, partial(self._detector.hot_spots, recording=heard)
        )

    def all_hot_spots(self, numbers: list[int]) -> dict[int, HotSpots]:
        """Those that have been found, even if they are about to be found again."""
        found = self.cache.results("hot spots", numbers).items()
        return {number: msgspec.msgpack.decode(data, type=HotSpots) for number, data in found}

    def recap(self, entry: Entry) -> Recap:
        def make(meeting: Meeting, vectors: Vectors | None) -> Recap:
            encoder = None if vectors is None else installed_encoder()
            return recap(meeting, vectors, encoder.encode if encoder else None)

        return self._analysis(entry, "recap", Recap, make)

    def chapter_starts(self, entry: Entry) -> list[float]:
        """As last found, if ever: a search does not wait for an analysis."""
        data = self.cache.result(entry.number, "recap")
        return [c.start for c in msgspec.msgpack.decode(data, type=Recap).chapters] if data else []

    def is_analysed(self, entry: Entry) -> bool:
        return self.cache.stamp(entry.number, "recap") is not None

    def playable(self, entry: Entry) -> Path | None:
        """Where the browser's copy of the recording is, or will be; None if it needs none."""
        recording = entry.recording
        if recording is None or recording.media_type:
            return None
        version = uuid.uuid5(uuid.NAMESPACE_URL, repr(recording)).hex[:8]
        return self.folder / "playable" / f"{entry.id}-{version}.mp4"

    def convert(self, entry: Entry) -> None:
        if entry.recording and (target := self.playable(entry)):
            unfinished = target.with_suffix(".part")
            try:
                convert_for_browsers(entry.recording, unfinished)
                unfinished.replace(target)
            finally:
                unfinished.unlink(missing_ok=True)

    def _analysis(
        self, entry: Entry, name: str, kind: type[T], make: Callable[[Meeting, Vectors | None], T]
    ) -> T:
        """From the cache, unless the meeting, its vectors or the analysis itself have changed."""
        if data := self._cached(entry, name):
            return msgspec.msgpack.decode(data, type=kind)
        stamp = self._stamp(entry, name, self.cache.stamp(entry.number, "vectors"))
        result = make(self._store.meeting(entry.number), self.vectors(entry))
        self.cache.put_results(entry.number, {name: (stamp, msgspec.msgpack.encode(result))})
        return result

    def _cached(self, entry: Entry, name: str) -> bytes | None:
        stamp = self._stamp(entry, name, self.cache.stamp(entry.number, "vectors"))
        return self.cache.result(entry.number, name, stamp)

    def _stamp(self, entry: Entry, name: str, vector_stamp: str | None) -> str:
        sound = entry.recording and entry.recording.duration
        maker = recap_stamp() if name == "recap" else f"{self._detector.stamp} {sound}"
        return f"{entry.talk_revision} {maker} {vector_stamp == _vector_stamp(entry)}"


def damaged_part(root: Path, error: Exception) -> Path | None:
    """The folder to delete after this error; None if it is no sign of damage, as a full disk is not."""
    if not isinstance(error, sqlite3.Error):
        return root / str(LAYOUT) / "index"
    is_damage = getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )
    return root if is_damage else None


def _vector_stamp(entry: Entry) -> str:
    return f"{entry.talk_revision} {REPOSITORY}"
