"""What hot-spot detection gives: two curves, and the moments at their peaks."""

import msgspec

from meetscope.learning.sentences import Quote

Span = tuple[float, float]
A_DEBATE = 0.25
"""From this probability on, a stretch is called a debate."""
_DEBATES_WEIGHT = 1.5
"""Debates are rarer than involved windows, so the same probability says more."""
_SURE = 0.45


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

        An exchange is played whole if it takes half the time at most, and otherwise at its peak.
        """
        chosen: list[Span] = []
        left = minutes * 60
        for moment in self.moments:
            is_whole = moment.end - moment.start <= min(left, minutes * 60 / 2)
            start, end = (moment.start, moment.end) if is_whole else moment.peak
            if end - start <= left:
                chosen.append((start, end))
                left -= end - start
            elif not chosen:
                start = max(start, min(moment.key_line.start, end - left))
                return [(start, start + left)]
        return sorted(chosen)
