"""A Meeting as bytes, for the archive. Archives outlive releases: only ever add fields."""

import zlib

import msgspec
import numpy as np

from meetscope.meeting.record import Meeting, Spans

_SPANS = ("utterances", "words", "laughs")
_MILLISECONDS = np.dtype("<i4")


def to_bytes(meeting: Meeting) -> bytes:
    return zlib.compress(packed(meeting), 1)


def packed(meeting: Meeting) -> bytes:
    """Uncompressed, and always the same for the same meeting."""
    fields = {name: getattr(meeting, name) for name in Meeting.__dataclass_fields__}
    fields |= {name: _pack(fields[name]) for name in _SPANS}
    return msgspec.msgpack.encode(fields, order="deterministic")


def from_bytes(data: bytes) -> Meeting:
    fields = msgspec.msgpack.decode(zlib.decompress(data))
    fields |= {name: _unpack(fields[name]) for name in _SPANS}
    return msgspec.convert(fields, Meeting)


def _pack(spans: Spans) -> bytes:
    table = np.stack([np.rint(spans.start * 1000), np.rint(spans.end * 1000), spans.speaker])
    return table.astype(_MILLISECONDS).tobytes()


def _unpack(data: bytes) -> Spans:
    start, end, speaker = np.frombuffer(data, _MILLISECONDS).reshape(3, -1)
    return Spans(start / 1000, end / 1000, speaker.astype(np.int64))
