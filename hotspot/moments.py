"""From window probabilities to ranked moments that can be played and explained."""

from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from meetscope.hotspot.windows import LENGTH, Windows
from meetscope.meeting.activity import count_touching
from meetscope.meeting.record import Floats, Meeting, Spans

_LEAD, _TAIL, _LONGEST = 12.0, 10.0, 75.0
_MOST_MOMENTS_AN_HOUR = 30
_SURE = 0.45
_NUMBERS = "no one two three four five six seven eight nine".split()
_REASONS = {
    "overlap": "people talking at once",
    "exchanges": "rapid exchanges",
    "wording": "lively wording",
    "topic": "an engaging subject",
    "voice": "raised voices",
    "pace": "unbroken talk",
}


class Moment(msgspec.Struct, frozen=True):
    start: float
    end: float
    probability: float
    key_line: int
    reasons: tuple[str, ...]


class HotSpots(msgspec.Struct, frozen=True):
    starts: list[float]
    probabilities: list[float]
    threshold: float
    moments: list[Moment]
    """Hottest first, and on below the threshold, so that highlights of any length can be filled."""

    @property
    def hot_moments(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.probability >= self.threshold]

    def covers(self, time: float) -> bool:
        """Whether this is in a moment that is surely hot. The threshold lets in a third of a meeting."""
        return any(m.start <= time <= m.end for m in self.moments if m.probability >= _SURE)

    def highlights(self, minutes: float) -> list[tuple[float, float]]:
        """The best moments that fit into this time, in the order in which they happened."""
        chosen: list[tuple[float, float]] = []
        left = minutes * 60
        for moment in self.moments:
            if moment.end - moment.start <= left or not chosen:
                chosen.append((moment.start, min(moment.end, moment.start + left)))
                left -= moment.end - moment.start
        return sorted(chosen)


def find_moments(
    meeting: Meeting,
    windows: Windows,
    probabilities: Floats,
    involvement: Floats,
    causes: Callable[[int, int], Sequence[str]],
) -> list[Moment]:
    """`causes` names the feature groups that raise a window's and a line's score, strongest first."""
    said = meeting.utterances
    # "Yeah!" may score highest, but it tells a reader nothing.
    words = np.diff(meeting.word_offsets)
    appeal = np.where(
        meeting.by_people(said), involvement - 3.0 * (words < 5) * meeting.has_words, -99
    )
    window_of, line_of = windows.pairs(said)
    order = np.lexsort((appeal[line_of], window_of))
    key_lines = dict(zip(window_of[order].tolist(), line_of[order].tolist(), strict=True))

    moments: list[Moment] = []
    for window in np.argsort(-probabilities, kind="stable").tolist():
        if window not in key_lines or len(moments) > _MOST_MOMENTS_AN_HOUR * (
            1 + meeting.duration // 3600
        ):
            continue
        line, probability = key_lines[window], round(float(probabilities[window]), 3)
        start, end = _around(said, line, windows.start[window])
        touched = [n for n, m in enumerate(moments) if start < m.end and m.start < end]
        if not touched:
            reasons = _reasons(meeting, start, end, causes(window, line))
            moments.append(Moment(start, end, probability, line, reasons))
        elif len(touched) == 1 and probability >= 0.8 * (other := moments[touched[0]]).probability:
            start, end = min(start, other.start), max(end, other.end)
            if end - start <= _LONGEST:
                moments[touched[0]] = msgspec.structs.replace(other, start=start, end=end)
    return moments


def _around(said: Spans, line: int, window: float) -> tuple[float, float]:
    """The line with its run-up and its response, from an utterance's start to another's end."""
    start, end = said.start[line], said.end[line]
    first = said.start[np.searchsorted(said.start, start - _LEAD)]
    last = said.end[(said.end <= end + _TAIL) & (said.start >= first)].max()
    if last - first > _LONGEST:  # a long turn: only its part in the window is hot
        first, last = max(first, window), min(last, window + LENGTH)
    return float(first), float(last)


def _reasons(meeting: Meeting, start: float, end: float, groups: Sequence[str]) -> tuple[str, ...]:
    laughs = meeting.laughs
    laughers = len(set(laughs.speaker[(laughs.end > start) & (laughs.start < end)].tolist()))
    laughter = (
        f"{_NUMBERS[laughers]} people laughing" if 1 < laughers < len(_NUMBERS) else "laughter"
    )
    phrases = _REASONS | ({"laughter": laughter} if laughers else {})
    if count_touching(meeting.utterances, np.array([start]), np.array([end]))[0] < 4:
        del phrases["exchanges"]
    return tuple(phrases[group] for group in groups if group in phrases)[:3]
