"""Who is talking within each ten seconds, overlap included: pyannote's segmentation model."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from meetscope.language.models import model_file, onnx_session
from meetscope.meeting.audio import Samples
from meetscope.meeting.record import Flags, Floats

RATE = 16_000
WINDOW = 10 * RATE
FRAMES = 589
"""In a window. The model's own frames stop 60 ms short of it, and are stretched to fill it."""
FRAME_SECONDS = 10 / FRAMES
# The model's classes: nobody, each of three voices, and each pair of them.
_CLASSES = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)


@cache
def _session() -> Any:
    return onnx_session(
        model_file("onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"), threads=1
    )


def voice_probabilities(stretches: list[Samples]) -> list[Floats]:
    """For each stretch, frames × three voices. A voice's number holds within its stretch only."""
    session = _session()

    def run(samples: Samples) -> Floats:
        return np.asarray(
            np.exp(session.run(None, {"input_values": samples[None, None]})[0][0]) @ _CLASSES
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(run, stretches))


def local_activity(samples: Samples) -> Flags:
    """Windows × frames × voices."""
    windows = np.pad(samples, (0, -len(samples) % WINDOW)).reshape(-1, WINDOW)
    return np.array(voice_probabilities(list(windows))) > 0.5


def runs(is_on: Flags, step: float, *, gap: float) -> list[tuple[float, float]]:
    """The stretches that are on, in seconds, joined across gaps shorter than `gap`."""
    starts, ends = (
        (np.flatnonzero(np.diff(is_on.astype(np.int8), prepend=0, append=0)) * step)
        .reshape(-1, 2)
        .T
    )
    apart = starts[1:] - ends[:-1] >= gap
    return list(
        zip(
            np.r_[starts[:1], starts[1:][apart]].tolist(),
            np.r_[ends[:-1][apart], ends[-1:]].tolist(),
            strict=True,
        )
    )
