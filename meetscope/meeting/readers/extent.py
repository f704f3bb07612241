"""Where a document's talk begins and ends, between its heading or notes and its footer."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from meetscope.meeting.readers.front_matter import ABOUT_TRANSCRIBING
from meetscope.meeting.readers.rows import Row
from meetscope.meeting.readers.sense import is_a_sentence
from meetscope.meeting.readers.stamps import stamps_in
from meetscope.times import DAY


def extent(rows: Sequence[Row]) -> tuple[int, int]:
    """The first row of the transcript proper, and the one after its last."""
    stretch = _timed_stretch(rows)
    stamped = [n for n in stretch if rows[n].stamps]
    rows = rows[: stretch.stop]
    begin = _beginning(rows, stamped)
    return begin, _ending(rows, begin, stamped)


def _timed_stretch(rows: Sequence[Row]) -> range:
    """Where times start again, a list of chapters or highlights may end or begin.

    Such a list is short, and lacks the transcript's speakers.
    """
    starts = {n: row.stamps[0].start for n, row in enumerate(rows) if row.stamps}
    restarts = [b for a, b in pairwise(starts) if 60 < starts[a] - starts[b] < DAY / 3]
    runs = [range(a, b) for a, b in pairwise([0, *restarts, len(rows)])]
    share_a_line = sum(bool(rows[n].speaker) for n in starts) > 0.5 * len(starts)

    def names(run: range) -> list[str]:
        return [
            name for n in run if (name := rows[n].speaker) and (n in starts or not share_a_line)
        ]

    longest = max(runs, key=lambda run: (len(names(run)), len(run)))
    voices = set(names(longest))

    def is_headed(start: int) -> bool:
        """By a line such as "Action items", and not "Part 2"."""
        above = rows[start - 1]
        is_a_label = not above.opens_a_turn and not is_a_sentence(above.said)
        return start > 0 and is_a_label and not any(map(str.isdigit, above.said))

    def is_talk(run: range) -> bool:
        if not voices or (run.start > longest.start and is_headed(run.start)):
            return len(run) >= 0.5 * len(longest)
        return sum(name in voices for name in names(run)) >= 0.5 * sum(n in starts for n in run)

    own = [run for run in runs if run is longest or is_talk(run)]
    stop = own[-1].stop
    return range(own[0].start, stop - 1 if stop < len(rows) and is_headed(stop) else stop)


def _beginning(rows: Sequence[Row], stamped: list[int]) -> int:
    turns = Counter(row.speaker for row in rows if row.speaker)
    regulars = [n for n, row in enumerate(rows) if turns[row.speaker or ""] > 1]
    begin = stamped[0] if stamped else len(rows)
    is_at_zero = bool(stamped) and rows[begin].stamps[0].start == 0
    if not is_at_zero and len(stamped) < 0.6 * turns.total():
        # Times are few, and talk may run for minutes before the first.
        begin = min([begin, *regulars[:1]])
    elif (
        stamped and not rows[begin].speaker and not any(r.speaker for r in rows[stamped[-1] :][:2])
    ):
        # Each turn's name stands above its time.
        above = (n for n in range(max(begin - 10, 0), begin) if rows[n].speaker)
        begin = max((n for n in above if n == begin - 1 or n in regulars), default=begin)
    while (
        begin and not is_at_zero and rows[begin - 1].speaker and is_a_sentence(rows[begin - 1].said)
    ):
        begin -= 1
    return begin


def _ending(rows: Sequence[Row], begin: int, stamped: list[int]) -> int:
    """After the last time, the first line that the service wrote, or that breaks the pattern."""
    last = max([begin, *stamped[-1:]])
    turns = sum(bool(row.speaker) for row in rows[begin:])
    runs_on = any(
        above.said and not row.opens_a_turn and is_a_sentence(row.said)
        for above, row in pairwise(rows[begin : last + 1])
    )
    has_a_line_a_turn = len(stamped) >= max(3, 0.9 * turns) and not runs_on
    for n in range(last + 1, len(rows)):
        row, above = rows[n], rows[n - 1]
        # A time alone on its line may close the talk above it.
        closed = rows[n - 2] if turns and above.is_a_heading and not above.speaker else above
        if row.speaker or not closed.said:
            continue
        is_a_label = not is_a_sentence(row.plain) and len(row.plain) < 120
        tells_a_time = any(not s.is_short and not s.is_spelled for s in stamps_in(row.plain))
        is_the_services = ABOUT_TRANSCRIBING.search(row.plain) is not None
        if is_a_label and tells_a_time:
            return n
        heads_notes = is_a_label and len(row.plain) < 40 and n + 1 < len(rows)
        if (is_a_sentence(closed.said) or n + 1 == len(rows)) and (
            (is_the_services and is_a_label)
            or (has_a_line_a_turn and (is_the_services or heads_notes))
        ):
            return n
    return len(rows)
