"""A document's lines without the marks that only format them."""

import csv
import re

from meetscope.meeting.readers.labels import TIME
from meetscope.meeting.readers.source import Source

_RULE = re.compile(r"[-=_*|:+─━ ]{3,}")
_MARKS = re.compile(
    "|".join([
        r"^#+\s+|^[*+>] ",  # headings, bullets and quotations
        r"\*\*|\b__|__\b|`|(?<!\S)[*_@](?=\d)|(?<=[\dsMZ])[*_](?!\S)",  # emphasis
        r"\{#[^{}]*\}|\\(?=[^\w\s])|(?<=\])\((?:https?:|#)[^\s()]*\)",  # anchors, escapes and links
        r"^(?:Speaker|Text|Time|Timestamp): (?=\S)",  # a form's fields
        TIME,
    ])
)  # fmt: skip


def plain_lines(source: Source) -> list[str]:
    """None of them empty. A tab is left between cells, and where bold type ends."""
    lines = source.lines
    if source.suffix == ".csv":
        delimiter = max(",;", key=source.text.count)
        lines = [
            "\t".join(cells).replace("\n", " ") for cells in csv.reader(lines, delimiter=delimiter)
        ]
    spaced = (
        re.sub(r"(?<=[^\s:])\*\* (?=\S)", "\t", line) for line in lines if not _RULE.fullmatch(line)
    )
    return [plain for line in spaced if (plain := _MARKS.sub("", line).strip())]
