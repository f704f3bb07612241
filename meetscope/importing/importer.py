"""The import pipeline: transcripts first, then what belongs beside them, then what takes long."""

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import partial
from pathlib import Path, PurePath

from meetscope.errors import UnknownLayoutError, UnrelatedFileError
from meetscope.importing import editing, pairing
from meetscope.importing.discovery import Found, bystanders, files_under, unpack
from meetscope.importing.filing import already_filed, file_meetings
from meetscope.importing.recordings import Recordings
from meetscope.importing.reports import Outcome, Step, guarded, outcome
from meetscope.importing.tracks import as_track
from meetscope.importing.transcribing import Report, SpeechOptions, Transcribing, can_transcribe
from meetscope.indexing.archive import Archive
from meetscope.meeting import readers
from meetscope.meeting.readers.details import DetailsSheet
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Chat
from meetscope.meeting.recording import is_recording, probe
from meetscope.storage.scratch import scratch_folder
from meetscope.storage.store import Attachment

_SECONDS_BETWEEN_INDEX_UPDATES = 3.0


@dataclass(frozen=True)
class Options:
    are_uploads: bool = False
    """The folder is the app's own and will go: its name means nothing, and recordings are copied."""
    only: frozenset[Path] | None = None
    """Of the files under the paths, just these and what belongs beside them."""
    is_ready: Callable[[Path], bool] = lambda _: True
    speech: SpeechOptions = field(default_factory=SpeechOptions)


class _Stage(IntEnum):
    """What is put off until every transcript is in, in the order in which it is done."""

    PAIRING = auto()
    TRACKS = auto()
    TRANSCRIBING = auto()
    LEFT_OVER = auto()
    IMPROVING = auto()


def import_paths(
    archive: Archive,
    paths: Sequence[Path],
    options: Options | None = None,
    report: Report = lambda *_: None,
) -> Iterator[Outcome]:
    """Store each file and make it searchable by keyword. `Archive.analyse` does the rest."""
    options = options or Options()
    files = [
        replace(found, shown=PurePath("uploads", found.path.relative_to(path)), is_temporary=True)
        if options.are_uploads
        else found
        for path in paths
        for found in files_under(path.resolve(), archive.folder)
        if options.only is None or found.path in options.only
    ]
    beside = bystanders(files, [found for found in files if found.was_named or options.only])
    files += (found for found in beside if options.is_ready(found.path))
    with scratch_folder(archive.folder) as scratch:
        recordings = Recordings(archive, scratch, Transcribing(archive, options.speech, report))
        yield from _Import(archive, scratch, recordings).all(files, report)


