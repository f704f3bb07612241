"""From a document's rows to cues: which name and which time go with which talk."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from meetscope.meeting.assemble import Cue, speaking_time
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.labels import DECORATION, TIME
from meetscope.meeting.readers.rows import Row
from meetscope.meeting.readers.stamps import Stamp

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


def cues_in(rows: Sequence[Row]) -> tuple[list[Cue], list[Stamp]]:
    """The turns, and the times of those that have their own."""
    times_trail = _times_trail(rows)
    turns = _turns(_times_first(rows) if times_trail else rows)
    cues, stamps = _cues(turns), [turn.stamp for turn in turns if turn.stamp]
    # f4transkript's `#00:00:04-5#` is where a paragraph ends.
    if stamps and times_trail and (stamps[0].bracket == "#" or _fit_as_ends(cues)):
        cues = _as_ends(cues)
    return cues, stamps


def _times_trail(rows: Sequence[Row]) -> bool:
    """Whether each turn's time comes after its talk."""
    stamped = [n for n, row in enumerate(rows) if row.stamps]
    closing = sum(
        rows[n].talk.rstrip(" .").endswith(TIME)
        and len(rows[n].stamps) == 1
        and bool(rows[n].said or (n > 0 and not rows[n].speaker and rows[n - 1].said))
        for n in stamped
    )
    ends_with_one = bool(stamped and (stamped[-1] == len(rows) - 1 or rows[stamped[0]].said))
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
