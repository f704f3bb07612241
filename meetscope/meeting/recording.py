"""Audio and video files: what is in one, and whether a browser can play and seek it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.errors import BadFileError

if TYPE_CHECKING:
    from av import AudioStream, VideoStream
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
OGG = "audio/ogg"
"""Played as it is by all but Safari before 18.4."""
COMMON_COLOURS = ("yuv420p", "yuvj420p")
"""Eight bits, and 4:2:0. No other pixel format is decoded by every browser."""
# What Chromium, Firefox and Safari all play: a container's media type, sounds and pictures.
_FOR_BROWSERS: dict[str, tuple[str, set[str], set[str | None]]] = {
    "wav": ("audio/wav", {"pcm_s16le", "pcm_s24le", "pcm_f32le", "pcm_u8"}, {None}),
    "mp3": ("audio/mpeg", {"mp3"}, {None}),
    "flac": ("audio/flac", {"flac"}, {None}),
    "ogg": (OGG, {"opus", "vorbis"}, {None}),
    "mov": ("video/mp4", {"aac", "mp3"}, {None, "h264"}),
    "webm": ("video/webm", {"opus", "vorbis"}, {"vp8", "vp9"}),
}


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


def sound_tracks(container: "InputContainer") -> list["AudioStream"]:
    """Less any that FFmpeg cannot decode, such as a phone's spatial sound."""
    return [stream for stream in container.streams.audio if stream.codec_context is not None]


def probe(path: Path) -> Recording:
    import av

    try:
        with open_recording(path) as container:
            if not (tracks := sound_tracks(container)):
                raise BadFileError("it has no sound track")
            # An album cover is stored as a video of one frame.
            videos = [
                stream
                for stream in container.streams.video
                if not stream.disposition & av.stream.Disposition.attached_pic
            ]
            duration = (container.duration or 0) / av.time_base
            # FFmpeg does not tell WebM from the rest of Matroska.
            kinds = container.format.name.split(",")
            kind = "webm" if "webm" in kinds and path.suffix.lower() == ".webm" else kinds[0]
            media_type = _media_type(kind, tracks, videos) if duration > 0 else ""
    except (av.FFmpegError, AttributeError) as error:
        raise BadFileError("it is damaged, or is not audio or video") from error
    return Recording(str(path), duration, bool(videos), media_type)


def _media_type(kind: str, tracks: list["AudioStream"], videos: list["VideoStream"]) -> str:
    # Of several sound tracks, a browser plays only the first.
    if kind not in _FOR_BROWSERS or len(tracks) > 1:
        return ""
    if videos and videos[0].codec_context.pix_fmt not in COMMON_COLOURS:
        return ""
    media_type, sounds, pictures = _FOR_BROWSERS[kind]
    picture = videos[0].codec_context.codec.canonical_name if videos else None
    return (
        media_type
        if tracks[0].codec_context.codec.canonical_name in sounds and picture in pictures
        else ""
    )
