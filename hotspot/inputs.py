"""What a source lets the model see, and the columns that follow from that."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np

from meetscope.hotspot.features import utterance_features, voice_features, window_features
from meetscope.hotspot.windows import STEP, Windows
from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Columns, Groups, blur, sigmoid
from meetscope.learning.reading import Reading
from meetscope.learning.wording import grams_of
from meetscope.meeting.prosody import Prosody
from meetscope.meeting.record import Floats, Meeting

_LIVELY_TAGS = ("involved", "draws a laugh", "debate", "small talk")
_LONGEST_TIME_BETWEEN_LAUGHS = 600.0
"""Seconds, on average. Laughter that is marked less often was mostly not marked."""


class Turns(StrEnum):
    """How much a source shows of who talks when."""

    OVERLAPPING = "overlapping"
    CAPTIONS = "captions"
    STARTS = "starts"
    UNATTRIBUTED = "unattributed"


VOICED = (Turns.OVERLAPPING, Turns.CAPTIONS)


@dataclass(frozen=True)
class Signals:
    turns: Turns
    laughter: bool
    wording: bool
    topic: bool
    voice: bool = False

    @classmethod
    def of(cls, meeting: Meeting, *, has_vectors: bool, has_sound: bool = False) -> Self:
        if len(meeting.speakers) < 2:
            turns = Turns.UNATTRIBUTED
        elif not meeting.timing.has_ends:
            turns = Turns.STARTS
        else:
            turns = Turns.OVERLAPPING if meeting.knows_overlap else Turns.CAPTIONS
        laughter = (
            len(meeting.laughs) * _LONGEST_TIME_BETWEEN_LAUGHS >= meeting.duration - meeting.begin
        )
        is_english = meeting.has_words and meeting.language == ENGLISH
        # Laughter says all that the voice would, and pitch needs a speaker and good times.
        voice = has_sound and meeting.has_words and not laughter and turns in VOICED
        return cls(
            turns,
            laughter=laughter,
            wording=is_english,
            topic=is_english and has_vectors,
            voice=voice,
        )

    @property
    def groups(self) -> list[str]:
        shown = {
            "length": True,
            "pace": True,
            "exchanges": self.turns is not Turns.UNATTRIBUTED,
            "overlap": self.turns is Turns.OVERLAPPING,
            "laughter": self.laughter,
            "wording": self.wording,
            "topic": self.topic,
            "voice": self.voice,
        }
        return [group for group, is_shown in shown.items() if is_shown]

    @property
    def style(self) -> str:
        """Transcripts that keep overlaps keep fillers and exclamation marks too."""
        return "verbatim" if self.turns is Turns.OVERLAPPING else "tidied"

    @property
    def name(self) -> str:
        return "+".join(
            [
                self.turns,
                *(g for g in ("laughter", "wording", "topic", "voice") if g in self.groups),
            ]
        )


@dataclass(frozen=True, eq=False)
class Inputs:
    """One meeting's features. Those that a learned score feeds take that score as an argument."""

    reading: Reading
    windows: Windows
    vectors: Vectors | None
    prosody: Prosody | None = None

    @property
    def meeting(self) -> Meeting:
        return self.reading.meeting

    @cached_property
    def grams(self) -> list[set[str]]:
        return [grams_of(text) for text in self.meeting.texts]

    @cached_property
    def topics(self) -> Vectors:
        """The mean of the three excerpts' vectors that make each window."""
        assert self.vectors is not None
        first = (self.windows.start // STEP).astype(np.int64)
        return np.asarray(
            self.vectors.take(first[:, None] + np.arange(3), axis=0, mode="clip").mean(axis=1)
        )

    def for_utterances(self, wording: Floats) -> Groups:
        nearby = {f"wording within {reach} lines": blur(wording, reach) for reach in (2, 8)}
        return self._utterances | {
            "wording": {"wording": wording} | nearby | self._tags_of_utterances
        }

    def for_windows(self, involvement: Floats, wording: Floats, topic: Floats) -> Groups:
        """`involvement` is each utterance's log odds. A window is hot if any one is involved."""
        said, windows = self.meeting.utterances, self.windows
        lines = windows.total(said, np.ones(len(said)))
        return self._windows | {
            "length": {
                "involved lines": np.log(windows.total(said, sigmoid(involvement)) + 0.01),
                "most involved line": windows.highest(said, np.minimum(involvement, 2), -7.0),
            },
            "wording": {"wording": windows.total(said, wording) / (lines + 3)}
            | self._tags_of_windows,
            "topic": {"topic": topic},
        }

    @cached_property
    def _tags_of_utterances(self) -> Columns:
        if self.reading.tags is None:
            return {}
        start, tags = self.reading.sentences.spans.start, self.reading.tags.of_sentences
        return {
            tag: np.interp(self.meeting.utterances.start, start, tags[tag]) for tag in _LIVELY_TAGS
        }

    @cached_property
    def _tags_of_windows(self) -> Columns:
        if self.reading.tags is None:
            return {}
        said, tags = self.reading.sentences.spans, self.reading.tags.of_sentences
        lines = self.windows.total(said, np.ones(len(said)))
        rates = {
            tag: np.log(self.windows.total(said, sigmoid(tags[tag])) / (lines + 3) + 0.003)
            for tag in _LIVELY_TAGS
        }
        return rates | {
            f"most {tag}": self.windows.highest(said, tags[tag], -5.0)
            for tag in ("involved", "draws a laugh")
        }

    @cached_property
    def _utterances(self) -> Groups:
        voice = {"voice": voice_features(self.meeting, self.prosody)} if self.prosody else {}
        return utterance_features(self.meeting) | voice

    @cached_property
    def _windows(self) -> Groups:
        return window_features(self.meeting, self.windows)
