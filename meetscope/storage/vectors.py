"""What each excerpt is about, as the encoder's vectors: one byte a dimension, and one bit."""

import zlib
from collections.abc import Iterable

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import DIMENSIONS, Encoder, Vectors, encoder_name
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.record import Meeting
from meetscope.storage.cache import Cache
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store

_SCALE = 127 / 0.3  # hardly any component of a unit vector is larger
_ROW = np.dtype([("text", "<u4"), ("vector", "i1", DIMENSIONS)])


class ExcerptVectors:
    """A row for each excerpt of each meeting; zeros where next to nothing is said."""

    def __init__(self, store: Store, cache: Cache) -> None:
        self._store, self._cache = store, cache

    def of(self, entry: Entry) -> Vectors | None:
        data = self._cache.result(entry.number, "vectors", _stamp(entry))
        return _dequantised(np.frombuffer(data, _ROW)["vector"]) if data else None

    def nearly(self, entry: Entry, meeting: Meeting) -> Vectors | None:
        """Those of before its latest edits will do, if those left most excerpts as they were.

        Without them, a corrected word would move the chapters until the meeting is encoded again.
        """
        if self.has(entry) or entry.number not in self.stamps():
            return self.of(entry)
        rows = np.frombuffer(self._cache.result(entry.number, "vectors") or b"", _ROW)
        codes = _codes(excerpt_texts(meeting))
        is_like = len(rows) == len(codes) and np.mean(rows["text"] == codes) > 0.6
        return _dequantised(rows["vector"]) if is_like else None

    def has(self, entry: Entry) -> bool:
        return self._cache.stamp(entry.number, "vectors") == _stamp(entry)

    def lacking(self, entries: Iterable[Entry]) -> list[Entry]:
        stamps = self._cache.stamps("vectors")
        return [e for e in entries if e.language == ENGLISH and stamps.get(e.number) != _stamp(e)]

    def stamps(self) -> dict[int, str]:
        """Of the meetings that today's encoder has encoded, if perhaps before their latest edit."""
        stamps, encoder = self._cache.stamps("vectors").items(), encoder_name()
        return {number: stamp for number, stamp in stamps if stamp.partition(" ")[2] == encoder}

    def signs(self) -> dict[int, bytes]:
        return self._cache.results("signs", self.stamps())

    def gists(self) -> dict[int, Vectors]:
        found = self._cache.results("gist", self.stamps()).items()
        return {number: np.frombuffer(data, np.float32, DIMENSIONS) for number, data in found}

    def encode(self, entry: Entry, encoder: Encoder) -> None:
        """Excerpts that this encoder has seen in the meeting before are not encoded again."""
        texts = excerpt_texts(self._store.meeting(entry.number))
        rows = np.zeros(len(texts), _ROW)
        rows["text"] = _codes(texts)
        earlier = (
            self._cache.result(entry.number, "vectors") if entry.number in self.stamps() else b""
        )
        old = np.frombuffer(earlier or b"", _ROW)
        known = dict(zip(old["text"].tolist(), old["vector"], strict=True))
        new = []
        for number, (text, code) in enumerate(zip(texts, rows["text"].tolist(), strict=True)):
            if code in known:
                rows["vector"][number] = known[code]
            elif text:
                new.append(number)
        encoded = encoder.encode([texts[number] for number in new])
        rows["vector"][new] = np.rint(encoded * _SCALE).clip(-127, 127)
        vectors = _dequantised(rows["vector"])
        results = {
            "vectors": rows.tobytes(),
            "signs": np.packbits(vectors[vectors.any(axis=1)] > 0).tobytes(),
            "gist": vectors.mean(axis=0).tobytes(),
        }
        self._cache.put(entry.number, _stamp(entry), results)


def _codes(texts: list[str]) -> list[int]:
    return [zlib.crc32(text.encode()) for text in texts]


def _dequantised(rows: np.typing.NDArray[np.int8]) -> Vectors:
    return rows.astype(np.float32) / np.float32(_SCALE)


def _stamp(entry: Entry) -> str:
    return f"{entry.talk_revision} {encoder_name()}"
