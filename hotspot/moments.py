"""From the windows' scores to ranked moments that can be played and explained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meetscope.hotspot.model import Involvement
from meetscope.hotspot.spots import A_DEBATE, HotSpots, Moment, Span
from meetscope.hotspot.windows import LENGTH, STEP, Windows
from meetscope.language.fillers import as_quotation
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Quote
from meetscope.meeting.record import UNKNOWN, Flags, Floats, Ints, Spans

_RUN_UP, _RESPONSE, _LONGEST_PEAK = 20.0, 15.0, 75.0
_LONGEST_TURN_IN_A_DEBATE = 240.0
_DEBATES_EDGE = 0.75
"""The share of its peak probability at which a debate begins and ends."""
_AN_OUTBURST = 0.6
"""The involvement that makes a window a debate's peak, wherever the arguments are."""
_MOST_MOMENTS_AN_HOUR = 30
_NUMBERS = "no one two three four five six seven eight nine".split()
_REASONS = {
    "overlap": "people talking at once",
    "exchanges": "rapid exchanges",
    "voice": "raised voices",
}


@dataclass(frozen=True, eq=False)
class Scores:
    reading: Reading
    windows: Windows
    involvement: Involvement
    debate: Floats

    @cached_property
    def lines(self) -> Spans:
        """Sentences, or utterances where the source has no words."""
        meeting = self.reading.meeting
        said = meeting.utterances
        return self.reading.sentences.spans if meeting.has_words else said[meeting.by_people(said)]

    @cached_property
    def is_business(self) -> Flags:
        has_words = self.reading.meeting.has_words
        return ~self.reading.is_small_talk if has_words else np.ones(len(self.lines), bool)

    def appeal(self, *, in_debate: bool) -> Floats:
        """How well each line would stand for a moment."""
        meeting, tags = self.reading.meeting, self.reading.tags
        appeal = np.interp(
            self.lines.start, meeting.utterances.start, self.involvement.of_utterances
        )
        if tags and in_debate:
            appeal = tags.of_sentences["debate"] + tags.of_sentences["highlight"]
        elif tags and not len(meeting.laughs):  # with no joke to point at, substance helps
            appeal = appeal + tags.of_sentences["highlight"] / 2
        if meeting.has_words:  # "Yeah!" may score highest, but it tells a reader nothing
            words = self.reading.sentences.lengths
            appeal = appeal - np.maximum(7 - words, 0) - np.maximum(words - 30, 0) / 10
            appeal -= 2 * np.array([text[:1].islower() for text in self.reading.sentences.texts])
        return np.asarray(appeal)


def hot_spots_of(scores: Scores) -> HotSpots:
    windows, involvement = scores.windows, scores.involvement
    has_talk = windows.touch(scores.reading.meeting.utterances)
    return HotSpots(
        starts=windows.start.tolist(),
        probabilities=(involvement.probabilities * has_talk).round(4).tolist(),
        debates=(scores.debate * has_talk).round(4).tolist(),
        threshold=involvement.threshold,
        moments=_find_moments(scores),
    )


