"""Recordings with a track for each person: who is really speaking on which, and a mix to play."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from meetscope.meeting.audio import Track
from meetscope.meeting.record import Flags, Floats
from meetscope.speech.segmentation import RATE

STEP = 0.05
_CROSSTALK = 6.0
"""Decibels. A neighbour's voice reaches a microphone weaker than its wearer's by more than this."""


def levels(tracks: Sequence[Track]) -> Floats:
    """Tracks × steps, in decibels."""
    step = round(STEP * 8000)
    powers = [
        np.concatenate(
            [
                np.zeros(0),
                *(
                    (b[: len(b) // step * step] ** 2).reshape(-1, step).mean(axis=1)
                    for b in track.blocks(8000)
                ),
            ]
        )
        for track in tracks
    ]
    length = max(map(len, powers))
    return np.array(
        [
            10 * np.log10(uniform_filter1d(np.pad(p, (0, length - len(p))), 5).clip(1e-10))
            for p in powers
        ]
    )


def own_speech(decibels: Floats) -> Flags:
    """Where each track holds its own speaker, and not only silence or a neighbour."""
    loud = np.percentile(decibels, 99.5, axis=1, keepdims=True)
    floor = np.percentile(decibels, 10, axis=1, keepdims=True)
    # Gains differ, but not without limit: the track of someone silent holds only the others.
    relative = decibels - np.maximum(loud, loud.max() - 10)
    is_own = (relative > relative.max(axis=0) - _CROSSTALK) | (relative > -12)
    is_own &= (decibels > floor + 10) & (relative > -32)
    return np.asarray(maximum_filter1d(uniform_filter1d(is_own * 1.0, 5, axis=1) > 0.5, 7, axis=1))


def sides_of_a_call(path: Path) -> list[Track]:
    """Both channels if a different person is on each, else the file as one track."""
    sides = [Track(path, f"Speaker {channel + 1}", channel) for channel in (0, 1)]
    decibels = levels(sides)
    if not decibels.size:
        return [Track(path)]
    is_loud = decibels.max(axis=0) > np.percentile(decibels, 99.5) - 25
    lead = (decibels[0] - decibels[1])[is_loud]
    is_call = (
        min((lead > 15).mean(), (lead < -15).mean()) > 0.03 and (np.abs(lead) > 15).mean() > 0.6
    )
    return sides if is_call else [Track(path)]


def write_mix(tracks: Sequence[Track], target: Path) -> None:
    import av

    with av.open(target, "w", "ogg") as container:
        stream = container.add_stream("libopus", rate=RATE, layout="mono")
        stream.codec_context.bit_rate = 32_000
        for blocks in zip_longest(
            *(track.blocks(RATE) for track in tracks), fillvalue=np.zeros(0, np.float32)
        ):
            length = max(map(len, blocks))
            mix = np.tanh(
                np.sum([np.pad(block, (0, length - len(block))) for block in blocks], axis=0)
            )
            frame = av.AudioFrame.from_ndarray(mix[None], "flt", "mono")
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
