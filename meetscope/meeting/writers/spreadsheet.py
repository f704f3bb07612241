"""CSV that opens safely in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from meetscope.meeting.assemble import cues_of
from meetscope.meeting.record import Meeting


def as_csv(meeting: Meeting) -> str:
    rows = ((cue.start, cue.end, cue.speaker or "", cue.text) for cue in cues_of(meeting))
    return sheet(["start", "end", "speaker", "text"], rows)


def sheet(headings: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> str:
    # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
    text = io.StringIO("\ufeff")
    text.seek(1)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headings)
    writer.writerows([_guarded(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue()


def _guarded(cell: str) -> str:
    """A leading apostrophe keeps text from being run as a formula."""
    return f"'{cell}" if re.match(r"'*[=+@-]", cell) else cell
