"""Transcripts as documents: names, times and talk, in any order and decoration.

Each likely way in which the document writes its times gives a reading. Of the readings that make
sense as talk, the one that explains the most lines is taken.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from meetscope.errors import MAX_WORDS, BadFileError
from meetscope.meeting.assemble import Cue, speaking_time
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.clocks import is_late, scaled
from meetscope.meeting.readers.extent import extent
from meetscope.meeting.readers.front_matter import with_front_matter
from meetscope.meeting.readers.layout import timings
from meetscope.meeting.readers.markup import SetOff, plain_lines, set_off_lines
from meetscope.meeting.readers.rows import Row, rows_of, without_notices, without_titles
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import Stamp, days_apart, stamps_in
from meetscope.meeting.readers.turns import cues_in
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import find_date

_OPENING = 200_000
_LIST_ITEM = re.compile(r"[•☐☑] |(?:- )?\[[ x]\] |- ")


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
    # A long log is told by its opening, and a transcript far past the limit by its size.
    if len(source.text) > 2 * _OPENING:
        if not _best_reading(Source(source.path, source.text[:_OPENING].encode())):
            return None
        if source.text.count(" ") > 2 * MAX_WORDS:
            raise BadFileError(f"it has more words than the limit of {MAX_WORDS:,}")
    best = _best_reading(source)
    if best is None:
        return None
    used = sum(len(cue.text) for cue in best.cues)
    unused = sum(map(len, [*best.above, *best.below]))
    if unused > 10 * used + 1000:
        return None
    if example := _disorder(best.stamps):
        if best.is_time_of_day:  # a log of several days
            return None
        raise BadFileError(f"it looks like a transcript, but its times are out of order: {example}")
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


def _best_reading(source: Source) -> _Reading | None:
    set_off = set_off_lines(source)
    readings = (_reading(rows_of(lines), set_off, source) for lines in timings(plain_lines(source)))
    return max(filter(None, readings), key=lambda reading: reading.fit, default=None)


def _reading(rows: Sequence[Row], set_off: SetOff, source: Source) -> _Reading | None:
    """None if, read in this way, the document is not talk."""
    begin, end = extent(rows)
    above, below = ([row.plain for row in part] for part in (rows[:begin], rows[end:]))
    talk = without_notices(without_titles(rows[begin:end], set_off))
    cues, stamps = cues_in(talk)
    if not stamps:
        # A list of who does what has names and sentences too.
        named = sum(bool(row.speaker) and not _LIST_ITEM.match(row.plain) for row in talk)
        is_mostly_named = named > 0.3 * len(rows)
        is_talk = is_mostly_named and sense.is_dialogue(cues, turns_each=1 if _length(below) else 2)
        has_times = any(row.stamps for row in rows)
        return _Reading(cues, [], False, 0, above, below) if is_talk and not has_times else None

    is_time_of_day = _by_wall_clock(stamps, source)
    if all(stamp.is_short for stamp in stamps) and _count_hours(cues):
        cues, is_time_of_day = scaled(cues, 60), True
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
    times = {stamp.start for stamp in stamps}
    if not re.search(r"[:;：]|^\d\d\.\d\d\.\d\d", stamps[0].written):
        return len(times) >= max(0.8 * len(cues), 3)
    is_sparse = len(times) < 3 and len(cues) > 2 * len(times) and 0 not in times
    return not is_sparse or sense.is_dialogue(cues, turns_each=1)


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


def _disorder(stamps: Sequence[Stamp]) -> str:
    """An example, if times often go back."""
    steps_back = [(a, b) for a, b in pairwise(stamps) if b.start < a.start - 60]
    if len(steps_back) <= max(2, 0.2 * len(stamps)):
        return ""
    earlier, later = steps_back[0]
    return f"{later.written} comes after {earlier.written}"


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
