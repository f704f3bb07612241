"""What there is to hear in a few minutes of sound. It reads no file, and so runs on any machine."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from meetscope.choices import Device
from meetscope.meeting.readers.words import Word
from meetscope.speech.recognition import recognise
from meetscope.speech.segmentation import local_activity
from meetscope.speech.voices import Voice, voices_in
from meetscope.speech.whisper import Request, Whisper

_EVERY_CORE = threading.Lock()
_whisper = lru_cache(maxsize=1)(Whisper)


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str | None
    """None if no words are wanted."""
    voice_model: str | None
    """None if no voices are wanted."""
    device: Device
    request: Request


class Part(msgspec.Struct):
    """Times are from the start of the recording."""

    words: list[Word] = []
    voices: list[Voice] = []
    language: str | None = None
    problem: str = ""


def listen(sound: NDArray[np.int16], start: float, settings: Settings) -> Part:
    samples, part = (sound / 2**15).astype(np.float32), Part()
    with _EVERY_CORE:
        activity = local_activity(samples)
        if settings.model and activity.any():
            whisper = _whisper(settings.model, settings.device)
            is_speech = activity.any(axis=2).ravel()
            part.words, part.language = recognise(whisper, samples, is_speech, settings.request)
            part.problem = whisper.problem
        if settings.voice_model:
            part.voices = voices_in(samples, activity, start, settings.voice_model)
    for word in part.words:
        word.start, word.end = (word.start or 0) + start, (word.end or 0) + start
    return part
