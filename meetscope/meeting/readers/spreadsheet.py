"""Transcripts as CSV or TSV, with the columns in any order and spelling."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise
from statistics import median

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue, assemble, speaking_time
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.table import Table, find_table
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import seconds, since_first

_COLUMNS = {
    "start": "start starttime begin begintime starts from onset tstart starttimecode timestamp "
    "timecode time offset beginn anfang debut inicio",
    "end": "end endtime stop stoptime ends to finish tend endtimecode ende fin",
    "length": "duration length dur dauer",
    "speaker": "speaker speakername speakerlabel speakerid participant who name person talker "
    "sprecher locuteur hablante",
    "text": "text transcript transcription content utterance sentence speech dialogue caption "
    "words word line said message texte texto",
}
_TIME_OF_DAY = re.compile(r"(?:[\d/.-]{8,10}[T ])?(\d{1,2}):([\d:.,]+) ?([AP]M)?Z?", re.IGNORECASE)


def read(source: Source) -> list[Meeting] | None:
    table = find_table(source, _COLUMNS, lambda found: "start" in found and "text" in found)
    if table is None:
        return None
    # A row of totals or a footer has neither a time nor anything said.
    rows = {n: row for n, row in table.rows.items() if row["text"] or row["start"][:1].isdigit()}
    table = replace(table, rows=rows)
    cells = [row[c] for row in rows.values() for c in ("start", "end") if row.get(c)]
    # `3,200` is 3.2 or 3200: whichever the other cells allow, and puts the rows in order.
    groupings = [
        g for g in ",." if any(g in c for c in cells) and all(_may_group(g, c) for c in cells)
    ]
    cues = min((_cues(table, grouping) for grouping in ["", *groupings]), key=_disorder)
    if cues and not any(":" in cell for cell in cells) and _in_milliseconds(table, cues):
        cues = [replace(c, start=c.start / 1000, end=c.end and c.end / 1000) for c in cues]

    timing = Timing.CUES if any(cue.end is not None for cue in cues) else Timing.STARTS
    if not cues or cues[0].start < 6 * 3600 or ":" not in cells[0]:
        return [assemble(cues, timing)]
    starts = since_first([cue.start for cue in cues])
    rebased = [
        replace(cue, start=start, end=cue.end and start + cue.end - cue.start)
        for cue, start in zip(cues, starts, strict=True)
    ]
    return [replace(assemble(rebased, timing), clock=cues[0].start)]


def _cues(table: Table, grouping: str) -> list[Cue]:
    cues: list[Cue] = []
    for line, row in table.rows.items():
        start, end, length = (
            _time(row.get(c, ""), line, grouping) for c in ("start", "end", "length")
        )
        if start is None and not cues:
            raise BadFileError(f"line {line} has no start time")
        if start is None:
            start = cues[-1].end or cues[-1].start
        if end is None and length is not None:
            end = start + length
        cues.append(Cue(start, end, _unguarded(row.get("speaker", "")), _unguarded(row["text"])))
    return cues


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return re.sub(r"^'(?='*[=+@-])", "", cell)


def _time(cell: str, line: int, grouping: str) -> float | None:
    cell = (
        unicodedata.normalize("NFKC", cell)
        .strip("'[]=\"")
        .removesuffix("ms")
        .removesuffix("s")
        .strip()
    )
    if not cell or cell.lower() in ("na", "n/a", "nan", "null", "none", "-"):
        return None
    if (match := _TIME_OF_DAY.fullmatch(cell)) and match[2].count(":") < 2:
        hours = int(match[1]) % 12 + 12 * (match[3].upper() == "PM") if match[3] else match[1]
        cell = f"{hours}:{match[2]}" + (":00" if match[3] and ":" not in match[2] else "")
    # Spaces group digits, and so does any mark before the last: `1.234,5`.
    number = re.sub(rf"[ '\u202f{grouping}]|[,.](?=.*[,.])", "", cell)
    try:
        if number.count(":") > 2:
            raise ValueError(number)
        return seconds(number)
    except ValueError:
        raise BadFileError(
            f"line {line} has {cell[:40]!r} for a time; write seconds (75.5) or a clock (0:01:15.5)"
        ) from None


def _may_group(mark: str, cell: str) -> bool:
    return mark not in cell or bool(
        re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[^\d{mark}]\d+)?", cell)
    )


def _disorder(cues: list[Cue]) -> int:
    backwards = sum(b.start < a.start for a, b in pairwise(cues))
    return backwards + sum(cue.end is not None and cue.end < cue.start for cue in cues)


def _in_milliseconds(table: Table, cues: list[Cue]) -> bool:
    """Whisper's TSV does not say so, but nobody takes 2,500 seconds over six words."""
    if re.search(r"(?:\b|_|(?<=[a-z])(?=M))(?i:ms|msec|milli)", table.headings["start"]):
        return True
    ends = [
        cue.end or following.start
        for cue, following in zip(cues, [*cues[1:], cues[-1]], strict=True)
    ]
    paces = [
        (end - cue.start) / speaking_time(cue.text)
        for cue, end in zip(cues, ends, strict=True)
        if end > cue.start
    ]
    return bool(paces) and median(paces) > 100
