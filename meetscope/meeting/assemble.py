"""From a reader's cues to a Meeting. Every source is validated and completed here, once."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from meetscope.errors import MAX_HOURS, MAX_SPEAKERS, MAX_WORDS, BadFileError
from meetscope.language.detection import detect_language
from meetscope.language.patterns import deferred
from meetscope.meeting.record import UNKNOWN, Floats, Meeting, Spans, Timing

CHARACTERS_PER_SECOND = 14.0
SHORT_LAUGH = 1.0
Interval = tuple[float, float]
UNTIMED = (float("nan"), float("nan"))

_LAUGHTER = deferred(
    r"[\[(<*（]\s*(?:\w+ ){0,2}(?:laugh\w*|chuckl\w*|giggl\w*|rires?|risas?|risos|lach(?:t|en)|"
    r"gelächter|смех|笑[い声]?)(?: \w+){0,2}\s*[\])>*）]",
    re.IGNORECASE,
)
_CONTROL = deferred(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(slots=True)
class Cue:
    """One utterance, as far as a file tells it."""

    start: float
    end: float | None
    speaker: str | None
    text: str
    word_times: Sequence[Interval] | None = None
    """One for each word of the text; UNTIMED where the source has none."""


@dataclass(frozen=True, slots=True)
class Laugh:
    start: float
    end: float
    speaker: str | None


def assemble(
    cues: Iterable[Cue],
    timing: Timing,
    *,
    laughs: Sequence[Laugh] | None = None,
    knows_overlap: bool | None = None,
    duration: float = 0.0,
    language: str | None = None,
) -> Meeting:
    """Build a meeting. Leave out `laughs` and `knows_overlap` unless the format vouches for them."""
    cues = list(cues)
    spoken = _clean(cues)
    _check_limits(spoken, duration, {cue.speaker for cue in cues if cue.speaker})
    _estimate_ends(spoken)
    spoken.sort(key=lambda cue: cue.start)
    spoken, all_laughs = _take_out_laughter(spoken)
    all_laughs = sorted([*all_laughs, *(laughs or ())], key=lambda laugh: laugh.start)
    if not spoken:
        raise BadFileError("it holds no speech")

    # Someone whose only cue is a laugh, or is empty, was there all the same.
    heard = dict.fromkeys(item.speaker for items in (spoken, cues, all_laughs) for item in items)
    speakers = tuple(dict.fromkeys(filter(None, (tidy(name or "") for name in heard))))
    number = {name: index for index, name in enumerate(speakers)}

    def spans(items: Iterable[Cue | Laugh]) -> Spans:
        return Spans.of([
            (round(item.start, 3), round(item.end or 0, 3), number.get(item.speaker or "", UNKNOWN))
            for item in items
        ])  # fmt: skip

    utterances = spans(spoken)
    texts = tuple(cue.text for cue in spoken)
    return Meeting(
        duration=max(duration, float(utterances.end.max())),
        speakers=speakers,
        utterances=utterances,
        texts=texts,
        words=_time_words(spoken, utterances),
        laughs=spans(all_laughs),
        timing=timing,
        knows_overlap=(
            timing.has_ends and _shows_overlap(utterances)
            if knows_overlap is None
            else knows_overlap
        ),
        knows_laughter=laughs is not None or bool(all_laughs),
        language=language or detect_language(texts),
    )


def cues_of(meeting: Meeting) -> list[Cue]:
    """The way back, so that an edited meeting can be assembled again."""
    times = [(start, end) for start, end, _ in meeting.words.rows()]
    offsets = meeting.word_offsets.tolist()
    return [
        Cue(start, end, meeting.name(speaker), meeting.texts[i], times[offsets[i] : offsets[i + 1]])
        for i, (start, end, speaker) in enumerate(meeting.utterances.rows())
    ]


def laughs_of(meeting: Meeting) -> list[Laugh]:
    return [Laugh(start, end, meeting.name(who)) for start, end, who in meeting.laughs.rows()]


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _CONTROL.sub("", text)).split())


def speaking_time(text: str) -> float:
    # Counting bytes gives a Chinese or Japanese character about a syllable's time.
    return max(len(text.encode()) / CHARACTERS_PER_SECOND, 0.4)


def longest_time(text: str) -> float:
    """Nobody talks at a third of the normal pace."""
    return 2 + 3 * speaking_time(text)


def spread_words(text: str, start: float, end: float) -> list[Interval]:
    """Estimated word times, for a reader that joins several timed pieces into one cue."""
    edges = np.cumsum([0, *(len(word) + 1 for word in text.split())])
    times = (start + (end - start) * edges / max(edges[-1], 1)).tolist()
    return list(pairwise(times))


def _clean(cues: Iterable[Cue]) -> list[Cue]:
    cleaned = [
        Cue(max(c.start, 0.0), c.end, tidy(c.speaker or "") or None, tidy(c.text), c.word_times)
        for c in cues
    ]
    if any(cue.text for cue in cleaned):
        return [cue for cue in cleaned if cue.text]
    # A source such as RTTM tells only who spoke when.
    return [cue for cue in cleaned if cue.speaker and cue.end is not None]


def _check_limits(cues: list[Cue], duration: float, speakers: set[str]) -> None:
    latest = np.max([duration, *(c.start for c in cues), *(c.end or 0 for c in cues)])
    if np.isnan(latest):
        raise BadFileError("one of its times is not a number")
    if latest > MAX_HOURS * 3600:
        raise BadFileError(
            f"it has a time at hour {latest / 3600:,.0f}, and the limit is {MAX_HOURS} hours"
        )
    if (count := len(speakers)) > MAX_SPEAKERS:
        raise BadFileError(f"it names {count:,} speakers, and the limit is {MAX_SPEAKERS:,}")
    if (count := sum(cue.text.count(" ") + 1 for cue in cues)) > MAX_WORDS:
        raise BadFileError(f"it has {count:,} words, and the limit is {MAX_WORDS:,}")


def _estimate_ends(cues: list[Cue]) -> None:
    """Give an end to each cue that lacks one. Cues under one time mark follow each other.

    mark                          next mark
      |--Ana--|----Tom----|-Ana-|    |          a gap that the words can fill is filled
      |-Ana-|                        |          a short turn does not last until the next
    """
    groups = [list(group) for _, group in groupby(sorted(cues, key=_start), key=_start)]
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        endless = [cue for cue in group if cue.end is None or cue.end < cue.start]
        if not endless:
            continue
        time = group[0].start
        needed = sum(speaking_time(cue.text) for cue in endless)
        gap = following[0].start - time if following else float("inf")
        talked_over = len(endless) == 1 and gap < needed / 3
        length = needed if talked_over or gap > 1.8 * needed + 1 else gap
        length = min(length, MAX_HOURS * 3600 - time)
        for cue in endless:
            cue.start = time
            cue.end = time = time + length * speaking_time(cue.text) / needed


def _start(cue: Cue) -> float:
    return cue.start


def _take_out_laughter(cues: list[Cue]) -> tuple[list[Cue], list[Laugh]]:
    spoken, laughs = [], []
    for cue in cues:
        marks = list(_LAUGHTER.finditer(cue.text))
        if not marks:
            spoken.append(cue)
            continue
        end = cue.end or cue.start
        # Blank out the marks, keeping the count of words, so that word times still line up.
        masked = _LAUGHTER.sub(lambda mark: re.sub(r"\S", "\0", mark[0]), cue.text).split(" ")
        words = [word.replace("\0", "") for word in masked]
        kept = [i for i, word in enumerate(words) if word == masked[i] or word.strip(".,!?")]
        if not kept:
            laughs.append(Laugh(cue.start, end, cue.speaker))
            continue
        for mark in marks:
            time = cue.start + (end - cue.start) * mark.start() / len(cue.text)
            laughs.append(Laugh(time, min(time + SHORT_LAUGH, end), cue.speaker))
        times = cue.word_times
        aligned = [times[i] for i in kept] if times and len(times) == len(words) else None
        spoken.append(replace(cue, text=" ".join(words[i] for i in kept), word_times=aligned))
    return spoken, laughs


def _time_words(cues: list[Cue], utterances: Spans) -> Spans:
    """Keep the word times that are known, and place the rest by length between their neighbours."""
    lengths: list[int] = []
    known: list[Interval] = []
    counts = []
    for cue in cues:
        words = cue.text.split()
        counts.append(len(words))
        lengths += [len(word) + 1 for word in words]
        usable = cue.word_times is not None and len(cue.word_times) == len(words)
        known += cue.word_times if usable and cue.word_times else [UNTIMED] * len(words)
    if not lengths:
        return Spans.of([])

    owner = np.repeat(np.arange(len(cues)), counts)
    lasts = np.cumsum(counts) - 1
    firsts = lasts + 1 - counts
    slowest = np.array([longest_time(cue.text) for cue in cues])
    spoken_end = np.minimum(utterances.end, utterances.start + slowest)

    times = np.array(known)
    times[firsts, 0] = np.where(np.isnan(times[firsts, 0]), utterances.start, times[firsts, 0])
    times[lasts, 1] = np.where(np.isnan(times[lasts, 1]), spoken_end, times[lasts, 1])
    after = np.cumsum(lengths, dtype=np.float64)
    places = np.column_stack([after - lengths, after - 1e-3])
    times = _interpolate(places.ravel(), times.ravel()).reshape(-1, 2)
    times = times.clip(utterances.start[owner, None], utterances.end[owner, None]).round(3)
    return Spans(times[:, 0].copy(), times.max(axis=1), utterances.speaker[owner])


def _interpolate(places: Floats, times: Floats) -> Floats:
    known = ~np.isnan(times)
    return np.where(known, times, np.interp(places, places[known], times[known]))


def _shows_overlap(utterances: Spans) -> bool:
    """Zoom lets a cue in ten thousand overlap by accident; real talk does so all the time."""
    cut_in = utterances.start[1:] < utterances.end[:-1] - 0.1
    changes = utterances.speaker[1:] != utterances.speaker[:-1]
    return bool((cut_in & changes).sum() > 0.01 * len(utterances))
