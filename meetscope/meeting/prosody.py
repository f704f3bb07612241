"""How each word was said: its pitch, the pitch's movement and its energy."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from meetscope.meeting.audio import Samples, sound_blocks
from meetscope.meeting.record import Floats, Meeting, Spans

_RATE = 4000
_HOP, _FRAME = 80, 160
"""Samples: a 40 ms frame every 20 ms."""
_LOWEST, _HIGHEST = 65, 400
_VOICED = 0.6


@dataclass(frozen=True, eq=False)
class Prosody:
    """A row a word; NaN where it has no pitch. Units do not matter: each speaker is their own norm."""

    words: Spans
    pitch: Floats
    pitch_range: Floats
    energy: Floats


def measure_prosody(meeting: Meeting, recording: Path) -> Prosody:
    pitch, energy = pitch_and_energy(recording)
    words = meeting.words
    first, last = (
        np.rint(t * _RATE / _HOP).astype(np.int64).clip(0, len(pitch))
        for t in (words.start, words.end)
    )

    def mean(values: Floats) -> Floats:
        totals, counts = (
            np.r_[0, np.cumsum(v, dtype=np.float64)]
            for v in (np.nan_to_num(values), ~np.isnan(values))
        )
        count = counts[last] - counts[first]
        return np.where(count > 1, (totals[last] - totals[first]) / np.maximum(count, 1), np.nan)

    level = mean(pitch)
    return Prosody(words, level, np.sqrt(np.maximum(mean(pitch**2) - level**2, 0)), mean(energy))


def pitch_and_energy(recording: Path) -> tuple[Floats, Floats]:
    """For each 20 ms: the fundamental in Hz (NaN if unvoiced), and the root mean square."""
    tracks, left = [np.zeros((2, 0))], np.zeros(_FRAME // 4, np.float32)
    for block in sound_blocks(recording, _RATE, block=60):
        left = np.r_[left, block[0]]
        if len(left) >= _FRAME:
            frames = np.lib.stride_tricks.sliding_window_view(left, _FRAME)[::_HOP]
            tracks.append(np.array([_pitch(frames), frames.std(axis=1)]))
            left = left[len(frames) * _HOP :]
    pitch, energy = np.concatenate(tracks, axis=1)
    return pitch, energy


def _pitch(frames: Samples) -> Floats:
    """The peak of the autocorrelation, corrected for the window's own (Boersma 1993)."""
    window = np.hanning(_FRAME).astype(np.float32)

    def autocorrelation(rows: Samples) -> Floats:
        lags = np.fft.irfft(np.abs(np.fft.rfft(rows, 256)) ** 2)[..., : _RATE // _LOWEST + 2]
        return np.asarray(lags / (lags[..., :1] + 1e-9))

    likeness = autocorrelation(
        (frames - frames.mean(axis=1, keepdims=True)) * window
    ) / autocorrelation(window)
    lags = np.arange(_RATE // _HIGHEST, likeness.shape[1] - 1)
    before, here, after = likeness[:, lags - 1], likeness[:, lags], likeness[:, lags + 1]
    # A parabola through each peak finds its top between two samples.
    shift = ((after - before) / np.maximum(2 * (2 * here - before - after), 1e-6)).clip(-0.5, 0.5)
    top = np.where((here >= before) & (here >= after), here + (after - before) * shift / 4, 0)
    # Twice the period matches as well as the period does, so shorter lags are slightly preferred.
    row, best = np.arange(len(frames)), (top - 0.06 * np.log2(lags)).argmax(axis=1)
    return np.where(top[row, best] > _VOICED, _RATE / (lags[best] + shift[row, best]), np.nan)
