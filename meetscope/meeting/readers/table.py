"""Spreadsheets saved as text: finding the header, and the columns by what people call them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from meetscope.errors import MAX_TRANSCRIPT_BYTES
from meetscope.language.tokens import tokens
from meetscope.meeting.assemble import tidy
from meetscope.meeting.readers.source import Source

_UNITS = frozenset("in s sec secs seconds ms msec millis milliseconds hh h mm ss".split())
_ROWS_ABOVE_A_HEADER = 30
_FENCE = re.compile("^```.*", re.MULTILINE)

csv.field_size_limit(MAX_TRANSCRIPT_BYTES)


@dataclass(frozen=True)
class Table:
    headings: dict[str, str]
    """How the file spells each column that it has."""
    rows: dict[int, dict[str, str]]
    """The cells of each row that is not empty, by line number."""


def find_table(
    source: Source,
    spellings: Mapping[str, str],
    is_header: Callable[[Collection[str]], bool],
) -> Table | None:
    """`spellings` lists each column's usual names, best first, without spaces or units."""
    for delimiter in "\t;,|":
        reader = csv.reader(
            io.StringIO(_FENCE.sub("", source.text)),
            delimiter=delimiter,
            skipinitialspace=delimiter != "\t",
        )
        for _, header in zip(range(_ROWS_ABOVE_A_HEADER), reader, strict=False):
            places = _places(header, spellings)
            if not is_header(places):
                continue
            rows = {}
            for cells in reader:
                # An unquoted delimiter in the last column belongs to its text.
                rest = delimiter.join(cells[len(header) - 1 :]).rstrip(delimiter)
                if len(cells) > len(header):
                    rest = re.sub(r"([,;])(?=[^\W\d])", r"\1 ", rest)
                cells = [*cells[: len(header) - 1], rest, *[""] * len(header)]
                row = {column: tidy(cells[place]) for column, place in places.items()}
                if (
                    any(cell.strip("-:") for cell in row.values())
                    and cells[: len(header)] != header
                ):
                    rows[reader.line_num] = row
            return Table({column: header[place] for column, place in places.items()}, rows)
    return None


def _places(header: list[str], spellings: Mapping[str, str]) -> dict[str, int]:
    names = [
        "".join(
            word
            for word in tokens(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:60]))
            if word not in _UNITS
        )
        for cell in header[:200]
    ]
    places = {}
    for column, options in spellings.items():
        if found := [names.index(option) for option in options.split() if option in names]:
            places[column] = found[0]
    return places
