"""Chat logs, as Zoom and Google Meet save them."""

import re

from meetscope.meeting.assemble import tidy
from meetscope.meeting.readers.labels import split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Chat, Message
from meetscope.times import seconds

_TIME = r"(?:\d{4}-\d\d-\d\d )?(?P<time>\d{1,2}:\d\d:\d\d)"
_CLOUD = re.compile(
    rf"{_TIME}(?:\t| {{2,}})\s*(?P<author>[^\t]{{1,120}}?):(?:\t| {{2,}}|$)(?P<text>.*)"
)
_LOCAL = re.compile(
    rf"{_TIME}\s+From\s+(?P<author>.{{1,120}}?)(?:\s+[Tt]o\s+(?P<recipient>.{{1,120}}?))?\s*:(?:\s|$)(?P<text>.*)"
)
# These two could as well be captions: only the file's name tells.
_PLAIN = re.compile(rf"{_TIME}\s+(?P<author>.{{1,120}}?):\s(?P<text>.*)")
_MEET = re.compile(rf"{_TIME}\.\d+,[\d:.]+(?P<author>)(?P<text>)")
_CHAT_NAME = re.compile(r"(?:^|[-_.] ?|new)chat(?: transcript)?(?: \(\d+\))?$", re.IGNORECASE)
_EVERYONE = re.compile(
    r"every(?:one|body)(?: in (?:the )?meeting)?|all(?: panelists and attendees)?", re.IGNORECASE
)
_SAID_TO_BE_PRIVATE = re.compile(r"\((?:direct message|privately)\)$", re.IGNORECASE)


def read(source: Source) -> Chat | None:
    """Direct messages are counted, and left out."""
    if (layout := _layout(source)) is None:
        return None
    entries = _entries(source, layout)
    messages = []
    for heading, lines in entries:
        if not _is_direct(heading):
            text = "\n".join(filter(None, map(tidy, [heading["text"], *lines])))
            author, text = (heading["author"], text) if heading["author"] else split_label(text)
            messages.append(Message(seconds(heading["time"]), tidy(author or ""), text))
    return Chat(tuple(messages), layout is _LOCAL, len(entries) - len(messages))


def public_part(source: Source) -> bytes:
    """A chat log without its direct messages: what an archive may keep of the file."""
    layout = _layout(source)
    entries = _entries(source, layout) if layout else []
    kept = [(heading[0], *lines) for heading, lines in entries if not _is_direct(heading)]
    return source.data if len(kept) == len(entries) else "\n".join(map("\n\t".join, kept)).encode()


def _layout(source: Source) -> re.Pattern[str] | None:
    opening = [line for line in source.lines[:40] if line][:5]
    layouts = [_LOCAL, _CLOUD, *([_PLAIN, _MEET] if _CHAT_NAME.search(source.path.stem) else [])]
    return next((p for p in layouts if any(p.fullmatch(line) for line in opening)), None)


def _entries(source: Source, layout: re.Pattern[str]) -> list[tuple[re.Match[str], list[str]]]:
    """Each message's first line, and its further lines."""
    entries: list[tuple[re.Match[str], list[str]]] = []
    for line in source.lines:
        if heading := layout.fullmatch(line):
            entries.append((heading, []))
        elif entries:
            entries[-1][1].append(line)
    return entries


def _is_direct(heading: re.Match[str]) -> bool:
    """Whatever is addressed, and not to everyone."""
    recipient = heading.groupdict().get("recipient")
    is_addressed = recipient and not _EVERYONE.fullmatch(recipient)
    return bool(is_addressed or _SAID_TO_BE_PRIVATE.search(heading["author"]))
