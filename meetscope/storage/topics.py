"""The archive's threads as people have named, merged and hidden them.

An edit sets a value on each of a topic's marks, and a thread takes the latest value on any of its
own. So an edit holds for meetings that come later, and goes with the last meeting that had its phrase.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.meeting.assemble import tidy
from meetscope.storage.analyses import Analyses
from meetscope.storage.catalogue import Entry
from meetscope.storage.log import EVERYWHERE, Change
from meetscope.storage.store import Store
from meetscope.structure.subjects import Subject
from meetscope.structure.threads import Mark, Part, Placed, Thread, find_threads

_NAMES, _HIDDEN = "topic_names", "hidden_topics"
_LONGEST_NAME = 120


class Member(msgspec.Struct, frozen=True, gc=False):
    entry: Entry
    subject: Subject
    place: int
    """Among all of the archive's chapters."""
    thread: int
    part: Part

    def leads_to(self, other: "Member") -> bool:
        """Threads that someone has merged lead to each other throughout."""
        return other.place in self.part.near or other.thread != self.thread


@dataclass(frozen=True, eq=False)
class Topic:
    name: str
    marks: list[Mark]
    members: list[Member]
    """Oldest first."""
    is_hidden: bool
    is_named: bool

    @property
    def id(self) -> str:
        return _id_of(self.marks[0])

    @cached_property
    def by_meeting(self) -> dict[int, list[Member]]:
        grouped = defaultdict(list)
        for member in self.members:
            grouped[member.entry.number].append(member)
        return dict(grouped)


class Topics:
    def __init__(self, store: Store, analyses: Analyses) -> None:
        self._store, self._analyses = store, analyses
        self._found: tuple[object, list[Placed], list[Thread]] = None, [], []

    def waiting(self) -> list[Entry]:
        """The meetings whose subjects are not known yet."""
        entries = self._store.catalogue().entries
        known = self._analyses.subject_stamps(entries)
        return [entry for entry in entries if entry.number not in known]

    def catch_up(self, most_seconds: float) -> None:
        """Analyse those, unless they are too much talk to wait for."""
        if sum(entry.duration for entry in self.waiting()) <= most_seconds:
            for entry in self.waiting():
                self._analyses.subjects(entry)

    def all(self) -> list[Topic]:
        """Among the meetings whose subjects are known."""
        names, hidden = (_values(self._store, field) for field in (_NAMES, _HIDDEN))
        entries = self._store.catalogue().by_number
        chapters, threads = self._threads(entries.values(), names.keys() | hidden.keys())
        given = [_latest(names, thread.marks) for thread in threads]
        alike = defaultdict[str, list[int]](list)
        for number, name in enumerate(_told_apart(threads, chapters)):
            alike[(given[number] or name).casefold()].append(number)
            given[number] = given[number] or name

        def topic(numbers: list[int]) -> Topic:
            marks = [mark for number in numbers for mark in threads[number].marks]
            by_place = {
                n: Member(entries[chapters[n].meeting], chapters[n].subject, n, number, part)
                for number in reversed(numbers)
                for n, part in threads[number].parts.items()
            }
            members = [by_place[place] for place in sorted(by_place)]
            name = _latest(names, marks)
            is_hidden = bool(_latest(hidden, marks))
            return Topic(name or given[numbers[0]], marks, members, is_hidden, name is not None)

        return [one for one in map(topic, alike.values()) if len(one.by_meeting) > 1]

    def find(self, name: str) -> Topic:
        """By its name, or by the id of any of its marks, so that an id outlasts imports and merges.

        If the id's meeting has left the topic, by its phrase, as long as only one topic has that.
        """
        with_the_phrase = []
        for topic in self.all():
            ids = list(map(_id_of, topic.marks))
            if topic.name.casefold() == tidy(name).casefold() or name in ids:
                return topic
            if is_id(name) and any(id_.endswith(name.partition("-")[2]) for id_ in ids):
                with_the_phrase.append(topic)
        if len(with_the_phrase) == 1:
            return with_the_phrase[0]
        raise MeetscopeError(f"There is no topic {name!r}. `meetscope topics` lists them.")

    def _threads(
        self, entries: Collection[Entry], kept: Collection[Mark]
    ) -> tuple[list[Placed], list[Thread]]:
        stamps, found = self._analyses.subject_stamps(entries), self._found
        state = [(x.number, x.series, x.date, stamps.get(x.number)) for x in entries], kept
        if found[0] != state:
            known = self._analyses.known_subjects(stamps)
            chapters = [
                Placed(subject, entry.number, entry.series or "", day)
                for entry, day in ((one, one.day.toordinal()) for one in entries)
                for subject in known.get(entry.number, ())
            ]
            found = self._found = state, chapters, find_threads(chapters, kept)
        return found[1:]


