"""How far apart two people's voices lie, measured on the recording itself.

Two pieces of one voice are the same person, so they tell the noise. Two voices in one window are
different people, so they tell the scale. No figure here depends on the network that made the prints.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meetscope.meeting.record import Floats, Ints
from meetscope.speech.voices import Voice

ENOUGH_TO_TELL = 1.2
"""Seconds of a voice alone. Shorter ones are assigned to a person, but never found one."""
_SPECTRA_APART = 0.8
"""Two people's spectra differ by about so much of what one person's do from second to second."""
_GUESSES = 4
"""How many pairs of real strangers a guess at their distance is worth."""


@dataclass(frozen=True)
class Space:
    """A point for each voice. Noise aside, two people's lie a squared distance of 1 apart."""

    points: Floats
    noise: Floats
    """The squared distance by which each is likely to be off."""
    seconds: Floats
    windows: Floats
    strangers: Ints
    """Pairs of voices that are different people."""
    unit: float
    """That squared distance of 1, as it was among the prints."""


def of_prints(voices: Sequence[Voice]) -> Space:
    pieces = [voice.pieces for voice in voices]
    in_one_second = [
        own.var(axis=0, ddof=1).sum() * voice.seconds_measured / len(own)
        for voice, own in zip(voices, pieces, strict=True)
        if len(own) > 1
    ]
    noise = np.median(in_one_second or [0]) / np.array([v.seconds_measured for v in voices])
    # A speech by one person has no strangers in it, but for those that a change of pitch makes.
    disguised, undisguised = np.median(
        [
            (
                _squared(own[0] - np.frombuffer(voice.disguised, np.float32)),
                _squared(own[0] - own[-1]),
            )
            for voice, own in zip(voices, pieces, strict=True)
            if voice.disguised
        ],
        axis=0,
    )
    # In crosstalk, even the halves of one voice are far apart.
    guess = max(disguised - undisguised, disguised / 2)
    return _scaled(voices, np.array([own.mean(axis=0) for own in pieces]), noise, guess=guess)


def of_spectra(voices: Sequence[Voice]) -> Space:
    """What changes within one voice is the words, so those directions count for less."""
    pieces = [voice.pieces for voice in voices]
    changes = np.concatenate([own - own.mean(axis=0) for own in pieces])
    count, size = len(changes) - len(voices), changes.shape[1]
    spread = changes.T @ changes / max(count, 1)
    # Until there are many changes, how they go together is mostly chance.
    trust = count / (count + size)
    spread = trust * spread + (1 - trust) * np.diag(spread.diagonal()) + 1e-6 * np.eye(size)
    means = np.array([own.mean(axis=0) for own in pieces])
    points = np.linalg.solve(np.linalg.cholesky(spread * size), means.T).T
    # And a few changes make the voices that they came from look steadier than they are.
    noise = (1 + 0.6 * (1 - trust)) / np.array([voice.seconds_measured for voice in voices])
    # One unusual voice would stretch the scale, and two like ones would then pass for one.
    return _scaled(voices, points, noise, guess=_SPECTRA_APART, most=_SPECTRA_APART)


def _scaled(
    voices: Sequence[Voice], points: Floats, noise: Floats, *, guess: float, most: float = np.inf
) -> Space:
    seconds = np.array([voice.seconds_alone + 0.01 for voice in voices])
    windows = np.array([voice.window for voice in voices])
    clear = np.flatnonzero(seconds >= ENOUGH_TO_TELL)
    # A window has three voices at most.
    pairs = np.concatenate([np.column_stack([clear[:-step], clear[step:]]) for step in (1, 2)])
    strangers = pairs[windows[pairs[:, 0]] == windows[pairs[:, 1]]]
    apart = [_squared(points[a] - points[b]) - noise[a] - noise[b] for a, b in strangers]
    # Should the segmentation keep hearing two people in one, its strangers are none.
    unit = float(np.clip(np.median([*apart, *[guess] * _GUESSES]), guess / 4 + 1e-9, most))
    return Space(points / np.sqrt(unit), noise / unit, seconds, windows, strangers, unit)


def _squared(difference: Floats) -> float:
    return float(difference @ difference)
