"""A glossary: a term in the first column, and what else it is called or misheard as in the next."""

import csv
import re

from meetscope.errors import BadFileError
from meetscope.meeting.readers.source import Source

_HEADINGS = re.compile(
    r"terms?|words?|names?|correct\b.*|spelling|canonical|acronym|right", re.IGNORECASE
)


def read_glossary(source: Source) -> list[tuple[str, str]]:
    lines = [
        line for line in source.lines if line.strip(",;\t") and not line.startswith(("#", "sep="))
    ]
    delimiter = max("\t;,=|:", key=lambda mark: sum(mark in line for line in lines))
    rows = [
        [cell.strip() for cell in row if cell.strip()]
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    ]
    header = next(
        (n for n, row in enumerate(rows[:5]) if len(row) > 1 and _HEADINGS.fullmatch(row[0])), -1
    )
    pairs = [
        (row[0], other.strip())
        for row in rows[header + 1 :]
        for cell in row[1:]
        for other in re.split("[,;]", cell)
        if other.strip()
    ]
    if not pairs:
        raise BadFileError("it needs two columns: a term, and another way of saying or spelling it")
    return pairs
