"""Documents that give each turn a start: Otter, Teams (Word or pasted), Zoom's saved captions."""

import re
from dataclasses import replace

from meetscope.meeting.assemble import Cue, assemble
from meetscope.meeting.readers.front_matter import with_front_matter, without_markdown
from meetscope.meeting.readers.labels import looks_like_a_name, speaker_labels, split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import CLOCK, seconds, since_first

_SPELLED_TIME = r"(?=\d)(?:(\d+) hours? ?)?(?:(\d+) minutes? ?)?(?:(\d+) seconds?)?"
_ZOOM_HEADING = re.compile(r"\[(?P<name>.{1,120})\] (?P<time>\d{1,2}:\d\d:\d\d)")
_HEADING = re.compile(
    rf"(?P<name>\S.{{0,120}}?)(?P<gap>\s+)[(\[]?(?P<time>{CLOCK}|{_SPELLED_TIME})[)\]]?:?"
)
_STAMPED_LINE = re.compile(
    rf"(?:[(\[](?P<elapsed>{CLOCK})[)\]]|(?P<clock>\d{{1,2}}:\d\d:\d\d(?:\.\d+)?))\s+(?:- )?(?P<text>.+)"
)
_NOT_SPEECH = re.compile(
    r"[^.?!]{1,100} (?:(?:joined|left) the meeting|(?:started|stopped) (?:transcription|recording))"
    r"|Transcribed by https?://\S+"
)


def read_headed(source: Source) -> list[Meeting] | None:
    """A line with the name and the time, then paragraphs."""
    lines = [without_markdown(line) for line in source.lines]
    by_wall_clock = any(_ZOOM_HEADING.fullmatch(line) for line in lines)
    headings = _headings(lines, _ZOOM_HEADING if by_wall_clock else _HEADING)
    if not headings:
        return None
    firsts = list(headings)
    cues = []
    for first, last in zip(firsts, [*firsts[1:], len(lines)], strict=True):
        paragraphs = [line for line in lines[first + 1 : last] if not _NOT_SPEECH.fullmatch(line)]
        name, time = headings[first]
        cues.append(Cue(time, None, name, " ".join(paragraphs)))
    # An agenda's times have no talk under them, and its "Lunch 12:30" is nowhere near zero.
    spoken = sum(bool(cue.text.strip()) for cue in cues)
    recurs = len({cue.speaker for cue in cues}) < len(cues)
    if spoken < 0.7 * len(cues) or not (by_wall_clock or recurs or cues[0].start < 300):
        return None
    return [with_front_matter(_assemble(cues, by_wall_clock), lines[: firsts[0]])]


def read_stamped(source: Source) -> list[Meeting] | None:
    """`19:20:21 text` or `[00:07] Name: text`, line after line."""
    stamped = {n: m for n, line in enumerate(source.lines) if (m := _STAMPED_LINE.fullmatch(line))}
    if len(stamped) < max(1, 0.3 * sum(map(bool, source.lines))):
        return None
    names = speaker_labels([match["text"] for match in stamped.values()])
    cues: list[Cue] = []
    for number, line in enumerate(source.lines):
        if match := stamped.get(number):
            label, rest = split_label(match["text"])
            start = seconds(match["elapsed"] or match["clock"])
            cues.append(
                Cue(start, None, *((label, rest) if label in names else (None, match["text"])))
            )
        elif cues:
            cues[-1].text += f" {line}"
    first = min(stamped)
    by_wall_clock = stamped[first]["clock"] is not None and (
        cues[0].start >= 3600 or "closed_caption" in source.path.name
    )
    return [with_front_matter(_assemble(cues, by_wall_clock), source.lines[:first])]


def _headings(lines: list[str], pattern: re.Pattern[str]) -> dict[int, tuple[str, float]]:
    matches = {
        n: m
        for n, line in enumerate(lines)
        if len(line) < 160 and (m := pattern.fullmatch(line)) and _time(m["time"]) is not None
    }
    # Speech can end in a time too ("See you at 10:30"): a heading is set off, or has a name.
    names = {
        match["name"]
        for match in matches.values()
        if pattern is _ZOOM_HEADING
        or (match["gap"] != " " and not match["name"].endswith(":"))
        or (looks_like_a_name(match["name"]) and not re.search(r"\d{4}|:", match["name"]))
    }
    return {
        number: (match["name"], _time(match["time"]) or 0.0)
        for number, match in matches.items()
        if match["name"] in names
    }


def _time(text: str) -> float | None:
    if ":" in text:
        return seconds(text)
    match = re.fullmatch(_SPELLED_TIME, text)
    return seconds(":".join(match.groups("0"))) if match else None


def _assemble(cues: list[Cue], by_wall_clock: bool) -> Meeting:
    if not by_wall_clock:
        return assemble(cues, Timing.STARTS)
    starts = since_first([cue.start for cue in cues])
    rebased = [replace(cue, start=start) for cue, start in zip(cues, starts, strict=True)]
    return replace(assemble(rebased, Timing.STARTS), clock=cues[0].start)