def _find_moments(scores: Scores) -> list[Moment]:
    """Debates take their lines first. Then each lively window gives the talk around its best line."""
    lines, windows = scores.lines, scores.windows
    most = _MOST_MOMENTS_AN_HOUR * (1 + scores.reading.meeting.duration // 3600)
    appeals = {argued: scores.appeal(in_debate=argued) for argued in (True, False)}
    window_of, line_of = windows.pairs(lines)
    moments: list[Moment] = []
    is_free = scores.is_business.copy()
    for window, stretch in _stretches(scores):
        own = line_of[window_of == window]
        seconds = lines.end[own] - lines.start[own]
        # A window owes its score to all its talk, so most of that must be neither idle nor taken.
        if seconds[is_free[own]].sum() > 0.7 * seconds.sum() and len(moments) < most:
            is_argued = scores.involvement.probabilities[window] <= _AN_OUTBURST
            own = own[is_free[own]]
            line = int(own[appeals[bool(stretch and is_argued)][own].argmax()])
            room = lines[np.array(_run_around(is_free, line))]
            peak = _peak(room, (lines.start[line], lines.end[line]), windows.start[window])
            span = _exchange(room, peak, stretch) if stretch else peak
            moments.append(_moment(scores, window, line, peak, span))
            is_free &= (lines.end <= span[0]) | (lines.start >= span[1])
    return sorted(moments, key=lambda moment: -moment.heat)


def _stretches(scores: Scores) -> Iterator[tuple[int, Span | None]]:
    """Each debate's hottest window, with the debate's time; then every window, the hottest first."""
    debate, middle = scores.debate, scores.windows.start + LENGTH / 2
    around = np.pad(debate, 1)
    peaks = np.flatnonzero((debate >= A_DEBATE) & (debate >= around[:-2]) & (debate >= around[2:]))
    for window in peaks[np.argsort(-debate[peaks], kind="stable")].tolist():
        run = _run_around(debate >= debate[window] * _DEBATES_EDGE, window)
        probabilities = scores.involvement.probabilities
        liveliest = run[int(probabilities[run].argmax())]
        hottest = liveliest if probabilities[liveliest] > _AN_OUTBURST else window
        yield hottest, (middle[run[0]] - STEP, middle[run[-1]] + STEP)
    for window in np.argsort(-scores.involvement.probabilities, kind="stable").tolist():
        yield window, None


def _run_around(flags: Flags, place: int) -> range:
    breaks = np.r_[-1, np.flatnonzero(~flags), len(flags)]
    after = np.searchsorted(breaks, place)
    return range(breaks[after - 1] + 1, breaks[after])


def _peak(room: Spans, line: Span, window: float) -> Span:
    """The line with its run-up and its response, from one line's start to another's end."""
    first = room.start[np.searchsorted(room.start, line[0] - _RUN_UP)]
    last = room.end[(room.end <= line[1] + _RESPONSE) & (room.start >= first)].max()
    if last - first > _LONGEST_PEAK:  # one long line: only its part in the window is hot
        first, last = max(first, window), min(last, window + LENGTH)
    return float(first), float(last)


def _exchange(room: Spans, peak: Span, stretch: Span) -> Span:
    """The turns that answer one another around the peak. A speech is no part of an exchange."""
    said = room[(room.end > stretch[0]) & (room.start < stretch[1])]
    firsts = np.flatnonzero(np.diff(said.speaker, prepend=UNKNOWN - 1))
    if len(firsts) < 2:
        return peak
    start, end = said.start[firsts], np.maximum.reduceat(said.end, firsts)
    turn = max(int(np.searchsorted(start, np.mean(peak))) - 1, 0)
    is_short = end - start <= _LONGEST_TURN_IN_A_DEBATE
    if not is_short[turn]:
        return peak
    run = _run_around(is_short, turn)
    return min(float(start[run[0]]), peak[0]), max(float(end[run].max()), peak[1])


def _moment(scores: Scores, window: int, line: int, peak: Span, span: Span) -> Moment:
    lines, reading = scores.lines, scores.reading
    middle = scores.windows.start + LENGTH / 2
    is_inside = (middle > span[0] + LENGTH / 2) & (middle < span[1] - LENGTH / 2)
    is_inside[window] = True
    text = as_quotation(reading.sentences.texts[line]) if reading.meeting.has_words else ""
    speakers = _speakers(lines, span)
    # One voice makes no debate, however it argues; nor does a scrap at a debate's edge.
    is_exchange = len(speakers) > 1 and span != peak
    debate = float(scores.debate[is_inside].max()) if is_exchange else 0.0
    is_lively = scores.involvement.probabilities[window] >= scores.involvement.threshold
    causes = scores.involvement.causes(window, float(lines.start[line])) if is_lively else []
    reasons = ["debate"] if debate >= A_DEBATE else []
    return Moment(
        *span,
        peak=peak,
        key_line=Quote(*lines[np.array([line])].rows()[0], text),
        probability=round(float(scores.involvement.probabilities[is_inside].max()), 3),
        debate=round(debate, 3),
        speakers=speakers,
        reasons=(*reasons, *_reasons(reading, peak, causes))[:2],
    )


def _speakers(lines: Spans, span: Span) -> tuple[int, ...]:
    """Those who have a twentieth of the talk or more."""
    named = lines[lines.speaker != UNKNOWN]
    seconds = np.bincount(named.speaker, named.end.clip(*span) - named.start.clip(*span))
    order: Ints = np.argsort(-seconds, kind="stable")
    return tuple(order[seconds[order] > seconds.sum() / 20].tolist())


def _reasons(reading: Reading, span: Span, groups: Sequence[str]) -> tuple[str, ...]:
    """Only what can be heard there."""
    laughs, said = (
        spans[(spans.end > span[0]) & (spans.start < span[1])]
        for spans in (reading.meeting.laughs, reading.meeting.utterances)
    )
    phrases, laughers = dict(_REASONS), len(set(laughs.speaker.tolist()))
    if laughers:
        is_counted = 1 < laughers < len(_NUMBERS)
        phrases["laughter"] = f"{_NUMBERS[laughers]} people laughing" if is_counted else "laughter"
    if np.count_nonzero(np.diff(said.speaker)) < 3:
        del phrases["exchanges"]
    return tuple(phrases[group] for group in groups if group in phrases)
