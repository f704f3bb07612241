"""What is known about each meeting without opening it: enough for lists, filters and links."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.language.tokens import tokens
from meetscope.meeting.record import Timing
from meetscope.storage.files import RecordingFile
from meetscope.storage.log import Role
from meetscope.times import clock_text, local_time

COLOURS = 10
_ANONYMOUS = re.compile(
    r"(?:(?:unknown|unidentified|anonymous|zoom|guest|speaker|spk|spkr|user|participant|channel|ch|"
    r"caller|call-in|track|sprecher|iphone|ipad|android|s)[ _#-]*)+(?:\d+|[a-z](?<=[ _-].))?"
    r"(?: speaker \w+)?|\d+|[a-z]",
    re.IGNORECASE,
)


def is_anonymous(label: str) -> bool:
    """`Speaker 1` in one meeting need not be `Speaker 1` in the next."""
    return _ANONYMOUS.fullmatch(label) is not None


def one_called(name: str, everyone: Collection[str]) -> str | None:
    """By their name in any letter case, or by a part of it that only they have."""
    if name in everyone:
        return name
    parts = set(tokens(name))
    found = [one for one in everyone if one.casefold() == name.casefold()]
    found = found or [one for one in everyone if parts and parts <= set(tokens(one))]
    if len(found) > 1:
        choice = " or ".join(sorted(found)[:5])
        raise MeetscopeError(f"No single speaker is called {name!r}. It could be {choice}.")
    return next(iter(found), None)


class Entry(msgspec.Struct, frozen=True):
    number: int
    id: str
    former_ids: tuple[str, ...]
    """Of the meetings that were joined to it."""
    title: str
    imported_title: str
    date: str
    imported_date: str
    date_is_guess: bool
    series: str | None
    """None until the catalogue has inferred it; empty for a meeting that stands alone."""
    folder_series: str
    duration: float
    talk: dict[str, float]
    """Seconds for each speaker, the most talkative first."""
    labels: dict[str, str]
    """The name shown for each label in the transcript and the chat."""
    roles: dict[str, Role]
    """By name, for rooms and bots."""
    timing: Timing
    language: str
    version: str
    recording: RecordingFile | None
    url: str
    url_offset: float
    lag: float
    """How much later the version in use has the words than the meeting's first version had."""
    shift: float
    """How much later still someone has said that they come."""
    trim: tuple[float | None, float | None]
    talk_revision: int
    """Changes with anything in the talk that an analysis can see."""
    revision: int
    """Changes with that, and with anything else that is searched."""
    chat_revision: int = 0

    @property
    def offset(self) -> float:
        """Edits keep their times on the first version's clock. Adding this gives the time shown."""
        return self.lag + self.shift

    @property
    def speakers(self) -> list[str]:
        return list(self.talk)

    @property
    def people(self) -> list[str]:
        return [name for name in self.talk if name not in self.roles]

    @property
    def overrun(self) -> str:
        """A warning, if the talk goes on well after the recording has ended."""
        heard = self.recording.media.duration if self.recording else 0
        if not heard or self.duration < heard + (3 if self.timing.has_ends else 30):
            return ""
        return (
            f"The transcript runs to {clock_text(self.duration)}, "
            f"past the end of the recording at {clock_text(heard)}."
        )

    @property
    def day(self) -> datetime.date:
        return local_time(self.date).date()


class Badge(NamedTuple):
    """How a name is shown."""

    name: str
    colour: int | None
    has_page: bool
    """A room, a group of owners or `Speaker 1` has none."""


