"""Prosodic features (§3.1): openSMILE's 988 emobase features for each 5 s of each channel."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from meetscope.hotspot.windows import LENGTH, Windows
from meetscope.language.encoder import Vectors
from meetscope.meeting.audio import sound_blocks
from meetscope.meeting.record import Ints

FEATURES = 988
SUBWINDOW = 5
_RATE = 16_000


def emobase(channels: Sequence[Path], duration: float) -> Vectors:
    """Channels × subwindows × features. NaN where a channel has ended."""
    import opensmile

    smile = opensmile.Smile(opensmile.FeatureSet.emobase, opensmile.FeatureLevel.Functionals)
    table = np.full(
        (len(channels), int((duration + 2 * LENGTH) // SUBWINDOW), FEATURES), np.nan, np.float32
    )
    for rows, channel in zip(table, channels, strict=True):
        blocks = sound_blocks(channel, _RATE, end=len(rows) * SUBWINDOW, block=SUBWINDOW)
        for row, block in zip(rows, blocks, strict=False):
            if block.shape[1] >= _RATE:
                row[:] = smile.process_signal(block[0], _RATE).to_numpy()[0]
    return table


def subwindows_of(windows: Windows) -> Ints:
    """Windows × the twelve subwindows that make each."""
    return (windows.start // SUBWINDOW).astype(np.int64)[:, None] + np.arange(
        int(LENGTH // SUBWINDOW)
    )
