"""Words for all of the speech. Whisper may skip a phrase, loop or stop early, so it gets three tries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from meetscope.language.tokens import is_unspaced, tokens
from meetscope.meeting.audio import Samples
from meetscope.meeting.readers.words import Word
from meetscope.meeting.record import Flags
from meetscope.speech.chunks import Chunk, Span, packed
from meetscope.speech.segmentation import FRAME_SECONDS, runs
from meetscope.speech.whisper import Piece, Request, Whisper

UNHEARD = "[inaudible]"
_BATCH = 4
_SHORT_GAP, _LONG_GAP = 0.8, 2.0
"""Seconds of speech without a word. A short gap is often a laugh or an "um", and a long one seldom."""
_CONTEXT = 1.0
_SURE = 0.5


def recognise(
    whisper: Whisper, samples: Samples, is_speech: Flags, request: Request
) -> tuple[list[Word], str | None]:
    """Only the stretches of speech are heard, so silence and music cost nothing and yield nothing."""

    def hear(chunks: list[Chunk], attempt: int) -> Iterator[tuple[Word, float]]:
        nonlocal request
        for batch in (chunks[first : first + _BATCH] for first in range(0, len(chunks), _BATCH)):
            sounds = [chunk.sound(samples) for chunk in batch]
            heard, language = whisper.hear(sounds, replace(request, attempt=attempt))
            request = replace(request, language=language)
            for chunk, pieces in zip(batch, heard, strict=True):
                yield from _as_words(pieces, chunk)

    speech = [(a, b) for a, b in runs(is_speech, FRAME_SECONDS, gap=0.8) if b - a > 0.15]
    words = [word for word, _ in hear(packed(speech, samples), attempt=1)]
    # What went wrong once would go wrong again, so each try is cut shorter than the last.
    gaps = without_words(is_speech, words, _SHORT_GAP)
    words += _filling(
        gaps, words, hear(packed(gaps, samples, seconds=15, margin=_CONTEXT), attempt=2)
    )
    gaps = without_words(is_speech, words, _LONG_GAP)
    words += _filling(gaps, words, hear(packed(gaps, samples, seconds=8), attempt=3))
    words += [Word(UNHEARD, *gap) for gap in without_words(is_speech, words, _LONG_GAP)]
    return sorted(words, key=_middle), request.language


def without_words(is_speech: Flags, words: Sequence[Word], least: float) -> list[Span]:
    """The stretches with at least so many seconds of speech, in which no word was heard."""
    is_free = np.ones_like(is_speech)
    for word in words:
        heard = np.array([word.start or 0, (word.end or 0) + 0.15]) / FRAME_SECONDS
        is_free[slice(*heard.round().astype(int))] = False
    gaps = []
    for start, end in runs(is_free, 1, gap=0):
        stretch = is_speech[int(start) : int(end)]
        for first, last in runs(stretch, 1, gap=0.8 / FRAME_SECONDS):
            if stretch[int(first) : int(last)].sum() * FRAME_SECONDS >= least:
                gaps.append(((start + first) * FRAME_SECONDS, (start + last) * FRAME_SECONDS))
    return gaps


def _filling(
    gaps: list[Span], known: list[Word], heard: Iterator[tuple[Word, float]]
) -> list[Word]:
    """Of the words that were heard in and around the gaps, those that are new and credible."""
    new = [(word, odds) for word, odds in heard if not _is_among(known, word)]
    filling = []
    for start, end in gaps:
        own = [(word, odds) for word, odds in new if start - 0.3 < _middle(word) < end + 0.3]
        new = [found for found in new if found not in own]
        is_long = end - start >= _LONG_GAP
        if len(own) > 1 and np.mean([odds for _, odds in own]) > (_SURE / 2 if is_long else _SURE):
            filling += [word for word, _ in own]
    return filling


def _is_among(known: list[Word], word: Word) -> bool:
    return any(
        abs(_middle(other) - _middle(word)) < 0.6 and tokens(other.text) == tokens(word.text)
        for other in known
    )


def _middle(word: Word) -> float:
    return ((word.start or 0) + (word.end or 0)) / 2


def _as_words(pieces: list[Piece], chunk: Chunk) -> list[tuple[Word, float]]:
    """Each with Whisper's probability for it."""
    words: list[tuple[Word, float]] = []
    for piece in pieces:
        # The alignment leaves no gaps, so a pause becomes part of the word after it.
        longest = 0.3 + 0.08 * len(piece.text) + 0.4 * sum(map(str.isdigit, piece.text))
        start, end = chunk.in_recording(max(piece.start, piece.end - longest), piece.end)
        if words and not piece.text.startswith(" ") and not is_unspaced(piece.text):
            last, _ = words[-1]
            last.text += piece.text
            last.end = end if tokens(piece.text) else last.end
        elif piece.text.strip():
            words.append((Word(piece.text.strip(), start, end), piece.probability))
    return words
