"""A spreadsheet of meeting details: file, title, date, series, URL and offset."""

from dataclasses import dataclass

from meetscope.errors import BadFileError
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.table import find_table
from meetscope.times import parse_date, seconds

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


def read(source: Source) -> DetailsSheet | None:
    table = find_table(source, _COLUMNS, lambda found: "file" in found and len(found) > 1)
    if table is None:
        return None
    rows = []
    for line, row in table.rows.items():
        row = dict.fromkeys(_COLUMNS, "") | row
        try:
            date = row["date"] and parse_date(row["date"])
            offset = seconds(row["offset"] or "0")
        except (BadFileError, ValueError) as error:
            raise BadFileError(f"line {line}: {error}") from error
        if row["file"]:
            file = row["file"].replace("\\", "/")
            rows.append(Details(file, row["title"], date, row["series"], row["url"], offset))
    return DetailsSheet(tuple(rows))
