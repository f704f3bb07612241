"""Whisper itself: sounds of up to 30 seconds in, timed pieces of text out, on whatever device works."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from meetscope.choices import Device
from meetscope.errors import MeetscopeError
from meetscope.language.models import onnx_session
from meetscope.meeting.audio import Samples
from meetscope.speech.chunks import SECONDS
from meetscope.speech.conversion import ENCODER, converted
from meetscope.speech.loops import sound_pieces
from meetscope.speech.segmentation import RATE

_BEAMS = 3
_MOST_TOKENS = 224
"""CTranslate2 stops there. Half a minute of Hindi, Greek or Tamil can take twice as many."""
_SPOKEN_ENGLISH = " So, I mean, it's, you know, it's a bit like that."
"""Taken to have been said just before, it keeps Whisper from tidying talk, and from dropping commas."""
_FRAMES_A_SECOND = 100
_SILENCE_AFTER, _LEAST_HEARD = 4, 10
"""Seconds. Whisper takes as long over padding as over speech, but needs some to know when to stop."""


@dataclass(frozen=True)
class Piece:
    """A word or a punctuation mark, with the space before it if it has one."""

    text: str
    start: float
    end: float
    probability: float


@dataclass(frozen=True, kw_only=True)
class Request:
    language: str | None
    hints: Sequence[str] = ()
    attempt: int = 1


class Whisper:
    def __init__(self, model: str, device: Device) -> None:
        import ctranslate2

        self._folder, self._asked_for = converted(model), device
        has_card = device is Device.AUTO and ctranslate2.get_cuda_device_count()
        self._device = Device.CUDA if has_card or device is Device.CUDA else Device.CPU
        self._whisper: Any = None
        self._encoder: Any = None
        self.problem = ""

    def hear(self, sounds: list[Samples], request: Request) -> tuple[list[list[Piece]], str]:
        """Each sound's pieces, as far as they can be trusted; and the language."""
        try:
            if self._whisper is None:
                self._load()
            return self._hear(sounds, request)
        except (RuntimeError, ValueError) as error:
            # A card's libraries load at its first sum, and its memory can run out at any time.
            if self._device is Device.CPU:
                raise
            failure = f"The graphics card could not be used ({error})."
            self._whisper = None
            if self._asked_for is Device.CUDA:
                raise MeetscopeError(f"{failure} Try --device cpu.") from error
            self._device, self.problem = Device.CPU, f"{failure} The processor is used instead."
        return self.hear(sounds, request)

    def _load(self) -> None:
        from faster_whisper import WhisperModel

        cores, is_cpu = os.cpu_count() or 2, self._device is Device.CPU
        self._whisper = WhisperModel(
            str(self._folder),
            device=self._device.value,
            compute_type="int8" if is_cpu else "auto",
            cpu_threads=cores,
        )
        if is_cpu and (self._folder / ENCODER).exists():
            self._encoder = onnx_session(self._folder / ENCODER, cores, exact_sums=True)

    def _hear(self, sounds: list[Samples], request: Request) -> tuple[list[list[Piece]], str]:
        from faster_whisper.tokenizer import Tokenizer

        whisper = self._whisper
        if request.language and request.language not in whisper.supported_languages:
            raise MeetscopeError(
                f"The speech model has no language {request.language!r}. Use a code such as en or de."
            )
        encoded = self._encode(sounds)
        language = request.language or self._language_of(encoded)
        tokenizer = Tokenizer(
            whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language
        )
        hotwords = ", ".join(request.hints[:40]) or None
        is_primed = language == "en" and request.attempt == 1
        before = tokenizer.encode(_SPOKEN_ENGLISH) if is_primed else []
        prompt = whisper.get_prompt(tokenizer, before, without_timestamps=True, hotwords=hotwords)
        written = self._generate(encoded, [prompt] * len(sounds), request)
        room = min(_MOST_TOKENS, whisper.max_length - len(prompt))
        texts = [_sound_part(ids, tokenizer, room) for ids in written]
        frames = [max(len(sound) * _FRAMES_A_SECOND // RATE, 2) for sound in sounds]
        return [
            [Piece(p["word"], p["start"], p["end"], p["probability"]) for p in pieces]
            for pieces in whisper.find_alignment(tokenizer, texts, encoded, frames)
        ], language

    def _encode(self, sounds: list[Samples]) -> Any:
        from ctranslate2 import StorageView

        seconds = min(max(max(map(len, sounds)) // RATE + _SILENCE_AFTER, _LEAST_HEARD), SECONDS)
        padded = (np.pad(sound, (0, seconds * RATE - len(sound))) for sound in sounds)
        mels = np.stack([self._whisper.feature_extractor(sound)[:, :-1] for sound in padded])
        if self._encoder is None:
            return self._whisper.encode(mels)
        encoded = [self._encoder.run(None, {"mel": mel[None]})[0] for mel in mels]
        return StorageView.from_array(np.concatenate(encoded))

    def _language_of(self, encoded: Any) -> str:
        if not self._whisper.model.is_multilingual:
            return "en"
        chunks = [dict(odds) for odds in self._whisper.model.detect_language(encoded)]
        return str(max(chunks[0], key=lambda code: sum(odds[code] for odds in chunks)).strip("<|>"))

    def _generate(
        self, encoded: Any, prompts: list[list[int]], request: Request
    ) -> list[list[int]]:
        results = self._whisper.model.generate(
            encoded,
            prompts,
            beam_size=_BEAMS,
            no_repeat_ngram_size=8 if request.attempt > 2 else 0,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            [] if result.no_speech_prob > 0.6 and result.scores[0] < -1 else result.sequences_ids[0]
            for result in results
        ]


def _sound_part(ids: list[int], tokenizer: Any, room: int) -> list[int]:
    """Before the words are timed, or a loop would be spread over the speech that it hides."""
    pieces, groups = tokenizer.split_to_word_tokens([t for t in ids if t < tokenizer.eot])
    kept = sound_pieces(pieces, is_cut_off=len(ids) >= room - 4)
    return [token for group in groups[:kept] for token in group]
