"""Inferring a document's layout from all its lines: which times are its own, and who is named."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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


def timings(lines: Sequence[str]) -> Iterator[list[Line]]:
    """The lines with the document's own times marked, for each likely way of writing those.

    Other times, as in "see you at 10:30", are talk. Last come the lines with no time at all.
    """
    found = [(n, stamp) for n, line in enumerate(lines) for stamp in stamps_in(line)]
    styles = [_style(lines[n], stamp) for n, stamp in found]
    counts = Counter(style for style in styles if style.place != "inside").most_common(3)
    for usual, count in counts:
        if count > 0.1 * counts[0][1]:
            yield _timed(lines, found, styles, usual)
    yield [Line(line, line, ()) for line in lines]


def _timed(
    lines: Sequence[str],
    found: Sequence[tuple[int, Stamp]],
    styles: Sequence["_Style"],
    usual: "_Style",
) -> list[Line]:
    times = [s.start if own == usual else None for (_, s), own in zip(found, styles, strict=True)]
    neighbours = zip(_last_seen(times), reversed(_last_seen(times[::-1])), strict=True)
    kept: defaultdict[int, list[Stamp]] = defaultdict(list)
    for (n, stamp), style, (earlier, later) in zip(found, styles, neighbours, strict=True):
        low = 0.0 if earlier is None else earlier - _LONGEST_STEP_BACK
        high = (
            math.inf if later is None else later if earlier is None else later + _LONGEST_STEP_BACK
        )
        fits = low <= stamp.start <= high
        if style == usual:
            is_own = fits or earlier is None or low > high or _is_set_off(lines[n], stamp)
        else:
            is_alike = (
                usual.place == "after a name" and style.is_time_of_day == usual.is_time_of_day
            )
            is_own = fits and is_alike and _is_a_heading(lines[n], stamp, style)
        if is_own:
            kept[n].append(stamp)
    return [_marked(line, kept.get(n, ())) for n, line in enumerate(lines)]


def labels_of(lines: Sequence[Line]) -> Labels:
    """Names stand on the lines that have a time, or above or below those, or on any line."""
    labels = likeliest(
        (style, [_label(lines, n, style) for n in places])
        for places, styles in _places(lines)
        for style in styles
    )
    if labels.style is not ALONE:
        return labels
    # A heading like the others names someone, whatever they chose to call themselves.
    headings = {
        n: label
        for n, line in enumerate(lines)
        if line.stamps and (label := _label(lines, n, ALONE)) and label[-1] not in ".?!。"
    }
    if sum(label in labels.names for label in headings.values()) < 0.5 * len(headings):
        return labels
    odd = (
        label for n, label in headings.items() if _is_set_off(lines[n].plain, lines[n].stamps[0])
    )
    return Labels(ALONE, {*labels.names, *odd})


@dataclass(frozen=True, slots=True)
class _Style:
    place: str
    """Its bracket; else "opening", "after a name", "closing" or "inside"."""
    is_time_of_day: bool
    is_spelled: bool


def _style(line: str, stamp: Stamp) -> _Style:
    begin, end = stamp.span
    before = line[max(begin - 130, 0) : begin]
    closes = len(line) - end < 10 and not line[end:].strip(DECORATION + ")]")
    label = bare(before).removesuffix(" at").lstrip("[(")
    if stamp.bracket:
        place = stamp.bracket
    elif _NOTHING_BUT_A_NUMBER.fullmatch(before):
        place = "opening"
    elif closes:
        is_named = may_be_a_name(label) or before.endswith(("  ", "\t", "] "))
        place = "after a name" if is_named and ": " not in label else "closing"
    else:
        is_named = may_be_a_name(label) and not re.search(" - |: ", label)
        place = "after a name" if is_named else "inside"
    return _Style(place, stamp.is_time_of_day, stamp.is_spelled)


def _is_a_heading(line: str, stamp: Stamp, style: _Style) -> bool:
    """A bare `0:04`, or `Ana 1 minute 5 seconds`, is a time however the others are written."""
    begin, end = stamp.span
    is_last = len(line) - end < 10 and not line[end:].strip(DECORATION)
    return is_last and (style.place == "after a name" or not line[:begin].strip(DECORATION))


def _is_set_off(line: str, stamp: Stamp) -> bool:
    begin, end = stamp.span
    around = line[max(begin - 2, 0) : end + 2]
    return bool(stamp.bracket) or not stamp.is_short or "  " in around or "\t" in around


def _last_seen(times: Sequence[float | None]) -> list[float | None]:
    """For each place, the nearest time before it."""
    seen: list[float | None] = [None]
    for time in times[:-1]:
        seen.append(seen[-1] if time is None else time)
    return seen


def _marked(line: str, stamps: Sequence[Stamp]) -> Line:
    edges = [0, *(edge for stamp in stamps for edge in stamp.span), len(line)]
    pieces = [line[begin:end] for begin, end in list(pairwise(edges))[::2]]
    if stamps and re.fullmatch(r"\W*\d+\W*", pieces[0][:20]):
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
