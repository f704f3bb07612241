"""The Meeting record: immutable, in seconds, in NumPy columns."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

LINK = re.compile(r"https?://[^\s/\[\]]+(?:/\S*)?", re.IGNORECASE)
"""What the address of a recording on the web may be."""
UNKNOWN = -1
"""The speaker of talk that the source attributes to nobody."""


class Timing(StrEnum):
    """The finest times that the source gives. Anything finer is estimated from the words."""

    WORDS = "words"
    CUES = "cues"
    STARTS = "starts"
    APPROXIMATE = "approximate"

    @property
    def has_ends(self) -> bool:
        return self in (Timing.WORDS, Timing.CUES)


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of time, each with an index into `Meeting.speakers`, or UNKNOWN."""

    start: Floats
    end: Floats
    speaker: Ints

    @classmethod
    def of(cls, rows: list[tuple[float, float, int]]) -> Self:
        table = np.array(rows, dtype=np.float64).reshape(-1, 3)
        return cls(table[:, 0].copy(), table[:, 1].copy(), table[:, 2].astype(np.int64))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Ints | Flags) -> "Spans":
        return Spans(self.start[chosen], self.end[chosen], self.speaker[chosen])

    def rows(self) -> list[tuple[float, float, int]]:
        columns = self.start.tolist(), self.end.tolist(), self.speaker.tolist()
        return list(zip(*columns, strict=True))


@dataclass(frozen=True, eq=False)
class Meeting:
    """Who said what and when, and how much of that the source could tell.

    Utterances are in order of their starts, with one entry of `texts` each. `words` has a row for
    each space-separated word of those texts, in the same order: so an interruption never splits
    a phrase, and word times are not sorted where people overlap.
    """

    duration: float
    speakers: tuple[str, ...]
    utterances: Spans
    texts: tuple[str, ...]
    words: Spans
    laughs: Spans
    timing: Timing
    knows_overlap: bool
    knows_laughter: bool
    language: str
    title: str = ""
    date: str | None = None
    """ISO 8601, as precise as the source: a day, a local time, or a time with its zone."""
    url: str = ""
    notes: str = ""
    remark: str = ""
    """What a reader should know about how far to trust it."""
    clock: float | None = None
    """The time of day at second zero, for sources that count by the wall clock."""
    begin: float = 0.0
    """Where the meeting starts, once someone has trimmed it."""
    bots: frozenset[str] = frozenset()
    """Speakers whose talk is shown and searched, but counts in no analysis."""

    @property
    def has_speakers(self) -> bool:
        return bool(self.speakers)

    @property
    def has_words(self) -> bool:
        return len(self.words) > 0

    @property
    def first_speech(self) -> float:
        return float(self.utterances.start[0])

    @cached_property
    def word_texts(self) -> list[str]:
        return " ".join(self.texts).split()

    @cached_property
    def word_offsets(self) -> Ints:
        """Utterance `i` owns words `word_offsets[i]` up to `word_offsets[i + 1]`."""
        return np.cumsum([0, *(text.count(" ") + 1 if text else 0 for text in self.texts)])

    @cached_property
    def word_utterance(self) -> Ints:
        return np.repeat(np.arange(len(self.texts)), np.diff(self.word_offsets))

    def name(self, speaker: int) -> str | None:
        return None if speaker == UNKNOWN else self.speakers[speaker]

    def by_people(self, spans: Spans) -> Flags:
        """Which of these spans are not a bot's."""
        bots = [index for index, name in enumerate(self.speakers) if name in self.bots]
        return ~np.isin(spans.speaker, bots)


@dataclass(frozen=True)
class Message:
    """A line of chat. It has a time and an author, but is never speech."""

    time: float
    author: str
    text: str


@dataclass(frozen=True)
class Chat:
    messages: tuple[Message, ...]
    by_wall_clock: bool
    direct_messages: int = 0
    """How many were left out, since they were not for everyone."""
