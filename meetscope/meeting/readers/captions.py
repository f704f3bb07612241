"""Timed cues: WebVTT (Zoom, Teams, Webex, YouTube), SRT, SBV and Teams' old Word layout."""

import html
import re
from dataclasses import dataclass, field
from itertools import pairwise

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue, Interval, assemble, spread_words
from meetscope.meeting.readers.front_matter import with_front_matter
from meetscope.meeting.readers.labels import looks_like_a_name, speaker_labels, split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import seconds

_STAMP = r"-?\d+(?::-?\d+){1,2}(?:[.,]-?\d+)?"
_ARROW = re.compile(rf"\[?({_STAMP})\s*(?:--?|[–—])>\s*({_STAMP})(?:\]\s*(.*)|\s.*)?")
_SBV = re.compile(r"(\d+:\d+:\d+\.\d+),(\d+:\d+:\d+\.\d+)()")
_BROKEN_TIMING = re.compile(r"(?=\S*\d:)[^\s>]++(?:(?<=--)|\s++--)>.*")
_IDENTIFIER = re.compile(r'\d+|\d+ "(?P<webex>.*)" \(\d+\)|(?P<teams>[0-9a-f-]{36}/\d+)-\d+')
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>", re.IGNORECASE)
_WORD_STAMP = re.compile(r"<(\d+(?::\d+){1,2}\.\d+)>")
_MARKUP = re.compile(
    r"</?(?:[biuvc]|ruby|rt)(?:\.[^\s<>]*)?>|</?(?:font|lang)\b[^<>]*>|\{\\[^{}]*\}", re.IGNORECASE
)


@dataclass(slots=True)
class _Block:
    start: float
    end: float
    identifier: str = ""
    lines: list[str] = field(default_factory=list)


def read(source: Source) -> list[Meeting] | None:
    blocks = _blocks(source.lines)
    if not blocks:
        return None
    has_word_times = _WORD_STAMP.search(source.text) is not None
    if _is_rolling(blocks):
        _drop_repeats(blocks)
    blocks = [b for b in blocks if b.lines or _identifier_part(b.identifier, "webex")]
    cues = _join_teams_parts(_cues(blocks, source))
    meeting = assemble(cues, Timing.WORDS if has_word_times else Timing.CUES)
    header = source.text.partition("-->")[0] if "-->" in source.text else ""
    return [with_front_matter(meeting, header.split("\n")[:-1])]


def _blocks(lines: list[str]) -> list[_Block]:
    timing_line = _ARROW if any(_ARROW.fullmatch(line) for line in lines) else _SBV
    timings = {n: match for n, line in enumerate(lines) if (match := timing_line.fullmatch(line))}
    if not timings:
        return []
    # Old Teams files pad nothing: `0:0:10.20` is 10 s and 20 ms.
    unpadded = any(re.search(r":\d(?!\d)", match[1] + " " + match[2]) for match in timings.values())
    blocks: list[_Block] = []
    in_comment = False
    for number, line in enumerate(lines):
        after_blank = number == 0 or not lines[number - 1]
        if match := timings.get(number):
            start, end = (_seconds(stamp, unpadded) for stamp in match.group(1, 2))
            identifier = lines[number - 1] if number and _names_cue(lines, number - 1) else ""
            blocks.append(_Block(start, end, identifier, [match[3]] if match[3] else []))
            in_comment = False
        elif _BROKEN_TIMING.fullmatch(line):
            raise BadFileError(f"line {number + 1} is not a valid time range: {line[:60]!r}")
        elif not line:
            in_comment = False
        elif in_comment or (after_blank and re.match(r"(?:NOTE|STYLE|REGION)(?:\s|$)", line)):
            in_comment = True
        elif blocks and not (number + 1 in timings and _names_cue(lines, number)):
            blocks[-1].lines.append(line)
    return blocks


def _names_cue(lines: list[str], number: int) -> bool:
    """Whether the line above a time range is that cue's identifier, not the last cue's text."""
    after_blank = number == 0 or not lines[number - 1]
    line = lines[number]
    return bool(line) and (bool(_IDENTIFIER.fullmatch(line)) or (after_blank and "<" not in line))


def _seconds(stamp: str, unpadded: bool) -> float:
    if "-" in stamp:
        return 0.0
    whole, _, fraction = stamp.replace(",", ".").partition(".")
    return seconds(whole) + int(fraction or 0) / 1000 if unpadded else seconds(stamp)


