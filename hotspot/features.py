"""What a meeting's timing says about involvement, for each utterance and for each window.

Features come in named groups, so that a source gets exactly those that it can support, and so
that a score can be explained.
"""

import numpy as np

from meetscope.hotspot.windows import LENGTH, Windows
from meetscope.learning.linear import Columns, Groups, blur
from meetscope.meeting.activity import count_touching, join, onsets, spurts, time_covered
from meetscope.meeting.prosody import Prosody
from meetscope.meeting.record import Floats, Ints, Meeting, Spans


def paper_activity(meeting: Meeting, windows: Windows) -> Columns:
    """Makhervaks et al. §3.3: six overlap shares, unique speakers and turn switches."""
    talk = spurts(meeting)
    shares = {
        f"share with {depth} talking": time_covered(talk, windows.start, windows.end, depth=depth)
        / LENGTH
        for depth in range(1, 7)
    }
    return shares | {
        "speakers": windows.speakers(talk),
        "turn switches": windows.starts_within(talk),
    }


def paper_laughter(meeting: Meeting, windows: Windows) -> Columns:
    return {"laughs": count_touching(meeting.laughs, windows.start, windows.end) * 1.0}


def utterance_features(meeting: Meeting) -> Groups:
    said, talk = meeting.utterances, spurts(meeting)
    start, end = said.start, said.end
    length = np.maximum(end - start, 0.1)
    words = np.diff(meeting.word_offsets)
    changes = _changes(said)
    letters = np.array([len(text) for text in meeting.texts], np.float64)
    pace = against_own_norm(np.log((letters + 5) / (length + 0.3)), said.speaker)
    share = np.bincount(said.speaker + 1, length)[said.speaker + 1] / length.sum()
    laughs = join(meeting.laughs, 0)
    laugh_rates = _hourly_by_speaker(laughs, meeting)
    own_laughs, own_lines = _in_lanes(laughs, said)
    # The line that draws a laugh is the involved one, not the "yeah" that is said during it.
    substance = np.minimum(words, 6) / 6

    def count(spans: Spans, begin: Floats, finish: Floats) -> Floats:
        return np.log1p(count_touching(spans, begin, finish))

    def covered(spans: Spans, begin: Floats, finish: Floats, depth: int = 1) -> Floats:
        return np.sqrt(np.maximum(time_covered(spans, begin, finish, depth=depth), 0))

    laughing = covered(laughs, start, end + 5)
    sets_off = count(onsets(laughs), end - 1, end + 2)
    return {
        "length": {
            "length": np.log(length),
            "brief": 1 / (1 + length),
        },
        "pace": {
            "pace": pace,
            "pace of a long line": np.where(words > 5, pace, 0),
            "pause after": np.log1p(np.maximum(np.diff(start, append=end[-1]) - length, 0)),
            "talk around": time_covered(talk, start - 10, end + 10) / (length + 20),
        },
        "exchanges": {
            "takes the floor": np.r_[True, said.speaker[1:] != said.speaker[:-1]] * 1.0,
            "is answered": np.r_[said.speaker[1:] != said.speaker[:-1], True] * 1.0,
            "changes before": count(changes, start - 10, start),
            "changes after": count(changes, end, end + 10),
            "changes around": count(changes, start - 45, end + 45),
            "usual share": np.log(share),
        },
        "overlap": {
            "overlapped": covered(talk, start, end, 2),
            "cuts in": count(talk, start - 0.05, start - 0.04),
            "overlap before": covered(talk, start - 8, start, 2),
            "overlap after": covered(talk, end, end + 8, 2),
            "three at once": covered(talk, start - 5, end + 5, 3),
        },
        "laughter": {
            "laughs during": count(laughs, start, end),
            "laughs just after": count(laughs, end - 0.5, end + 2),
            "laughs after": count(laughs, end, end + 8),
            "laughs before": count(laughs, start - 8, start),
            "laughs around": count(laughs, start - 40, end + 40),
            "laughing": laughing,
            "two laughing": covered(laughs, start, end + 5, 2),
            "three laughing": covered(laughs, start, end + 5, 3),
            "laughing nearby": covered(laughs, start - 20, end + 20),
            "laughing at a full line": laughing * substance,
            "sets off laughs": sets_off,
            "a full line sets off laughs": sets_off * substance,
            "laughs too": has_own(laughs, said, 3),
            "laughs while speaking": covered(own_laughs, own_lines.start, own_lines.end)
            / length**0.5,
            "laughs afterwards": covered(own_laughs, own_lines.end, own_lines.end + 4),
            "own laughs an hour": np.log1p(laugh_rates[said.speaker + 1]),
            "laughs an hour": np.full(len(said), np.log1p(laugh_rates.sum())),
        },
    }