class _Import:
    def __init__(self, archive: Archive, scratch: Path, recordings: Recordings) -> None:
        self._archive, self._store, self._scratch = archive, archive.store, scratch
        self._recordings = recordings
        self._read: set[Path] = set()
        self._meetings: set[str | None] = set()
        self._tracks: dict[PurePath, list[tuple[Path, str | None]]] = {}
        self._put_off: dict[_Stage, list[tuple[Found, Step]]] = {stage: [] for stage in _Stage}
        self._indexed = time.monotonic()

    def all(self, files: list[Found], report: Report) -> Iterator[Outcome]:
        for done, found in enumerate(files, 1):
            yield from self._run(found, partial(self._file, found))
            report("Reading files", done, len(files))
        for steps in self._put_off.values():
            for found, step in steps:
                yield from self._run(found, step)
            if steps or steps is self._put_off[_Stage.PAIRING]:
                self._archive.update_index()

    def _run(self, found: Found, step: Step) -> Iterator[Outcome]:
        for result in guarded(found, step):
            self._meetings.add(result.meeting)
            yield result
        if time.monotonic() - self._indexed > _SECONDS_BETWEEN_INDEX_UPDATES:
            self._archive.update_index()
            self._indexed = time.monotonic()

    def _later(
        self, stage: _Stage, step: Callable[..., Iterator[Outcome]], found: Found, *details: object
    ) -> None:
        self._put_off[stage].append((found, partial(step, found, *details)))

    def _file(self, found: Found) -> Iterator[Outcome]:
        found.path.stat()
        if is_recording(found.path) and (track := as_track(found)):
            whole, speaker = track
            if whole.shown not in self._tracks:
                self._later(_Stage.TRACKS, self._separate_tracks, whole)
            self._tracks.setdefault(whole.shown, []).append((found.path, speaker))
        elif is_recording(found.path):
            self._later(_Stage.PAIRING, self._recording, found, False)
        elif found.path.suffix.lower() == ".zip" and not found.is_bystander:
            if found.is_temporary and any(
                name.lower().endswith(".zip") for name in found.shown.parent.parts
            ):
                raise UnrelatedFileError("a zip inside a zip; unpack it first")
            for member in unpack(found, Path(tempfile.mkdtemp(dir=self._scratch))):
                yield from self._run(member, partial(self._file, member))
        elif not readers.may_be_transcript(found.path):
            raise UnknownLayoutError("not a transcript or a recording")
        elif (parts := readers.parts_of(found.path))[0] not in self._read:
            if not found.is_bystander:
                self._read.add(parts[0])
            first = replace(found, path=parts[0], shown=found.shown.with_name(parts[0].name))
            yield from self._text(first, [Source.load(part) for part in parts])

    def _text(self, found: Found, sources: list[Source]) -> Iterator[Outcome]:
        digest = hashlib.sha256(b"".join(source.data for source in sources)).hexdigest()
        # A recording that is named on its own should find the transcript beside it.
        is_wanted = not found.is_bystander or self._awaits_transcript(found)
        if is_wanted and (known := already_filed(self._store, found, digest)):
            yield from known
            return
        match readers.read(sources):
            case Chat() | readers.Notes() as aside:
                self._later(_Stage.PAIRING, self._aside, found, aside, sources[0].data, False)
            case DetailsSheet() as sheet if not found.is_bystander:
                self._later(_Stage.LEFT_OVER, self._details, found, sheet)
            case [*meetings] if is_wanted:
                files = [
                    (replace(found, shown=source.path).name, source.data) for source in sources
                ]
                yield from file_meetings(self._store, found, digest, meetings, files)

    def _awaits_transcript(self, found: Found) -> bool:
        return any(
            not other.is_bystander
            and is_recording(other.path)
            and (other.folder, other.naming.key, other.naming.key_date)
            == (found.folder, found.naming.key, found.naming.key_date)
            for other, _ in self._put_off[_Stage.PAIRING]
        )

    def _recording(self, found: Found, is_last_chance: bool) -> Iterator[Outcome]:
        recording = probe(found.path)
        number = self._owner(found, recording.duration)
        if number is not None and not self._recordings.is_another_meetings(number, recording):
            yield self._recordings.attach(found, number, recording)
            if can_transcribe():
                self._later(_Stage.IMPROVING, self._recordings.improve, found, number)
        elif is_last_chance:
            yield from self._recordings.transcribe(found, [(found.path, None)])
        elif not found.is_bystander:
            self._later(_Stage.TRANSCRIBING, self._recording, found, True)

    def _separate_tracks(self, whole: Found) -> Iterator[Outcome]:
        tracks = self._tracks[whole.shown]
        tracks = [track for track in tracks if track[1]] or tracks[:1]
        if (number := self._owner(whole)) is not None:
            yield self._recordings.attach_tracks(whole, number, [path for path, _ in tracks])
        elif not whole.is_bystander:
            yield from self._recordings.transcribe(whole, tracks)

    def _aside(
        self, found: Found, aside: Chat | readers.Notes, data: bytes, is_last_chance: bool
    ) -> Iterator[Outcome]:
        kind, content = ("chat", aside) if isinstance(aside, Chat) else ("notes", aside.text)
        if (number := self._owner(found)) is not None:
            is_new = self._store.attach(number, Attachment(found.name, content), data)
            yield outcome(
                found, "updated" if is_new else "unchanged", f"{kind} of", self._store.entry(number)
            )
        elif not is_last_chance:
            self._later(_Stage.LEFT_OVER, self._aside, found, aside, data, True)
        elif kind == "chat":
            raise UnrelatedFileError("a chat log with no meeting beside it")
        else:
            raise UnknownLayoutError(
                "text with no times or speakers, and no meeting of its name beside it"
            )

    def _details(self, found: Found, sheet: DetailsSheet) -> Iterator[Outcome]:
        changed, unmatched = editing.apply_details(self._store, sheet)
        detail = f"details of {len(sheet.rows) - len(unmatched)} meetings"
        if unmatched:
            detail += f"; not exactly one meeting for {', '.join(unmatched[:5])}"
        yield outcome(found, "updated" if changed else "unchanged", detail)

    def _owner(self, found: Found, duration: float = 0.0) -> int | None:
        number = pairing.meeting_beside(self._store, found)
        if number is not None or found.is_bystander:
            return number
        if (number := pairing.meeting_elsewhere(self._store, found)) is None:
            return None
        # A name alone is thin evidence across folders, unless the two came together or fit in length.
        entry = self._store.entry(number)
        fits = 0.9 * entry.duration <= duration <= 1.2 * entry.duration + 120
        return number if fits or entry.id in self._meetings else None
