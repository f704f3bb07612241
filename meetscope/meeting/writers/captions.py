"""WebVTT and SRT."""

import html
import re

from meetscope.meeting.assemble import Cue, cues_of, laughs_of
from meetscope.meeting.record import Meeting


def stamp(time: float, decimal_mark: str = ".") -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"


def as_vtt(meeting: Meeting) -> str:
    blocks = ["WEBVTT"]
    for cue in _cues_and_laughs(meeting):
        voice = f"<v {html.escape(cue.speaker, quote=False)}>" if cue.speaker else ""
        blocks.append(
            f"{stamp(cue.start)} --> {stamp(cue.end or 0)}\n{voice}{html.escape(cue.text, quote=False)}"
        )
    return "\n\n".join(blocks) + "\n"


def as_srt(meeting: Meeting) -> str:
    blocks = []
    for number, cue in enumerate(_cues_and_laughs(meeting), 1):
        line = f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text
        # SRT has no escapes of its own, but players take tags for markup and accept HTML's.
        line = re.sub(r"<(?=[\w/])|&(?=#?\w+)", lambda sign: html.escape(sign[0]), line)
        blocks.append(f"{number}\n{stamp(cue.start, ',')} --> {stamp(cue.end or 0, ',')}\n{line}")
    return "\n\n".join(blocks) + "\n"


def _cues_and_laughs(meeting: Meeting) -> list[Cue]:
    laughs = [
        Cue(laugh.start, laugh.end, laugh.speaker, "[laughs]") for laugh in laughs_of(meeting)
    ]
    return sorted([*cues_of(meeting), *laughs], key=lambda cue: cue.start)