def voice_features(meeting: Meeting, prosody: Prosody) -> Columns:
    """Each utterance's mean and peak pitch, pitch movement and energy, against its speaker's norm."""
    said, words = meeting.utterances, prosody.words
    middle = (words.start + words.end) / 2
    lanes = said.speaker * 1e6 + said.start
    order = np.argsort(lanes)
    line = order[np.maximum(np.searchsorted(lanes[order], words.speaker * 1e6 + middle) - 1, 0)]
    is_placed = (said.speaker[line] == words.speaker) & (middle <= said.end[line])
    measures = {
        "pitch": prosody.pitch,
        "pitch movement": np.log1p(prosody.pitch_range),
        "energy": np.log(prosody.energy + 1e-5),
    }
    columns: Columns = {}
    for name, values in measures.items():
        known = is_placed & np.isfinite(values)
        scores = (
            against_own_norm(values[known], words.speaker[known]) if known.any() else values[known]
        )
        peaks = np.zeros(len(said))
        np.maximum.at(peaks, line[known], scores)
        means = np.bincount(line[known], scores, len(said)) / (
            np.bincount(line[known], minlength=len(said)) + 1
        )
        columns |= {name: means, f"peak {name}": peaks, f"{name} nearby": blur(means, 2)}
    return columns


def window_features(meeting: Meeting, windows: Windows) -> Groups:
    talk, laughs = spurts(meeting), join(meeting.laughs, 0)

    # A laugh from someone who seldom laughs says more.
    surprise = 1 / np.sqrt(_hourly_by_speaker(laughs, meeting)[laughs.speaker + 1])

    def covered(spans: Spans, depth: int) -> Floats:
        return np.sqrt(np.maximum(time_covered(spans, windows.start, windows.end, depth=depth), 0))

    return {
        "pace": {"talk": covered(talk, 1)},
        "exchanges": {
            "speakers": np.minimum(windows.speakers(talk), 8),
            "changes": np.log1p(windows.starts_within(_changes(meeting.utterances))),
        },
        "overlap": {"two talking": covered(talk, 2), "three talking": covered(talk, 3)},
        "laughter": {
            "laughs": np.log1p(count_touching(laughs, windows.start, windows.end)),
            "laughers": np.minimum(windows.speakers(laughs), 8),
            "laughing": covered(laughs, 1),
            "two laughing": covered(laughs, 2),
            "unusual laughers": np.sqrt(windows.total(laughs, surprise)),
            "longest laugh": np.sqrt(
                windows.highest(laughs, np.minimum(laughs.end - laughs.start, 8), 0.0)
            ),
        },
    }


def against_own_norm(values: Floats, speaker: Ints) -> Floats:
    """Standard scores within each speaker. Someone who says little is drawn to the common norm."""
    group, prior = speaker + 1, 5
    counts = np.bincount(group) + prior
    mean = (np.bincount(group, values) + prior * values.mean()) / counts
    variance = (np.bincount(group, (values - mean[group]) ** 2) + prior * values.var()) / counts
    return np.asarray((values - mean[group]) / np.sqrt(variance[group] + 1e-9)).clip(-4, 4)


def _changes(said: Spans) -> Spans:
    """The instants at which another person starts an utterance."""
    return onsets(said[np.flatnonzero(np.diff(said.speaker)) + 1])


def _hourly_by_speaker(spans: Spans, meeting: Meeting) -> Floats:
    """The unknown speaker comes first. A short meeting counts as ten minutes."""
    counts = np.bincount(spans.speaker + 1, minlength=len(meeting.speakers) + 1)
    return np.asarray(counts * 3600 / max(meeting.duration, 600))


def has_own(spans: Spans, said: Spans, margin: float) -> Floats:
    """Whether each utterance has one of its own speaker's spans within `margin`."""
    own, lines = _in_lanes(spans, said)
    return (count_touching(own, lines.start - margin, lines.end + margin) > 0) * 1.0


def _in_lanes(spans: Spans, said: Spans) -> tuple[Spans, Spans]:
    """Both, with each speaker moved to a stretch of time of their own, so only their own spans meet."""
    apart = max(said.end.max(), spans.end.max(initial=0)) + 60

    def moved(own: Spans) -> Spans:
        return Spans(own.start + own.speaker * apart, own.end + own.speaker * apart, own.speaker)

    return moved(spans), moved(said)
