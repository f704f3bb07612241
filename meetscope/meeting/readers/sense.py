"""Checking a reading against sense: whether it is talk at all, and what in it can be mended."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from meetscope.language.tokens import SENTENCE_ENDS, is_unspaced
from meetscope.meeting.assemble import Cue, assemble, longest_time, speaking_time
from meetscope.meeting.names import one_spelling_each
from meetscope.meeting.readers.clocks import from_zero, slowness
from meetscope.meeting.readers.labels import may_be_a_name
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import DAY

CRAMMED = "The transcript's times leave no room for its words, so they are estimated."
_LOG_LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b")
_CODE = re.compile(r"[=_{}\\/<>@|]|\":|^--|\d[.:-]?[^\W\d]{3}|[^\W\d]\d|\w[\[(]|\w\.\w+\.\w")
_SENTENCE_BREAK = re.compile(r"(?<=[.?!]) |(?<=[。？！])")
_LONGEST_USUAL_GAP = 90.0
_BREAK = 300.0
_LONG_CUE = 1000
"""Characters: more than a minute of talk."""


def is_a_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)] *").endswith((*SENTENCE_ENDS, "…", "।", "؟"))


def is_prose(texts: Sequence[str]) -> bool:
    """Words, and not the paths, numbers and levels of a log or of settings."""
    sample = texts[:: len(texts) // 300 + 1]
    words = [word[:40] for text in sample for word in text[:400].split()]
    plain = sum(
        is_unspaced(word) or (any(map(str.isalpha, word)) and not _CODE.search(word))
        for word in words
    )
    levels = sum(bool(_LOG_LEVEL.search(text[:100])) for text in sample)
    return plain > 0.8 * len(words) and levels < 0.3 * len(sample)


def is_talk(cues: Sequence[Cue], *, is_time_of_day: bool = False) -> bool:
    """Whether timed lines are a transcript, and not an agenda, a summary, a diary or a log.

    Talk fills a fifth of its time at least, where a summary fills a twentieth. Or it passes between
    people; or it is a few sentences from the start of a recording.
    """
    if not cues or not is_prose([cue.text for cue in cues]):
        return False
    if sum(bool(_LOG_LEVEL.search(cue.speaker or "")) for cue in cues) > 0.3 * len(cues):
        return False
    cues = from_zero(cues)[0] if is_time_of_day else cues
    marks = _by_start(cues)
    needed = sum(speaking_time(mark.text) for mark in marks[:-1])
    available = sum(min(b.start - a.start, _BREAK) for a, b in pairwise(marks))
    if needed > 0.2 * available:
        return slowness(marks) > 0.1 or is_dialogue(cues)
    in_sentences = sum(is_a_sentence(cue.text) for cue in cues) >= 0.5 * len(cues)
    if passes_between_people(cues):
        return follows_closely(cues) or (in_sentences and not (is_time_of_day or _lie_apart(cues)))
    is_named = len(cues) <= 4 and all(cue.speaker for cue in cues)
    is_brief = is_named and (marks[-1].start < 2 * _BREAK or not is_time_of_day)
    is_short = len(cues) <= 12 and (is_brief or follows_closely(cues))
    return in_sentences and is_short and marks[0].start < (_BREAK if is_named else 60)


def is_an_outline(cues: Sequence[Cue]) -> bool:
    """Chapters or highlights in a transcript's own layout: a few words stand for minutes."""
    if len(cues) < 3 or follows_closely(cues) or slowness(cues) < 10 or cues[-1].start > DAY:
        return False
    are_titles = not any(cue.speaker or is_a_sentence(cue.text) for cue in cues)
    return are_titles or _lie_apart(cues)


def follows_closely(cues: Sequence[Cue]) -> bool:
    return median(_gaps(cues)) <= _LONGEST_USUAL_GAP


