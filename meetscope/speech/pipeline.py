"""From recordings to a Meeting, or to a better one."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from meetscope.choices import Device
from meetscope.errors import BadFileError
from meetscope.language.tokens import SENTENCE_ENDS
from meetscope.meeting.assemble import assemble
from meetscope.meeting.audio import Track
from meetscope.meeting.readers.words import Word, utterances_of
from meetscope.meeting.record import Meeting, Spans, Timing
from meetscope.speech import alignment, printing
from meetscope.speech.listening import Part, Settings
from meetscope.speech.parts import Listener, OnHeard
from meetscope.speech.recognition import UNHEARD
from meetscope.speech.speakers import Speakers, speakers_among
from meetscope.speech.tracks import levels, own_speech
from meetscope.speech.whisper import Request
from meetscope.workers import Workers

MODEL_VARIABLE, DEFAULT_MODEL = "MEETSCOPE_SPEECH_MODEL", "small"
ROUGH_SPEAKERS = "Speakers were told apart without a voice model, so they are rough."


@dataclass(frozen=True)
class Heard:
    meeting: Meeting
    speakers: Speakers | None = None


@dataclass(kw_only=True)
class Transcriber:
    model: str | None = None
    language: str | None = None
    speaker_count: int | None = None
    device: Device = Device.AUTO
    hints: Sequence[str] = ()
    workers: Workers = field(default_factory=Workers)

    def transcribe(self, tracks: Sequence[Track], saved: Path, on_heard: OnHeard) -> Heard:
        """Finished parts are kept under `saved`, and not heard again after an interruption."""
        listener = self._listener(saved, on_heard, wants_words=True, wants_voices=len(tracks) == 1)
        speakers = None
        if len(tracks) == 1:
            parts = listener.parts(tracks[0], "mix")
            if (words := _words_of(parts)) and (speakers := self._speakers(parts)):
                _attribute(words, speakers)
        else:
            owned = zip(tracks, own_speech(levels(tracks)), strict=True)
            words = [
                replace(word, speaker=track.speaker)
                for number, (track, is_own) in enumerate(owned)
                for word in _words_of(listener.parts(track, f"track{number}", is_own))
            ]
        if all(word.text == UNHEARD for word in words):
            raise BadFileError("no speech was heard in it")
        # From one track, Whisper writes one voice at a time whatever the room did.
        meeting = assemble(
            utterances_of(words),
            Timing.WORDS,
            knows_overlap=len(tracks) > 1,
            language=listener.settings.request.language,
        )
        return Heard(_remarked(meeting, speakers), speakers)

    def improve(
        self, meeting: Meeting, recording: Path, saved: Path, on_heard: OnHeard
    ) -> Heard | None:
        """Word times if the transcript's are coarse, and speakers if it names none."""
        wants_words, wants_voices = not meeting.timing.has_ends, not meeting.has_speakers
        listener = self._listener(
            saved, on_heard, wants_words=wants_words, wants_voices=wants_voices
        )
        parts = listener.parts(Track(recording), "mix")
        timed = alignment.with_word_times(meeting, _words_of(parts)) if wants_words else meeting
        speakers = self._speakers(parts) if timed else None
        if timed and speakers:
            timed = alignment.with_speakers(timed, speakers.turns, speakers.names)
        if timed is None or timed is meeting:
            return None
        return Heard(_remarked(timed, speakers), speakers)

    @cached_property
    def _voice_model(self) -> str:
        return printing.chosen_model()

    def _listener(
        self, saved: Path, on_heard: OnHeard, *, wants_words: bool, wants_voices: bool
    ) -> Listener:
        model = self.model or os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL
        settings = Settings(
            model=model if wants_words else None,
            voice_model=self._voice_model if wants_voices else None,
            device=self.device,
            request=Request(language=self.language, hints=self.hints),
        )
        # Another device, or a name learnt meanwhile, is no reason to hear a part again.
        stamp = repr((settings.model, settings.voice_model, self.language))
        folder = saved / hashlib.sha256(stamp.encode()).hexdigest()[:8]
        folder.mkdir(parents=True, exist_ok=True)
        return Listener(settings, self.workers, folder, on_heard)

    def _speakers(self, parts: list[Part]) -> Speakers | None:
        if not (voices := [voice for part in parts for voice in part.voices]):
            return None
        are_prints = self._voice_model != printing.NO_MODEL
        return speakers_among(voices, self.speaker_count, are_prints=are_prints)


def _words_of(parts: list[Part]) -> list[Word]:
    return [word for part in parts for word in part.words]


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
