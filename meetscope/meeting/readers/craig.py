"""Craig records a Discord call as a track for each person. Their transcripts make one meeting."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Laugh, assemble, cues_of, laughs_of
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import find_date

TRACK = re.compile(
    r"\d{1,3}-(?P<who>.+?)(?P<tag>_0|_\d{4})?(?:\.(?:flac|aac|ogg|m4a|wav|mp3))?\.\w+"
)
_INFO = "info.txt"
_BEST_FIRST = (".json", ".vtt", ".srt", ".tsv")


def speaker_of(path: Path) -> str | None:
    """`1-ana_0.flac` is Ana's. `1-budget.flac` is nobody's, unless Craig's folder says so."""
    match = TRACK.fullmatch(path.name)
    if match and (match["tag"] == "_0" or _is_craigs(path.parent)):
        return match["who"]
    return None


def parts(path: Path) -> list[Path]:
    """One transcript of each track, then Craig's own notes. Nothing, if this file is none of them."""
    if path.name != _INFO and not speaker_of(path):
        return []
    info = [path.with_name(_INFO)] if _has_info(path.parent) else []
    tracks: dict[str, Path] = {}
    for suffix in _BEST_FIRST:
        for other in path.parent.glob(f"[0-9]*{suffix}"):
            if who := speaker_of(other):
                tracks.setdefault(who, other)
    whole = [*sorted(tracks.values()), *info]
    return whole if len(whole) > 1 and (path in info or speaker_of(path) in tracks) else []


def read(sources: Sequence[Source], read_track: Callable[[Source], object]) -> Meeting:
    heard: dict[str, Meeting] = {}
    for source in sources:
        if match := TRACK.fullmatch(source.path.name):
            try:
                content = read_track(source)
            except BadFileError as error:
                if re.search(r"-->|\"text\": ?\"[^\"]", source.text):
                    raise BadFileError(f"{source.path.name}: {error}") from error
                continue  # someone who only listened
            if isinstance(content, list):
                heard[match["who"]] = content[0]
    cues = [replace(cue, speaker=who) for who, track in heard.items() for cue in cues_of(track)]
    laughs = [Laugh(x.start, x.end, who) for who, track in heard.items() for x in laughs_of(track)]
    timings = {track.timing for track in heard.values()}
    coarsest = max(timings, key=list(Timing).index, default=Timing.CUES)
    meeting = assemble(cues, coarsest, laughs=laughs or None, knows_overlap=coarsest.has_ends)
    info = sources[-1].text if sources[-1].path.name == _INFO else ""
    channel = re.search(r"^Channel:\s*+(.+) \(\d+\)$", info, re.MULTILINE)
    began = re.search(r"^Start time:(.+)", info, re.MULTILINE)
    return replace(
        meeting,
        title=channel[1] if channel else ", ".join(heard),
        date=find_date(began[1])[0] if began else None,
    )


def _is_craigs(folder: Path) -> bool:
    return bool(re.match(r"craig[-_]\w{8,}[-_.]", folder.name)) or _has_info(folder)


def _has_info(folder: Path) -> bool:
    if not (info := folder / _INFO).is_file():
        return False
    with info.open("rb") as file:
        opening = file.read(2000)
    return opening.startswith(b"Recording ") and b"Guild:" in opening
