"""Decoding a recording's sound, a block at a time, so that its length never matters for memory."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meetscope.errors import MAX_HOURS, BadFileError
from meetscope.meeting.recording import open_recording, sound_tracks

Samples = NDArray[np.float32]
_SHORTEST_GAP = 0.1
"""Seconds. Timestamps wander by less than this where no sound is missing."""


@dataclass(frozen=True)
class Track:
    path: Path
    speaker: str | None = None
    channel: int | None = None
    """Of a stereo file; None mixes it down."""
    delay: float = 0.0
    """Seconds of the meeting before it begins."""

    def blocks(self, rate: int, seconds: int = 60) -> Iterator[Samples]:
        layout = "mono" if self.channel is None else "stereo"
        return (
            block[self.channel or 0]
            for block in sound_blocks(self.path, rate, -self.delay, layout=layout, block=seconds)
        )


def sound_blocks(
    path: Path,
    rate: int,
    start: float = 0.0,
    end: float = math.inf,
    *,
    layout: str = "mono",
    block: int = 10,
) -> Iterator[Samples]:
    """Blocks of `block` seconds (the last may be less), with a row for each channel of `layout`.

    The recording's tracks are mixed, and wherever it has no sound there is silence.
    """
    import av

    first, last = round(start * rate), round(min(end, MAX_HOURS * 3600) * rate)
    try:
        with open_recording(path) as container:
            tracks = [stream.index for stream in sound_tracks(container)]
        yield from mixed(
            _in_blocks(_pieces(path, track, rate, layout, start), first, last, block * rate)
            for track in tracks
        )
    except av.FFmpegError as error:
        raise BadFileError(f"its sound is damaged or cut short ({error.strerror})") from error


def mixed(tracks: Iterable[Iterator[Samples]]) -> Iterator[Samples]:
    """Tracks in blocks of one size, as one track. It lasts as long as the longest."""
    for blocks in itertools.zip_longest(*tracks):
        longest, *others = sorted((b for b in blocks if b is not None), key=np.size, reverse=True)
        for other in others:
            longest[:, : other.shape[1]] += other
        yield longest.clip(-1, 1) if others else longest


def _pieces(
    path: Path, track: int, rate: int, layout: str, start: float
) -> Iterator[tuple[int, Samples]]:
    """One track from `start` or just before it, each piece with the place of its first sample."""
    import av

    with open_recording(path) as container:
        zero = container.start_time or 0
        if start > 1:
            container.seek(zero + int((start - 1) * av.time_base))
        stream = next(stream for stream in container.streams.audio if stream.index == track)
        resampler: av.AudioResampler | None = None
        form, time, place = None, -math.inf, 0

        def resampled(frame: av.AudioFrame | None) -> Iterator[tuple[int, Samples]]:
            nonlocal place
            for piece in resampler.resample(frame) if resampler else ():
                yield place, piece.to_ndarray().astype(np.float32, copy=False)
                place += piece.samples

        for frame in container.decode(stream):
            stamped = max(time, 0) if frame.time is None else frame.time - zero / av.time_base
            own_form = frame.sample_rate, frame.format.name, frame.layout.name
            if own_form != form or stamped > time + _SHORTEST_GAP:
                yield from resampled(None)
                resampler = av.AudioResampler("fltp", layout, rate, frame_size=rate)
                form, time = own_form, max(time, stamped)
                place = round(time * rate)
            time += frame.samples / frame.sample_rate
            frame.pts = None
            yield from resampled(frame)
        yield from resampled(None)


def _in_blocks(
    pieces: Iterable[tuple[int, Samples]], first: int, last: int, size: int
) -> Iterator[Samples]:
    """Samples `first` to `last`, or as far as the pieces go."""
    block, filled = None, 0
    for place, samples in pieces:
        if block is None:
            block = np.zeros((len(samples), size), np.float32)
        stop = min(place + samples.shape[1], last)
        while stop > first:
            begin, filled = max(place, first), min(stop - first, size)
            if begin < first + filled:
                block[:, begin - first : filled] = samples[
                    :, begin - place : first + filled - place
                ]
            if filled < size:
                break
            yield block
            block, first, filled = np.zeros_like(block), first + size, 0
        if stop == last:
            break
    if block is not None and filled:
        yield block[:, :filled]