class Catalogue:
    """Every entry, oldest first."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(
            _with_series(list(entries)), key=lambda e: (local_time(e.date), e.title)
        )
        self.by_number = {entry.number: entry for entry in self.entries}
        self.by_id = {id_: entry for entry in self.entries for id_ in entry.former_ids}
        self.by_id |= {entry.id: entry for entry in self.entries}

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def find(self, name: str) -> Entry:
        """A meeting by its id, or by a title that only it has."""
        if name in self.by_id:
            return self.by_id[name]
        titled = [entry for entry in self if entry.title.casefold() == name.casefold()]
        if len(titled) != 1:
            problem = (
                f"{len(titled)} meetings have the title" if titled else "No meeting has the id"
            )
            raise MeetscopeError(f"{problem} {name!r}. `meetscope list` shows the ids.")
        return titled[0]

    def find_speaker(self, name: str) -> str:
        speakers = {speaker for entry in self for speaker in entry.talk}
        if not (found := one_called(name, speakers) or one_called(name, self.chatters)):
            raise MeetscopeError(f"No single speaker is called {name!r}.")
        return found

    def neighbours(self, entry: Entry) -> tuple[Entry | None, Entry | None]:
        """The previous and the next meeting of its series."""
        series = [other for other in self if other.series == entry.series]
        if not entry.series:
            return None, None
        place = [other.id for other in series].index(entry.id)
        padded = [None, *series, None]
        return padded[place], padded[place + 2]

    @cached_property
    def series(self) -> list[str]:
        return sorted({entry.series for entry in self if entry.series}, key=str.casefold)

    @cached_property
    def languages(self) -> list[str]:
        return sorted({entry.language for entry in self})

    @cached_property
    def people(self) -> list[str]:
        """Everyone with a name, the most regular first."""
        attendance = Counter(name for entry in self for name in entry.people)
        return [name for name, _ in attendance.most_common() if not is_anonymous(name)]

    @cached_property
    def chatters(self) -> list[str]:
        """Those who type in a chat, and never speak."""
        named = {name for entry in self for name in entry.labels.values()}
        return sorted(named.difference(*(entry.talk for entry in self)), key=str.casefold)

    def colours(self, entry: Entry) -> dict[str, int]:
        """A palette index of their own for each speaker. The best colours go to those who talk most,
        and a named person keeps theirs from meeting to meeting unless a bigger talker has it."""
        by_talk = sorted(entry.talk, key=entry.talk.__getitem__, reverse=True)
        leading, rest = by_talk[:COLOURS], by_talk[COLOURS:]
        keepers = {self._colours[name]: name for name in leading[::-1] if name in self._colours}
        colours = {name: colour for colour, name in keepers.items()}
        free = (colour for colour in range(COLOURS) if colour not in keepers)
        colours |= {name: next(free) for name in leading if name not in colours}
        colours |= {name: colour for colour, name in enumerate(rest, COLOURS)}
        return colours

    def badges(self, names: Iterable[str], entry: Entry | None = None) -> list[Badge]:
        usual, own = self._colours, self.colours(entry) if entry else {}
        return [Badge(name, own.get(name, usual.get(name)), name in usual) for name in names]

    @cached_property
    def _colours(self) -> dict[str, int]:
        """Regulars choose first, each taking the colour that they meet least often."""
        meetings_of = defaultdict(list)
        for entry in self:
            used: Counter[int] = Counter()
            for name in entry.people:
                meetings_of[name].append(used)
        colours = {}
        for name in self.people:
            clashes = [sum(used[c] for used in meetings_of[name]) for c in range(COLOURS)]
            colours[name] = clashes.index(min(clashes))
            for used in meetings_of[name]:
                used[colours[name]] += 1
        return colours


def _with_series(entries: list[Entry]) -> Iterator[Entry]:
    """Meetings form a series when they came with one title but for its number, or in one folder.

    A title that someone has given can bring a lone meeting into a series, but takes none out.
    """
    stems = [(_title_stem(entry.imported_title), _title_stem(entry.title)) for entry in entries]
    came_with = Counter(imported.casefold() for imported, _ in stems)
    titles = Counter(stem for own in stems for stem in {one.casefold() for one in own})
    folders = Counter(entry.folder_series for entry in entries)
    spelling = {stem.casefold(): stem for own in reversed(stems) for stem in own}
    for entry, (imported, given) in zip(entries, stems, strict=True):
        series = entry.series
        if series is not None:
            pass
        elif imported and (came_with[imported.casefold()] > 1 or imported == entry.folder_series):
            series = spelling[imported.casefold()]
        elif entry.folder_series and folders[entry.folder_series] > 1:
            series = entry.folder_series
        else:
            series = spelling[given.casefold()] if titles[given.casefold()] > 1 else ""
        yield msgspec.structs.replace(entry, series=series)


def _title_stem(title: str) -> str:
    """`Bmr005` → Bmr, `planning 36` → planning, `ES2004a` → ES2004."""
    return re.sub(r"(?<=\d\d)[a-z]$|\W*(?<!\d)\d+\)?$", "", title).strip()
