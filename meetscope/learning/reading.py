"""A meeting as the tagger has read it: what every learned analysis starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.learning.linear import blur
from meetscope.learning.sentences import Sentences
from meetscope.learning.tagger import Tags, tagged
from meetscope.meeting.record import Flags, Floats, Meeting, Message

T = TypeVar("T")

_USUAL_BUSINESS, _LIKE_SMALL_TALK, _PLAIN_GREETING = -6.0, -1.0, 3.3
"""Log odds of small talk."""
_FEWEST_SENTENCES = 12
"""Fewer have no usual level for small talk to stand out from."""


@dataclass(frozen=True, eq=False)
class Reading:
    sentences: Sentences
    tags: Tags | None
    """None unless there is English to read."""
    chat: Sequence[Message] = ()

    @classmethod
    def of(
        cls,
        meeting: Meeting,
        chat: Sequence[Message] = (),
        tag: Callable[[Sentences], Tags] = tagged,
    ) -> Self:
        sentences = Sentences.of(meeting)
        is_readable = meeting.language == ENGLISH and len(sentences)
        return cls(sentences, tag(sentences) if is_readable else None, chat)

    @property
    def meeting(self) -> Meeting:
        return self.sentences.meeting

    @cached_property
    def business(self) -> range:
        """The sentences between the greetings and the goodbyes: the run least like small talk."""
        evidence = self._idleness.clip(-3, 3) + 0.5
        running = np.r_[0, np.cumsum(evidence * np.sqrt(self.sentences.lengths))]
        last = int((np.maximum.accumulate(running) - running).argmax())
        return range(int(running[: last + 1].argmax()), last)

    @cached_property
    def is_small_talk(self) -> Flags:
        """By sentence: the greetings, the goodbyes, and any sound check between them."""
        is_idle = ~np.isin(np.arange(len(self.sentences)), self.business)
        return is_idle | (blur(self._idleness, 1) > _LIKE_SMALL_TALK) if self.tags else is_idle

    @cached_property
    def _idleness(self) -> Floats:
        """Where the business itself is about everyday things, small talk has to stand out from it."""
        if self.tags is None or len(self.sentences) < _FEWEST_SENTENCES:
            return np.full(len(self.sentences), _USUAL_BUSINESS)
        odds = self.tags.of_sentences["small talk"]
        return odds - float(np.clip(np.median(odds) - _USUAL_BUSINESS, 0, _PLAIN_GREETING))


def once_for_each(work: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """A cache that lets go of a meeting's talk as soon as its reading is done with."""
    results = WeakKeyDictionary[Reading, T]()

    @wraps(work)
    def remembered(reading: Reading) -> T:
        if reading not in results:
            results[reading] = work(reading)
        return results[reading]

    return remembered
