"""Transcripts as documents: names, times and talk, in any order and decoration."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue, speaking_time
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.clocks import is_late, scaled
from meetscope.meeting.readers.extent import Row, extent, without_notices
from meetscope.meeting.readers.front_matter import with_front_matter, without_markdown
from meetscope.meeting.readers.labels import ALONE, DECORATION, TIME
from meetscope.meeting.readers.layout import Line, labels_of, timings
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import Stamp, days_apart, stamps_in
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import find_date

_SHORT_TURN = 200
"""Characters. A time inside so little talk places the turn, and does not split it."""


@dataclass(slots=True)
class _Turn:
    speaker: str | None
    stamp: Stamp | None
    texts: list[str] = field(default_factory=list)
    lead: float = 0.0
    """How much of the talk, in seconds, comes before the stamp."""

    @property
    def text(self) -> str:
        return " ".join(self.texts)


@dataclass(frozen=True)
class _Reading:
    """A document, as one guess at its layout has it."""

    cues: list[Cue]
    stamps: list[Stamp]
    is_time_of_day: bool
    timed_lines: int
    above: list[str]
    below: list[str]

    @property
    def fit(self) -> float:
        """How much it explains: lines with a time, and turns of regular speakers."""
        turns = Counter(cue.speaker for cue in self.cues if cue.speaker)
        return self.timed_lines + turns.total() - len(turns) / 2


def read(source: Source) -> list[Meeting] | None:
    plain = list(filter(None, map(without_markdown, source.lines)))
    readings = (_reading(_rows(lines), source) for lines in timings(plain))
    best = max(filter(None, readings), key=lambda reading: reading.fit, default=None)
    if best is None:
        return None
    used = sum(len(cue.text) for cue in best.cues)
    unused = sum(map(len, [*best.above, *best.below]))
    if unused > 10 * used + 1000:
        return None
    _check_order(best.stamps)
    meeting = sense.meeting_of(
        _parts_in_a_row(best.cues),
        _timing(best.cues, best.stamps),
        is_time_of_day=best.is_time_of_day,
        zero=_opening_time(best.above, best.cues[0].start),
        duration=0.0 if best.is_time_of_day else _length(best.below),
    )
    meeting = with_front_matter(meeting, best.above, best.below)
    stamped = find_date(best.stamps[0].written)[0] if best.stamps else None
    remark = meeting.remark
    if unused > used + 2000:
        remark = f"Only {used / (used + unused):.0%} of the file reads as talk; the rest is kept as notes."
    return [replace(meeting, date=meeting.date or stamped, remark=remark)]


def _reading(rows: Sequence[Row], source: Source) -> _Reading | None:
    """None if, read in this way, the document is not talk."""
    begin, end = extent(rows)
    above, below = ([row.plain for row in part] for part in (rows[:begin], rows[end:]))
    talk = without_notices(rows[begin:end])
    times_trail = _times_trail(talk)
    turns = _turns(_times_first(talk) if times_trail else talk)
    cues, stamps = _cues(turns), [turn.stamp for turn in turns if turn.stamp]
    if not stamps:
        is_mostly_named = sum(bool(row.speaker) for row in talk) > 0.3 * len(rows)
        is_talk = is_mostly_named and sense.is_dialogue(cues, turns_each=1 if _length(below) else 2)
        has_times = any(row.stamps for row in rows)
        return _Reading(cues, [], False, 0, above, below) if is_talk and not has_times else None

    is_time_of_day = _by_wall_clock(stamps, source)
    if all(stamp.is_short for stamp in stamps) and _count_hours(cues):
        cues, is_time_of_day = scaled(cues, 60), True
    if times_trail and (stamps[0].bracket == "#" or _fit_as_ends(cues)):
        cues = _as_ends(cues)
    # An agenda's times have no talk under them, and a diary's lie days apart.
    all_times = {stamp.start for row in talk for stamp in row.stamps[:1]}
    if (
        len({stamp.start for stamp in stamps}) < 0.6 * len(all_times)
        or not _are_plainly_times(stamps, cues)
        or days_apart(stamps[0].written, stamps[-1].written)
        or not sense.is_talk(cues, is_time_of_day=is_time_of_day)
    ):
        return None
    return _Reading(
        cues, stamps, is_time_of_day, sum(bool(row.stamps) for row in talk), above, below
    )


def _are_plainly_times(stamps: Sequence[Stamp], cues: Sequence[Cue]) -> bool:
    """A lone date is no ground to call a text timed, nor are a few figures such as "5 s"."""
    if len(stamps) == 1 and stamps[0].start > 600:
        return False
    is_a_clock = re.search(r"[:;：]|^\d\d\.\d\d\.\d\d", stamps[0].written) is not None
    return is_a_clock or len(stamps) >= max(0.9 * len(cues), 3)


def _rows(lines: Sequence[Line]) -> list[Row]:
    labels = labels_of(lines)
    rows = []
    for line in lines:
        speaker, talk = labels.split(line.text)
        if speaker and labels.style is ALONE and line.text.startswith(TIME):
            # `0:04 - Ana Ruiz (Depot)`: services that put the time first add the company.
            speaker = re.sub(r" \([^()]*\)$", "", speaker)
        rows.append(Row(line.plain, speaker, line.stamps, talk))
    return rows


def _times_trail(rows: Sequence[Row]) -> bool:
    """Whether each turn's time comes after its talk."""
    stamped = [n for n, row in enumerate(rows) if row.stamps]
    closing = sum(
        rows[n].talk.rstrip(" .").endswith(TIME)
        and (rows[n].has_talk or (n > 0 and not rows[n].speaker and rows[n - 1].has_talk))
        for n in stamped
    )
    ends_with_one = bool(stamped) and (stamped[-1] == len(rows) - 1 or rows[stamped[0]].has_talk)
    return ends_with_one and closing > 0.8 * len(stamped)


