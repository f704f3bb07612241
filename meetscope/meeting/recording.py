"""Audio and video files: what is in one, and a copy that a browser can play and seek."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.errors import BadFileError

if TYPE_CHECKING:
    from av.container import InputContainer

SUFFIXES = frozenset(
    """
    .wav .mp3 .m4a .mp4 .webm .ogg .oga .opus .flac .mkv .mka .mov .m4v .aac .aif .aiff .avi
    .wma .wmv .sph .amr .caf .3gp
    """.split()
)
# Left to itself, FFmpeg would follow a playlist with a recording's name to other files and hosts.
_OPEN_OPTIONS = {
    "format_whitelist": "wav,w64,mp3,mov,matroska,ogg,flac,aac,aiff,avi,asf,nistsphere,amr,caf",
    "protocol_whitelist": "file",
}
_BROWSER_CONTAINERS = {
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
    "flac": "audio/flac",
    "ogg": "audio/ogg",
    "mov": "video/mp4",
    "matroska": "video/webm",
}
_BROWSER_AUDIO = frozenset("mp3 aac opus vorbis flac pcm_s16le pcm_s24le pcm_f32le pcm_u8".split())
_BROWSER_VIDEO = frozenset({"h264", "vp8", "vp9", "av1"})


@dataclass(frozen=True)
class Recording:
    path: str
    duration: float
    has_video: bool
    media_type: str
    """Empty if a browser cannot play or seek the file as it is."""


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def open_recording(path: Path) -> "InputContainer":
    import av

    return av.open(path, "r", container_options=_OPEN_OPTIONS)


def probe(path: Path) -> Recording:
    import av

    try:
        with open_recording(path) as container:
            if not container.streams.audio:
                raise BadFileError("it has no sound track")
            audio = container.streams.audio[0].cctx.codec.canonical_name
            # An album cover is stored as a video of one frame.
            videos = [
                stream.cctx.codec.canonical_name
                for stream in container.streams.video
                if not stream.disposition & av.stream.Disposition.attached_pic
            ]
            media_type = _BROWSER_CONTAINERS.get(container.format.name.split(",")[0], "")
            duration = (container.duration or 0) / av.time_base
    except (av.FFmpegError, AttributeError) as error:
        raise BadFileError("it is damaged, or is not audio or video") from error
    plays = audio in _BROWSER_AUDIO and _BROWSER_VIDEO.issuperset(videos[:1]) and duration > 0
    return Recording(str(path), duration, bool(videos), media_type if plays else "")


def convert_for_browsers(recording: Recording, target: Path) -> None:
    """Write a seekable MP4. Only the streams that a browser cannot play are encoded again."""
    import av

    try:
        with (
            open_recording(Path(recording.path)) as old,
            av.open(target, "w", "mp4", options={"movflags": "faststart"}) as new,
        ):
            sound = new.add_stream("aac", rate=44_100, layout="mono")
            streams: list[av.AudioStream | av.VideoStream] = [old.streams.audio[0]]
            picture, copies_picture = None, False
            if recording.has_video:
                streams.append(video := old.streams.video[0])
                codec = video.cctx.codec.canonical_name
                if copies_picture := codec in ("h264", "vp9") and old.format.name != "avi":
                    picture = new.add_stream_from_template(video)
                else:
                    picture = new.add_stream(
                        "libx264", options={"preset": "ultrafast", "crf": "28"}
                    )
                    picture.cctx.width, picture.cctx.height = (
                        video.cctx.width // 2 * 2,
                        video.cctx.height // 2 * 2,
                    )
                    picture.cctx.time_base = Fraction(1, 90_000)
            for packet in old.demux(*streams):
                if copies_picture and picture and packet.stream_index == video.index:
                    if packet.size:
                        packet.stream = picture
                        new.mux(packet)
                    continue
                for frame in packet.decode():
                    if isinstance(frame, av.AudioFrame):
                        new.mux(sound.encode(frame))
                    elif picture and isinstance(frame, av.VideoFrame):
                        new.mux(picture.encode(frame))
            new.mux(sound.encode(None))
            if picture and not copies_picture:
                new.mux(picture.encode(None))
    except av.FFmpegError as error:
        raise BadFileError(
            f"it could not be converted for the browser ({error.strerror})"
        ) from error
