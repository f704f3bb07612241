"""Chat logs, as Zoom, Webex and Google Meet save them in any language."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from meetscope.meeting.assemble import tidy
from meetscope.meeting.readers.addressing import Addressing
from meetscope.meeting.readers.clocks import is_late
from meetscope.meeting.readers.labels import split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import Stamp, opening_stamp, stamps_in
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
    first_lines = [line for line in source.lines[:40] if line][:15]
    opening = _split(first_lines, _saved)
    is_cloud = all(
        _CLOUD.fullmatch(entry.lines[0], entry.stamp.span[1])
        and entry.stamp.written.count(":") == 2
        for entry in opening[:3]
    )
    is_named_so = _CHAT_NAME.search(source.path.stem[-100:])
    if opening and (is_cloud or is_named_so or _are_addressed(opening)):
        return _split(source.lines, _saved)
    is_pasted = source.suffix != ".vtt" and _are_addressed(_split(first_lines, _pasted))
    return _split(source.lines, _pasted) if is_pasted else []


def _are_addressed(entries: Sequence[_Entry]) -> bool:
    return Addressing([entry.who for entry in entries]).is_used


def _split(lines: Sequence[str], read_heading: Callable[[str, str], _Entry | None]) -> list[_Entry]:
    entries: list[_Entry] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        entry = read_heading(line, following)
        # A message may quote a time, but hardly in the log's own way.
        is_alike = entry and (not entries or entry.stamp.shape == entries[0].stamp.shape)
        if entry and is_alike and not entry.stamp.is_spelled:
            entries.append(entry)
        elif entries:
            entries[-1].texts.append(line if entries[-1].texts else split_label(line)[1])
            entries[-1].lines.append(line)
    return entries


def _saved(line: str, following: str) -> _Entry | None:
    """`10:02:05 From Ana to Everyone:`"""
    if not (stamp := opening_stamp(line)):
        return None
    rest = line[stamp.span[1] :]
    if heading := _HEADING.fullmatch(rest):
        return _Entry(stamp, heading["who"].lstrip("- "), [heading["text"]], [line])
    # Meet saves chat as subtitles, with the author on the next line.
    is_a_cue = stamp.end is not None and not rest
    return _Entry(stamp, split_label(following)[0] or "", [], [line]) if is_a_cue else None


def _pasted(line: str, _following: str) -> _Entry | None:
    """`Ana to Everyone 10:02 AM`, as the chat window shows it."""
    stamps = stamps_in(line) if len(line) < 240 else []
    if (
        not stamps
        or stamps[-1].span[1] < len(line)
        or not (who := line[: stamps[-1].span[0]].strip(" :\t"))
    ):
        return None
    return _Entry(stamps[-1], who, [""], [line])