def _times_first(rows: Sequence[Row]) -> list[Row]:
    moved: list[Row] = []
    opening = 0
    for row in rows:
        opening = len(moved) if row.speaker else opening
        moved.append(replace(row, stamps=(), talk=row.talk.replace(TIME, "")))
        if row.stamps:
            first = moved[opening]
            moved[opening] = replace(first, stamps=row.stamps[-1:], talk=TIME + first.talk)
            opening = len(moved)
    return moved


def _turns(rows: Sequence[Row]) -> list[_Turn]:
    """A name or a time opens a turn. Either holds until the next of its kind."""
    turns: list[_Turn] = []
    speaker, stamp, is_new, is_claimed = None, None, True, False
    for row in rows:
        if row.speaker:
            # A time goes with the name on its line, even one such as "Duration" that says nothing.
            stamp = None if is_new and is_claimed and row.speaker != speaker else stamp
            speaker, is_new = row.speaker, True
        is_claimed = bool(row.speaker and row.stamps)
        is_inside = False
        for before, piece in zip([None, *row.stamps], row.talk.split(TIME), strict=True):
            stamp = before or stamp
            if not (text := _trimmed(piece, follows_a_mark=bool(before or row.speaker))):
                continue
            if stamp and is_inside and _may_hold(turns[-1]):
                if not turns[-1].stamp:
                    turns[-1].stamp, turns[-1].lead = stamp, speaking_time(turns[-1].text)
            elif stamp or is_new:
                turns.append(_Turn(speaker, stamp))
            turns[-1].texts.append(text)
            stamp, is_new, is_inside = None, False, True
    return turns


def _trimmed(piece: str, *, follows_a_mark: bool) -> str:
    if not piece.strip(DECORATION):
        return ""
    piece = piece.rstrip(" \t|")
    return re.sub(r"^(?:[\s:|>•·,]|[-–—](?=\s))+", "", piece) if follows_a_mark else piece


def _may_hold(turn: _Turn) -> bool:
    is_short = len(turn.texts) < 20 and len(turn.text) < _SHORT_TURN
    return is_short and not (turn.stamp and sense.is_a_sentence(turn.text))


