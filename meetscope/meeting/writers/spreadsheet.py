"""CSV that opens safely in a spreadsheet."""

import csv
import io
import re

from meetscope.meeting.assemble import cues_of
from meetscope.meeting.record import Meeting


def as_csv(meeting: Meeting) -> str:
    # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
    text = io.StringIO("\ufeff")
    text.seek(1)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["start", "end", "speaker", "text"])
    writer.writerows(
        (c.start, c.end, _guarded(c.speaker or ""), _guarded(c.text)) for c in cues_of(meeting)
    )
    return text.getvalue()


def _guarded(cell: str) -> str:
    """A leading apostrophe keeps text from being run as a formula."""
    return f"'{cell}" if re.match(r"'*[=+@-]", cell) else cell
