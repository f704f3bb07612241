"""Chapters of different meetings that are about the same thing.

A thread is a telling phrase, with the chapters that dwell on it and are alike besides: in their
other phrases, and in meaning. Each chapter is compared with a few groups and not with every other
chapter, so the work grows no faster than the archive.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from meetscope.language.patterns import deferred
from meetscope.meeting.record import Flags, Floats, Ints
from meetscope.structure.likeness import PhraseRows, numbered, shared_people
from meetscope.structure.links import Occasions, links
from meetscope.structure.subjects import Subject

_DWELLS, _TOUCHES = 0.3, 0.2
"""A phrase's weight in a chapter. Those that dwell on it are the core of its thread."""
_BACKGROUND, _FEWEST_FOR_BACKGROUND = 0.1, 20
"""A word that this share of all chapters has, and this many, is the trade and no topic."""
_ALIKE, _ALIKE_ACROSS_SERIES, _ALIKE_IF_COUNTED = 0.08, 0.08, 0.12
_FOR_THE_SAME_PEOPLE = 0.15
_STRONG, _STRONG_IF_EVERYDAY = 0.105, 0.15
_NEARLY_AS_STRONG = 0.6
"""A chapter is also in each other thread that it belongs to this well, beside its best."""
_COUNTED = deferred(r"\D\d$")
"""Each team has a `phase 2` of its own."""


class Placed(NamedTuple):
    subject: Subject
    meeting: int
    series: str
    day: int


class Mark(NamedTuple):
    """A thread as one meeting has it. It outlasts other meetings' coming and going."""

    phrase: str
    meeting: int


class Part(msgspec.Struct, frozen=True, gc=False):
    """A chapter's, in a thread."""

    strength: float
    near: Ints
    """The places of the other meetings' chapters that it is linked to."""


@dataclass(frozen=True)
class Thread:
    name: str
    marks: list[Mark]
    parts: dict[int, Part]
    """By the chapter's place, in ascending order."""


def find_threads(chapters: Sequence[Placed], kept: Collection[Mark] = ()) -> list[Thread]:
    """The longest first. What is `kept` stays wherever its phrase is still said, even if alone."""
    if not any(one.subject.phrases for one in chapters):
        return []
    table = PhraseRows([one.subject for one in chapters])
    occasions = _occasions(chapters, table.chapter)
    meeting, is_kept = occasions.meeting, _heaviest(table, occasions.meeting, kept)
    rows = np.flatnonzero(is_kept | _may_be_topics(table, {one.series for one in chapters}))
    if not len(rows):
        return []
    is_core = table.weight[rows] >= _DWELLS
    group = _senses(table, rows, is_core, occasions.series[rows], occasions.kinship)
    strength = _strengths(table, rows, group, _paired(group, meeting[rows]), is_core)
    best = np.zeros(len(chapters))
    np.maximum.at(best, table.chapter[rows], strength)
    chosen = is_kept[rows] | (strength > _NEARLY_AS_STRONG * best[table.chapter[rows]])
    rows, group = rows[chosen], group[chosen]
    parts = map(Part, strength[chosen].tolist(), links(table, occasions, rows, group))
    groups = defaultdict[int, dict[int, Part]](dict)
    for number, row, part in zip(group.tolist(), rows.tolist(), parts, strict=True):
        if len(part.near) or is_kept[row]:
            groups[number][row] = part
    return _distinct([_thread(table, meeting, own) for own in groups.values()], kept)


def _occasions(chapters: Sequence[Placed], of_row: Ints) -> Occasions:
    meeting, day = np.array([(one.meeting, one.day) for one in chapters]).T
    series = numbered(one.series for one in chapters)
    kinship = shared_people([one.subject for one in chapters], series)
    return Occasions(meeting[of_row], day[of_row], series[of_row], kinship)


def _heaviest(table: PhraseRows, meeting: Ints, marks: Collection[Mark]) -> Flags:
    phrases = {mark.phrase for mark in marks}
    rows = [row for row, key in enumerate(table.keys) if key in phrases]
    best = {
        Mark(table.keys[row], int(meeting[row])): row
        for row in sorted(rows, key=table.weight.__getitem__)
    }
    return np.isin(np.arange(len(meeting)), [best[mark] for mark in marks if mark in best])


def _may_be_topics(table: PhraseRows, series: Collection[str]) -> Flags:
    """A series' own name is none."""
    has_core = np.bincount(table.phrase, table.weight >= _DWELLS)[table.phrase] > 0
    may_be = has_core & (table.weight >= _TOUCHES) & (table.spread > 1)
    is_everywhere = table.spread > max(_BACKGROUND * table.chapter[-1], _FEWEST_FOR_BACKGROUND)
    rows, names = np.flatnonzero(may_be), {name.casefold() for name in series}
    may_be[rows] = [
        not (
            table.spellings[row].casefold() in names
            or (is_common and table.spellings[row].isalpha())
        )
        for row, is_common in zip(rows.tolist(), is_everywhere[rows].tolist(), strict=True)
    ]
    return np.asarray(may_be)


