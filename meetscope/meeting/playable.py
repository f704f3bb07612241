"""A copy of a recording, or of its parts in a row, that a browser can play and seek."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from meetscope.errors import BadFileError
from meetscope.meeting.audio import Samples, sound_blocks
from meetscope.meeting.recording import COMMON_COLOURS, Recording, open_recording

if TYPE_CHECKING:
    from av import Packet, VideoStream
    from av.container import OutputContainer

_RATE = 44_100
_TICK = Fraction(1, 90_000)


def write_playable(parts: Sequence[Recording], target: Path) -> None:
    """Write an MP4. The picture is encoded again only if it has to be."""
    import av

    try:
        with av.open(target, "w", "mp4", options={"movflags": "faststart"}) as output:
            sound = Sound(output, _RATE)
            has_video = all(part.has_video for part in parts)
            picture = _Picture(output, [Path(part.path) for part in parts]) if has_video else None
            for part in parts:
                offset = sound.seconds
                blocks = sound_blocks(Path(part.path), _RATE, block=1)
                shown = offset
                for shown, packet in picture.packets(Path(part.path), offset) if picture else ():
                    # Keeping the two in step spares the muxer from holding either in memory.
                    while sound.seconds < shown and (block := next(blocks, None)) is not None:
                        sound.write(block)
                    output.mux(packet)
                for block in blocks:
                    sound.write(block)
                sound.fill_to(max(offset + part.duration, shown + 0.01))
            sound.close()
            if picture and not picture.is_copied:
                output.mux(picture.stream.encode(None))
    except av.FFmpegError as error:
        raise BadFileError(
            f"it could not be converted for the browser ({error.strerror})"
        ) from error


class Sound:
    """An MP4's sound track, written a block at a time."""

    def __init__(self, output: "OutputContainer", rate: int, bit_rate: int = 64_000) -> None:
        self._output, self._rate, self._written = output, rate, 0
        self._stream = output.add_stream("aac", rate, layout="mono", options={"aac_coder": "fast"})
        self._stream.codec_context.bit_rate = bit_rate

    @property
    def seconds(self) -> float:
        return self._written / self._rate

    def write(self, samples: Samples) -> None:
        import av

        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "mono")
        frame.sample_rate, frame.pts = self._rate, self._written
        frame.time_base = Fraction(1, self._rate)
        self._output.mux(self._stream.encode(frame))
        self._written += samples.shape[1]

    def fill_to(self, time: float) -> None:
        """With silence, so that what follows stays in step."""
        while (missing := round(time * self._rate) - self._written) > 0:
            self.write(np.zeros((1, min(missing, self._rate)), np.float32))

    def close(self) -> None:
        self._output.mux(self._stream.encode(None))


def encoded_picture(
    recording: Path, output: "OutputContainer", options: dict[str, str], tallest: float = math.inf
) -> "VideoStream":
    """An H.264 stream for the recording's pictures, turned as a phone's are."""
    with open_recording(recording) as container:
        first = next(container.decode(video=0), None)
    if first is None:
        raise BadFileError("its picture cannot be decoded")
    scale = min(1, tallest / first.height)
    stream = output.add_stream("libx264", options=options)
    stream.codec_context.width = int(first.width * scale) // 2 * 2
    stream.codec_context.height = int(first.height * scale) // 2 * 2
    stream.codec_context.time_base = _TICK
    # PyAV 15, the last for macOS 13 on Apple's processors, cannot turn a picture.
    if first.rotation and hasattr(stream, "set_display_rotation"):
        stream.set_display_rotation(first.rotation)
    return stream


class _Picture:
    def __init__(self, output: "OutputContainer", paths: Sequence[Path]) -> None:
        self.is_copied = len(forms := set(map(_form, paths))) == 1 and None not in forms
        if self.is_copied:
            with open_recording(paths[0]) as container:
                self.stream = output.add_stream_from_template(container.streams.video[0])
        else:
            self.stream = encoded_picture(paths[0], output, {"preset": "ultrafast", "crf": "28"})
        self._latest = -math.inf

    def packets(self, path: Path, offset: float) -> Iterator[tuple[float, "Packet[VideoStream]"]]:
        """Each with its time in the copy."""
        import av

        with open_recording(path) as container:
            video = container.streams.video[0]
            shift = offset - (container.start_time or 0) / av.time_base
            if self.is_copied:
                for packet in container.demux(video):
                    if packet.size and packet.pts is not None:
                        yield self._moved(packet, shift), packet
                return
            for frame in container.decode(video):
                if (time := (frame.time or 0) + shift) > self._latest + 0.001:
                    frame.pts, frame.time_base, self._latest = round(time / _TICK), _TICK, time
                    yield from ((time, packet) for packet in self.stream.encode(frame))

    def _moved(self, packet: "Packet[VideoStream]", shift: float) -> float:
        tick = packet.time_base or _TICK
        steps = round(shift / tick)
        packet.pts = (packet.pts or 0) + steps
        if packet.dts is not None:
            # A part's first frames are decoded ahead of time, which must not be in the last part's.
            packet.dts = math.ceil(max(packet.dts + steps, self._latest / tick + 1, -(2**62)))
            self._latest = float(packet.dts * tick)
        packet.stream = self.stream
        return float(packet.pts * tick)


def _form(path: Path) -> tuple[object, ...] | None:
    """What parts must share for their pictures to be copied. None if a browser needs another."""
    with open_recording(path) as container:
        picture = container.streams.video[0].codec_context
        is_common = picture.codec.canonical_name == "h264" and picture.pix_fmt in COMMON_COLOURS
        if not is_common or container.format.name == "avi":
            return None
        return picture.width, picture.height, picture.extradata
