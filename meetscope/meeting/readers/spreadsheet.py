"""Transcripts as CSV or TSV, with the columns in any order and spelling."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.assemble import Cue
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.clocks import is_late, scaled, unit_of
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import moment
from meetscope.meeting.readers.table import Table, find_table
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import find_date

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
_OF_TALK = re.compile(r"text|transcri|utter|sentence|speech|dialog|caption|word", re.IGNORECASE)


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
    if not any(":" in cell for cell in cells):
        cues = scaled(cues, unit_of(cues, table.headings["start"]))
    timing = Timing.CUES if any(cue.end is not None for cue in cues) else Timing.STARTS
    first = moment(cells[0]) if cells else None
    is_time_of_day = (
        first is not None and ":" in cells[0] and (first.is_time_of_day or is_late(first.seconds))
    )
    # A log or a timetable has a time and a message too, but no speakers.
    is_doubtful = "speaker" not in table.headings and not _OF_TALK.search(table.headings["text"])
    if sense.is_an_outline(cues) or (
        is_doubtful and not sense.is_talk(cues, is_time_of_day=is_time_of_day)
    ):
        raise UnknownLayoutError("a table of times and text that does not read as talk")
    meeting = sense.meeting_of(cues, timing, is_time_of_day=is_time_of_day)
    return [replace(meeting, date=find_date(cells[0])[0])]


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
    cell = unicodedata.normalize("NFKC", cell).strip("'[]=\"").removesuffix("ms").strip()
    if not cell or cell.lower() in ("na", "n/a", "nan", "null", "none", "-"):
        return None
    # Spaces group digits, and so does any mark before the last: `1.234,5`.
    number = re.sub(rf"[ '\u202f{grouping}]|[,.](?=.*[,.])", "", cell[:40])
    if found := moment(cell if ":" in cell else number):
        return found.seconds
    raise BadFileError(
        f"line {line} has {cell[:40]!r} for a time; write seconds (75.5) or a clock (0:01:15.5)"
    )


def _may_group(mark: str, cell: str) -> bool:
    return mark not in cell or bool(
        re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[^\d{mark}]\d+)?", cell)
    )


def _disorder(cues: list[Cue]) -> int:
    backwards = sum(b.start < a.start for a, b in pairwise(cues))
    return backwards + sum(cue.end is not None and cue.end < cue.start for cue in cues)
