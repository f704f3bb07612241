"""Decoding a recording's sound, a block at a time, so that its length never matters for memory."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meetscope.errors import BadFileError
from meetscope.meeting.recording import open_recording

Samples = NDArray[np.float32]


def sound_blocks(
    path: Path,
    rate: int,
    start: float = 0.0,
    end: float = math.inf,
    *,
    layout: str = "mono",
    block: int = 10,
) -> Iterator[Samples]:
    """Blocks of `block` seconds or less, with a row for each channel of `layout`."""
    import av

    resampler = av.AudioResampler("fltp", layout, rate, frame_size=block * rate)
    try:
        with open_recording(path) as container:
            zero = container.start_time or 0
            if start > 1:
                container.seek(zero + int((start - 1) * av.time_base))
            position = None
            for frame in itertools.chain(container.decode(audio=0), [None]):
                if frame is not None:
                    if position is None:
                        position = round(((frame.time or 0) - zero / av.time_base) * rate)
                        if (late := position - round(start * rate)) > 0:
                            yield np.zeros((av.AudioLayout(layout).nb_channels, late), np.float32)
                    frame.pts = None
                for piece in resampler.resample(frame):
                    samples, position = piece.to_ndarray(), position or 0
                    first = max(round(start * rate) - position, 0)
                    last = None if end == math.inf else max(round(end * rate) - position, 0)
                    if (wanted := samples[:, first:last]).size:
                        yield wanted.astype(np.float32, copy=False)
                    position += samples.shape[1]
                    if position >= end * rate:
                        return
    except av.FFmpegError as error:
        raise BadFileError(f"its sound is damaged or cut short ({error.strerror})") from error
