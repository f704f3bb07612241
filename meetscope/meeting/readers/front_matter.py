"""What stands above the talk in a document: a title, a date, a link, perhaps notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from meetscope.meeting.record import Meeting
from meetscope.times import find_date

_RECORDING_LINK = re.compile(
    r"https?://(?:(?:www\.|m\.)?youtube\.com/(?:watch|live)|youtu\.be/|(?:player\.)?vimeo\.com/"
    r"|[^\s<>\"')\]]+\.(?:mp3|mp4|m4a|webm|ogg|wav)\b)[^\s<>\"')\]]*"
)
_NOTES_HEADING = re.compile(r"(?:📝 )?(?:summary|notes|details|(?:suggested )?next steps)", re.I)
_MARKDOWN = re.compile(r"^#+\s+|\*\*|\{#[^}]*\}|\\(?=[^\w\s])")


def without_markdown(line: str) -> str:
    return _MARKDOWN.sub("", line).strip()


def recording_link(text: str) -> str:
    match = _RECORDING_LINK.search(text)
    return match[0].rstrip(".,") if match else ""


def with_front_matter(meeting: Meeting, lines: Sequence[str]) -> Meeting:
    lines = [line for line in lines if line]
    dates = [date for line in lines if len(line) < 120 and (date := find_date(line)[0])]
    titles = [m[1] for line in lines if (m := re.fullmatch(r"(.+) [-–] Transcript", line))]
    titles += [m[1] for line in lines if (m := re.fullmatch(r"(.+)-\d{8}_\d{6}(?:UTC)?-.+", line))]
    title = re.sub(r"\(\s*\)", "", find_date(titles[0])[1]).strip(" -") if titles else ""
    first_note = next((n for n, line in enumerate(lines) if _NOTES_HEADING.fullmatch(line)), None)
    notes = [] if first_note is None else lines[first_note:]
    while notes and (notes[-1].endswith("Transcript") or _is_bare_date(notes[-1])):
        notes.pop()
    return replace(
        meeting,
        title=title,
        date=dates[0] if dates else None,
        url=recording_link("\n".join(lines)),
        notes="\n".join(notes),
    )


def _is_bare_date(line: str) -> bool:
    date, rest = find_date(line)
    return date is not None and not rest.strip()
