"""A meeting as sentences: the unit at which chapters start, and that a recap quotes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import without_fillers
from meetscope.language.tokens import SENTENCE_ENDS, content_terms
from meetscope.meeting.record import UNKNOWN, Flags, Floats, Ints, Meeting, Spans

_PAUSE = 1.5
_MOST_WORDS = 60
_ABBREVIATIONS = frozenset("Mr. Mrs. Ms. Dr. Prof.".split())


class Quote(msgspec.Struct, frozen=True):
    start: float
    end: float
    speaker: int
    text: str


@dataclass(frozen=True, eq=False)
class Sentences:
    """In order of their starts. A sentence may run over several cues of one speaker."""

    meeting: Meeting
    spans: Spans
    words: list[list[str]]

    @classmethod
    def of(cls, meeting: Meeting) -> Self:
        spans: list[tuple[float, float, int]] = []
        words: list[list[str]] = []
        unfinished: dict[int, int] = {}
        counts = meeting.by_people(meeting.words).tolist()
        for word, (start, end, speaker), counted in zip(
            meeting.word_texts, meeting.words.rows(), counts, strict=True
        ):
            if not counted:
                continue
            index = unfinished.pop(speaker, None)
            if index is None or start - spans[index][1] > _PAUSE:
                index = len(spans)
                spans.append((start, end, speaker))
                words.append([])
            spans[index] = spans[index][0], max(end, spans[index][1]), speaker
            words[index].append(word)
            goes_on = not word.endswith(SENTENCE_ENDS) or word in _ABBREVIATIONS
            if goes_on and len(words[index]) < _MOST_WORDS:
                unfinished[speaker] = index
        unsorted = Spans.of(spans)
        order = np.argsort(unsorted.start, kind="stable")
        return cls(meeting, unsorted[order], [words[index] for index in order])

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def texts(self) -> list[str]:
        """Without fillers, in English: elsewhere `um` and `er` are words, and so is `nous nous`."""
        is_english = self.meeting.language == ENGLISH
        return [" ".join(without_fillers(words) if is_english else words) for words in self.words]

    @cached_property
    def elapsed(self) -> Floats:
        """Each start, counted from the first, so that moving the transcript changes no reading."""
        return np.asarray(self.spans.start - self.spans.start[:1]).round(3)

    @cached_property
    def chair(self) -> int:
        """Whoever is heard in the most of the meeting's minutes, however briefly."""
        heard = np.unique(np.c_[self.spans.speaker, self.elapsed // 60], axis=0)[:, 0]
        return int(np.bincount(heard.astype(np.int64) + 1, minlength=1).argmax()) - 1

    @cached_property
    def is_by_chair(self) -> Flags:
        return np.asarray((self.spans.speaker == self.chair) & (self.chair != UNKNOWN))

    @cached_property
    def takes_floor(self) -> Flags:
        return np.asarray(np.diff(self.spans.speaker, prepend=UNKNOWN) != 0)

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(text.split()) for text in self.texts], np.int64)

    @cached_property
    def sentence_of_word(self) -> Ints:
        """For the words of `texts`, end to end."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def terms(self) -> list[list[str]]:
        language = self.meeting.language
        return [
            [term for word in words for term in content_terms(word, language)]
            for words in self.words
        ]

    @cached_property
    def mentions(self) -> tuple[Ints, Ints]:
        """For every content word said: its sentence, and a number for its term."""
        numbers: dict[str, int] = {}
        term = [numbers.setdefault(term, len(numbers)) for terms in self.terms for term in terms]
        return np.repeat(np.arange(len(self)), [len(t) for t in self.terms]), np.array(
            term, np.int64
        )
