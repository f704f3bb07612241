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
    rf"{_TIME}\s+From\s+(?P<author>.{{1,120}}?)(?:\s+[Tt]o\s+.{{1,120}}?)?\s*:(?:\s|$)(?P<text>.*)"
)
# These two could as well be captions: only the file's name tells.
_PLAIN = re.compile(rf"{_TIME}\s+(?P<author>.{{1,120}}?):\s(?P<text>.*)")
_MEET = re.compile(rf"{_TIME}\.\d+,[\d:.]+(?P<author>)(?P<text>)")
_CHAT_NAME = re.compile(r"(?:^|[-_.] ?|new)chat(?: transcript)?(?: \(\d+\))?$", re.IGNORECASE)


def read(source: Source) -> Chat | None:
    opening = [line for line in source.lines[:40] if line][:5]
    layouts = [_LOCAL, _CLOUD, *([_PLAIN, _MEET] if _CHAT_NAME.search(source.path.stem) else [])]
    layout = next((p for p in layouts if any(p.fullmatch(line) for line in opening)), None)
    if layout is None:
        return None
    entries: list[tuple[float, str, list[str]]] = []
    for line in source.lines:
        if match := layout.fullmatch(line):
            entries.append((seconds(match["time"]), match["author"], [match["text"]]))
        elif entries:
            entries[-1][2].append(line)
    messages = []
    for time, author, lines in entries:
        text = "\n".join(filter(None, map(tidy, lines)))
        label, text = (author, text) if author else split_label(text)
        messages.append(Message(time, tidy(label or ""), text))
    return Chat(tuple(messages), by_wall_clock=layout is _LOCAL)
