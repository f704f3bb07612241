"""Part of a meeting, cut at the word. Where a word's time is an estimate, doubt leaves it out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from meetscope.errors import MeetscopeError
from meetscope.meeting.assemble import Cue, Interval, Laugh, cues_of, laughs_of
from meetscope.meeting.record import UNKNOWN, Meeting, Spans, Timing

_LEAST_DOUBT, _MOST_DOUBT = 0.5, 10.0
_DRIFT = 0.1
"""How far an estimate may be out, for each second since a time that is known."""


class NoTalkLeftError(MeetscopeError):
    pass


def stretch(meeting: Meeting, begin: float, end: float) -> Meeting:
    """What is said between two times, on the meeting's own clock."""
    cues = filter(None, cues_shown_within(meeting, begin, end))
    ordered = sorted(cues, key=lambda cue: cue.start)
    part = with_cues(meeting, ordered, laughs_within(laughs_of(meeting), begin, end))
    return replace(part, begin=max(begin, meeting.begin), duration=min(end, meeting.duration))


def cues_shown_within(meeting: Meeting, begin: float, end: float) -> list[Cue | None]:
    """As `cut_cues`. Someone who picks talk by approximate times has no others to go by."""
    timing = Timing.WORDS if meeting.timing is Timing.APPROXIMATE else meeting.timing
    return cut_cues(cues_of(meeting), timing, begin, end)


def cut_cues(cues: Sequence[Cue], timing: Timing, begin: float, end: float) -> list[Cue | None]:
    """Each cue with only the words that are surely said within the span; None if it has none."""
    next_starts = [*(cue.start for cue in cues[1:]), math.inf]
    return [
        _cut(cue, _bounds(cue, timing, next_start), begin, end)
        for cue, next_start in zip(cues, next_starts, strict=False)
    ]


def laughs_within(laughs: Iterable[Laugh], begin: float, end: float) -> list[Laugh]:
    return [replace(one, end=min(one.end, end)) for one in laughs if begin <= one.start <= end]


def moved(cue: Cue, seconds: float) -> Cue:
    times = [(start + seconds, end + seconds) for start, end in cue.word_times or ()]
    return replace(cue, start=cue.start + seconds, end=(cue.end or 0) + seconds, word_times=times)


def with_cues(meeting: Meeting, cues: Sequence[Cue], laughs: Sequence[Laugh]) -> Meeting:
    """The meeting with these lines, which are in order and have a time for every word."""
    if not cues:
        raise NoTalkLeftError("That would leave none of the meeting's talk.")
    speakers = tuple(
        dict.fromkeys(filter(None, (one.speaker for heard in (cues, laughs) for one in heard)))
    )
    number = {name: index for index, name in enumerate(speakers)}

    def spans(rows: Iterable[tuple[float, float, str | None]]) -> Spans:
        return Spans.of(
            [(round(a, 3), round(b, 3), number.get(who or "", UNKNOWN)) for a, b, who in rows]
        )

    return replace(
        meeting,
        speakers=speakers,
        utterances=spans((cue.start, cue.end or 0, cue.speaker) for cue in cues),
        texts=tuple(cue.text for cue in cues),
        words=spans((*time, cue.speaker) for cue in cues for time in cue.word_times or ()),
        laughs=spans((laugh.start, laugh.end, laugh.speaker) for laugh in laughs),
    )


def _bounds(cue: Cue, timing: Timing, next_start: float) -> list[Interval]:
    """For each word, the earliest that it can have started and the latest that it can have ended."""
    times, end = list(cue.word_times or ()), cue.end or 0
    if timing is Timing.WORDS:
        return times
    if timing is Timing.APPROXIMATE:
        return [(max(a - _MOST_DOUBT, min(a, 0)), b + _MOST_DOUBT) for a, b in times]
    latest = end if timing.has_ends else max(end, next_start)
    bounds = []
    for a, b in times:
        doubt = min(_LEAST_DOUBT + _DRIFT * min(a - cue.start, latest - b), _MOST_DOUBT)
        bounds.append((max(a - doubt, cue.start), min(b + doubt, latest)))
    return bounds


def _cut(cue: Cue, bounds: list[Interval], begin: float, end: float) -> Cue | None:
    start, finish = max(cue.start, begin), min(cue.end or 0, end)
    kept = [n for n, (a, b) in enumerate(bounds) if begin <= a + 1e-6 and b - 1e-6 <= end]
    if len(kept) == len(bounds) and (kept or start < finish):
        return replace(cue, start=start, end=finish)
    if not kept:
        return None
    words, times = cue.text.split(" "), [(cue.word_times or [])[n] for n in kept]
    text = " ".join(words[n] for n in kept)
    return replace(cue, start=times[0][0], end=times[-1][1], text=text, word_times=times)
