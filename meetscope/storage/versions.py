"""One transcript from a meeting's versions: the best, with whatever talk only the others have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from meetscope.meeting.assemble import cues_of, laughs_of
from meetscope.meeting.comparison import compare
from meetscope.meeting.cutting import moved, with_cues
from meetscope.meeting.record import Flags, Meeting, Timing
from meetscope.storage.files import Version

_TIMINGS = (Timing.APPROXIMATE, Timing.STARTS, Timing.CUES, Timing.WORDS)
_SAME_CLOCK = 2.0
_SURELY_TALK = 25
"""Words on end. Any fewer may be what a recogniser made of the same sound, or of none."""


@dataclass(frozen=True)
class Composed:
    version: Version
    transcript: Meeting
    is_completed: bool


def compose(versions: list[Version], read: Mapping[str, Meeting], chosen: str | None) -> Composed:
    """`versions` come oldest first, and `read` holds the transcript of each by its id."""
    if len(versions) == 1:
        return Composed(versions[0], read[versions[0].id], False)

    def merit(version: Version) -> tuple[object, ...]:
        transcript = read[version.id]
        return (
            version.id == chosen,
            transcript.has_words,
            not version.is_transcribed,
            version.is_corrected,
            transcript.has_speakers,
            _TIMINGS.index(transcript.timing),
            transcript.knows_laughter,
            len(transcript.texts),
            versions.index(version),
        )

    best, *others = sorted(versions, key=merit, reverse=True)
    transcript = read[best.id]
    for other in others:
        if best.improves != other.id and other.improves != best.id:
            is_doubtful = other.is_transcribed or best.is_transcribed
            transcript = _completed(transcript, read[other.id], is_doubtful, best.is_corrected)
    return Composed(best, transcript, transcript is not read[best.id])


def lag_between(one: Meeting, other: Meeting) -> float:
    """How much later the same words come in the first. A little is a matter of hearing."""
    lag = compare(one, other).lag
    return lag if abs(lag) > _SAME_CLOCK else 0.0


def _completed(best: Meeting, other: Meeting, is_doubtful: bool, is_corrected: bool) -> Meeting:
    if not (best.has_words and other.has_words):
        return best
    found = compare(other, best)
    if is_doubtful:
        lacking = _long_stretches(other, found.missing)
    elif is_corrected:
        lacking = found.missing
    else:
        is_other_talk = (
            found.replaced if found.is_verbatim else _long_stretches(other, found.replaced)
        )
        lacking = found.missing | is_other_talk
    if not lacking.any():
        return best
    added = [
        moved(cue, max(-found.lag, -cue.start))
        for cue in compress(cues_of(other), lacking.tolist())
    ]
    cues = sorted([*cues_of(best), *added], key=lambda cue: cue.start)
    is_much = len(added) > len(cues) / 10
    return replace(
        with_cues(best, cues, laughs_of(best)),
        duration=max(best.duration, *(cue.end or 0 for cue in added)),
        timing=min(best.timing, other.timing, key=_TIMINGS.index) if is_much else best.timing,
    )


def _long_stretches(transcript: Meeting, chosen: Flags) -> Flags:
    stretch = np.cumsum(~chosen)
    words = np.bincount(stretch, np.diff(transcript.word_offsets) * chosen)
    return np.asarray(chosen & (words[stretch] >= _SURELY_TALK))
