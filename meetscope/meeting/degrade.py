"""A rich transcript as a poorer source would have given it, to train and measure for that source."""

from dataclasses import replace
from itertools import groupby

from meetscope.language.fillers import is_disfluent
from meetscope.meeting.assemble import Cue, Laugh, assemble, cues_of, laughs_of
from meetscope.meeting.record import Meeting, Timing

_LONGEST_CUE = 12.0


def as_captions(meeting: Meeting) -> Meeting:
    """Cue times only, one speaker at a time, and no fillers, fragments or exclamation marks.

    Talk that lies wholly under someone else's is lost, and an interruption starts when the
    interrupted cue ends. Without its laughter too, this is what Zoom exports.
    """
    cues: list[Cue] = []
    for cue in cues_of(meeting):
        words = [w for w in cue.text.replace("!", ".").split() if not is_disfluent(w)]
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
    return _reassembled(meeting, cues, Timing.CUES)


def as_turns(meeting: Meeting) -> Meeting:
    """A whole turn under each name, and only its start, to the second: as Otter exports."""
    runs = (list(run) for _, run in groupby(cues_of(as_captions(meeting)), lambda c: c.speaker))
    cues = [
        Cue(int(run[0].start), None, run[0].speaker, " ".join(cue.text for cue in run))
        for run in runs
    ]
    return _reassembled(meeting, cues, Timing.STARTS)


def as_unattributed(meeting: Meeting) -> Meeting:
    """Captions with no names: as Whisper writes them."""
    cues = [replace(cue, speaker=None) for cue in cues_of(as_captions(meeting))]
    return _reassembled(meeting, cues, Timing.CUES)


def _reassembled(meeting: Meeting, cues: list[Cue], timing: Timing) -> Meeting:
    # A captioner marks a burst of laughter once, and does not say whose it is.
    marks: list[Laugh] = []
    for laugh in laughs_of(meeting):
        if not marks or laugh.start > marks[-1].start + 4:
            marks.append(replace(laugh, end=laugh.start + 1, speaker=None))
    degraded = assemble(
        cues,
        timing,
        laughs=marks if meeting.knows_laughter else None,
        knows_overlap=False,
        duration=meeting.duration,
        language=meeting.language,
    )
    return replace(degraded, title=meeting.title, date=meeting.date)