def _senses(table: PhraseRows, rows: Ints, is_core: Flags, series: Ints, kinship: Floats) -> Ints:
    """A group for each phrase, and others for the series that mean something else by it."""
    phrase, weight = table.phrase[rows], table.weight[rows] ** 2
    own = _paired(phrase, series)
    series_of = np.zeros(own.max() + 1, np.int64)
    series_of[own] = series
    is_counted = [bool(_COUNTED.search(table.keys[row])) for row in rows.tolist()]
    least = np.where(is_counted, _ALIKE_IF_COUNTED, _ALIKE_ACROSS_SERIES)
    by_size = np.lexsort((own, np.bincount(own, is_core)[own]))
    group, is_open = own.copy(), np.ones(len(rows), bool)
    for _ in range(2):
        largest, left = np.full(phrase.max() + 1, -1), by_size[is_open[by_size]]
        largest[phrase[left]] = own[left]
        is_open &= own != largest[phrase]
        total, count = table.likeness(rows, np.where(is_open, largest[phrase], -1), own, is_core)
        mean = np.bincount(own, weight * total / np.maximum(count, 1)) / np.bincount(own, weight)
        kin = kinship[series, series_of[largest[phrase]]]
        joins = is_open & (mean[own] + _FOR_THE_SAME_PEOPLE * kin >= least)
        group[joins], is_open[joins] = largest[phrase[joins]], False
    return group


def _strengths(table: PhraseRows, rows: Ints, group: Ints, within: Ints, is_core: Flags) -> Floats:
    """The phrase's weight, by the likeness to its core in other meetings. Zero if that is too little."""
    total, count = table.likeness(rows, group, group, is_core)
    own_total, own_count = table.likeness(rows, within, within, is_core)
    likeness = (total - own_total) / np.maximum(count - own_count, 1)
    strength = table.weight[rows] * np.sqrt(np.where(likeness >= _ALIKE, likeness, 0))
    spellings = (table.spellings[row] for row in rows.tolist())
    is_everyday = [one.isalpha() and one.islower() for one in spellings]
    return np.where(strength >= np.where(is_everyday, _STRONG_IF_EVERYDAY, _STRONG), strength, 0)


def _thread(table: PhraseRows, meeting: Ints, parts: dict[int, Part]) -> Thread:
    rows = list(parts)
    spellings = Counter(table.spellings[row] for row in rows)
    name = max(spellings, key=lambda spelling: (not spelling.isdigit(), spellings[spelling]))
    return Thread(
        name[0].upper() + name[1:] if name.partition(" ")[0].islower() else name,
        [Mark(table.keys[rows[0]], number) for number in dict.fromkeys(meeting[rows].tolist())],
        dict(zip(table.chapter[rows].tolist(), parts.values(), strict=True)),
    )


def _distinct(threads: list[Thread], kept: Collection[Mark]) -> list[Thread]:
    """One that only repeats a part of a longer one goes. `Packs` and `battery packs` become one."""
    distinct, threads_of = list[Thread](), defaultdict[int, set[int]](set)
    for thread in sorted(
        threads, key=lambda x: (-len(x.parts), -sum(p.strength for p in x.parts.values()))
    ):
        shared = Counter(other for chapter in thread.parts for other in threads_of[chapter])
        shares = {other: count / len(thread.parts) for other, count in shared.most_common()}
        akin = (n for n in shares if shares[n] >= 0.5 and _is_akin(distinct[n], thread))
        if (number := next(akin, None)) is not None:
            distinct[number] = _joined(distinct[number], thread)
        elif max(shares.values(), default=0) < 0.75 or any(mark in kept for mark in thread.marks):
            number = len(distinct)
            distinct.append(thread)
        else:
            continue
        for chapter in thread.parts:
            threads_of[chapter].add(number)
    return distinct


def _is_akin(one: Thread, other: Thread) -> bool:
    """One phrase is the other with a word before it."""
    short, long = sorted((one.marks[0].phrase, other.marks[0].phrase), key=len)
    return long.endswith(short)


def _joined(longer: Thread, other: Thread) -> Thread:
    is_fuller = len(other.name) > len(longer.name) and 1.5 * len(other.marks) >= len(longer.marks)
    parts = other.parts | longer.parts
    for place in other.parts.keys() & longer.parts.keys():
        parts[place] = Part(
            parts[place].strength, np.r_[other.parts[place].near, longer.parts[place].near]
        )
    return Thread(
        other.name if is_fuller else longer.name,
        longer.marks + other.marks,
        dict(sorted(parts.items())),
    )


def _paired(first: Ints, second: Ints) -> Ints:
    """A number for each distinct pair."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
