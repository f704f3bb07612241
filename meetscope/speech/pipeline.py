"""From recordings to a Meeting, or to a better one."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from meetscope.errors import BadFileError
from meetscope.language.tokens import SENTENCE_ENDS
from meetscope.meeting.activity import join
from meetscope.meeting.assemble import assemble
from meetscope.meeting.audio import Track
from meetscope.meeting.readers.words import Word, utterances_of
from meetscope.meeting.record import Meeting, Spans, Timing
from meetscope.speech import alignment, clustering
from meetscope.speech.listening import Listener, Voice
from meetscope.speech.recognition import Recogniser
from meetscope.speech.tracks import levels, own_speech
from meetscope.speech.voices import load_printer

MODEL_VARIABLE, DEFAULT_MODEL = "MEETSCOPE_SPEECH_MODEL", "openai/whisper-small"
ROUGH_SPEAKERS = "Speakers were told apart without a voice model, so they are rough."


@dataclass(frozen=True)
class Speakers:
    turns: Spans
    names: list[str]
    prints: dict[str, list[float]]
    """Empty without a voice model."""


@dataclass(frozen=True)
class Heard:
    meeting: Meeting
    speakers: Speakers | None = None


@dataclass
class Transcriber:
    model: str | None = None
    language: str | None = None
    speaker_count: int | None = None
    hints: Sequence[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.model = model = self.model or os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL
        self._recogniser = cache(lambda: Recogniser(model, self.hints))
        self._printer = cache(load_printer)

    def transcribe(
        self, tracks: Sequence[Track], saved: Path, on_heard: Callable[[float], None]
    ) -> Heard:
        """Finished parts are kept under `saved`, and not heard again after an interruption."""
        listener = self._listener(saved, on_heard, wants_words=True, wants_voices=len(tracks) == 1)
        speakers = None
        if len(tracks) == 1:
            words, voices = _gathered(listener, tracks[0])
            if words and (speakers := self._speakers(voices)):
                _attribute(words, speakers)
        else:
            words = []
            for number, (track, is_own) in enumerate(
                zip(tracks, own_speech(levels(tracks)), strict=True)
            ):
                parts = listener.parts(track, f"track{number}", is_own)
                words += [
                    replace(word, speaker=track.speaker) for part in parts for word in part.words
                ]
        if not words:
            raise BadFileError("no speech was heard in it")
        # From one track, Whisper writes one voice at a time whatever the room did.
        meeting = assemble(
            utterances_of(words),
            Timing.WORDS,
            knows_overlap=len(tracks) > 1,
            language=listener.language,
        )
        return Heard(_remarked(meeting, speakers), speakers)

    def improve(
        self, meeting: Meeting, recording: Path, saved: Path, on_heard: Callable[[float], None]
    ) -> Heard | None:
        """Word times if the transcript's are coarse, and speakers if it names none."""
        wants_words, wants_voices = not meeting.timing.has_ends, not meeting.has_speakers
        listener = self._listener(
            saved, on_heard, wants_words=wants_words, wants_voices=wants_voices
        )
        words, voices = _gathered(listener, Track(recording))
        timed = alignment.with_word_times(meeting, words) if wants_words else meeting
        speakers = self._speakers(voices) if timed and wants_voices else None
        if timed and speakers:
            timed = alignment.with_speakers(timed, speakers.turns, speakers.names)
        return (
            None
            if timed is None or timed is meeting
            else Heard(_remarked(timed, speakers), speakers)
        )

    def find_speakers(self, recording: Path, saved: Path) -> Speakers | None:
        listener = self._listener(saved, lambda _: None, wants_words=False, wants_voices=True)
        return self._speakers(_gathered(listener, Track(recording))[1])

    def _listener(
        self,
        saved: Path,
        on_heard: Callable[[float], None],
        *,
        wants_words: bool,
        wants_voices: bool,
    ) -> Listener:
        printer = self._printer() if wants_voices else None
        settings = wants_words and (self.model, self.language), printer and printer.name
        folder = saved / hashlib.sha256(repr(settings).encode()).hexdigest()[:8]
        folder.mkdir(parents=True, exist_ok=True)
        return Listener(
            self._recogniser if wants_words else None, printer, self.language, folder, on_heard
        )

    def _speakers(self, voices: list[Voice]) -> Speakers | None:
        if not voices:
            return None
        evidence = [np.frombuffer(voice.evidence, np.float16) for voice in voices]
        seconds = np.array([voice.seconds_alone + 0.01 for voice in voices])
        has_prints = self._printer() is not None
        if has_prints:
            likeness = clustering.likeness_by_print(
                np.array(evidence, np.float32), seconds, self.speaker_count
            )
        else:
            likeness = clustering.likeness_by_ear(evidence, seconds, self.speaker_count)
        people = clustering.assign(
            likeness, np.array([voice.window for voice in voices]), seconds
        ).tolist()
        number = {person: n for n, person in enumerate(dict.fromkeys(people))}
        turns = Spans.of(
            [
                (a, b, number[person])
                for voice, person in zip(voices, people, strict=True)
                for a, b in voice.spans
            ]
        )
        names = [f"Speaker {n + 1}" for n in range(len(number))]
        prints = {}
        for person, name in zip(number, names, strict=True) if has_prints else ():
            total = (seconds * np.equal(people, person)) @ np.array(evidence, np.float32)
            prints[name] = (total / np.linalg.norm(total)).round(4).tolist()
        return Speakers(join(turns, 0.4), names, prints)


def _gathered(listener: Listener, track: Track) -> tuple[list[Word], list[Voice]]:
    parts = list(listener.parts(track, "mix"))
    return [word for part in parts for word in part.words], [
        voice for part in parts for voice in part.voices
    ]


def _attribute(words: list[Word], speakers: Speakers) -> None:
    spans = Spans.of([(word.start or 0, word.end or 0, 0) for word in words])
    ends_sentence = np.array([word.text.endswith(SENTENCE_ENDS) for word in words[:-1]], bool)
    sentences = np.cumsum(np.r_[0, ends_sentence | (spans.start[1:] - spans.end[:-1] > 0.6)])
    for word, speaker in zip(
        words, alignment.speakers_of(spans, speakers.turns, sentences), strict=True
    ):
        word.speaker = speakers.names[speaker]


def _remarked(meeting: Meeting, speakers: Speakers | None) -> Meeting:
    return replace(meeting, remark=ROUGH_SPEAKERS) if speakers and not speakers.prints else meeting
