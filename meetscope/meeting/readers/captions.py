"""Timed cues: WebVTT (Zoom, Teams, Webex, YouTube), SRT, SBV and Teams' old Word layout."""

import re
from collections.abc import Collection
from itertools import pairwise

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.assemble import Cue, Interval, spread_words
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.clocks import is_late
from meetscope.meeting.readers.cue_speakers import WEBEX, WORD_STAMP, Block, plain, turns_in
from meetscope.meeting.readers.front_matter import with_front_matter
from meetscope.meeting.readers.labels import names_among
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import seconds

_STAMP = r"-?\d+(?::-?\d+){1,2}(?:[.,]-?\d+)?"
_ARROW = re.compile(rf"\[?({_STAMP})\s*(?:--?|[–—])>\s*({_STAMP})(?:\]\s*|\s+|$)(.*)")
_SETTINGS = re.compile(r"(?:\s*[A-Za-z]+\d?:\S+)*+")
_SBV = re.compile(r"(\d+:\d+:\d+\.\d+),(\d+:\d+:\d+\.\d+)()")
_BROKEN_TIMING = re.compile(r"(?=\S*\d:)[^\s>]++(?:(?<=--)|\s++--)>.*")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_UNPADDED = re.compile(r":\d(?!\d)")
_DATA = re.compile(r"\S{1,500}\.(?:jpe?g|png|webp)(?:[#?]\S*)?|\{\s*\".*\}")
_TEAMS = re.compile(r"([0-9a-f-]{36}/\d+)-\d+")


def read(source: Source) -> list[Meeting] | None:
    blocks = _blocks(source.lines)
    if not blocks:
        return None
    has_word_times = WORD_STAMP.search(source.text) is not None
    if any(len(block.lines) > 1 for block in blocks) and _is_rolling(blocks):
        _drop_repeats(blocks)
    cues = _join_teams_parts(_cues(blocks, source))
    if cues and _are_for_a_player(blocks, cues):
        raise UnknownLayoutError("cues of chapters or data, not of talk")
    # Subtitles count thousandths from the start. Whole seconds, late in the day, are a clock's.
    is_time_of_day = is_late(blocks[0].start) and not re.search(r"[.,]\d{3}\s*-->", source.text)
    timing = Timing.WORDS if has_word_times else Timing.CUES
    meeting = sense.meeting_of(cues, timing, is_time_of_day=is_time_of_day)
    header = source.text.partition("-->")[0] if "-->" in source.text else ""
    return [with_front_matter(meeting, header.split("\n")[:-1])]


def _are_for_a_player(blocks: list[Block], cues: list[Cue]) -> bool:
    """Chapters and thumbnails come as cues too."""
    are_chapters = not any(cue.speaker for cue in cues) and sense.is_an_outline(cues)
    return are_chapters or all(_DATA.fullmatch(" ".join(block.lines)) for block in blocks)


def _blocks(lines: list[str]) -> list[Block]:
    timing_line = _ARROW if any(_ARROW.fullmatch(line) for line in lines) else _SBV
    timings = {n: match for n, line in enumerate(lines) if (match := timing_line.fullmatch(line))}
    if not timings:
        return []
    # Old Teams files pad nothing: `0:0:10.20` is 10 s and 20 ms.
    unpadded = any(_UNPADDED.search(f"{match[1]} {match[2]}") for match in timings.values())
    identifiers = _identifiers(lines, timings)
    headings = set(identifiers.values())
    # A cue's number may stand above its name.
    headings |= {n - 1 for n in headings if n > 1 and lines[n - 1].isdecimal() and not lines[n - 2]}
    blocks: list[Block] = []
    in_comment = False
    for number, line in enumerate(lines):
        after_blank = number == 0 or not lines[number - 1]
        if match := timings.get(number):
            start, end = (_seconds(stamp, unpadded) for stamp in match.group(1, 2))
            identifier = lines[identifiers[number]] if number in identifiers else ""
            blocks.append(
                Block(start, end, identifier, [] if _SETTINGS.fullmatch(match[3]) else [match[3]])
            )
            in_comment = False
        elif "-->" in line and _BROKEN_TIMING.fullmatch(line):
            raise BadFileError(f"line {number + 1} is not a valid time range: {line[:60]!r}")
        elif not line:
            in_comment = False
        elif in_comment or (after_blank and _COMMENT.match(line)):
            in_comment = True
        elif blocks and number not in headings:
            blocks[-1].lines.append(line)
    return blocks


