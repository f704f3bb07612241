"""Speech activity: who is talking when."""

import numpy as np

from meetscope.meeting.record import Floats, Ints, Meeting, Spans

LONGEST_PAUSE_IN_A_SPURT = 0.5


def spurts(meeting: Meeting) -> Spans:
    """Each person's unbroken stretches of talk, in order of their starts."""
    speech = meeting.words if meeting.has_words else meeting.utterances
    return join(speech[meeting.by_people(speech)], LONGEST_PAUSE_IN_A_SPURT)


def join(spans: Spans, gap: float) -> Spans:
    """Join each speaker's spans across gaps no longer than `gap`.

    before  |--A--| |-A-|      |--A--|
                 |--B--|
    after   |-----A-----|      |--A--|
                 |--B--|
    """
    if not len(spans):
        return spans
    spans = spans[np.lexsort((spans.start, spans.speaker))]
    # Laying the speakers end to end on one axis lets a single running maximum serve them all.
    offset = spans.speaker * (spans.end.max() + gap + 1)
    reach = np.maximum.accumulate(spans.end + offset)
    firsts = np.flatnonzero(np.r_[True, (spans.start + offset)[1:] - reach[:-1] > gap + 1e-6])
    joined = Spans(
        spans.start[firsts], np.maximum.reduceat(spans.end, firsts), spans.speaker[firsts]
    )
    return joined[np.argsort(joined.start, kind="stable")]


def onsets(spans: Spans) -> Spans:
    """The instant at which each starts."""
    return Spans(spans.start, spans.start + 1e-6, spans.speaker)


def talk_time(meeting: Meeting) -> Floats:
    """Seconds of talk for each of the meeting's speakers."""
    talk = spurts(meeting)
    talk = talk[talk.speaker >= 0]
    seconds = np.bincount(talk.speaker, talk.end - talk.start, len(meeting.speakers))
    return seconds.astype(np.float64)


def time_covered(spans: Spans, starts: Floats, ends: Floats, *, depth: int = 1) -> Floats:
    """For how long within each window at least `depth` of the spans run at once."""
    if not len(spans):
        return np.zeros(len(starts))
    times = np.r_[spans.start, spans.end]
    order = np.argsort(times, kind="stable")
    running = np.cumsum(np.repeat([1, -1], len(spans))[order])
    times = times[order]
    elapsed = np.r_[0, np.cumsum(np.diff(times) * (running[:-1] >= depth))]
    return np.asarray(np.interp(ends, times, elapsed) - np.interp(starts, times, elapsed))


def count_touching(spans: Spans, starts: Floats, ends: Floats) -> Ints:
    """How many of the spans overlap each window."""
    begun = np.searchsorted(np.sort(spans.start), ends, side="left")
    over = np.searchsorted(np.sort(spans.end), starts, side="right")
    return np.asarray(begun - over)
