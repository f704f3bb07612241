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
from meetscope.sharing.portion import Portion, said_in, within_meeting
from meetscope.sharing.record import meeting_record
from meetscope.storage.catalogue import Entry


@dataclass(frozen=True)
class Export:
    format: Format
    _: KW_ONLY
    highlights: float | None
    """Minutes."""
    span: Span | None
    bookmarks: bool


def export(indexed: IndexedStore, entry: Entry, what: Export) -> bytes:
    if what.highlights is not None and not 0 < what.highlights < math.inf:
        raise MeetscopeError("Highlights take a number of minutes above zero.")
    if what.highlights and what.span:
        raise MeetscopeError("Export either highlights or a stretch.")
    span = what.span and within_meeting(entry, what.span)
    match what.format:
        case Format.AUDIO | Format.VIDEO:
            return _clip(indexed, entry, span, what)
        case Format.PAGE if what.highlights:
            return highlights_page(indexed, entry, what.highlights).encode()
        case _ if what.highlights:
            raise MeetscopeError("Highlights can be exported as html, m4a or mp4.")
        case Format.PAGE:
            return meeting_page(indexed, Portion.of(indexed, entry, span)).encode()
        case Format.JSON:
            portion = Portion.of(indexed, entry, span)
            record = meeting_record(indexed.store, portion, with_bookmarks=what.bookmarks)
            return msgspec.json.encode(record) + b"\n"
        case Format.NOTES:
            portion = Portion.of(indexed, entry, span)
            return as_notes(portion, with_bookmarks=what.bookmarks).encode()
    meeting = said_in(indexed.meeting(entry), span) if span else indexed.meeting(entry)
    if what.format is Format.RTTM:
        return as_rttm(meeting, entry.title).encode()
    if not meeting.has_words:
        raise MeetscopeError(f"“{entry.title}” has no words to write; export it as rttm or json.")
    return {Format.VTT: as_vtt, Format.SRT: as_srt, Format.CSV: as_csv}[what.format](
        meeting
    ).encode()


def _clip(indexed: IndexedStore, entry: Entry, span: Span | None, what: Export) -> bytes:
    playable = indexed.playback.of(entry)
    if playable is None or entry.recording is None:
        raise MeetscopeError(f"“{entry.title}” has no recording here to cut from.")
    if what.format is Format.VIDEO and not entry.recording.media.has_video:
        raise MeetscopeError(f"The recording of “{entry.title}” has no picture; export it as m4a.")
    whole = indexed.meeting(entry).begin, entry.duration
    if what.highlights:
        spans = reel_spans(indexed.analyses.hot_spots(entry), what.highlights, entry.timing, whole)
    else:
        spans = [span or whole]
    with indexed.folder.scratch_anywhere() as folder:
        target = folder / "clip.mp4"
        cut(playable.path, spans, target, with_video=what.format is Format.VIDEO)
        return target.read_bytes()
