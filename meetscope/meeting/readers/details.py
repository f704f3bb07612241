"""A spreadsheet of meeting details: file, title, date, series, URL and offset."""

import re
from dataclasses import dataclass

from meetscope.errors import MAX_HOURS, BadFileError
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import moment
from meetscope.meeting.readers.table import find_table
from meetscope.meeting.record import LINK
from meetscope.times import parse_date

_COLUMNS = {
    "file": "file filename filepath path transcript transcriptfile",
    "title": "title meetingtitle meeting name topic",
    "date": "date meetingdate day when",
    "series": "series seriesname group",
    "url": "url link recordingurl recordinglink videourl recording video youtube",
    "offset": "offset urloffset",
}


@dataclass(frozen=True)
class Details:
    """Empty fields leave the meeting's own as they are."""

    file: str
    title: str
    date: str
    series: str
    url: str
    offset: float


@dataclass(frozen=True)
class DetailsSheet:
    rows: tuple[Details, ...]
    problems: tuple[str, ...] = ()
    """The cells that could not be used. The rest of their rows is."""


def read(source: Source) -> DetailsSheet | None:
    table = find_table(source, _COLUMNS, lambda found: "file" in found and len(found) > 1)
    if table is None:
        return None
    rows, problems = [], []
    for line, cells in table.rows.items():
        row = dict.fromkeys(_COLUMNS, "") | cells
        for column, check in (("date", parse_date), ("offset", _offset), ("url", _url)):
            try:
                row[column] = row[column] and check(row[column])
            except BadFileError as error:
                problems.append(f"line {line}, {column}: {error}")
                row[column] = ""
        file, offset = row.pop("file").replace("\\", "/"), float(row.pop("offset") or 0)
        if file:
            rows.append(Details(file=file, offset=offset, **row))
        else:
            problems.append(f"line {line}, which names no file")
    return DetailsSheet(tuple(rows), tuple(problems))


def _offset(cell: str) -> str:
    time = moment(cell.lstrip("'+-−"))
    if time is None or abs(time.seconds) > MAX_HOURS * 3600:
        raise BadFileError(f"{cell[:40]!r} is not a time; write it as 95 or 1:35")
    return str(-time.seconds if cell.lstrip("'")[0] in "-−" else time.seconds)


def _url(cell: str) -> str:
    link = f"https://{cell}" if re.match(r"(?:[\w-]+\.)+\w+/", cell) else cell
    if not LINK.fullmatch(link):
        raise BadFileError(f"{cell[:40]!r} is not a link; it should begin with https://")
    return link
