"""Edits laid over a transcript, which itself never changes."""

import math
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np
from rapidfuzz import fuzz

from meetscope.meeting.assemble import Cue, Interval, cues_of, laughs_of, spread_words
from meetscope.meeting.cutting import cut_cues, laughs_within, moved, with_cues
from meetscope.meeting.record import UNKNOWN, Meeting, Spans
from meetscope.storage.log import Correction, Edits, Role

TYPED = "\t"
"""Starts the label of a speaker whom a correction brought in. No source's label can."""
_LEAST_LIKENESS = 75
Words = list[tuple[str, int]]
"""Each word's line, and its place there."""


@dataclass(frozen=True)
class EditedMeeting:
    meeting: Meeting
    labels: dict[str, str]
    """The name shown for each label that is heard."""
    roles: dict[str, Role]
    """By name, for those who are not people."""
    _transcript: Meeting
    _kept: list[str] | None

    @cached_property
    def line_ids(self) -> list[str]:
        return line_ids(self._transcript) if self._kept is None else self._kept


def line_ids(transcript: Meeting) -> list[str]:
    """From each line's time and words as its source has them, so that no edit changes one."""
    seen: Counter[tuple[float, str]] = Counter()
    ids = []
    for line in zip(transcript.utterances.start.tolist(), transcript.texts, strict=True):
        ids.append(f"{round(line[0] * 1000)}-{zlib.crc32(line[1].encode(), seen[line]):08x}")
        seen[line] += 1
    return ids


def lay_over(transcript: Meeting, edits: Edits, offset: float) -> EditedMeeting:
    """`offset` takes the edits' times to those shown."""
    meeting, kept = transcript, None
    if edits.corrections or edits.trim != (None, None) or edits.shift:
        meeting, kept = _reworded(transcript, edits, offset)
    labels = {
        label: edits.names.get(label, label.removeprefix(TYPED)) for label in meeting.speakers
    }
    # Of labels that are merged, the one that gave its name gives its role too.
    by_precedence = sorted(labels, key=lambda label: label == labels[label])
    roles = {labels[label]: edits.roles.get(label, "person") for label in by_precedence}
    roles = {name: role for name, role in roles.items() if role != "person"}
    return EditedMeeting(_renamed(meeting, labels, roles), labels, roles, transcript, kept)


def _renamed(meeting: Meeting, labels: dict[str, str], roles: dict[str, Role]) -> Meeting:
    names = tuple(dict.fromkeys(labels.values()))
    numbers = np.array([*map(names.index, labels.values()), UNKNOWN])

    def merged(spans: Spans) -> Spans:
        return Spans(spans.start, spans.end, numbers[spans.speaker])

    return replace(
        meeting,
        speakers=names,
        utterances=merged(meeting.utterances),
        words=merged(meeting.words),
        laughs=merged(meeting.laughs),
        bots=frozenset(name for name, role in roles.items() if role == "bot"),
    )


def _reworded(transcript: Meeting, edits: Edits, offset: float) -> tuple[Meeting, list[str]]:
    shift = edits.shift
    cues = (moved(cue, shift) for cue in cues_of(transcript))
    lines = dict(zip(line_ids(transcript), cues, strict=True))
    for correction in edits.corrections.values():
        _correct(lines, correction, correction.start + offset, correction.end + offset)

    first, last = edits.trim
    begin = 0.0 if first is None else max(first + offset, 0.0)
    end = math.inf if last is None else last + offset
    cut = zip(lines, cut_cues(list(lines.values()), transcript.timing, begin, end), strict=True)
    kept = {id_: cue for id_, cue in cut if cue and (cue.text or not transcript.has_words)}
    ids = sorted(kept, key=lambda id_: kept[id_].start)
    laughs = (replace(x, start=x.start + shift, end=x.end + shift) for x in laughs_of(transcript))
    meeting = with_cues(transcript, [kept[id_] for id_ in ids], laughs_within(laughs, begin, end))
    return replace(meeting, begin=begin, duration=min(end, transcript.duration + shift)), ids


def _correct(lines: dict[str, Cue], correction: Correction, start: float, end: float) -> None:
    if correction.line in lines:
        places = _places_within(lines[correction.line], start - 0.002, end + 0.002)
        spans = [(correction.line, places)]
    else:
        found = groupby(_find_words(lines, correction.was, start, end), lambda word: word[0])
        spans = [(line, [place for _, place in words]) for line, words in found]
    for order, (line, places) in enumerate(spans):
        if correction.text is not None:
            text = correction.text if order == 0 else ""
            first, last = (places[0], places[-1] + 1) if places else (0, 0)
            lines[line] = _spliced(lines[line], slice(first, last), text.split())
        if correction.label:
            lines[line] = replace(lines[line], speaker=correction.label)


def _places_within(cue: Cue, start: float, end: float) -> list[int]:
    return [n for n, (a, b) in enumerate(cue.word_times or ()) if start <= a and b <= end]


def _find_words(lines: dict[str, Cue], text: str, start: float, end: float) -> Words:
    """These words in a version that times or hears them otherwise; none if it lacks them."""
    # The fewer the words, the sooner they turn up again by chance.
    for reach in (reach for reach in (0.5, 15, 120) if reach <= 4 * len(text)):
        near = {
            (id_, place): word.lower()
            for id_, cue in lines.items()
            if cue.text and cue.start < end + reach and (cue.end or 0) > start - reach
            for place, word in enumerate(cue.text.split(" "))
        }
        match = fuzz.partial_ratio_alignment(text.lower(), " ".join(near.values()))
        if (
            match
            and match.score >= _LEAST_LIKENESS
            and match.src_end - match.src_start > len(text) / 2
        ):
            ends = accumulate(len(word) + 1 for word in near.values())
            return [
                place
                for (place, word), after in zip(near.items(), ends, strict=True)
                if match.dest_start <= after - 1 - len(word) / 2 <= match.dest_end
            ]
    return []


def _spliced(cue: Cue, span: slice, new: list[str]) -> Cue:
    """Words that stay keep their times, and new ones share the time of those that they replace."""
    words, times = cue.text.split(), list(cue.word_times or ())
    old, old_times = words[span], times[span] or [(cue.start, cue.end or 0)]
    new_times: list[Interval] = []
    for kind, a, b, x, y in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            new_times += old_times[a:b]
        else:
            begin = old_times[a][0] if a < len(old_times) else old_times[-1][1]
            new_times += spread_words(
                " ".join(new[x:y]), begin, old_times[b - 1][1] if b > a else begin
            )
    words[span], times[span] = new, new_times
    return replace(cue, text=" ".join(words), word_times=times)