def _lie_apart(cues: Sequence[Cue]) -> bool:
    """Even in an excerpt of talk, some of it answers what was just said."""
    gaps = sorted(_gaps(cues))
    return len(gaps) > 3 and gaps[len(gaps) // 6] > _LONGEST_USUAL_GAP


def _gaps(cues: Sequence[Cue]) -> list[float]:
    starts = sorted({cue.start for cue in cues})
    return [b - a for a, b in pairwise(starts)] or starts


def passes_between_people(cues: Sequence[Cue], turns_each: float = 1.5) -> bool:
    """People come back to the floor. A summary's headings and subjects do not."""
    named = [cue.speaker for cue in cues if cue.speaker]
    turns = [speaker for speaker, _ in groupby(named)]
    return len(named) > 0.5 * len(cues) and len(turns) >= turns_each * len(set(turns)) > 0


def is_dialogue(cues: Sequence[Cue], turns_each: float = 2) -> bool:
    """Whether lines without times are talk, and not a form, a manual or a list of changes.

    People take turns and speak in sentences, whereas "Owner" never says one.
    """
    turns = [
        (speaker, " ".join(cue.text for cue in own))
        for speaker, own in groupby(cues, lambda cue: cue.speaker)
    ]
    talkers = [who for who, text in turns if is_a_sentence(text) and not text[0].islower()]
    people = {name for name in talkers if name and may_be_a_name(name)}
    return (
        len(talkers) > 0.5 * len(turns)
        and sum(speaker in people for speaker, _ in turns) > 0.7 * len(turns)
        and passes_between_people(cues, turns_each)
        and is_prose([cue.text for cue in cues])
    )


def meeting_of(
    cues: Sequence[Cue],
    timing: Timing,
    *,
    is_time_of_day: bool = False,
    zero: float | None = None,
    duration: float = 0.0,
) -> Meeting:
    """What a service's cues come to, once they count from zero and their faults are mended."""
    cues, clock = from_zero(cues, zero) if is_time_of_day and cues else (cues, None)
    spelling = one_spelling_each(cue.speaker for cue in cues if cue.speaker)
    for cue in cues:
        cue.speaker = cue.speaker and spelling[cue.speaker]
        if cue.text and cue.end and cue.end - cue.start > 10 and not cue.word_times:
            cue.end = _end_of_talk(cue.start, cue.end, cue.text)
    remark = CRAMMED if timing is not Timing.APPROXIMATE and _is_crammed(cues) else ""
    if remark:
        cues = [Cue(cues[0].start, None, cue.speaker, cue.text) for cue in cues]
    if remark or (len(cues) == 1 and len(cues[0].text) > _LONG_CUE and not cues[0].word_times):
        cues, timing = [part for cue in cues for part in _sentences(cue)], Timing.APPROXIMATE
    return replace(assemble(cues, timing, duration=duration), clock=clock, remark=remark)


def _by_start(cues: Sequence[Cue]) -> list[Cue]:
    """The talk under each time as one cue."""
    said = defaultdict(list)
    for cue in cues:
        said[cue.start].append(cue.text)
    return [Cue(start, None, None, " ".join(said[start])) for start in sorted(said)]


def _end_of_talk(start: float, end: float, text: str) -> float:
    """Some tools stretch a cue over the silence after it."""
    longest = longest_time(text)
    return start + longest if end - start > 2 * longest + 5 else end


def _is_crammed(cues: Sequence[Cue]) -> bool:
    """Seven times faster than people talk, from the first time that the file gives to the last."""
    times = [time for cue in cues for time in (cue.start, cue.end) if time is not None]
    first, last = min(times, default=0), max(times, default=0)
    timed = sum(len(cue.text) for cue in cues if cue.end is not None or cue.start < last)
    return timed > 100 * (last - first) + 400


def _sentences(cue: Cue) -> list[Cue]:
    """Each with its share of the cue's time, if that is known."""
    parts, start = [], cue.start
    needed = speaking_time(cue.text)
    for text in filter(None, _SENTENCE_BREAK.split(cue.text)):
        end = cue.end and min(start + (cue.end - cue.start) * speaking_time(text) / needed, cue.end)
        parts.append(Cue(start, end, cue.speaker, text))
        start = end or start
    return parts
