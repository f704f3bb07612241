"""One meeting, in any format, for the command and the page alike."""

import math
from dataclasses import KW_ONLY, dataclass

import msgspec

from meetscope.choices import Format
from meetscope.errors import MeetscopeError
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting.writers.captions import as_srt, as_vtt
from meetscope.meeting.writers.rttm import as_rttm
from meetscope.meeting.writers.spreadsheet import as_csv
from meetscope.sharing.clips import Span, cut, reel_spans
from meetscope.sharing.notes import as_notes
from meetscope.sharing.page import highlights_page, meeting_page
from meetscope.sharing.record import meeting_record
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text


@dataclass(frozen=True)
class Export:
    format: Format
    _: KW_ONLY
    highlights: float | None
    """Minutes."""
    span: Span | None
    bookmarks: bool
    app_address: str


def export(indexed: IndexedStore, entry: Entry, what: Export) -> bytes:
    if what.highlights is not None and not 0 < what.highlights < math.inf:
        raise MeetscopeError("Highlights take a number of minutes above zero.")
    if what.format in (Format.AUDIO, Format.VIDEO):
        return _clip(indexed, entry, what)
    if what.span or (what.highlights and what.format is not Format.PAGE):
        raise MeetscopeError(
            "A stretch can be exported as m4a or mp4, and highlights as those or html."
        )
    match what.format:
        case Format.JSON:
            return (
                msgspec.json.encode(meeting_record(indexed, entry, with_bookmarks=what.bookmarks))
                + b"\n"
            )
        case Format.PAGE if what.highlights:
            return highlights_page(indexed, entry, what.highlights).encode()
        case Format.PAGE:
            return meeting_page(indexed, entry).encode()
        case Format.NOTES:
            return as_notes(
                indexed, entry, what.app_address, with_bookmarks=what.bookmarks
            ).encode()
        case Format.RTTM:
            return as_rttm(indexed.meeting(entry), entry.title).encode()
    meeting = indexed.meeting(entry)
    if not meeting.has_words:
        raise MeetscopeError(f"“{entry.title}” has no words to write; export it as rttm or json.")
    return {Format.VTT: as_vtt, Format.SRT: as_srt, Format.CSV: as_csv}[what.format](
        meeting
    ).encode()


def _clip(indexed: IndexedStore, entry: Entry, what: Export) -> bytes:
    playable = indexed.playback.of(entry)
    if playable is None or entry.recording is None:
        raise MeetscopeError(f"“{entry.title}” has no recording here to cut from.")
    if what.format is Format.VIDEO and not entry.recording.media.has_video:
        raise MeetscopeError(f"The recording of “{entry.title}” has no picture; export it as m4a.")
    whole = indexed.meeting(entry).begin, entry.duration
    if what.span and not max(what.span[0], whole[0]) < min(what.span[1], whole[1]):
        raise MeetscopeError(
            f"A clip must end after it starts, "
            f"and lie between {clock_text(whole[0])} and {clock_text(whole[1])}."
        )
    if what.highlights:
        spans = reel_spans(indexed.analyses.hot_spots(entry), what.highlights, entry.timing, whole)
    else:
        start, end = what.span or whole
        spans = [(max(start, whole[0]), min(end, whole[1]))]
    with indexed.folder.scratch_anywhere() as folder:
        target = folder / "clip.mp4"
        cut(playable.path, spans, target, with_video=what.format is Format.VIDEO)
        return target.read_bytes()
