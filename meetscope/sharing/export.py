"""One meeting, in any format, for the command and the page alike."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import msgspec

from meetscope.errors import MeetscopeError
from meetscope.indexing.archive import Archive
from meetscope.meeting.writers.captions import as_srt, as_vtt
from meetscope.meeting.writers.rttm import as_rttm
from meetscope.meeting.writers.spreadsheet import as_csv
from meetscope.sharing.clips import Span, cut, padded
from meetscope.sharing.formats import Format
from meetscope.sharing.notes import as_notes
from meetscope.sharing.page import highlights_page, meeting_page
from meetscope.sharing.record import meeting_record
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text


@dataclass(frozen=True)
class Export:
    format: Format
    highlights: float | None = None
    """Minutes."""
    span: Span | None = None
    app_address: str = "http://localhost:8501"

    def file_name(self, entry: Entry) -> str:
        title = re.sub(r"[^\w -]+", "", entry.title).strip()[:80] or "meeting"
        part = " highlights" if self.highlights else " clip" if self.span else ""
        return f"{entry.date[:10]} {title}{part}.{self.format}"


def export(archive: Archive, entry: Entry, what: Export) -> bytes:
    if what.format in (Format.AUDIO, Format.VIDEO):
        return _clip(archive, entry, what)
    if what.span or (what.highlights and what.format is not Format.PAGE):
        raise MeetscopeError(
            "A stretch can be exported as m4a or mp4, and highlights as those or html."
        )
    match what.format:
        case Format.JSON:
            return msgspec.json.encode(meeting_record(archive, entry)) + b"\n"
        case Format.PAGE if what.highlights:
            return highlights_page(archive, entry, what.highlights).encode()
        case Format.PAGE:
            return meeting_page(archive, entry).encode()
        case Format.NOTES:
            return as_notes(archive, entry, what.app_address).encode()
        case Format.RTTM:
            return as_rttm(archive.meeting(entry), entry.title).encode()
    meeting = archive.meeting(entry)
    if not meeting.has_words:
        raise MeetscopeError(f"“{entry.title}” has no words to write; export it as rttm or json.")
    return {Format.VTT: as_vtt, Format.SRT: as_srt, Format.CSV: as_csv}[what.format](
        meeting
    ).encode()


def _clip(archive: Archive, entry: Entry, what: Export) -> bytes:
    playable = archive.playable(entry)
    if playable is None or entry.recording is None:
        raise MeetscopeError(f"“{entry.title}” has no recording here to cut from.")
    if what.format is Format.VIDEO and not entry.recording.has_video:
        raise MeetscopeError(f"The recording of “{entry.title}” has no picture; export it as m4a.")
    whole = archive.meeting(entry).begin, entry.duration
    if what.span and not max(what.span[0], whole[0]) < min(what.span[1], whole[1]):
        raise MeetscopeError(
            f"A clip must end after it starts, "
            f"and lie between {clock_text(whole[0])} and {clock_text(whole[1])}."
        )
    spans = (
        archive.hot_spots(entry).highlights(what.highlights)
        if what.highlights
        else [what.span or whole]
    )
    with tempfile.TemporaryDirectory(dir=archive.folder) as folder:
        target = Path(folder, "clip.mp4")
        cut(
            playable[0],
            padded(spans, entry.timing, whole),
            target,
            with_video=what.format is Format.VIDEO,
        )
        return target.read_bytes()
