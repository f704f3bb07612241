"""Finding the lists of records in JSON, and which of their fields are talk, times and names."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from meetscope.meeting.readers.labels import looks_like_a_name
from meetscope.meeting.readers.stamps import moment

Path = tuple[str, ...]
Value = str | float | int

_TALK = """
    punctuatedword display text sentence transcript transcription utterance content body speech
    caption dialogue phrase word words value line message snippet said
    """.split()
_STARTS = (
    "start begin from starts offset onset timestamp ts time timecode seconds at t t0 s".split()
)
_ENDS = "end stop to ends finish until endts te t1 e".split()
_LENGTHS = "duration dur length d".split()
_SPEAKERS = "speaker spk participant talker who person user username author voice".split()
_SPEAKERS_IF_THEY_VARY = "name channel source role".split()
_NEVER_SPEAKERS = "type kind language lang sentiment emotion status level topic category".split()
_FILLERS = frozenset(
    """
    in of ms msec millis milliseconds millisecond sec secs s seconds ticks time timestamp timecode
    offset at relative absolute id label tag index number name display full raw original
    """.split()
)
_SPAN = re.compile(r"\[?(?P<start>\d+:[\d:.,]+) ?(?:-->|[-–]) ?(?P<end>\d+:[\d:.,]+)\]?")
_SAMPLE = 200


@dataclass
class Record:
    fields: dict[Path, Value]
    """Its own values, however deeply they lie in objects, by their keys."""
    parent: "Record | None"
    channel: int | None = None
    """Its place in a list of several channels."""
    lists: dict[Path, list["Record"]] = field(default_factory=dict)

    @cached_property
    def speaker_keys(self) -> list[Path]:
        """Where a paragraph or a channel says whose its words are."""
        return _names_first(_named(list(self.fields), [*_SPEAKERS, "channellabel"]))


@dataclass(frozen=True)
class Columns:
    talk: Path | None
    start: Path | None
    end: Path | None
    length: Path | None
    speakers: list[Path]
    """Best first: a name, then a number."""
    has_a_level: bool
    """As a log's entries do."""
    is_guess: bool
    """Its keys meant nothing, and the values had to tell."""


def tables_in(document: Any) -> tuple[Record, dict[Path, list[Record]]]:
    """The document as a record, and the records of each list, joined across like parents."""
    tables: defaultdict[Path, list[Record]] = defaultdict(list)

    def visit(value: Any, record: Record, table: Path, keys: Path) -> None:
        if isinstance(value, dict) and _is_numbered(value):
            value = [{"id": key} | item for key, item in value.items()]
        elif isinstance(value, str) and (span := _span(value)):
            value = span
        if isinstance(value, dict):
            for key, inner in value.items():
                visit(inner, record, table, (*keys, key))
        elif not isinstance(value, list):
            if value not in (None, "") and not isinstance(value, bool):
                record.fields[keys] = value
        elif keys[-1:] in (("alternatives",), ("nBest",), ("NBest",)):
            visit(value[0] if value else None, record, table, keys[:-1])
        elif any(isinstance(item, dict | list) for item in value):
            path, are_channels = (
                (*table, *keys, "[]"),
                keys[-1:] == ("channels",) and len(value) > 1,
            )
            if table and len(value) == 1 and _is_a_detail(value[0]):
                visit(value[0], record, table, keys)
                return
            for place, item in enumerate(value):
                child = Record({}, record, place if are_channels else None)
                tables[path].append(child)
                record.lists.setdefault(path, []).append(child)
                visit(item, child, path, ())
        elif value and all(map(_is_text, value)) and _named([keys], _TALK):
            record.fields[keys] = " ".join(value)
        else:
            is_a_range = len(value) == 2 and keys and not _is_text(value[0])
            names = ("start", "end") if is_a_range else map(str, range(_SAMPLE))
            for name, item in zip(names, value, strict=False):
                visit(item, record, table, (*keys, name))

    root = Record({}, None)
    visit(document, root, (), ())
    return root, tables


