"""Inferring a document's layout from all its lines: which times are its own, and who is named."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from meetscope.meeting.readers.labels import (
    ALONE,
    DECORATION,
    STYLES,
    TIME,
    Labels,
    bare,
    likeliest,
    may_be_a_name,
    split_label,
)
from meetscope.meeting.readers.stamps import Stamp, stamps_in

_LONGEST_STEP_BACK = 60.0
_NOTHING_BUT_A_NUMBER = re.compile(r"\W*(?:\d+[.)\t|,; ]\W*)?")


@dataclass(frozen=True, slots=True)
class Line:
    plain: str
    """As it was written, less Markdown."""
    text: str
    """With TIME in place of each of `stamps`."""
    stamps: Sequence[Stamp]

    @property
    def is_only_a_time(self) -> bool:
        return bool(self.stamps) and not self.text.strip(DECORATION)


class _Place(Enum):
    OPENING = auto()
    AFTER_A_NAME = auto()
    CLOSING = auto()
    INSIDE = auto()
    BRACKETED = auto()


@dataclass(frozen=True, slots=True)
class _Style:
    place: _Place
    bracket: str
    is_time_of_day: bool
    is_spelled: bool


@dataclass(frozen=True, slots=True)
class _Found:
    line: int
    stamp: Stamp
    style: _Style
    is_set_off: bool
    """It cannot be a time that someone said."""
    is_a_heading: bool
    """It stands alone, or with a name."""


def timings(lines: Sequence[str]) -> Iterator[list[Line]]:
    """The lines with the document's own times marked, for each likely way of writing those.

    Other times, as in "see you at 10:30", are talk. Last come the lines with no time at all.
    """
    stamps = [(n, stamp) for n, line in enumerate(lines) for stamp in stamps_in(line)]
    labels = Counter(_before(lines[n], stamp) for n, stamp in stamps)
    found = [_placed(n, lines[n], stamp, labels) for n, stamp in stamps]
    styles = Counter(one.style for one in found if one.style.place is not _Place.INSIDE)
    for usual, count in styles.most_common(3):
        if count > 0.1 * max(styles.values()):
            own = defaultdict(list)
            for one in _own_times(found, usual):
                own[one.line].append(one.stamp)
            yield [_marked(line, own.get(n, ())) for n, line in enumerate(lines)]
    yield [Line(line, line, ()) for line in lines]


def labels_of(lines: Sequence[Line]) -> Labels:
    """Names stand on the lines that have a time, or above or below those, or on any line."""
    labels = likeliest(
        (style, [_label(lines, n, style) for n in places])
        for places, styles in _places(lines)
        for style in styles
    )
    # A heading like the others names someone, whatever they chose to call themselves.
    beside_a_time = {
        split_label(line.text, labels.style)[0]
        for n, line in enumerate(lines)
        if line.stamps
        or (labels.style is ALONE and any(near.stamps for near in lines[max(n - 1, 0) : n + 2]))
    }
    return Labels(labels.style, {*labels.names, *filter(beside_a_time.__contains__, labels.others)})


def _own_times(found: Sequence[_Found], usual: _Style) -> Iterator[_Found]:
    """Those in the usual style, less any that someone said; and headings in step with them."""
    times = [one.stamp.start if one.style == usual else None for one in found]
    for one, earlier, later in zip(
        found, _last_seen(times), _last_seen(times[::-1])[::-1], strict=True
    ):
        low = 0.0 if earlier is None else earlier - _LONGEST_STEP_BACK
        high = math.inf if later is None else later
        if one.style == usual:
            fits = low <= one.stamp.start <= high + _LONGEST_STEP_BACK
            if fits or one.is_set_off or earlier is None or low > high:
                yield one
        elif (
            one.is_a_heading
            and usual.place is _Place.AFTER_A_NAME
            and usual.is_time_of_day == one.style.is_time_of_day
            and low <= one.stamp.start <= high
        ):
            yield one


def _before(line: str, stamp: Stamp) -> str:
    begin = stamp.span[0]
    return bare(line[max(begin - 130, 0) : begin]).removesuffix(" at").lstrip("[(")


def _placed(number: int, line: str, stamp: Stamp, labels: Counter[str]) -> _Found:
    begin, end = stamp.span
    label, gaps = _before(line, stamp), line[max(begin - 2, 0) : begin] + "." + line[end : end + 2]
    is_spaced = "  " in gaps or "\t" in gaps or gaps.startswith("] ")
    is_exact = not stamp.is_short and not (stamp.is_spelled and " " in stamp.written)
    closes = len(line) - end < 10 and not line[end:].strip(DECORATION + ")]")
    # People call themselves anything, so a label that recurs will do.
    recurs = labels[label] > (1 if is_exact else 2) and label.count(" ") < (8 if is_exact else 4)
    is_named = may_be_a_name(label) or recurs or (is_spaced and closes)
    is_named |= is_exact and label.count(" ") < 2
    is_named &= not re.search(r": \w" if closes else r"(?::| -) \w.* ", label)
    if stamp.bracket:
        place = _Place.BRACKETED
    elif begin < 20 and _NOTHING_BUT_A_NUMBER.fullmatch(line, 0, begin):
        place = _Place.OPENING
    elif is_named and (closes or is_exact or not stamp.is_spelled):
        place = _Place.AFTER_A_NAME
    else:
        place = _Place.CLOSING if closes else _Place.INSIDE
    return _Found(
        number,
        stamp,
        _Style(place, stamp.bracket, stamp.is_time_of_day, stamp.is_spelled),
        is_set_off=bool(stamp.bracket) or is_spaced or is_exact,
        is_a_heading=closes and (place is _Place.AFTER_A_NAME or not label),
    )


def _last_seen(times: Sequence[float | None]) -> list[float | None]:
    """For each place, the nearest time before it."""
    seen: list[float | None] = [None]
    for time in times[:-1]:
        seen.append(seen[-1] if time is None else time)
    return seen


def _marked(line: str, stamps: Sequence[Stamp]) -> Line:
    edges = [0, *(edge for stamp in stamps for edge in stamp.span), len(line)]
    pieces = [line[begin:end] for begin, end in list(pairwise(edges))[::2]]
    if (
        stamps
        and len(pieces[0]) < 20
        and _NOTHING_BUT_A_NUMBER.fullmatch(pieces[0])
        and re.search(r"\d", pieces[0])
    ):
        pieces[0] = ""
    return Line(line, TIME.join(pieces), stamps)


def _places(lines: Sequence[Line]) -> Iterator[tuple[Sequence[int], Sequence[re.Pattern[str]]]]:
    stamped = [n for n, line in enumerate(lines) if line.stamps]
    yield stamped, STYLES
    yield [n - 1 for n in stamped if n and not lines[n - 1].stamps], (ALONE,)
    yield [n + 1 for n in stamped if n + 1 < len(lines) and not lines[n + 1].stamps], (ALONE,)
    first = stamped[0] if stamped else 0
    while first and split_label(lines[first - 1].text)[0]:
        first -= 1
    yield [n for n in range(first, len(lines)) if not lines[n].is_only_a_time], STYLES


def _label(lines: Sequence[Line], n: int, style: re.Pattern[str]) -> str | None:
    if style is ALONE:
        # A name on a line of its own has talk below it, though perhaps below its time too.
        below = lines[n + 1] if n + 1 < len(lines) else None
        follows_a_time = lines[n].stamps or (n and lines[n - 1].is_only_a_time)
        if below is None or (below.stamps and follows_a_time):
            return None
    return split_label(lines[n].text, style)[0]
