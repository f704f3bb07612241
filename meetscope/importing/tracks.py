"""Recognising, by their names, recordings that are each one person's track of a meeting."""

import re
from dataclasses import replace

from meetscope.importing.discovery import Found

_ZOOM = re.compile(r"audio(?P<who>.+?)\d{6,}|audio_only_\d+_(?P<old>.+)", re.IGNORECASE)
_HEADSET = re.compile(r"(?P<meeting>.+)\.Headset-(?P<number>\d+)")
_CHANNEL = re.compile(r"chan(?P<number>[0-9A-F])")
_ICSI_TABLE_MICROPHONES = "67CDEF"


def as_track(found: Found) -> tuple[Found, str | None] | None:
    """The file as it would be if it held the whole meeting, and whose track it is: None for a room's."""
    shown = found.shown
    if shown.parent.name.casefold() == "audio record":
        match = _ZOOM.fullmatch(shown.stem)
        who = (match["who"] or match["old"]) if match else shown.stem
        whole, speaker = (
            shown.parent.with_name("audio_only.ogg"),
            re.sub(r"(?<=[a-z])(?=[A-Z])", " ", who),
        )
    elif match := _HEADSET.fullmatch(shown.stem):
        whole, speaker = (
            shown.with_name(f"{match['meeting']}.ogg"),
            f"Speaker {int(match['number']) + 1}",
        )
    elif match := _CHANNEL.fullmatch(shown.stem):
        is_room = match["number"] in _ICSI_TABLE_MICROPHONES
        whole = shown.with_name(f"{shown.parent.name}.ogg")
        return replace(
            found, shown=whole
        ), None if is_room else f"Channel {int(match['number'], 16)}"
    else:
        return None
    return replace(found, shown=whole), speaker
