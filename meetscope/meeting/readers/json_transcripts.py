"""Transcripts as JSON: the list of records that have talk and times, wherever it lies."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.assemble import Cue, Laugh, assemble
from meetscope.meeting.readers import documents, json_text, sense
from meetscope.meeting.readers.clocks import is_late, scaled, slowness, unit_of
from meetscope.meeting.readers.json_cues import Tables, cues_in
from meetscope.meeting.readers.json_keys import Path
from meetscope.meeting.readers.nist import named_if_several
from meetscope.meeting.readers.records import Columns, Record, tables_in
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.stamps import days_apart, moment
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import DAY, find_date, parse_date

_OF_TALK = re.compile(r"transcri|segment|utter|sentence|caption|subtitle|word|monolog|chunk|phrase")
_IS_A_TRANSCRIPT = re.compile("transcript|utterances", re.IGNORECASE)
_ABOUT_TALK = re.compile(
    r"summar|highlight|chapter|topic|action|decision|agenda|note|task|keyword|entit|comment|chat"
)
_TITLES = ("title", "meetingtitle")
_EPOCH = 1e9
"""Seconds since 1970 have been more than this since 2001."""


@dataclass(frozen=True)
class _Reading:
    cues: list[Cue]
    is_time_of_day: bool = False
    date: str | None = None
    unit: float = 1.0

    @property
    def merit(self) -> tuple[bool, bool, bool]:
        return (
            any(cue.speaker for cue in self.cues),
            any(cue.word_times for cue in self.cues),
            any(cue.end is not None for cue in self.cues),
        )

    @property
    def timing(self) -> Timing:
        _, has_words, has_ends = self.merit
        if has_words or has_ends:
            return Timing.WORDS if has_words else Timing.CUES
        return Timing.STARTS if any(cue.start for cue in self.cues) else Timing.APPROXIMATE


def read(source: Source) -> list[Meeting] | None:
    match document := json_text.document_in(source):
        case None if source.suffix not in json_text.SUFFIXES:
            return None
        case {"utterances": [{"start": _, "text": _}, *_], "timing": str()}:
            return [_from_export(document)]
        case [{"session_id": _, "words": str()}, *_]:
            sessions = defaultdict(list)
            for segment in document:
                sessions[str(segment["session_id"])].append(segment)
            return named_if_several(
                {name: _meeting(*tables_in(own)) for name, own in sessions.items()}
            )
        case {"segments": [], "text": ""}:
            raise BadFileError("it holds no speech")
        case {"transcript": text} if meetings := _as_a_document(text, source):
            return meetings
    root, lists = tables_in(document)
    return _several(root) or [_meeting(root, lists)]


def _several(root: Record) -> list[Meeting]:
    """A list of calls, each with a title or an id and with times from its own start."""
    for records in root.lists.values():
        meetings = []
        for record in records:
            if record.lists and (name := _detail(record.fields, *_TITLES, "callid", "meetingid")):
                with suppress(UnknownLayoutError):
                    meetings.append(replace(_meeting(*tables_in(record.written)), title=name))
        # A call's chapters have titles too, but follow each other.
        if any(b.utterances.start[0] < a.utterances.start[-1] for a, b in pairwise(meetings)):
            return meetings
    return []


def _as_a_document(text: Any, source: Source) -> list[Meeting] | None:
    """The transcript may be one string, or a string for each line."""
    lines = text if isinstance(text, list) else [text]
    if not all(isinstance(line, str) for line in lines):
        return None
    return documents.read(Source(source.path, "\n".join(lines).encode()))


def _meeting(root: Record, lists: Mapping[Path, list[Record]]) -> Meeting:
    tables = Tables(root, lists)
    readings = list(_readings(tables))
    if not readings:
        for path, columns in tables.columns.items():
            if columns.talk and not columns.start and _IS_A_TRANSCRIPT.search("".join(path[-2:])):
                raise BadFileError(
                    f"it looks like a transcript, but {path[-2]!r} has no start times"
                )
        raise UnknownLayoutError("JSON with no list of talk and times")
    # Services give the same talk several times over: by the word, the sentence and the paragraph.
    sizes = [sum(len(cue.text) for cue in reading.cues) for reading in readings]
    enough = 0.8 * max(sizes)
    whole = [reading for reading, size in zip(readings, sizes, strict=True) if size >= enough]
    best = max(whole, key=lambda reading: reading.merit)
    meeting = sense.meeting_of(best.cues, best.timing, is_time_of_day=best.is_time_of_day)
    is_a_guess = isinstance(root.written, dict) and root.written.get("date_is_guess")
    details = {} if is_a_guess else root.fields
    date = find_date(_detail(details, "date", "meetingdate", "starttime", "startedat"))[0]
    title = _detail(root.fields, *_TITLES)
    return replace(meeting, title=title, date=date or best.date)


def _detail(fields: Mapping[Path, object], *names: str) -> str:
    found = (
        value
        for path, value in fields.items()
        if path and isinstance(value, str) and path[-1].lower().replace("_", "") in names
    )
    return next(found, "")


def _readings(tables: Tables) -> Iterator[_Reading]:
    for path, columns in tables.columns.items():
        # The nearest key that says what the list is: `summary.segments` is not `summary.topics`.
        names = (key.lower() for key in reversed(path))
        name = next((n for n in names if _OF_TALK.search(n) or _ABOUT_TALK.search(n)), "")
        if not columns.talk or _ABOUT_TALK.search(name):
            continue
        cues = [cue for cue in cues_in(tables, path) if cue.text.strip() or cue.speaker]
        if not any(cue.text.strip() for cue in cues):
            continue
        if not columns.start:
            is_named = columns.speakers and "speaker" in " ".join(columns.speakers[0]).lower()
            # If the records' parts have times, it is those that are read.
            has_timed_parts = any(cue.word_times for cue in cues)
            if is_named and not has_timed_parts and sense.is_dialogue(cues):
                yield _Reading(cues)
        elif (reading := _in_seconds(cues, tables.lists[path], columns.start)) and _is_a_transcript(
            reading, columns, is_called_one=bool(name)
        ):
            yield reading


def _is_a_transcript(reading: _Reading, columns: Columns, *, is_called_one: bool) -> bool:
    """The less its keys say, the more its values have to."""
    cues = reading.cues
    if not columns.is_guess and is_called_one:
        return not sense.is_an_outline(cues)
    steps_back = sum(a.start > b.start + 60 for a, b in pairwise(cues))
    is_wordy = _in_sentences(cues) or sense.passes_between_people(cues)
    if columns.is_of_other_things or not is_wordy or steps_back > 0.02 * len(cues):
        return False
    # A summary in seconds, with a sentence for a minute or two, would pass for talk in hundredths.
    if reading.unit == 0.01 and not sense.passes_between_people(cues):
        return False
    if columns.is_guess:
        in_a_row = all(a.end and a.start < a.end <= b.start + 1 for a, b in pairwise(cues))
        is_a_monologue = len(cues) > 2 and in_a_row and reading.unit == 1 and slowness(cues) < 5
        moves_on = len({cue.start for cue in cues}) > 0.8 * len(cues)
        is_an_exchange = (
            moves_on and sense.passes_between_people(cues) and sense.follows_closely(cues)
        )
        texts = [cue.text for cue in cues]
        return (is_a_monologue or is_an_exchange) and sense.is_prose(texts) and _in_sentences(cues)
    has_ends = (columns.end or columns.length) and (
        len(cues) > 1 or sense.is_a_sentence(cues[0].text)
    )
    is_in_cues = has_ends and (len(cues) < 3 or sense.follows_closely(cues))
    return bool(is_in_cues and not reading.is_time_of_day) or (
        len(cues) > 1 and sense.is_talk(cues, is_time_of_day=reading.is_time_of_day)
    )


def _in_sentences(cues: Sequence[Cue]) -> bool:
    """More than a list of titles."""
    sentences = sum(len(cue.text) > 30 or sense.is_a_sentence(cue.text) for cue in cues)
    return sentences >= 0.3 * len(cues)


def _in_seconds(cues: list[Cue], records: Sequence[Record], start: Path) -> _Reading | None:
    """None if the times are dates that lie days apart."""
    written = [str(record.fields[start]) for record in records if start in record.fields]
    first = moment(written[0])
    if first and first.is_time_of_day:
        is_one_meeting = not days_apart(written[0], written[-1])
        return _Reading(cues, True, find_date(written[0])[0]) if is_one_meeting else None
    if ":" in written[0] or written[0][-1].isalpha():
        return _Reading(cues, is_late(cues[0].start))
    span = abs(cues[-1].start - cues[0].start)
    for unit in (1, 1e-3, 1e-6):
        if _EPOCH < (began := cues[0].start * unit) < 4 * _EPOCH and span < 0.1 * cues[0].start:
            date = datetime.fromtimestamp(int(began), UTC).isoformat()
            return _Reading(scaled(cues, unit), True, date) if span * unit < DAY else None
    unit = unit_of(cues, " ".join(start))
    return _Reading(scaled(cues, unit), unit=unit)


def _from_export(export: dict[str, Any]) -> Meeting:
    """Meetscope's own JSON, which has been checked once and is taken as it stands."""
    cues = [
        Cue(float(u["start"]), u.get("end"), u.get("speaker"), u["text"], u.get("word_times"))
        for u in export["utterances"]
    ]
    laughs = export.get("laughs")
    meeting = assemble(
        cues,
        Timing(export["timing"]),
        laughs=None if laughs is None else [Laugh(**laugh) for laugh in laughs],
        knows_overlap=export.get("knows_overlap"),
        duration=float(export.get("duration") or 0),
    )
    date = export.get("date") if not export.get("date_is_guess") else None
    return replace(meeting, title=str(export.get("title") or ""), date=date and parse_date(date))
