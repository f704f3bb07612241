"""Finding the lists of records in JSON, and which of their fields are talk, times and names."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from meetscope.language.tokens import is_unspaced
from meetscope.meeting.readers.json_keys import (
    ENDS,
    LENGTHS,
    LEVELS,
    NEVER_SPEAKERS,
    SPEAKERS,
    SPEAKERS_IF_THEY_VARY,
    STARTS,
    TALK,
    TITLES,
    Path,
    going_by,
    has_key,
    names_first,
)
from meetscope.meeting.readers.labels import looks_like_a_name
from meetscope.meeting.readers.stamps import moment

Value = str | float | int

_SPAN = re.compile(r"\[?(?P<start>\d+:[\d:.,]+) ?(?:-->|[-–]) ?(?P<end>\d+:[\d:.,]+)\]?")
_SAMPLE = 200


@dataclass
class Record:
    fields: dict[Path, Value]
    """Its own values, however deeply they lie in objects, by their keys."""
    parent: "Record | None"
    written: Any
    """As the document has it."""
    channel: int | None = None
    """Its place in a list of several channels."""
    lists: dict[Path, list["Record"]] = field(default_factory=dict)

    @cached_property
    def speaker_keys(self) -> list[Path]:
        """Where a paragraph or a channel says whose its words are."""
        return names_first(going_by(list(self.fields), [*SPEAKERS, "channellabel"]))


@dataclass(frozen=True)
class Columns:
    talk: Path | None
    start: Path | None
    end: Path | None
    length: Path | None
    speakers: list[Path]
    """Best first: a name, then a number."""
    is_of_other_things: bool
    """A log's entries have levels, and chapters have titles."""
    is_guess: bool
    """Its keys meant nothing, and the values had to tell."""


def tables_in(document: Any) -> tuple[Record, dict[Path, list[Record]]]:
    """The document as a record, and the records of each list, joined across like parents."""
    tables: defaultdict[Path, list[Record]] = defaultdict(list)

    def visit(value: Any, record: Record, table: Path, keys: Path) -> None:
        value = _in_usual_shape(value)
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
                child = Record({}, record, item, place if are_channels else None)
                tables[path].append(child)
                record.lists.setdefault(path, []).append(child)
                visit(item, child, path, ())
        elif value and all(map(_is_text, value)) and going_by([keys], TALK):
            record.fields[keys] = " ".join(value)
        else:
            is_a_range = len(value) == 2 and keys and not _is_text(value[0])
            names = ("start", "end") if is_a_range else map(str, range(_SAMPLE))
            for name, item in zip(names, value, strict=False):
                visit(item, record, table, (*keys, name))

    root = Record({}, None, document)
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
    ends, lengths = going_by(times, ENDS), going_by(times, LENGTHS)
    starts = [path for path in going_by(times, STARTS) if path not in ends + lengths]
    said = _first(going_by(texts, TALK))
    is_guess = not (said and starts)
    if is_guess and len(sample) > 2:
        # Keys in another language, or none: talk is the longest text, and times rise.
        unnamed = [path for path in texts if not going_by([path], SPEAKERS)]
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
        is_of_other_things=bool(going_by(texts, LEVELS))
        or any(len(set(values.get(path, ()))) > 1 for path in going_by(texts, TITLES)),
        is_guess=is_guess,
    )


def _speakers(values: Mapping[Path, Sequence[Value]]) -> list[Path]:
    if named := going_by(list(values), SPEAKERS):
        return names_first(named)
    varied = [path for path, seen in values.items() if len(set(seen)) > 1]
    return going_by(varied, SPEAKERS_IF_THEY_VARY) or [
        path for path in varied if not going_by([path], NEVER_SPEAKERS) and _are_names(values[path])
    ]


def _in_usual_shape(value: Any) -> Any:
    """Records as a list, each with its talk in one piece and its times apart."""
    if isinstance(value, str):
        return _span(value) or value
    if not isinstance(value, dict) or not any(isinstance(v, list | dict) for v in value.values()):
        return value
    if _is_numbered(value):
        return [{"id": key} | item for key, item in value.items()]
    return _rows_of_columns(value) or _with_talk_joined(value)


def _rows_of_columns(table: dict[str, Any]) -> list[dict[str, Any]] | None:
    """`{"start": […], "text": […]}`, or with each column numbered, as pandas saves a table."""
    columns = {
        key: list(cells.values()) if isinstance(cells, dict) else cells
        for key, cells in table.items()
        if isinstance(cells, list) or (isinstance(cells, dict) and all(map(str.isdecimal, cells)))
    }
    if len(columns) < len(table) or not (has_key(columns, STARTS) and has_key(columns, TALK)):
        return None
    if len({len(cells) for cells in columns.values()}) > 1:
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _with_talk_joined(record: dict[str, Any]) -> dict[str, Any]:
    """A timed record may hold its talk only in pieces, the first of which starts with it."""
    if has_key(record, TALK) or not has_key(record, STARTS):
        return record
    for key, pieces in record.items():
        if not (isinstance(pieces, list) and pieces and all(isinstance(p, dict) for p in pieces)):
            continue
        talk = _first(going_by([(k,) for k, v in pieces[0].items() if isinstance(v, str)], TALK))
        if talk and _is_a_detail(pieces[0]) and not has_key(pieces[0], SPEAKERS):
            texts = [str(piece.get(talk[0], "")) for piece in pieces]
            is_spaced = any(text != text.strip() or is_unspaced(text) for text in texts)
            space = "" if is_spaced else " "
            return record | {key: {talk[0]: space.join(texts)}}
    return record


def _span(text: str) -> dict[str, str] | None:
    """`00:04 - 00:06` as a start and an end."""
    match = _SPAN.fullmatch(text)
    return match.groupdict() if match else None


def _is_a_detail(item: Any) -> bool:
    """A list's only item is part of its record, as `"users": [{…}]` is, unless it has a time."""
    is_flat = isinstance(item, dict) and not any(isinstance(v, list | dict) for v in item.values())
    return is_flat and not has_key(item, STARTS)


def _is_numbered(value: dict[str, Any]) -> bool:
    """Records that are kept by their ids, as in `{"1": {…}, "2": {…}}`."""
    return len(value) > 1 and all(
        isinstance(item, dict) and any(map(str.isdigit, key)) for key, item in value.items()
    )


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
