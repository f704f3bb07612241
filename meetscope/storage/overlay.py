"""Edits laid over a transcript, which itself never changes."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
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
_SAME_LINE_MS = 1000
_LEAST_LIKENESS, _LEAST_IN_ITS_PLACE = 75, 45
"""Of a correction's words to another version's: anywhere near, and in a line with the same times."""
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


def successor_of(id_: str, transcript: Meeting) -> str:
    """The line with the same words nearest in time, if one is near; else the id as it is."""
    time, _, words = id_.partition("-")
    apart = {
        other: abs(int(other.partition("-")[0]) - int(time))
        for other in line_ids(transcript)
        if other.endswith(f"-{words}") and time.isdecimal()
    }
    return min(
        (other for other in apart if apart[other] <= _SAME_LINE_MS),
        key=apart.__getitem__,
        default=id_,
    )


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
        found = [(correction.line, place) for place in places]
    else:
        found = _line_in_its_place(lines, correction.was, start, end)
        found = found or _find_words(lines, correction.was, start, end)
    spans = {line: [place for _, place in words] for line, words in groupby(found, lambda w: w[0])}
    if correction.text is not None:
        now = [lines[line].text.split()[place] for line, place in found]
        new = _patched(now, correction.was.split(), correction.text.split())
        for line, places in spans.items():
            lines[line], new = _spliced(lines[line], slice(places[0], places[-1] + 1), new), []
    for line in spans or lines.keys() & {correction.line}:
        lines[line] = replace(lines[line], speaker=correction.label or lines[line].speaker)


def _patched(now: list[str], was: list[str], new: list[str]) -> list[str]:
    """What turned `was` into `new`, done to words that have changed since in other places."""
    at = [0] * len(was) + [len(now)]
    for _, a, b, x, y in _differences(was, now):
        at[a:b] = [min(x + step, y) for step in range(b - a)]
    at[0], patched = 0, list(now)
    for kind, a, b, x, y in reversed(_differences(was, new)):
        if kind != "equal":
            patched[at[a] : at[b]] = new[x:y]
    return patched


def _differences(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _line_in_its_place(lines: dict[str, Cue], text: str, start: float, end: float) -> Words:
    for id_, cue in lines.items():
        is_there = max(abs(cue.start - start), abs((cue.end or 0) - end)) * 1000 <= _SAME_LINE_MS
        if is_there and fuzz.ratio(text.lower(), cue.text.lower()) >= _LEAST_IN_ITS_PLACE:
            return [(id_, place) for place in range(len(cue.text.split()))]
    return []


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
    old, old_times = words[span], times[span]
    new_times: list[Interval] = []
    for kind, a, b, x, y in _differences(old, new):
        if kind == "equal":
            new_times += old_times[a:b]
        else:
            begin = old_times[a][0] if a < len(old_times) else old_times[-1][1]
            new_times += spread_words(
                " ".join(new[x:y]), begin, old_times[b - 1][1] if b > a else begin
            )
    words[span], times[span] = new, new_times
    return replace(cue, text=" ".join(words), word_times=times)
