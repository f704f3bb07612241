"""A rich transcript as a poorer source would have given it, to train and measure for that source."""

from dataclasses import replace

from meeting.assemble import Cue, assemble, cues_of
from meeting.record import Meeting, Spans, Timing
from meeting.tokens import tokens

_DROPPED = frozenset({"uh", "um", "eh", "ehm", "mm", "hmm", "mmm", "huh"})
_LONGEST_CUE = 12.0


def without_laughter(meeting: Meeting) -> Meeting:
    return replace(meeting, laughs=Spans.of([]), knows_laughter=False)


def as_zoom_export(meeting: Meeting) -> Meeting:
    """Cue times only, one speaker at a time, no laughter, no fillers and no word fragments.

    Talk that lies wholly under someone else's is lost, and an interruption starts when the
    interrupted cue ends.
    """
    cues: list[Cue] = []
    for cue in cues_of(meeting):
        words = [w for w in cue.text.split() if not w.endswith("-") and not _is_filler(w)]
        last = cues[-1] if cues else Cue(0, 0, None, "")
        floor_free, end = last.end or 0, cue.end or 0
        if not words or end < floor_free + 0.2:
            continue
        start = max(cue.start, floor_free)
        goes_on = cue.speaker == last.speaker and start - floor_free < 0.5
        if cues and goes_on and end - last.start < _LONGEST_CUE:
            last.end, last.text = end, " ".join([last.text, *words])
        else:
            cues.append(Cue(start, end, cue.speaker, " ".join(words)))
    degraded = assemble(cues, Timing.CUES, duration=meeting.duration, language=meeting.language)
    return replace(degraded, title=meeting.title, date=meeting.date)


def without_speakers(meeting: Meeting) -> Meeting:
    cues = [replace(cue, speaker=None) for cue in cues_of(meeting)]
    degraded = assemble(cues, meeting.timing, duration=meeting.duration, language=meeting.language)
    return replace(degraded, title=meeting.title, date=meeting.date)


def _is_filler(word: str) -> bool:
    return _DROPPED.issuperset(tokens(word))
