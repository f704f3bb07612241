"""Which of a document's lines are talk: not its heading, notes, footer or notices."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from meetscope.meeting.readers.front_matter import ABOUT_TRANSCRIBING
from meetscope.meeting.readers.labels import DECORATION, looks_like_a_name
from meetscope.meeting.readers.sense import is_a_sentence
from meetscope.meeting.readers.stamps import Stamp, stamps_in
from meetscope.times import DAY

_NOTICE = re.compile(
    r".{1,100} (?:(?:joined|left) the \w+|(?:started|stopped) (?:transcription|recording))"
)


@dataclass(frozen=True, slots=True)
class Row:
    """A line, read by its document's layout."""

    plain: str
    speaker: str | None
    stamps: Sequence[Stamp]
    talk: str
    """With TIME in place of each of `stamps`."""

    @property
    def has_talk(self) -> bool:
        return bool(self.talk.strip(DECORATION))

    @property
    def opens_a_turn(self) -> bool:
        return bool(self.speaker or self.stamps)


def extent(rows: Sequence[Row]) -> tuple[int, int]:
    """The first row of the transcript proper, and the one after its last."""
    stamped, limit = _timed_stretch(rows)
    begin = _beginning(rows[:limit], stamped)
    return begin, _ending(rows[:limit], begin, stamped)


def without_notices(rows: Sequence[Row]) -> list[Row]:
    """Less "Ana joined the meeting" in any language, and the initials or number above a turn."""
    names = tuple({row.speaker for row in rows if row.speaker})
    said = [row.talk.rstrip(DECORATION) for row in rows if row.has_talk]
    is_punctuated = sum(map(is_a_sentence, said)) >= 0.5 * len(said)
    kept: list[Row] = []
    for n in reversed(range(len(rows))):
        row, text = rows[n], rows[n].talk.strip(DECORATION)
        is_answer = n > 0 and rows[n - 1].opens_a_turn and not rows[n - 1].has_talk
        is_last_of_turn = not kept or kept[-1].opens_a_turn
        if names and not row.speaker and not is_answer and is_last_of_turn and len(text) < 120:
            if is_punctuated and _tells_of_someone(text, names):
                continue
            if _NOTICE.fullmatch(text):
                continue
        if kept and not is_answer and not row.opens_a_turn and _heralds(text, kept[-1]):
            continue
        kept.append(row)
    return kept[::-1]


def _tells_of_someone(text: str, names: tuple[str, ...]) -> bool:
    words = text.split()
    is_named = text.startswith(names) or (
        len(words) > 2
        and words[0].istitle()
        and words[1].istitle()
        and looks_like_a_name(" ".join(words[:2]))
    )
    return is_named and not is_a_sentence(text)


def _heralds(text: str, following: Row) -> bool:
    if text.isdecimal():
        return bool(following.stamps)
    initials = {word[0].upper() for word in (following.speaker or "").split()}
    return 0 < len(text) <= 3 and initials.issuperset(text)


def _timed_stretch(rows: Sequence[Row]) -> tuple[list[int], int]:
    """The rows with the transcript's own times, and where others begin after them.

    Where times start again, a list of chapters or highlights ends or begins.
    """
    stamped = [n for n, row in enumerate(rows) if row.stamps]
    if not stamped:
        return [], len(rows)
    restarts = [b for a, b in pairwise(stamped) if 60 < _start(rows[a]) - _start(rows[b]) < DAY / 3]
    runs = [range(a, b) for a, b in pairwise([stamped[0], *restarts, len(rows)])]
    share_a_line = sum(bool(rows[n].speaker) for n in stamped) > 0.5 * len(stamped)
    named = [
        [rows[n].speaker for n in run if rows[n].speaker and (rows[n].stamps or not share_a_line)]
        for run in runs
    ]
    longest = max(range(len(runs)), key=lambda i: (len(named[i]), len(runs[i])))
    voices = set(named[longest])
    own = [
        run
        for run, names in zip(runs, named, strict=True)
        if (
            sum(name in voices for name in names) >= 0.5 * sum(bool(rows[n].stamps) for n in run)
            if voices
            else len(run) >= 0.5 * len(runs[longest])
        )
        or run is runs[longest]
    ]
    return [n for n in stamped if own[0].start <= n < own[-1].stop], own[-1].stop


def _start(row: Row) -> float:
    return row.stamps[0].start


def _beginning(rows: Sequence[Row], stamped: list[int]) -> int:
    turns = Counter(row.speaker for row in rows if row.speaker)
    if stamped and len(stamped) >= 0.6 * turns.total():
        # Each turn has its time, and perhaps its name on a line above.
        first, last = stamped[0], stamped[-1]
        names_lead = not rows[first].speaker and not any(
            row.speaker for row in rows[last : last + 2]
        )
        above = [n for n in range(max(first - 10, 0), first) if turns[rows[n].speaker or ""] > 1]
        if above and (
            names_lead
            or (rows[above[-1]].has_talk and _start(rows[first]) > 0 and above[-1] == first - 1)
        ):
            return above[-1]
        return first - 1 if names_lead and first and rows[first - 1].speaker else first
    if stamped and _start(rows[stamped[0]]) == 0 and not rows[stamped[0]].has_talk:
        return stamped[0] - 1 if stamped[0] and not rows[stamped[0] - 1].has_talk else stamped[0]
    regulars = (n for n, row in enumerate(rows) if row.speaker and turns[row.speaker] > 1)
    begin = min(next(regulars, len(rows)), *stamped[:1], len(rows))
    while begin and rows[begin - 1].speaker and is_a_sentence(rows[begin - 1].talk):
        begin -= 1
    return begin


def _ending(rows: Sequence[Row], begin: int, stamped: list[int]) -> int:
    """After the last time, the first line that the service wrote, or that breaks the pattern."""
    last = max([begin, *stamped[-1:]])
    runs_on = any(
        a.has_talk and not b.opens_a_turn and is_a_sentence(b.talk) and n < last
        for n, (a, b) in enumerate(pairwise(rows[begin:]), begin)
    )
    turns = sum(bool(row.speaker) for row in rows[begin:])
    each_has_a_time = len(stamped) >= max(3, 0.9 * turns)
    for n in range(last + 1, len(rows)):
        row, previous = rows[n], rows[n - 1]
        is_answer = not previous.has_talk and (
            previous.speaker or not rows[n - 2].has_talk or not turns
        )
        if row.speaker or is_answer:
            continue
        is_the_services = (
            not is_a_sentence(row.plain)
            and len(row.plain) < 120
            and (
                ABOUT_TRANSCRIBING.search(row.plain)
                or any(
                    not stamp.is_short and not stamp.is_spelled for stamp in stamps_in(row.plain)
                )
            )
        )
        is_a_heading = not is_a_sentence(row.plain) and len(row.plain) < 40 and n + 1 < len(rows)
        is_odd = (
            each_has_a_time
            and not runs_on
            and is_a_sentence(previous.talk)
            and (is_a_heading or ABOUT_TRANSCRIBING.search(row.plain))
        )
        if is_the_services or is_odd:
            return n
    return len(rows)
