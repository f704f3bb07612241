"""Stretches of a recording, cut and joined into one MP4 file."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.hotspot.spots import HotSpots
from meetscope.meeting.audio import sound_blocks
from meetscope.meeting.playable import Sound, encoded_picture
from meetscope.meeting.record import Timing
from meetscope.meeting.recording import open_recording

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import OutputContainer

Span = tuple[float, float]
_PADDING = {Timing.WORDS: 0.0, Timing.CUES: 0.0, Timing.STARTS: 3.0, Timing.APPROXIMATE: 10.0}
_RATE = 24_000
_TALLEST = 720
_SHORTEST_FRAME = 0.002


def reel_spans(hot_spots: HotSpots, minutes: float, timing: Timing, bounds: Span) -> list[Span]:
    """The highlights, with fewer of them where their padding would make the reel too long."""
    unpadded = minutes
    while True:
        spans = padded(hot_spots.highlights(unpadded), timing, bounds)
        if len(spans) < 2 or round(sum(end - start for start, end in spans)) <= round(60 * minutes):
            return spans
        unpadded *= 0.95


def padded(spans: Sequence[Span], timing: Timing, bounds: Span) -> list[Span]:
    """Where times are only estimates, take in more, so that the words are not cut off."""
    result: list[Span] = []
    for start, end in spans:
        start, end = (
            max(start - _PADDING[timing], bounds[0]),
            min(end + _PADDING[timing], bounds[1]),
        )
        if result and start <= result[-1][1]:
            start = result.pop()[0]
        result.append((start, end))
    return result


def cut(recording: Path, spans: Sequence[Span], target: Path, *, with_video: bool) -> None:
    import av

    with av.open(target, "w", "mp4", options={"movflags": "faststart"}) as output:
        sound = Sound(output, _RATE, bit_rate=40_000)
        options = {"preset": "veryfast", "crf": "26"}
        picture = encoded_picture(recording, output, options, _TALLEST) if with_video else None
        for start, end in spans:
            offset = sound.seconds
            if picture:
                _copy_pictures(recording, (start, end), offset, picture, output)
            for block in sound_blocks(recording, _RATE, start, end):
                sound.write(block)
            # A transcript can run on after its recording.
            sound.fill_to(offset + end - start)
        sound.close()
        if picture:
            output.mux(picture.encode(None))


def _copy_pictures(
    recording: Path, span: Span, offset: float, picture: "VideoStream", output: "OutputContainer"
) -> None:
    import av

    for time, frame in _pictures(recording, *span):
        frame.pts, frame.time_base = round(1000 * (offset + time - span[0])), Fraction(1, 1000)
        frame.pict_type = av.video.frame.PictureType.NONE
        output.mux(picture.encode(frame))


def _pictures(recording: Path, start: float, end: float) -> Iterator[tuple[float, "VideoFrame"]]:
    """What is on screen from start to end. A recorder writes no frames while a slide stands still,
    so the latest one is shown at the start, and again every second."""
    import av

    held, due = None, start
    with open_recording(recording) as container:
        zero = container.start_time or 0
        container.seek(zero + int(start * av.time_base))
        timed = (((one.time or 0) - zero / av.time_base, one) for one in container.decode(video=0))
        for time, frame in chain(timed, [(end, None)]):
            while held and due < min(time, end) - _SHORTEST_FRAME:
                yield due, held
                due += 1
            if frame is None or time >= end - _SHORTEST_FRAME:
                return
            held = frame
            if time >= start:
                yield time, frame
                due = time + 1
