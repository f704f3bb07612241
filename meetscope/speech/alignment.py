"""Giving a transcript what only its recording knows. Its words stay exactly as they are."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Indel

from meetscope.language.tokens import tokens
from meetscope.meeting.activity import time_covered
from meetscope.meeting.assemble import UNTIMED, Cue, assemble, cues_of, laughs_of
from meetscope.meeting.readers.words import Word
from meetscope.meeting.record import Ints, Meeting, Spans, Timing

_LEAST_MATCHED = 0.3
_MOST_MISHEARD = 8


def speakers_of(words: Spans, turns: Spans, groups: Ints) -> Ints:
    """Who says each word. Of people talking at once, the one who has most of the word's group."""
    talking = np.array([
        time_covered(turns[turns.speaker == person], words.start - 0.05, words.end + 0.05)
        for person in range(turns.speaker.max() + 1)
    ])  # fmt: skip
    of_group = np.array([np.bincount(groups, row) for row in talking])
    share = (
        talking / (talking.max(axis=0) + 1e-6)
        + 0.9 * (of_group / (of_group.sum(axis=0) + 1e-6))[:, groups]
    )
    nearest = np.argsort(turns.start)[
        np.maximum(np.searchsorted(np.sort(turns.start), words.end) - 1, 0)
    ]
    speakers = np.where(share.any(axis=0), share.argmax(axis=0), turns.speaker[nearest])
    # One word in the middle of another's sentence is far likelier a slip than a speaker.
    is_stray = (speakers[:-2] == speakers[2:]) & (groups[:-2] == groups[2:])
    speakers[1:-1] = np.where(is_stray, speakers[:-2], speakers[1:-1])
    return np.asarray(speakers)


def with_word_times(meeting: Meeting, heard: list[Word]) -> Meeting | None:
    """None if the recording does not say what the transcript does."""
    ours, theirs = list(map(tokens, meeting.word_texts)), [tokens(word.text) for word in heard]
    # A lone common word matches anywhere; two in a row seldom do.
    blocks = [block for block in Indel.opcodes(ours, theirs).as_matching_blocks() if block.size > 1]
    if sum(block.size for block in blocks) < _LEAST_MATCHED * len(ours):
        return None
    times = np.full((len(ours), 2), UNTIMED)
    for here, there, size in blocks:
        times[here : here + size] = [(word.start, word.end) for word in heard[there : there + size]]
    # A few misheard words between two matches were said when the words heard instead were.
    for before, after in pairwise(blocks):
        misheard = range(before.a + before.size, after.a)
        instead = [(word.start, word.end) for word in heard[before.b + before.size : after.b]]
        count = len(misheard)
        if 0 < count <= _MOST_MISHEARD and count / 2 <= len(instead) <= 2 * count:
            spread = np.linspace(0, len(instead) - 1, count).round().astype(int)
            times[misheard] = np.array(instead)[spread]
    known = np.flatnonzero(~np.isnan(times[:, 0]))

    cues: list[Cue] = []
    for cue, first, last in zip(
        cues_of(meeting), meeting.word_offsets, meeting.word_offsets[1:], strict=False
    ):
        own = known[np.searchsorted(known, first) : np.searchsorted(known, last)]
        if len(own):
            start, end = (
                times[own[0], 0] - 0.3 * (own[0] - first),
                times[own[-1], 1] + 0.3 * (last - 1 - own[-1]),
            )
        else:
            start = np.interp(first, known, times[known, 0])
            end = start + 0.3 * (last - first)
        start = max(start, cues[-1].start + 0.01 if cues else 0)
        cues.append(
            Cue(
                float(start),
                float(max(start, end)),
                cue.speaker,
                cue.text,
                times[first:last].tolist(),
            )
        )
    return _rebuilt(meeting, cues, Timing.WORDS)


def with_speakers(meeting: Meeting, turns: Spans, names: list[str]) -> Meeting:
    """A cue is split between people only where its words have times of their own."""
    speakers, cues = speakers_of(meeting.words, turns, meeting.word_utterance), []
    for cue, first in zip(cues_of(meeting), meeting.word_offsets, strict=False):
        words, times = cue.text.split(), list(cue.word_times or ())
        own = speakers[first : first + len(words)]
        if meeting.timing is not Timing.WORDS:
            cues.append(replace(cue, speaker=names[np.bincount(own).argmax()]))
            continue
        for speaker, run in groupby(range(len(words)), own.__getitem__):
            places = list(run)
            part = slice(places[0], places[-1] + 1)
            cues.append(
                Cue(
                    times[part][0][0],
                    times[part][-1][1],
                    names[speaker],
                    " ".join(words[part]),
                    times[part],
                )
            )
    return _rebuilt(meeting, cues, meeting.timing)


def _rebuilt(meeting: Meeting, cues: list[Cue], timing: Timing) -> Meeting:
    laughs = laughs_of(meeting) if meeting.knows_laughter else None
    rebuilt = assemble(
        cues, timing, laughs=laughs, knows_overlap=meeting.knows_overlap, language=meeting.language
    )
    return replace(
        rebuilt,
        title=meeting.title,
        date=meeting.date,
        url=meeting.url,
        notes=meeting.notes,
        clock=meeting.clock,
    )
