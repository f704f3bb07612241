"""Speech research formats: RTTM, STM and CTM. One file can hold several recordings."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue, assemble
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.words import Word, utterances_of
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import seconds

_NUMBER = r"\d+(?:[.,]\d*)?(?:e-?\d+)?"
_CHANNEL = r"(?:\d{1,2}|[A-Za-z]|NA|<NA>)"
_RTTM = re.compile(
    rf"SPEAKER\s+(?P<name>\S+)\s+\S+\s+(?P<start>{_NUMBER})\s+(?P<length>{_NUMBER})"
    r"\s+\S+\s+\S+\s+(?P<speaker>\S+).*"
)
_OTHER_RTTM_ROW = re.compile(r"(?:SPKR-INFO|LEXEME|NON-LEX|NON-SPEECH|SEGMENT|NOSCORE|SU|IP|CB)\s")
_CTM = re.compile(
    rf"(?P<name>\S+)\s+(?P<channel>{_CHANNEL})\s+(?P<start>{_NUMBER})\s+(?P<length>{_NUMBER})"
    rf"\s+(?P<word>\S+)(?:\s+(?:-?{_NUMBER}|NA)(?:\s+lex\s+(?P<speaker>\S+))?)?"
)
_STM = re.compile(
    rf"(?P<name>\S+)\s+{_CHANNEL}\s+(?P<speaker>\S+)\s+(?P<start>{_NUMBER})\s+(?P<end>{_NUMBER})"
    r"(?:\s+<[^<>]*,[^<>]*>|\s+<NA>)?(?:\s+(?P<text>.*))?"
)
Rows = list[re.Match[str]]


def read(source: Source) -> list[Meeting] | None:
    lines = {
        number: line
        for number, line in enumerate(source.lines, 1)
        if line and not line.startswith((";", "#")) and not _OTHER_RTTM_ROW.match(line)
    }
    opening = list(lines.values())[:50]
    layouts: dict[re.Pattern[str], Callable[[Rows], Meeting]] = {
        _RTTM: _rttm,
        _CTM: _ctm,
        _STM: _stm,
    }
    for layout, build in layouts.items():
        if sum(bool(layout.fullmatch(line)) for line in opening) <= 0.6 * len(opening):
            continue
        # A table of numbers would fit too.
        if layout is not _RTTM and not any(re.search(r"\s[^\W\d]", line) for line in opening):
            continue
        recordings: defaultdict[str, Rows] = defaultdict(list)
        for number, line in lines.items():
            if row := layout.fullmatch(line):
                recordings[row["name"]].append(row)
            elif recordings:
                raise BadFileError(f"line {number} does not fit the others: {line[:60]!r}")
        return named_if_several({name: build(rows) for name, rows in recordings.items()})
    return None


def named_if_several(meetings: Mapping[str, Meeting]) -> list[Meeting]:
    """A file's only meeting is named after the file, like any other."""
    if len(meetings) == 1:
        return list(meetings.values())
    return [replace(meeting, title=name) for name, meeting in meetings.items()]


def _times(row: re.Match[str]) -> tuple[float, float]:
    return seconds(row["start"]), seconds(row["start"]) + seconds(row["length"])


def _rttm(rows: Rows) -> Meeting:
    return assemble([Cue(*_times(row), row["speaker"], "") for row in rows], Timing.CUES)


def _ctm(rows: Rows) -> Meeting:
    several_channels = len({row["channel"] for row in rows}) > 1
    words = [
        Word(
            row["word"],
            *_times(row),
            row["speaker"] or (f"Channel {row['channel']}" if several_channels else None),
        )
        for row in rows
    ]
    return assemble(utterances_of(sorted(words, key=lambda word: word.start or 0)), Timing.WORDS)


def _stm(rows: Rows) -> Meeting:
    cues = [
        Cue(seconds(row["start"]), seconds(row["end"]), row["speaker"], row["text"] or "")
        for row in rows
        if (row["text"] or "").lower() != "ignore_time_segment_in_scoring"
    ]
    return assemble(cues, Timing.CUES)
