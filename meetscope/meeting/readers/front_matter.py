"""What stands around the talk in a document: a title, a date, a link, perhaps notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from meetscope.meeting.readers.sense import is_a_sentence
from meetscope.meeting.record import Meeting
from meetscope.times import MONTH, find_date, is_a_month

ABOUT_TRANSCRIBING = re.compile(
    r"trans[ck]ri|trascri|транскри|расшифров|стенограм|文字起こし|转录|轉錄|스크립트", re.IGNORECASE
)
"""A service's own lines name what it does, by much the same word in most languages."""
_RECORDING_LINK = re.compile(
    r"https?://(?:(?:www\.|m\.)?youtube\.com/(?:watch|live)|youtu\.be/|(?:player\.)?vimeo\.com/"
    r"|[^\s<>\"')\]]{1,500}\.(?:mp3|mp4|m4a|webm|ogg|wav)\b)[^\s<>\"')\]]*"
)
_TITLED = re.compile(
    r"(?P<teams>.+)-\d{8}_\d{6}(?:UTC)?-.+"
    rf"|(?P<title>.+) [-–] (?P<rest>(?P<month>{MONTH}) \d\d?|[^\W\d]+)"
)


def recording_link(text: str) -> str:
    match = _RECORDING_LINK.search(text)
    return match[0].rstrip(".,") if match else ""


def with_front_matter(meeting: Meeting, above: Sequence[str], below: Sequence[str] = ()) -> Meeting:
    short = [line for line in above if 0 < len(line) < 160]
    dates = (find_date(line)[0] for line in short if not is_a_sentence(line))
    return replace(
        meeting,
        title=next(filter(None, map(_title, short)), ""),
        date=next(filter(None, dates), None),
        url=recording_link("\n".join(above)),
        notes="\n".join([*_notes(above), *_notes(below)]),
    )


def _title(line: str) -> str:
    """`Depot - Transcript`, `Depot - March 4` or `Depot-20260304_090200-Meeting Recording`."""
    match = _TITLED.fullmatch(line)
    if not match or not (
        match["teams"]
        or ABOUT_TRANSCRIBING.match(match["rest"])
        or is_a_month(match["month"] or "")
    ):
        return ""
    return re.sub(r"\(\s*\)", "", find_date(match["teams"] or match["title"])[1]).strip(" -")


def _notes(lines: Sequence[str]) -> list[str]:
    """From the heading above the first prose on, less what the service says of itself."""
    lines = [line for line in lines if line and not _is_boilerplate(line)]
    first = next((n for n, line in enumerate(lines) if _is_a_note(line)), None)
    return [] if first is None else lines[max(first - 1, 0) :]


def _is_a_note(line: str) -> bool:
    return is_a_sentence(line) or line.startswith(("- ", "• ")) or line.count(" ") >= 12


def _is_boilerplate(line: str) -> bool:
    if len(line) > 200:
        return False
    date, rest = find_date(line)
    return bool(ABOUT_TRANSCRIBING.search(line)) or (date is not None and not rest.strip())
