"""A document's lines without the marks that only format them."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from meetscope.meeting.readers.labels import TIME
from meetscope.meeting.readers.sense import is_a_sentence
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import moment

_LONGEST_TITLE = 80
_RULE = re.compile(r"[-=_*|:+─━ ]{3,}")
_MARKS = re.compile(
    "|".join([
        r"^#+\s+|^[*+>] ",  # headings, bullets and quotations
        r"\*\*|\b__|__\b|`|(?<!\S)[*_@](?=\d)|(?<=[\dsMZ])[*_](?!\S)",  # emphasis
        r"\{#[^{}]*\}|\\(?=[^\w\s])|(?<=\])\((?:https?:|#)[^\s()]*\)",  # anchors, escapes and links
        TIME,
    ])
)  # fmt: skip
_PRINTED_RANGE = re.compile(r"^[a-z]+=(\d\S*) [a-z]+=(?=\d)")
"""`start=4.0s stop=7.5s`"""
_FIELD = re.compile(r"(?P<key>[^\W\d][\w ]{0,20})[:：]\s+(?P<value>.+)")
_USUAL_KEYS = {"Speaker", "Text", "Time", "Timestamp"}


@dataclass(frozen=True)
class SetOff:
    """The plain lines that could be titles."""

    headings: set[str]
    paragraphs: set[str]
    """Of one short line."""


def plain_lines(source: Source) -> list[str]:
    """None of them empty. A tab is left between cells, and where bold type ends."""
    lines = source.lines
    if source.suffix == ".csv":
        delimiter = max(",;", key=source.text.count)
        lines = [
            "\t".join(cells).replace("\n", " ") for cells in csv.reader(lines, delimiter=delimiter)
        ]
    return _without_field_names(list(filter(None, map(_plain, lines))))


def set_off_lines(source: Source) -> SetOff:
    lines = ["", *source.lines, ""]
    headings, paragraphs = set(), set()
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        if line.startswith("#") or (line and not above and _RULE.fullmatch(below)):
            headings.add(_plain(line))
        elif 0 < len(line) < _LONGEST_TITLE and not above and not below:
            paragraphs.add(_plain(line))
    return SetOff(headings, paragraphs)


def _plain(line: str) -> str:
    if _RULE.fullmatch(line):
        return ""
    line = _PRINTED_RANGE.sub(r"\1 - ", line)
    return _MARKS.sub("", re.sub(r"(?<=[^\s:])\*\* (?=\S)", "\t", line)).strip()


def _without_field_names(lines: list[str]) -> list[str]:
    """A form for each turn, as its values. Its start and its end make a range."""
    fields = [_FIELD.fullmatch(line) for line in lines]
    keys = _keys_of_a_form(fields) or _USUAL_KEYS
    bare: list[str] = []
    for line, field, above in zip(lines, fields, [None, *fields], strict=False):
        if not field or field["key"] not in keys:
            bare.append(line)
        elif above and _is_a_time(above["value"]) and _is_a_time(field["value"]):
            bare[-1] += f" - {field['value']}"
        else:
            bare.append(field["value"])
    return bare


def _keys_of_a_form(fields: Sequence[re.Match[str] | None]) -> set[str]:
    """In any language, they recur alike. One holds only times, and another the talk."""
    values = defaultdict(list)
    for field in filter(None, fields):
        values[field["key"]].append(field["value"])
    turns = max(map(len, values.values()), default=0)
    form = {key: own for key, own in values.items() if len(own) == turns > 1}
    timed = sum(all(map(_is_a_time, own)) for own in form.values())
    has_the_talk = turns * len(form) > 0.9 * len(fields) or any(
        sum(map(is_a_sentence, own)) > 0.5 * turns for own in form.values()
    )
    return set(form) if len(form) > 2 and 0 < timed < len(form) and has_the_talk else set()


def _is_a_time(value: str) -> bool:
    return not value.isdecimal() and moment(value.partition(" - ")[0]) is not None
