"""Chat logs, as Zoom, Webex and Google Meet save them in any language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from meetscope.meeting.assemble import tidy
from meetscope.meeting.readers.addressing import Addressing
from meetscope.meeting.readers.clocks import is_late
from meetscope.meeting.readers.labels import split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import Stamp, opening_stamp
from meetscope.meeting.record import Chat, Message

_HEADING = re.compile(r"\s*+(?P<who>[^\t]{1,240}?(?=:\t)|.{1,240}?)(?::(?=\s|$)|：)(?P<text>.*)")
_CLOUD = re.compile(r"(?:\t| {2})\s*+[^\t]{1,120}?:(?:\t| {2}|$).*")
_CHAT_NAME = re.compile(
    r"(?:^|[-_.] ?|new)(?:chat|чат|チャット|聊天|채팅)(?: transcript)?(?: \(\d+\))?$", re.IGNORECASE
)


@dataclass(slots=True)
class _Entry:
    stamp: Stamp
    who: str
    """The author, with whatever words the service puts around the name."""
    texts: list[str]
    lines: list[str]
    """As the file has them."""


def read(source: Source) -> Chat | None:
    """Direct messages are counted, and left out."""
    if not (entries := _entries(source)):
        return None
    addressing = Addressing([entry.who for entry in entries])
    messages = [
        Message(entry.stamp.start, tidy(author), "\n".join(filter(None, map(tidy, entry.texts))))
        for entry in entries
        if (author := addressing.public_author(entry.who)) is not None
    ]
    first = entries[0].stamp
    by_wall_clock = addressing.says_from or first.is_time_of_day or is_late(first.start)
    return Chat(tuple(messages), by_wall_clock, len(entries) - len(messages))


def public_part(source: Source) -> bytes:
    """A chat log without its direct messages: what an archive may keep of the file."""
    entries = _entries(source)
    addressing = Addressing([entry.who for entry in entries])
    kept = [entry.lines for entry in entries if addressing.public_author(entry.who) is not None]
    return source.data if len(kept) == len(entries) else "\n".join(map("\n\t".join, kept)).encode()


def _entries(source: Source) -> list[_Entry]:
    """Nothing, unless the file is a chat log."""
    is_named_so = _CHAT_NAME.search(source.path.stem[-100:]) is not None
    opening = _split([line for line in source.lines[:40] if line][:15])
    is_cloud = bool(opening) and all(
        _CLOUD.fullmatch(entry.lines[0], entry.stamp.span[1])
        and entry.stamp.written.count(":") == 2
        for entry in opening[:3]
    )
    if not (
        is_cloud
        or Addressing([entry.who for entry in opening]).is_used
        or (is_named_so and opening)
    ):
        return []
    return _split(source.lines)


def _split(lines: Sequence[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    for n, line in enumerate(lines):
        stamp = opening_stamp(line)
        if stamp and (stamp.is_spelled or (entries and stamp.shape != entries[0].stamp.shape)):
            stamp = None
        rest = line[stamp.span[1] :] if stamp else ""
        if stamp and (heading := _HEADING.fullmatch(rest)):
            entries.append(_Entry(stamp, heading["who"].lstrip("- "), [heading["text"]], [line]))
        elif stamp and stamp.end is not None and not rest and n + 1 < len(lines):
            # Meet saves chat as subtitles, with the author on the next line.
            entries.append(_Entry(stamp, split_label(lines[n + 1])[0] or "", [], [line]))
        elif entries:
            entry = entries[-1]
            entry.texts.append(line if entry.texts else split_label(line)[1])
            entry.lines.append(line)
    return entries
