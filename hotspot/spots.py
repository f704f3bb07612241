"""What hot-spot detection gives: two curves, and the moments at their peaks."""

import msgspec

from meetscope.learning.sentences import Quote

Span = tuple[float, float]
A_DEBATE = 0.25
"""From this probability on, a stretch is called a debate."""
_DEBATES_WEIGHT = 2.0
"""Debates are rarer than involved windows, so the same probability says more."""
_SURE = 0.45
_WORTH_A_CUT = 60.0
"""Seconds to be gained, since a cut may fall within a sentence."""


class Moment(msgspec.Struct, frozen=True):
    """A whole exchange. A debate may last many minutes."""

    start: float
    end: float
    peak: Span
    """The minute or so around the key line."""
    key_line: Quote
    probability: float
    debate: float
    speakers: tuple[int, ...]
    """Who took part, the most heard first."""
    reasons: tuple[str, ...]

    @property
    def heat(self) -> float:
        return max(
            self.probability, _DEBATES_WEIGHT * self.debate if self.debate >= A_DEBATE else 0
        )


class HotSpots(msgspec.Struct, frozen=True):
    starts: list[float]
    probabilities: list[float]
    """That someone in each window is involved: amused, disagreeing or keen."""
    debates: list[float]
    """That most of each window lies in a debate."""
    threshold: float
    moments: list[Moment]
    """Hottest first, and on past the hot ones, so that highlights of any length can be filled."""

    @property
    def hot_moments(self) -> list[Moment]:
        """The threshold lets in a third of a meeting, and most of that is not worth a heading."""
        return [m for m in self.moments if m.probability >= _SURE or m.debate >= A_DEBATE]

    def covers(self, time: float) -> bool:
        """Whether this is in a moment that is surely hot."""
        spans = [m.peak for m in self.moments if m.probability >= _SURE]
        spans += [(m.start, m.end) for m in self.moments if m.debate >= _SURE]
        return any(start <= time <= end for start, end in spans)

    def highlights(self, minutes: float) -> list[Span]:
        """The best moments that fit into this time, in the order in which they happened.

        Hot moments get their peaks, then as much of their exchanges as fits, and others the rest.
        """
        if not self.moments:
            return []
        best, seconds = self.moments[0], minutes * 60
        if best.peak[1] - best.peak[0] > seconds:
            return [_cut(best.peak, best.key_line.start, seconds)]
        chosen: dict[Moment, Span] = {}

        def left() -> float:
            return seconds - sum(end - start for start, end in chosen.values())

        def take_peaks(moments: list[Moment]) -> None:
            for moment in moments:
                if moment not in chosen and moment.peak[1] - moment.peak[0] <= left():
                    chosen[moment] = moment.peak

        take_peaks(self.hot_moments)
        for moment, (start, end) in chosen.items():
            room = left() + end - start
            if moment.end - moment.start <= room:
                chosen[moment] = moment.start, moment.end
            elif left() >= _WORTH_A_CUT:
                chosen[moment] = _cut((moment.start, moment.end), start, room)
        take_peaks(self.moments)
        return sorted(chosen.values())


def _cut(span: Span, start: float, seconds: float) -> Span:
    """So many seconds of a longer span, from `start` if they fit after it."""
    first = max(span[0], min(start, span[1] - seconds))
    return first, first + seconds