def _cues(turns: Sequence[_Turn]) -> list[Cue]:
    cues, start = [], 0.0
    for turn in turns:
        if turn.stamp:
            start = max(turn.stamp.start - turn.lead, min(start, turn.stamp.start))
        cues.append(Cue(start, turn.stamp.end if turn.stamp else None, turn.speaker, turn.text))
    return cues


def _by_wall_clock(stamps: Sequence[Stamp], source: Source) -> bool:
    first = stamps[0]
    is_bare_clock = not first.bracket and re.fullmatch(r"\d\d:\d\d:\d\d", first.written) is not None
    is_zooms = first.end is None and (first.start >= 3600 or "closed_caption" in source.path.name)
    return first.is_time_of_day or is_late(first.start) or (is_bare_clock and is_zooms)


def _count_hours(cues: Sequence[Cue]) -> bool:
    """`10:15` is a time of day in a timetable, and wherever seconds would be too few."""
    if cues[0].start < 6 * 60 or max(cue.start for cue in cues) >= 24 * 60:
        return False
    needed = sum(speaking_time(cue.text) for cue in cues[:-1])
    is_timetable = all(cue.start % 5 == 0 for cue in cues)
    return is_timetable or needed > 2 * (cues[-1].start - cues[0].start) + 2


def _fit_as_ends(cues: Sequence[Cue]) -> bool:
    """Whether the time between two stamps suits the second turn's words, and not the first's."""
    gaps = [max(b.start - a.start, 0.4) for a, b in pairwise(cues)]
    as_starts, as_ends = (
        sum(
            abs(math.log(gap / speaking_time(cue.text)))
            for gap, cue in zip(gaps, part, strict=False)
        )
        for part in (cues, cues[1:])
    )
    return cues[0].start > 0 and cues[0].end is None and as_ends < 0.6 * as_starts


def _as_ends(cues: Sequence[Cue]) -> list[Cue]:
    earliest = [0.0, *(cue.start for cue in cues)]
    return [
        replace(cue, start=max(start, cue.start - 2 * speaking_time(cue.text)), end=cue.start)
        for cue, start in zip(cues, earliest, strict=False)
    ]


def _check_order(stamps: Sequence[Stamp]) -> None:
    steps_back = [(a, b) for a, b in pairwise(stamps) if b.start < a.start - 60]
    if len(steps_back) > max(2, 0.2 * len(stamps)):
        earlier, later = steps_back[0]
        raise BadFileError(
            f"it looks like a transcript, but its times are out of order: "
            f"{later.written} comes after {earlier.written}"
        )


def _parts_in_a_row(cues: Sequence[Cue]) -> list[Cue]:
    """Where the times start again from zero, two recordings' transcripts were pasted together."""
    joined, shift = list(cues[:1]), 0.0
    for previous, cue in pairwise(cues):
        if cue.start < 60 < previous.start - cue.start < 8 * 3600:
            shift = joined[-1].end or joined[-1].start + speaking_time(previous.text)
        joined.append(replace(cue, start=cue.start + shift, end=cue.end and cue.end + shift))
    return joined


def _timing(cues: Sequence[Cue], stamps: Sequence[Stamp]) -> Timing:
    if len(stamps) < 0.9 * len(cues):
        return Timing.APPROXIMATE
    return Timing.CUES if all(cue.end is not None for cue in cues) else Timing.STARTS


def _opening_time(above: Sequence[str], first: float) -> float | None:
    """A heading such as "started at 3:02:00 PM"."""
    exact = [s.start for line in above for s in stamps_in(line) if s.written.count(":") > 1]
    return max((time for time in exact if 0 <= first - time < 1800), default=None)


def _length(below: Sequence[str]) -> float:
    """A footer such as "Meeting ended after 00:05:40"."""
    stamps = [stamp for line in below[:1] for stamp in stamps_in(line)]
    return next((s.start for s in stamps if not s.is_time_of_day and s.start < 6 * 3600), 0.0)
