"""A glossary: a term, and what else it is called or misheard as."""

import csv
import re
from dataclasses import dataclass
from statistics import median

from rapidfuzz import fuzz

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import tidy
from meetscope.meeting.readers.source import Source

_SEPARATORS = ("\t", ";", "=", "|", "→", ":", ",")
_SPELLED_SEPARATOR = re.compile(r"[-=]>| [-–—] ")
_MARKDOWN = re.compile(r"^(?:[-*•]|\d+[.)]) +|\*\*|`")
_FULL_WIDTH = str.maketrans("，、；：＝", ",,;:=")
_TERM = re.compile(
    r"(?:terms?|words?|names?|correct\w*|spelling|canonical|acronyms?|abbreviations?|right|preferred"
    r"|should be|replace|begriff|terme|t[eé]rmino)(?: \w+)?",
    re.IGNORECASE,
)
_OTHER = re.compile(
    r".{0,20}\b(?:(?:mis)?heard|variant\w*|falsch|find|variations?|synonym\w*|alias(?:es)?|also|alternat\w+|aka|original"
    r"|wrong|incorrect|mis(?:spel|tak|tranc)\w+|errors?|sounds?|transcribed|said|spoken|other|means?|meaning"
    r"|definition|expansion|stands|full|gehört|entendu|oído)\b.{0,20}",
    re.IGNORECASE,
)
Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Glossary:
    pairs: list[tuple[str, str]]
    problems: list[str]
    """What was typed and is not among the pairs."""


def read_glossary(source: Source) -> Glossary:
    rows = _rows(source.lines)
    header = _header(rows)
    problems = []
    if header is None:
        term, others = 0, _alike_columns(rows)
        if any(any(row[others[-1] + 1 :]) for row in rows.values()):
            problems.append(
                f"only the first {others[-1] + 1} columns were used; head others “heard as” to use them"
            )
    else:
        term, *others = _columns(rows[header])
        rows = {n: row for n, row in rows.items() if n > header and row != rows[header]}
    pairs = []
    for number, row in rows.items():
        cells = dict(enumerate(row))
        found = [other.strip() for n in others for other in re.split("[,;]", cells.get(n, ""))]
        if cells.get(term) and any(found):
            pairs += [(cells[term], other) for other in found if other]
        else:
            lack = "nothing that it is heard as" if cells.get(term) else "no term"
            problems.append(f"line {number} ({next(filter(None, row))[:40]!r}) has {lack}")
    if not pairs:
        raise BadFileError("it needs two columns: a term, and another way of saying or spelling it")
    return Glossary(list(dict.fromkeys(pairs)), problems)


def _rows(lines: list[str]) -> Rows:
    """Each line is split by the file's usual separator, or else by the one that it has."""
    typed = {
        number: _MARKDOWN.sub("", line).translate(_FULL_WIDTH)
        for number, line in enumerate(lines, 1)
        if line.strip(",;\t|-: ") and not line.startswith(("# ", "sep="))
    }
    usual = max(_SEPARATORS, key=lambda mark: sum(_parts(mark, line) for line in typed.values()))
    rows, open_line = {}, ""
    for number, line in typed.items():
        # A spreadsheet quotes a cell that has several lines.
        line, open_line = open_line + line, ""
        if line.count('"') % 2 and typed.get(number + 1, "").count('"') % 2:
            open_line = f"{line};"
            continue
        mark = usual
        if (
            not _parts(usual, line)
            or usual == "="
            or (usual == "," and re.match(r'[^,"]*[=→]', line))
        ):
            line = _SPELLED_SEPARATOR.sub("\t", line, count=1)
            mark = next((mark for mark in _SEPARATORS if _parts(mark, line)), usual)
        cells = next(csv.reader([line.strip("|")], delimiter=mark, skipinitialspace=True), [])
        if any(row := [tidy(cell) for cell in cells]):
            rows[number] = row
    return rows


def _parts(mark: str, line: str) -> bool:
    """The colon in "1:1" parts nothing."""
    return mark in re.sub(r"(?<=\d):(?=\d)", "", line)


def _header(rows: Rows) -> int | None:
    """Nothing but a title stands above it. Further down, "Word, said" is an entry."""
    first = next((number for number, row in rows.items() if any(row[1:])), None)
    return first if first in list(rows)[:5] and _columns(rows[first]) else None


def _columns(row: list[str]) -> list[int]:
    """If the row is a header: the term's column, then the others'. "Word, ward" is no header."""
    headings = [cell.replace("_", " ") for cell in row]
    others = [n for n, cell in enumerate(headings) if _OTHER.fullmatch(cell)]
    terms = [n for n, cell in enumerate(headings) if _TERM.fullmatch(cell) and n not in others]
    return [terms[0], *others] if terms and others else []


def _alike_columns(rows: Rows) -> list[int]:
    """With no header to tell, further columns count while they resemble the first two."""
    columns = [1]
    while likeness := [
        max(fuzz.ratio(row[len(columns) + 1].lower(), cell.lower()) for cell in row[:2])
        for row in rows.values()
        if any(row[len(columns) + 1 : len(columns) + 2])
    ]:
        if median(likeness) < 50:
            break
        columns.append(len(columns) + 1)
    return columns
