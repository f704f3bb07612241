"""Words and their times, from Whisper on CTranslate2."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from meetscope.errors import MeetscopeError
from meetscope.language.tokens import is_unspaced, tokens
from meetscope.meeting.audio import Samples
from meetscope.meeting.readers.words import Word
from meetscope.speech.chunks import SECONDS, Chunk, Span, packed
from meetscope.speech.conversion import converted
from meetscope.speech.segmentation import RATE, runs

_BATCH = 4
_FRAMES_A_SECOND = 100
_SILENCE_AFTER, _LEAST_HEARD = 4, 10
"""Seconds. Whisper takes as long over padding as over speech, but needs some to know when to stop."""
_LEAST_MISSED = 2
"""Seconds of speech without a word, for which a second hearing is worth while."""
_MOST_REPEATS = 3


class Recogniser:
    def __init__(self, model: str, hints: Sequence[str]) -> None:
        from faster_whisper import WhisperModel

        self._whisper = WhisperModel(
            str(converted(model)), compute_type="int8", cpu_threads=os.cpu_count() or 2
        )
        self._hints = ", ".join(hints[:40]) or None

    def words(
        self, samples: Samples, speech: Sequence[Span], language: str | None
    ) -> tuple[list[Word], str | None]:
        """Only the stretches of speech are heard, so silence and music cost nothing and yield nothing."""
        if language and language not in self._whisper.supported_languages:
            raise MeetscopeError(
                f"The speech model has no language {language!r}. Use a code such as en or de."
            )
        words, language = self._hear(samples, speech, language)
        # Whisper may stop early, skip a sentence, get caught in a loop or run out of tokens.
        missed = without_words(speech, words)
        words += self._hear(samples, missed, language)[0]
        return sorted(words, key=lambda word: word.start or 0), language

    def _hear(
        self, samples: Samples, speech: Sequence[Span], language: str | None
    ) -> tuple[list[Word], str | None]:
        chunks, words = packed(speech, samples), []
        for first in range(0, len(chunks), _BATCH):
            batch = chunks[first : first + _BATCH]
            encoded = self._encode([chunk.sound(samples) for chunk in batch])
            language = language or self._language_of(encoded)
            for chunk, pieces in zip(batch, self._decode(encoded, batch, language), strict=True):
                words += without_loops(_as_words(pieces, chunk))
        return words, language

    def _encode(self, sounds: list[Samples]) -> Any:
        seconds = np.clip(max(map(len, sounds)) // RATE + _SILENCE_AFTER, _LEAST_HEARD, SECONDS)
        frames = seconds * _FRAMES_A_SECOND
        padded = (np.pad(sound, (0, SECONDS * RATE - len(sound))) for sound in sounds)
        return self._whisper.encode(
            np.stack([self._whisper.feature_extractor(sound)[:, :frames] for sound in padded])
        )

    def _language_of(self, encoded: Any) -> str:
        if not self._whisper.model.is_multilingual:
            return "en"
        chunks = [dict(odds) for odds in self._whisper.model.detect_language(encoded)]
        return str(max(chunks[0], key=lambda code: sum(odds[code] for odds in chunks)).strip("<|>"))

    def _decode(
        self, encoded: Any, chunks: list[Chunk], language: str
    ) -> Iterator[list[dict[str, Any]]]:
        """For each chunk, its words and punctuation marks, with their times in it."""
        from faster_whisper.tokenizer import Tokenizer

        whisper = self._whisper
        tokenizer = Tokenizer(
            whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language
        )
        prompt = whisper.get_prompt(tokenizer, [], without_timestamps=True, hotwords=self._hints)
        results = whisper.model.generate(
            encoded,
            [prompt] * len(chunks),
            beam_size=1,
            return_scores=True,
            return_no_speech_prob=True,
        )
        texts = [[t for t in result.sequences_ids[0] if t < tokenizer.eot] for result in results]
        frames = [int(min(chunk.seconds, SECONDS) * _FRAMES_A_SECOND) for chunk in chunks]
        aligned = whisper.find_alignment(tokenizer, texts, encoded, frames)
        for result, pieces in zip(results, aligned, strict=True):
            yield [] if result.no_speech_prob > 0.6 and result.scores[0] < -1 else pieces


def _as_words(pieces: list[dict[str, Any]], chunk: Chunk) -> list[Word]:
    words: list[Word] = []
    for piece in pieces:
        text, is_spoken = piece["word"], bool(tokens(piece["word"]))
        # The alignment leaves no gaps, so a pause becomes part of the word after it.
        longest = 0.5 + 0.1 * len(text)
        start, end = chunk.in_recording(max(piece["start"], piece["end"] - longest), piece["end"])
        if words and not text.startswith(" ") and not is_unspaced(text):
            words[-1].text += text
            words[-1].end = end if is_spoken else words[-1].end
        elif text.strip():
            words.append(Word(text.strip(), start, end))
    return words


def without_words(speech: Sequence[Span], words: list[Word]) -> list[Span]:
    """The long stretches of speech in which no word was heard."""
    is_missed = np.zeros(round(100 * max((end for _, end in speech), default=0)), bool)
    for start, end in speech:
        is_missed[round(100 * start) : round(100 * end)] = True
    for word in words:
        is_missed[round(100 * (word.start or 0)) : round(100 * (word.end or 0)) + 25] = False
    return [
        (start, end) for start, end in runs(is_missed, 0.01, gap=0) if end - start >= _LEAST_MISSED
    ]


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
