"""The verbs that list, read and export."""

import datetime
import math
from collections.abc import Iterable
from pathlib import Path

from meetscope.api.opened import AnyPath, MeetingName, Opened, repairing
from meetscope.choices import Format
from meetscope.results import (
    Bookmark,
    Chapter,
    FileInfo,
    Line,
    MeetingInfo,
    Point,
    Rows,
)
from meetscope.sharing import describing, recap_results
from meetscope.sharing.links import meeting_href, public_link
from meetscope.storage import outputs
from meetscope.times import local_time, parse_date

Day = datetime.date | str


class Reading(Opened):
    def meetings(
        self,
        *,
        series: str | None = None,
        people: Iterable[str] = (),
        since: Day | None = None,
        until: Day | None = None,
    ) -> Rows[MeetingInfo]:
        """Oldest first. Each filter narrows them; `people` must all have spoken."""
        first, last = _day(since) or datetime.date.min, _day(until) or datetime.date.max
        present = {people} if isinstance(people, str) else set(people)
        chosen = (
            entry
            for entry in self._indexed.catalogue
            if (not series or (entry.series or "").casefold() == series.casefold())
            and present <= entry.talk.keys()
            and first <= entry.day <= last
        )
        return Rows(MeetingInfo, (describing.meeting(self._store, entry) for entry in chosen))

    def meeting(self, meeting: MeetingName) -> MeetingInfo:
        return describing.meeting(self._store, self._entry(meeting))

    def series(self) -> list[str]:
        return list(self._indexed.catalogue.series)

    def people(self) -> list[str]:
        """Everyone with a name, the most regular first."""
        return list(self._indexed.catalogue.people)

    def read(self, meeting: MeetingName, start: float = 0, end: float | None = None) -> Rows[Line]:
        """The lines that are heard between two times, whole."""
        edited = self._store.edited(self._entry(meeting).number)
        last = math.inf if end is None else end
        lines = describing.lines(edited.meeting, edited.line_ids)
        return Rows(
            Line, (x for x in lines if x.start < last and (x.end > start or x.start >= start))
        )

    @repairing
    def chapters(self, meeting: MeetingName) -> Rows[Chapter]:
        entry = self._entry(meeting)
        return Rows(Chapter, recap_results.chapters(entry, self._indexed.analyses.recap(entry)))

    @repairing
    def summary(self, meeting: MeetingName) -> Rows[Point]:
        """Up to eight quotations, under 200 words with their subjects."""
        entry = self._entry(meeting)
        recap = self._indexed.analyses.recap(entry)
        return Rows(Point, recap_results.summary(self._indexed.meeting(entry), recap))

    def bookmarks(self, meeting: MeetingName) -> Rows[Bookmark]:
        entry = self._entry(meeting)
        asides = self._indexed.asides(entry, self._indexed.meeting(entry))
        marks = (aside for aside in asides if aside.kind == "bookmark")
        return Rows(Bookmark, (Bookmark(m.id, entry.id, m.time or 0, m.text) for m in marks))

    def link(self, meeting: MeetingName, time: float = 0, *, app: str = "") -> str | None:
        """To that moment: in the app, given its address; else in the recording, if that is on the web."""
        if app:
            return app.rstrip("/") + meeting_href(self._entry(meeting), time)
        link = public_link(self._entry(meeting))
        return link.at(time) if link else None

    def files(self, meeting: MeetingName) -> Rows[FileInfo]:
        """Its transcripts, recordings, chat logs and notes, the detached ones included."""
        return Rows(FileInfo, describing.files(self._store, self._entry(meeting)))

    @repairing
    def export(
        self,
        meeting: MeetingName,
        format: Format | str | None = None,
        *,
        output: AnyPath | None = None,
        start: float | None = None,
        end: float | None = None,
        highlights: float | None = None,
        bookmarks: bool = False,
    ) -> bytes:
        """The format is else that of `output`'s ending, else JSON. `highlights` is in minutes.

        `output` is replaced, unless it was imported or is part of the archive.
        """
        from meetscope.sharing.export import Export, export

        entry, target = self._entry(meeting), None if output is None else Path(output).expanduser()
        ending = target.suffix[1:].lower() if target else ""
        chosen = Format(format or (ending if ending in list(Format) else Format.JSON))
        if target:
            outputs.refuse_to_overwrite(self._store, target)
        is_stretch = start is not None or end is not None
        span = (start or 0, entry.duration if end is None else end) if is_stretch else None
        what = Export(chosen, highlights=highlights, span=span, bookmarks=bookmarks)
        data = export(self._indexed, entry, what)
        outputs.note_export(self._store, entry.number, data)
        if target:
            target.write_bytes(data)
        return data


def _day(day: Day | None) -> datetime.date | None:
    return local_time(parse_date(str(day))).date() if day else None
