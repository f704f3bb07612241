"""Audio and video files: what is in one, and whether a browser can play and seek it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.errors import BadFileError

if TYPE_CHECKING:
    from av import AudioStream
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


def sound_tracks(container: "InputContainer") -> list["AudioStream"]:
    """Less any that FFmpeg cannot decode, such as a phone's spatial sound."""
    return [stream for stream in container.streams.audio if stream.cctx is not None]


def probe(path: Path) -> Recording:
    import av

    try:
        with open_recording(path) as container:
            if not (tracks := sound_tracks(container)):
                raise BadFileError("it has no sound track")
            audio = tracks[0].cctx.codec.canonical_name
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
    # Of several sound tracks, a browser plays only the first.
    media_type = media_type if plays and len(tracks) == 1 else ""
    return Recording(str(path), duration, bool(videos), media_type)
