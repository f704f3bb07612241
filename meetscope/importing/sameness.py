"""Telling two versions of one transcript from two meetings. In doubt, they are two meetings."""

from datetime import datetime, timedelta

import numpy as np

from meetscope.meeting.comparison import compare, compare_shorter
from meetscope.meeting.record import Meeting
from meetscope.times import local_time

_LONG = 150
"""Runs of words. With this many in common, and in step, it is no coincidence and no greeting."""
_CLOCKS_APART = timedelta(minutes=3)
_ZONE_STEP, _WIDEST_ZONE = timedelta(minutes=30), timedelta(hours=14)


def same_day(one: str | None, other: str | None) -> bool:
    """False only if both are known, and further apart than a time zone can explain."""
    if not one or not other or one[:10] == other[:10]:
        return True
    apart = abs(local_time(one) - local_time(other))
    if "T" in one and "T" in other:
        return apart < _CLOCKS_APART or same_start(one, other)
    return local_time(one).date() == local_time(other).date()


def same_start(one: str | None, other: str | None) -> bool:
    """Likewise, to the minute where both tell the time of day."""
    if not one or not other or "T" not in one or "T" not in other:
        return same_day(one, other)
    apart = abs(local_time(one) - local_time(other))
    if len({datetime.fromisoformat(date).tzinfo is None for date in (one, other)}) == 1:
        return apart < _CLOCKS_APART
    return apart <= _WIDEST_ZONE and (apart + _CLOCKS_APART) % _ZONE_STEP < 2 * _CLOCKS_APART


def same_talk(one: Meeting, other: Meeting, *, named_alike: bool, began_together: bool) -> bool:
    """Files that are named alike need less in common than strangers do."""
    if one.has_words != other.has_words:
        return named_alike and abs(one.duration - other.duration) < 0.1 * one.duration + 5
    shorter, longer = sorted((one, other), key=lambda m: (len(m.words), len(m.texts)))
    found, converse = compare(shorter, longer), compare(longer, shorter)
    is_a_correction = found.shared_runs >= 10 * _LONG and same_cue_times(one, other)
    if (
        found.is_verbatim
        and found.replaced.any()
        and converse.replaced.any()
        and not is_a_correction
    ):
        return False  # one script, as stand-ups have, but not one meeting
    share = found.shared_runs / max(found.runs, 1)
    if found.shared_runs >= _LONG:
        is_opening = share >= 0.95 and abs(found.lag) < 2
        return is_opening or (share >= 0.5 and (named_alike or found.runs > converse.runs / 2))
    if not began_together or not _in_step(shorter, longer):
        return False
    return share >= 0.6 if named_alike else found.shared_runs >= 0.95 * converse.runs > 0


def shares_talk(one: Meeting, other: Meeting) -> bool:
    """Enough to offer to join them."""
    found = compare_shorter(one, other)
    return found.shared_runs >= max(0.3 * found.runs, 10)


def same_cue_times(one: Meeting, other: Meeting) -> bool:
    ours, theirs = (set(m.utterances.start.round(1).tolist()) for m in (one, other))
    return len(ours & theirs) >= 0.8 * max(len(ours), len(theirs))


def _in_step(one: Meeting, other: Meeting) -> bool:
    """Whether the lines of the one with fewer start when lines of the other do."""
    if not (one.timing.has_ends and other.timing.has_ends):
        return abs(one.first_speech - other.first_speech) < 10
    fewer, more = sorted((one.utterances.start, other.utterances.start), key=len)
    following = more.take(np.searchsorted(more, fewer - 0.5), mode="clip")
    return bool(np.mean(np.abs(following - fewer) <= 0.5) >= 0.7)
