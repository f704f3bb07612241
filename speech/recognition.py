"""Words and their times, from Whisper on CTranslate2."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from meeting.audio import Samples
from meeting.errors import MeetscopeError
from meeting.models import ModelUnavailableError
from meeting.readers.words import Word
from meeting.tokens import tokens
from speech.segmentation import RATE

_CHUNK = 30
_MARGIN = 0.25
_MOST_REPEATS = 3
Span = tuple[float, float]


def converted(model: str) -> Path:
    """A CTranslate2 folder for a hub name or a folder. Others are converted to int8, once."""
    if (Path(model).expanduser() / "model.bin").exists():
        return Path(model).expanduser()
    target = user_cache_path("meetscope", appauthor=False) / "models" / "-".join(tokens(model))
    if target.exists():
        return target
    from ctranslate2.converters import TransformersConverter
    from huggingface_hub import snapshot_download

    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if "faster-" in model or model.endswith("ct2"):
            return Path(snapshot_download(model, local_dir=target.with_suffix(".part"))).rename(
                target
            )
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            converter = TransformersConverter(
                model, copy_files=["tokenizer.json", "preprocessor_config.json"]
            )
            Path(converter.convert(f"{scratch}/model", quantization="int8")).rename(target)
    except (OSError, ValueError) as error:
        raise ModelUnavailableError(
            f"the speech model {model} could not be downloaded or converted"
        ) from error
    return target


class Recogniser:
    def __init__(self, model: str, hints: Sequence[str]) -> None:
        from faster_whisper import BatchedInferencePipeline, WhisperModel

        whisper = WhisperModel(
            str(converted(model)), compute_type="int8", cpu_threads=os.cpu_count() or 2
        )
        self._pipeline, self._languages = (
            BatchedInferencePipeline(whisper),
            whisper.supported_languages,
        )
        self._hints = ", ".join(hints[:40]) or None

    def words(
        self, samples: Samples, speech: Sequence[Span], language: str | None
    ) -> tuple[list[Word], str | None]:
        """Only the stretches of speech are heard, so silence and music cost nothing and yield nothing."""
        if language and language not in self._languages:
            raise MeetscopeError(
                f"The speech model has no language {language!r}. Use a code such as en or de."
            )
        chunks = _packed(speech, samples)
        if not chunks:
            return [], language
        sounds = [
            np.concatenate([samples[round(a * RATE) : round(b * RATE)] for a, b in chunk])
            for chunk in chunks
        ]
        # Detecting the language beforehand would encode a lone chunk twice.
        is_detected_in_passing = language is None and len(chunks) == 1
        segments, info = self._pipeline.transcribe(
            np.concatenate(
                [np.pad(sound, (0, _CHUNK * RATE))[: _CHUNK * RATE] for sound in sounds]
            ),
            clip_timestamps=[
                {"start": _CHUNK * n, "end": _CHUNK * n + min(len(s) / RATE, _CHUNK)}
                for n, s in enumerate(sounds)
            ],
            language="en" if is_detected_in_passing else language,
            multilingual=is_detected_in_passing,
            hotwords=self._hints,
            beam_size=1,
            batch_size=4,
            word_timestamps=True,
        )
        words: list[Word] = []
        for segment in segments:
            if segment.no_speech_prob > 0.6 and segment.avg_logprob < -1:
                continue
            number = min(int((segment.start + segment.end) / 2 // _CHUNK), len(chunks) - 1)
            for word in segment.words:
                start, end = _unpacked(
                    chunks[number], word.start - _CHUNK * number, word.end - _CHUNK * number
                )
                # A piece with no space before it, as in "co" "-op", belongs to the word before.
                if words and not word.word.startswith(" ") and word.word.isascii():
                    words[-1].text, words[-1].end = (
                        words[-1].text + word.word,
                        max(end, words[-1].end or 0),
                    )
                elif word.word.strip():
                    words.append(Word(word.word.strip(), start, end))
        return without_loops(words), None if is_detected_in_passing else info.language


def without_loops(words: list[Word]) -> list[Word]:
    """Whisper can repeat a phrase until its time is up. People stop at about three."""
    kept: list[Word] = []
    said: list[tuple[str, ...]] = []
    for word in words:
        kept.append(word)
        said.append(tokens(word.text))
        for length in range(1, 16):
            most = _MOST_REPEATS if length < 3 else 2
            if said[-(most + 1) * length :] == said[-length:] * (most + 1):
                del kept[-length:], said[-length:]
                break
    return kept


def _packed(speech: Sequence[Span], samples: Samples) -> list[list[Span]]:
    """Whisper takes as long over one second as over thirty, so each of its chunks is filled."""
    chunks: list[list[Span]] = []
    room, reached = 0.0, 0.0
    for start, end in speech:
        start, reached = max(start - _MARGIN, reached), min(end + _MARGIN, len(samples) / RATE)
        while reached - start > 0.1:
            if room < min(reached - start, 6):
                chunks.append([])
                room = _CHUNK
            stop = (
                reached
                if reached - start <= room
                else _quietest(samples, start + room - 4, start + room)
            )
            chunks[-1].append((start, stop))
            start, room = stop, room - (stop - start) if stop == reached else 0
    return chunks


def _quietest(samples: Samples, start: float, end: float) -> float:
    step = RATE // 20
    loudness = (
        np.abs(samples[round(start * RATE) :][: int((end - start) * 20) * step])
        .reshape(-1, step)
        .mean(axis=1)
    )
    return float(start + (np.convolve(loudness, np.ones(4), "valid").argmin() + 2) / 20)


def _unpacked(chunk: list[Span], start: float, end: float) -> Span:
    """From times in a chunk to times in the recording. A word stays within one stretch."""
    offsets = np.cumsum([0, *(last - first for first, last in chunk)])
    index = int(np.clip(np.searchsorted(offsets, (start + 2 * end) / 3) - 1, 0, len(chunk) - 1))
    first, last = np.clip(np.array([start, end]) - offsets[index] + chunk[index][0], *chunk[index])
    return round(float(first), 2), round(float(last), 2)
