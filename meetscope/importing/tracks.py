"""Recognising, by their names, recordings that are one person's track or one part of a meeting."""

import re
from dataclasses import dataclass, replace

from meetscope.importing.discovery import Found
from meetscope.meeting.readers import craig

_ZOOM = re.compile(
    r"audio(?P<who>.+?)\d*?(?:(?P<part>\d)\d{9}|\d{6,9})|audio_only_\d+_(?P<old>.+)", re.IGNORECASE
)
_HEADSET = re.compile(r"(?P<meeting>.+)\.Headset-(?P<number>\d+)")
_CHANNEL = re.compile(r"chan(?P<number>[0-9A-F])")
_ICSI_TABLE_MICROPHONES = "67CDEF"
_NUMBERED = re.compile(r"(?P<whole>.*[^-_. ])[-_. ]+(?P<number>\d{1,3})")
_PARTS = (
    # Zoom counts a call's recordings in the digit before its nine-digit number.
    re.compile(r"(?P<whole>audio|video)(?P<number>\d\d?)(?P<call>\d{9})"),
    re.compile(r"(?P<whole>zoom|audio_only)_(?P<number>\d)(?P<call>)"),
    re.compile(
        r"(?P<whole>.+?)[-_. (]+(?:part[ei]?e?|pt|teil|deel|del|часть)[-_. ]*(?P<number>\d\d?)"
        r"(?P<call>)(?: of \d+)?\)?",
        re.IGNORECASE,
    ),
)


@dataclass(frozen=True)
class OneTrack:
    whole: Found
    """The file as it would be if it held the whole meeting."""
    speaker: str | None
    """None for a room's microphone."""
    part: int = 1


def as_track(found: Found) -> OneTrack | None:
    shown = found.shown
    if shown.parent.name.casefold() == "audio record":
        match = _ZOOM.fullmatch(shown.stem)
        who = (match["who"] or match["old"]) if match else shown.stem
        whole = shown.parent.with_name("audio_only.ogg")
        part = int(match["part"] or 1) if match else 1
        return OneTrack(replace(found, shown=whole), re.sub(r"(?<=[a-z])(?=[A-Z])", " ", who), part)
    if speaker := craig.speaker_of(found.path):
        return OneTrack(replace(found, shown=shown.with_name("audio_only.ogg")), speaker)
    if match := _HEADSET.fullmatch(shown.stem):
        whole = shown.with_name(f"{match['meeting']}.ogg")
        return OneTrack(replace(found, shown=whole), f"Speaker {int(match['number']) + 1}")
    if match := _CHANNEL.fullmatch(shown.stem):
        is_room = match["number"] in _ICSI_TABLE_MICROPHONES
        speaker = None if is_room else f"Channel {int(match['number'], 16)}"
        return OneTrack(replace(found, shown=shown.with_name(f"{shown.parent.name}.ogg")), speaker)
    return None


def as_part(found: Found) -> tuple[Found, int] | None:
    """The file as it would be if it held the whole recording, and its place among the parts."""
    for pattern in _PARTS:
        if match := pattern.fullmatch(found.shown.stem):
            stem = "playback" if match["whole"] == "zoom" else match["whole"] + match["call"]
            return replace(found, shown=found.shown.with_stem(stem)), int(match["number"])
    return None


def as_numbered(found: Found) -> tuple[Found, int]:
    """Likewise for `Board 2`, which may as well be another meeting. `Board` would be the first."""
    if match := _NUMBERED.fullmatch(found.shown.stem):
        return replace(found, shown=found.shown.with_stem(match["whole"])), int(match["number"])
    return found, 1
