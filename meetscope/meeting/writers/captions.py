"""WebVTT and SRT."""

import html
import re

from meetscope.meeting.assemble import Cue, cues_of, laughs_of
from meetscope.meeting.record import Meeting

_MARKUP = re.compile(r"<|&#?\w+;?|\{(?=\\|\w:)|\\(?=[Nnh])")
_SHORTEST = 0.1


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
        line = _MARKUP.sub(_broken_up, line)
        blocks.append(f"{number}\n{stamp(cue.start, ',')} --> {stamp(cue.end or 0, ',')}\n{line}")
    return "\n\n".join(blocks) + "\n"


def _broken_up(markup: re.Match[str]) -> str:
    """SRT has no escapes. An invisible joiner keeps a player from taking talk for markup."""
    is_harmless = markup[0].startswith("&") and html.unescape(markup[0]) == markup[0]
    return markup[0] if is_harmless else f"{markup[0][0]}\u2060{markup[0][1:]}"


def _cues_and_laughs(meeting: Meeting) -> list[Cue]:
    laughs = [
        Cue(laugh.start, laugh.end, laugh.speaker, "[laughs]") for laugh in laughs_of(meeting)
    ]
    cues = sorted([*cues_of(meeting), *laughs], key=lambda cue: cue.start)
    for cue in cues:
        # Both formats want a cue to end after it starts, and players hold or drop one that doesn't.
        if stamp(cue.end or 0) == stamp(cue.start):
            cue.end = cue.start + _SHORTEST
    return cues