def is_id(text: str) -> bool:
    return re.fullmatch(r"t\d+-[0-9a-f]{8}", text) is not None


def rename(store: Store, topic: Topic, name: str) -> int | None:
    """An empty name brings Meetscope's own back, and so parts what was merged."""
    if len(name := tidy(name)) > _LONGEST_NAME:
        raise MeetscopeError(f"A topic's name has {_LONGEST_NAME} characters at most.")
    if name == topic.name or not (name or topic.is_named):
        return None
    description = f"Renamed the topic “{topic.name}” to “{name}”"
    restored = f"Took the name “{topic.name}” off a topic"
    return _set(store, description if name else restored, _NAMES, topic.marks, name)


def merge(store: Store, topics: Sequence[Topic]) -> int | None:
    """Under the first one's name."""
    if (count := len({topic.id for topic in topics})) < 2:
        return None
    marks, name = [mark for topic in topics for mark in topic.marks], topics[0].name
    return _set(store, f"Merged {count} topics as “{name}”", _NAMES, marks, name)


def hide(store: Store, topic: Topic, *, is_hidden: bool) -> int | None:
    if is_hidden == topic.is_hidden:
        return None
    description = f"{'Hid' if is_hidden else 'Brought back'} the topic “{topic.name}”"
    return _set(store, description, _HIDDEN, topic.marks, is_hidden)


def _set(
    store: Store, description: str, field: str, marks: list[Mark], value: object
) -> int | None:
    targets = (f"{mark.meeting} {mark.phrase}" for mark in marks)
    return store.edit(description, [Change(EVERYWHERE, field, one, value) for one in targets])


def forget(store: Store, meetings: Collection[int]) -> None:
    """Take these meetings' marks out of the edits.

    One that thereby loses a phrase goes whole, since its name and description may be that phrase.
    """
    for edit, targets in store.log.targets_by_edit([_NAMES, _HIDDEN]).items():
        marks = {target: _mark(target) for target in targets}
        staying = {mark.phrase for mark in marks.values() if mark.meeting not in meetings}
        if all(mark.phrase in staying for mark in marks.values()):
            targets = [target for target, mark in marks.items() if mark.meeting in meetings]
        store.log.erase_from(edit, targets)


def _values(store: Store, field: str) -> dict[Mark, tuple[int, Any]]:
    """Each with its place in the order in which they were set."""
    in_force = enumerate(store.log.everywhere(field).items())
    return {_mark(target): (order, value) for order, (target, value) in in_force}


def _latest(values: dict[Mark, tuple[int, Any]], marks: Iterable[Mark]) -> Any:
    return max(filter(None, map(values.get, marks)), default=(0, None))[1] or None


def _told_apart(threads: list[Thread], chapters: list[Placed]) -> Iterable[str]:
    """Two series that mean different things by one phrase have it with the series' name."""
    uses = Counter(thread.name.casefold() for thread in threads)
    for thread in threads:
        if uses[thread.name.casefold()] == 1:
            yield thread.name
        else:
            [(series, _)] = Counter(chapters[n].series for n in thread.parts).most_common(1)
            yield f"{thread.name} ({series or 'in no series'})"


def _mark(target: str) -> Mark:
    meeting, _, phrase = target.partition(" ")
    return Mark(phrase, int(meeting))


def _id_of(mark: Mark) -> str:
    return f"t{mark.meeting}-{zlib.crc32(mark.phrase.encode()):08x}"