def _identifiers(lines: list[str], timings: Collection[int]) -> dict[int, int]:
    """For each time range, the line above it that is its own, and not the last cue's text."""
    known = {n: n - 1 for n in timings if n and n - 1 not in timings and _names_cue(lines, n - 1)}
    # Names that head their cues may follow the last cue's talk at once, or stand a line apart.
    above = {n: n - 1 if lines[n - 1] else n - 2 for n in timings if n and n not in known}
    others = {n: line for n, line in above.items() if _follows_talk(lines, line, timings)}
    names = names_among([lines[line] for line in (known | others).values()] if others else [])
    are_headed = names.total() > 0.8 * len(timings) and len(names) < names.total()
    return known | others if are_headed else known


def _follows_talk(lines: list[str], number: int, timings: Collection[int]) -> bool:
    """Or opens the file: it is not all that the last cue says."""
    previous = number - 1 if number > 0 and lines[number - 1] else number - 2
    return number >= 0 and number not in timings and previous not in timings


def _names_cue(lines: list[str], number: int) -> bool:
    after_blank = number == 0 or not lines[number - 1]
    line = lines[number]
    is_known = line.isdecimal() or WEBEX.fullmatch(line) or _TEAMS.fullmatch(line)
    return bool(line and (is_known or (after_blank and "<" not in line)))


def _seconds(stamp: str, unpadded: bool) -> float:
    if "-" in stamp:
        return 0.0
    whole, _, fraction = stamp.replace(",", ".").partition(".")
    return seconds(whole) + int(fraction or 0) / 1000 if unpadded else seconds(stamp)


def _is_rolling(blocks: list[Block]) -> bool:
    """YouTube shows each line again above the next one."""
    repeats = [
        b
        for a, b in pairwise(blocks)
        if a.lines and b.lines and plain(a.lines[-1]) == plain(b.lines[0])
    ]
    return len(repeats) > 0.3 * len(blocks) and any(len(block.lines) > 1 for block in repeats)


def _drop_repeats(blocks: list[Block]) -> None:
    shown = ""
    for block in blocks:
        last = plain(block.lines[-1]) if block.lines else shown
        if block.lines and plain(block.lines[0]) == shown and not WORD_STAMP.search(block.lines[0]):
            del block.lines[0]
        shown = last


def _cues(blocks: list[Block], source: Source) -> list[tuple[str, Cue]]:
    """Each block's cues, with its identifier."""
    cues = []
    for block, turns in zip(blocks, turns_in(blocks, source.text), strict=True):
        start, total = block.start, sum(len(text) for _, text in turns) or 1
        for speaker, text in turns:
            end = start + (block.end - block.start) * len(text) / total
            cue = Cue(start, end, speaker, plain(text), _word_times(text, start, end))
            cues.append((block.identifier, cue))
            start = max(start, end)
    return cues


def _word_times(text: str, start: float, end: float) -> list[Interval] | None:
    pieces = WORD_STAMP.split(text)
    if len(pieces) == 1:
        return None
    edges = pairwise([start, *map(seconds, pieces[1::2]), end])
    return [
        time
        for piece, (begin, finish) in zip(pieces[::2], edges, strict=True)
        for time in spread_words(plain(piece), begin, finish)
    ]


def _join_teams_parts(cues: list[tuple[str, Cue]]) -> list[Cue]:
    """Teams splits an utterance over `id-0`, `id-1`, with other people's cues between them."""
    utterances: dict[object, list[Cue]] = {}
    for number, (identifier, cue) in enumerate(cues):
        key = match[1] if (match := _TEAMS.fullmatch(identifier)) else number
        utterances.setdefault((key, cue.speaker), []).append(cue)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in utterances.values()]


def _joined(parts: list[Cue]) -> Cue:
    parts = sorted(parts, key=lambda part: part.start)
    times = [t for part in parts for t in spread_words(part.text, part.start, part.end or 0)]
    text = " ".join(part.text for part in parts)
    return Cue(parts[0].start, parts[-1].end, parts[0].speaker, text, times)