def columns_of(records: Sequence[Record]) -> Columns:
    values: defaultdict[Path, list[Value]] = defaultdict(list)
    sample = records[:: len(records) // _SAMPLE + 1]
    for record in sample:
        for path, value in record.fields.items():
            values[path].append(value)
    times = [path for path, seen in values.items() if _mostly(seen, _is_a_time)]
    texts = [path for path, seen in values.items() if _mostly(seen, _is_text)]
    ends, lengths = _named(times, _ENDS), _named(times, _LENGTHS)
    starts = [path for path in _named(times, _STARTS) if path not in ends + lengths]
    said = _first(_named(texts, _TALK))
    is_guess = not (said and starts)
    if is_guess and len(sample) > 2:
        # Keys in another language, or none: talk is the longest text, and times rise.
        unnamed = [path for path in texts if not _named([path], _SPEAKERS)]
        said = said or max(unnamed, key=lambda path: len(str(values[path])), default=None)
        rising = [path for path in times if path not in lengths and _rises(values[path])]
        starts = starts or [path for path in rising if path not in ends]
        ends = ends or [path for path in rising if path not in starts[:1]]
    values.pop(said or ("",), None)
    return Columns(
        talk=said,
        start=_first(starts),
        end=_first(ends),
        length=_first(lengths),
        speakers=_speakers(values),
        has_a_level=bool(_named(texts, ["level", "severity", "logger"])),
        is_guess=is_guess,
    )


def _speakers(values: Mapping[Path, Sequence[Value]]) -> list[Path]:
    if named := _named(list(values), _SPEAKERS):
        return _names_first(named)
    varied = [path for path, seen in values.items() if len(set(seen)) > 1]
    return _named(varied, _SPEAKERS_IF_THEY_VARY) or [
        path for path in varied if not _named([path], _NEVER_SPEAKERS) and _are_names(values[path])
    ]


def _names_first(paths: Sequence[Path]) -> list[Path]:
    endings = {"name": 0, "id": 2, "index": 2}
    return sorted(paths, key=lambda path: endings.get("".join(_words(path[-1])[-1:]), 1))


def _span(text: str) -> dict[str, str] | None:
    """`00:04 - 00:06` as a start and an end."""
    match = _SPAN.fullmatch(text)
    return match.groupdict() if match else None


def _is_a_detail(item: Any) -> bool:
    """A list's only item is part of its record, as `"users": [{…}]` is, unless it has a time."""
    is_flat = isinstance(item, dict) and not any(isinstance(v, list | dict) for v in item.values())
    return is_flat and not _named([(key,) for key in item], _STARTS)


def _is_numbered(value: dict[str, Any]) -> bool:
    """Records that are kept by their ids, as in `{"1": {…}, "2": {…}}`."""
    return len(value) > 1 and all(
        isinstance(item, dict) and any(map(str.isdigit, key)) for key, item in value.items()
    )


def _named(paths: Sequence[Path], names: Sequence[str]) -> list[Path]:
    """The paths that go by one of these names, in the names' order."""
    ranks = {
        path: found
        for path in paths
        if (found := min((names.index(n) + 1 for n in _spellings(path) if n in names), default=0))
    }
    return sorted(ranks, key=ranks.__getitem__)


@lru_cache(maxsize=2**12)
def _spellings(path: Path) -> tuple[str, ...]:
    """`startTimeMs` and `{"start_offset": {"seconds": …}}` both come to "start"."""
    words = [word for key in path for word in _words(key)]
    last = _words(path[-1]) if path else ()
    telling = [word for word in words if word not in _FILLERS]
    if not telling:
        return ("".join(last), *words[:1])
    return "".join(last) if set(last) - _FILLERS else "", telling[-1], "".join(telling)


def _words(key: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*", key[:60]))


def _first(paths: Sequence[Path]) -> Path | None:
    return paths[0] if paths else None


def _mostly(values: Sequence[Value], test: Callable[[Value], bool]) -> bool:
    return sum(map(test, values)) > 0.5 * len(values)


def _is_a_time(value: Value) -> bool:
    return not isinstance(value, str) or moment(value.strip()) is not None


def _is_text(value: Value) -> bool:
    return isinstance(value, str) and moment(value.strip()) is None


def _rises(values: Sequence[Value]) -> bool:
    """As times do, and unlike ids, which rise by one."""
    times = [m.seconds for value in values if (m := moment(str(value).strip()))]
    steps = [b - a for a, b in pairwise(times)]
    return len(set(steps)) > 1 and sum(step > 0 for step in steps) >= 0.8 * len(steps)


def _are_names(values: Sequence[Value]) -> bool:
    """They recur, and some are written as names are: `"word"` and `"spacing"` never are."""
    labels = {value for value in values if isinstance(value, str) and _is_text(value)}
    names = sum(not label.islower() and looks_like_a_name(label) for label in labels)
    return len(values) >= 1.5 * len(labels) and names > 0.4 * len(labels)
