"""Each voice in each ten seconds, with the evidence by which it is known again in the next."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
from scipy.fft import dct

from meetscope.language.encoder import Vectors
from meetscope.meeting.audio import Samples
from meetscope.meeting.record import Flags
from meetscope.speech.printing import NO_MODEL, Printer, filter_banks
from meetscope.speech.segmentation import FRAME_SECONDS, FRAMES, RATE, WINDOW, runs

_MOST_PRINTED = 6 * RATE
_DISGUISED = 3
"""Voices in each part."""


class Voice(msgspec.Struct):
    """Someone who speaks within one window."""

    window: float
    """When that begins."""
    spans: list[tuple[float, float]]
    seconds_alone: float
    seconds_measured: float = 0.0
    measures: list[bytes] = []
    """A vector for each of some equal pieces of the sound: its print, or else its spectrum."""
    disguised: bytes = b""
    """The print of the last piece, played at another pitch: a stranger with the same microphone."""

    @property
    def pieces(self) -> Vectors:
        return np.array([np.frombuffer(one, np.float32) for one in self.measures])


def voices_in(samples: Samples, activity: Flags, start: float, model: str) -> list[Voice]:
    found = list(_separated(samples, activity, start))
    if model == NO_MODEL:
        for voice, sound in found:
            voice.seconds_measured = len(sound) / RATE
            voice.measures = [spectrum.tobytes() for spectrum in _spectra(sound)]
        return [voice for voice, _ in found]
    printer = Printer(model)

    def measure(rank: int, voice: Voice, sound: Samples) -> None:
        sound = sound[:_MOST_PRINTED]
        pieces = np.array_split(sound, 2 if len(sound) > 2 * RATE else 1)
        voice.seconds_measured = max(len(sound) / RATE, 1)
        voice.measures = [printer(piece).tobytes() for piece in pieces]
        if rank < _DISGUISED:
            voice.disguised = printer(_at_another_pitch(pieces[-1], rank)).tobytes()

    longest_first = sorted(found, key=lambda one: -len(one[1]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(measure, range(len(found)), *zip(*longest_first, strict=True)))
    return [voice for voice, _ in found]


def _separated(samples: Samples, activity: Flags, start: float) -> Iterator[tuple[Voice, Samples]]:
    """Each with its clearest sound."""
    frame_of_sample = np.arange(WINDOW) * FRAMES // WINDOW
    for window, local in np.argwhere(activity.sum(axis=1) * FRAME_SECONDS > 0.2).tolist():
        is_on = activity[window, :, local]
        is_alone = is_on & (activity[window].sum(axis=1) == 1)
        alone = float(is_alone.sum() * FRAME_SECONDS)
        sound = samples[window * WINDOW :][:WINDOW]
        sound = sound[(is_alone if alone > 0.4 else is_on)[frame_of_sample[: len(sound)]]]
        if len(sound) > RATE // 10:
            begins = start + window * WINDOW / RATE
            spans = [(begins + a, begins + b) for a, b in runs(is_on, FRAME_SECONDS, gap=0.3)]
            yield Voice(begins, spans, alone), sound


def _spectra(sound: Samples) -> list[Vectors]:
    """The mean cepstrum of each second, without its quietest frames, which are the room's."""
    banks = filter_banks(sound)
    loudness = np.exp(banks).sum(axis=1)
    cepstra = dct(banks[loudness >= np.percentile(loudness, 30)], norm="ortho")
    return [piece.mean(axis=0) for piece in np.array_split(cepstra, max(len(sound) // RATE, 1))]


def _at_another_pitch(sound: Samples, rank: int) -> Samples:
    step = 1.25 if rank % 2 else 0.8
    places = np.arange(len(sound))
    return np.asarray(np.interp(np.arange(0, len(sound), step), places, sound), np.float32)
