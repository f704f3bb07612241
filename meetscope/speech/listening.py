"""The slow pass over a recording, a few minutes at a time, each part saved as soon as it is done."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from meetscope.meeting.audio import Samples, Track
from meetscope.meeting.readers.words import Word
from meetscope.meeting.record import Flags
from meetscope.speech.recognition import Recogniser
from meetscope.speech.segmentation import FRAME_SECONDS, FRAMES, RATE, WINDOW, local_activity, runs
from meetscope.speech.tracks import STEP
from meetscope.speech.voices import VoicePrinter

PART_SECONDS = 240
_SAMPLE_SECONDS, _PRINT_SECONDS = 4, 6


class Voice(msgspec.Struct):
    """Someone who speaks within one window."""

    window: int
    spans: list[tuple[float, float]]
    seconds_alone: float
    evidence: bytes
    """float16: their voice print, or failing a model for that, a few seconds of their sound."""


class Part(msgspec.Struct):
    words: list[Word]
    voices: list[Voice]
    language: str | None


@dataclass
class Listener:
    recogniser: Callable[[], Recogniser] | None
    printer: VoicePrinter | None
    language: str | None
    saved: Path
    on_heard: Callable[[float], None]

    def parts(self, track: Track, name: str, is_own: Flags | None = None) -> Iterator[Part]:
        """With `is_own`, the rest of the track is muted, and there are no voices to tell apart."""
        for number, (offset, samples) in enumerate(_cut_at_pauses(track)):
            file = self.saved / f"{name}-{number}"
            if not file.exists():
                if is_own is not None:
                    steps = is_own[round(offset / STEP) :][: len(samples) // round(STEP * RATE) + 1]
                    gate = np.repeat(steps, round(STEP * RATE))[: len(samples)]
                    samples = samples * np.pad(gate, (0, len(samples) - len(gate)))
                part = self._listen(samples, offset, 1000 * number, wants_voices=is_own is None)
                file.with_suffix(".part").write_bytes(msgspec.msgpack.encode(part))
                file.with_suffix(".part").replace(file)
            part = msgspec.msgpack.decode(file.read_bytes(), type=Part)
            self.language = self.language or (part.language if len(part.words) > 20 else None)
            self.on_heard(len(samples) / RATE)
            yield part

    def _listen(
        self, samples: Samples, offset: float, first_window: int, *, wants_voices: bool
    ) -> Part:
        activity = local_activity(samples)
        speech = [
            (a, b)
            for a, b in runs(activity.any(axis=2).ravel(), FRAME_SECONDS, gap=0.8)
            if b - a > 0.15
        ]
        words, language = (
            self.recogniser().words(samples, speech, self.language)
            if self.recogniser and speech
            else ([], None)
        )
        for word in words:
            word.start, word.end = (word.start or 0) + offset, (word.end or 0) + offset
        return Part(
            words,
            self._voices(samples, activity, offset, first_window) if wants_voices else [],
            language,
        )

    def _voices(
        self, samples: Samples, activity: Flags, offset: float, first_window: int
    ) -> list[Voice]:
        voices, sounds = [], []
        frame_of_sample = np.arange(WINDOW) * FRAMES // WINDOW
        for window, local in zip(
            *np.nonzero(activity.sum(axis=1) * FRAME_SECONDS > 0.2), strict=True
        ):
            is_on = activity[window, :, local]
            is_alone = is_on & (activity[window].sum(axis=1) == 1)
            clearest = is_alone if is_alone.sum() * FRAME_SECONDS > 0.4 else is_on
            sound = samples[window * WINDOW :][:WINDOW]
            if len(sound := sound[clearest[frame_of_sample[: len(sound)]]]) > RATE // 10:
                spans = [
                    (offset + 10 * int(window) + a, offset + 10 * int(window) + b)
                    for a, b in runs(is_on, FRAME_SECONDS, gap=0.3)
                ]
                voices.append(
                    Voice(
                        first_window + int(window),
                        spans,
                        float(is_alone.sum() * FRAME_SECONDS),
                        b"",
                    )
                )
                sounds.append(sound)
        if self.printer:
            evidence = self.printer.prints(
                [np.resize(s, np.clip(len(s), RATE, _PRINT_SECONDS * RATE)) for s in sounds]
            )
        else:
            evidence = [sound[: _SAMPLE_SECONDS * RATE] for sound in sounds]
        for voice, values in zip(voices, evidence, strict=True):
            voice.evidence = values.astype(np.float16).tobytes()
        return voices


def _cut_at_pauses(track: Track) -> Iterator[tuple[float, Samples]]:
    """Each part's start and sound. A part ends at the quietest moment of its last ten seconds."""
    offset, held = 0, np.zeros(0, np.float32)
    for block in track.blocks(RATE):
        held = np.concatenate([held, block])
        if len(held) > (PART_SECONDS + 10) * RATE:
            last = (
                np.abs(held[(PART_SECONDS - 10) * RATE : PART_SECONDS * RATE])
                .reshape(50, -1)
                .mean(axis=1)
            )
            cut = (PART_SECONDS - 10) * RATE + int(last.argmin()) * RATE // 5 + RATE // 10
            yield offset / RATE, held[:cut]
            offset, held = offset + cut, held[cut:]
    if len(held):
        yield offset / RATE, held