def _plain(line: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", _WORD_STAMP.sub("", line))).split())


def _is_rolling(blocks: list[_Block]) -> bool:
    """YouTube shows each line again above the next one."""
    repeats = [
        b
        for a, b in pairwise(blocks)
        if a.lines and b.lines and _plain(a.lines[-1]) == _plain(b.lines[0])
    ]
    return len(repeats) > 0.3 * len(blocks) and any(len(block.lines) > 1 for block in repeats)


def _drop_repeats(blocks: list[_Block]) -> None:
    shown = ""
    for block in blocks:
        last = _plain(block.lines[-1]) if block.lines else shown
        if (
            block.lines
            and _plain(block.lines[0]) == shown
            and not _WORD_STAMP.search(block.lines[0])
        ):
            del block.lines[0]
        shown = last


def _cues(blocks: list[_Block], source: Source) -> list[tuple[str, Cue]]:
    """Each block's cues, with its identifier. A block has several when several people speak."""
    if _VOICE.search(source.text):
        voices = [_by_voice_tags(block) for block in blocks]
    elif any(_identifier_part(block.identifier, "webex") for block in blocks):
        voices = [[(_identifier_part(b.identifier, "webex"), " ".join(b.lines))] for b in blocks]
    elif _names_stand_alone(blocks, source):
        voices = [[(block.lines[0], " ".join(block.lines[1:]))] for block in blocks]
    else:
        voices = _by_labels(blocks, is_webvtt=source.text.lstrip().startswith("WEBVTT"))

    cues = []
    for block, turns in zip(blocks, voices, strict=True):
        start, total = block.start, sum(len(text) for _, text in turns) or 1
        for speaker, text in turns:
            end = start + (block.end - block.start) * len(text) / total
            cue = Cue(start, end, speaker, _plain(text), _word_times(text, start, end))
            cues.append((block.identifier, cue))
            start = max(start, end)
    return cues


Turns = list[tuple[str | None, str]]


def _by_voice_tags(block: _Block) -> Turns:
    untagged, *tagged = _VOICE.split(" ".join(block.lines))
    turns: Turns = [(None, untagged)] if _plain(untagged) else []
    return turns + [
        (html.unescape(n), text) for n, text in zip(tagged[::2], tagged[1::2], strict=True)
    ]


def _identifier_part(identifier: str, service: str) -> str | None:
    match = _IDENTIFIER.fullmatch(identifier)
    return match[service] if match else None


def _names_stand_alone(blocks: list[_Block], source: Source) -> bool:
    """Teams' old Word layout: a time range, a name on its own line, then the text."""
    if source.text.startswith("WEBVTT") or any(block.identifier for block in blocks):
        return False
    named = sum(len(block.lines) > 1 and looks_like_a_name(block.lines[0]) for block in blocks)
    return named > 0.8 * len(blocks)


def _by_labels(blocks: list[_Block], *, is_webvtt: bool) -> list[Turns]:
    openings = [_plain(block.lines[0]) for block in blocks]
    names = speaker_labels(openings)
    given = [label for line in openings if (label := split_label(line)[0]) in names]
    # Subtitles name a speaker only at a change. Zoom names every cue, so there no name is nobody.
    repeated = sum(a == b for a, b in pairwise(given)) > 0.2 * len(given)
    carries_over = not repeated and not (is_webvtt and len(given) > 0.7 * len(blocks))

    voices: list[Turns] = []
    speaker = None
    for block in blocks:
        turns: Turns = []
        for line in block.lines:
            label, rest = split_label(_plain(line))
            if label in names or (names and label and " " in label and looks_like_a_name(label)):
                speaker = label
                turns.append(
                    (
                        label,
                        line.partition(":")[2] if _WORD_STAMP.search(line) else html.escape(rest),
                    )
                )
            elif turns:
                turns[-1] = (turns[-1][0], f"{turns[-1][1]} {line}")
            else:
                turns.append((speaker if carries_over else None, line))
        voices.append(turns)
    return voices


def _word_times(text: str, start: float, end: float) -> list[Interval] | None:
    pieces = _WORD_STAMP.split(text)
    if len(pieces) == 1:
        return None
    edges = pairwise([start, *map(seconds, pieces[1::2]), end])
    return [
        time
        for piece, (begin, finish) in zip(pieces[::2], edges, strict=True)
        for time in spread_words(_plain(piece), begin, finish)
    ]


def _join_teams_parts(cues: list[tuple[str, Cue]]) -> list[Cue]:
    """Teams splits an utterance over `id-0`, `id-1`, with other people's cues between them."""
    utterances: dict[object, list[Cue]] = {}
    for number, (identifier, cue) in enumerate(cues):
        key = _identifier_part(identifier, "teams") or number
        utterances.setdefault((key, cue.speaker), []).append(cue)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in utterances.values()]


def _joined(parts: list[Cue]) -> Cue:
    parts = sorted(parts, key=lambda part: part.start)
    times = [t for part in parts for t in spread_words(part.text, part.start, part.end or 0)]
    text = " ".join(part.text for part in parts)
    return Cue(parts[0].start, parts[-1].end, parts[0].speaker, text, times)
