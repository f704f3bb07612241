"""The import pipeline: transcripts first, then what belongs beside them, then what takes long."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import partial
from pathlib import Path

from meetscope.errors import BadFileError, UnknownLayoutError, UnrelatedFileError
from meetscope.importing import filing, pairing, removed, texts, unread
from meetscope.importing.discovery import (
    Found,
    Walker,
    asked_for_if_one_meeting,
    dropped,
    printable,
)
from meetscope.importing.pairing import Clues
from meetscope.importing.pieces import Pieces
from meetscope.importing.recordings import RecordingImporter
from meetscope.importing.reports import Step, guarded, report
from meetscope.importing.tracks import as_part, as_track
from meetscope.importing.transcribing import SpeechOptions, Transcribing, can_transcribe
from meetscope.importing.zips import unpack
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting import readers
from meetscope.meeting.readers.chat import public_part
from meetscope.meeting.readers.details import DetailsSheet
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Chat
from meetscope.meeting.recording import is_recording, probe
from meetscope.results import ImportedFile, OnProgress, Progress, ignore
from meetscope.storage import arranging, outputs
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import digest_of
from meetscope.storage.recordings import sound_digest

_SECONDS_BETWEEN_INDEX_UPDATES = 3.0
Reports = Iterator[ImportedFile]
log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options:
    is_upload: bool = False
    """The folder is the app's own and will go: its name means nothing, and recordings are copied."""
    into: Entry | None = None
    """The meeting that recordings, chat logs and notes belong to, whatever their names."""
    only: frozenset[Path] | None = None
    """Of the files under the paths, just these and what belongs beside them."""
    is_ready: Callable[[Path], bool] = lambda _: True
    speech: SpeechOptions = field(default_factory=SpeechOptions)
    on_progress: OnProgress = ignore


class _Stage(IntEnum):
    """What is put off until every transcript is in, in the order in which it is done."""

    PAIRING = auto()
    PARTS = auto()
    TRACKS = auto()
    TRANSCRIBING = auto()
    LEFT_OVER = auto()
    IMPROVING = auto()


def import_paths(indexed: IndexedStore, paths: Sequence[Path], options: Options) -> Reports:
    """Store each file and make it searchable by keyword. The backlog holds the rest."""
    walker = Walker(indexed.store)
    files = [
        found
        for path in paths
        for found in (dropped(path) if options.is_upload else walker.files_under(path))
        if options.only is None or found.path in options.only
    ]
    # A shell's `*.vtt` names each file, and yet asks for none of them in particular.
    named = asked_for_if_one_meeting([found for found in files if found.was_named])
    files = [*named, *(found for found in files if not found.was_named)]
    singles = [] if options.into else files if options.only else named
    files += (found for found in walker.bystanders(files, singles) if options.is_ready(found.path))
    with indexed.folder.scratch() as scratch:
        yield from _Import(indexed, scratch, options).all(files)


class _Import:
    def __init__(self, indexed: IndexedStore, scratch: Path, options: Options) -> None:
        self._indexed, self._store, self._scratch = indexed, indexed.store, scratch
        self._options = options
        speech = Transcribing(self._store, options.speech, options.on_progress)
        self._recordings = RecordingImporter(self._store, scratch, speech)
        self._read: set[Path] = set()
        self._meetings: set[str] = set()
        self._pieces = Pieces(self._store, self._recordings, self._owner)
        self._put_off: dict[_Stage, list[tuple[Found, Step]]] = {stage: [] for stage in _Stage}
        self._indexed_at = time.monotonic()

    def all(self, files: list[Found]) -> Reports:
        for done, found in enumerate(files, 1):
            yield from self._run(found, partial(self._file, found))
            self._options.on_progress(Progress("Reading files", done, len(files)))
        # Of a call's parts, those with a picture are joined, and its sound is then not needed.
        self._put_off[_Stage.PARTS].sort(key=lambda step: step[0].path.suffix.lower() != ".mp4")
        for stage, steps in self._put_off.items():
            for found, step in steps:
                yield from self._run(found, step)
            if steps or stage is _Stage.PAIRING:
                self._indexed.update()

    def _run(self, found: Found, step: Step) -> Reports:
        for result in guarded(found, step):
            log.info("A %s file: %s (%s)", found.path.suffix[:8], result.status, result.meeting)
            if result.meeting:
                self._meetings.add(result.meeting)
            yield result
        if time.monotonic() - self._indexed_at > _SECONDS_BETWEEN_INDEX_UPDATES:
            self._indexed.update()
            self._indexed_at = time.monotonic()

    def _later(self, stage: _Stage, found: Found, step: Step) -> None:
        self._put_off[stage].append((found, step))

    def _file(self, found: Found) -> Reports:
        found.path.stat()
        if found.path.suffix.lower() == ".zip" and not found.is_bystander:
            yield from self._zip(found)
        elif unread.is_in_another_format(found):
            self._later(_Stage.LEFT_OVER, found, partial(self._other_format, found))
        elif not (is_recording(found.path) or readers.may_be_transcript(found.path)):
            raise UnknownLayoutError("not a transcript or a recording")
        elif self._is_an_export(found):
            raise UnrelatedFileError("Meetscope's own export")
        elif is_recording(found.path):
            self._put_off_recording(found)
        elif (parts := readers.parts_of(found.path))[0] not in self._read:
            if not found.is_bystander:
                self._read.add(parts[0])
            first = replace(found, path=parts[0], shown=found.shown.with_name(parts[0].name))
            yield from self._text(first, [Source.load(part) for part in parts])

    def _put_off_recording(self, found: Found) -> None:
        if track := as_track(found):
            if self._pieces.add_track(found, *track):
                self._later(_Stage.TRACKS, track[0], partial(self._pieces.mix, track[0]))
        elif part := as_part(found):
            if self._pieces.add_part(found, *part):
                self._later(_Stage.PARTS, part[0], partial(self._in_parts, part[0]))
        else:
            self._later(_Stage.PAIRING, found, partial(self._recording, found))

    def _zip(self, found: Found) -> Reports:
        if found.is_temporary and any(
            name.lower().endswith(".zip") for name in found.shown.parent.parts
        ):
            raise UnrelatedFileError("a zip inside a zip; unpack it first")
        members, failures = unpack(found, Path(tempfile.mkdtemp(dir=self._scratch)))
        yield from (report(member, "failed", cause) for member, cause in failures)
        for member in members:
            yield from self._run(member, partial(self._file, member))

    def _is_an_export(self, found: Found) -> bool:
        digest = outputs.export_digest(found.path)
        removed.keep_out(self._store, found, digest)
        # A source that is exported unchanged is still that source.
        is_source = bool(self._store.files.at(found.place))
        return not is_source and outputs.is_export(self._store, found.path, digest)

    def _text(self, found: Found, sources: list[Source]) -> Reports:
        digest = digest_of(*(source.data for source in sources))
        # A recording that is named on its own should find the transcript beside it.
        waiting = self._recordings_awaiting(found) if found.is_bystander else []
        is_wanted = not found.is_bystander or bool(waiting)
        if is_wanted and (known := filing.already_filed(self._store, found, digest)):
            yield from known
            return
        match readers.read(sources):
            case Chat() as chat:
                step = partial(self._aside, found, chat, digest, public_part(sources[0]))
                self._later(_Stage.PAIRING, found, step)
            case readers.Notes(text):
                step = partial(self._aside, found, text, digest, sources[0].data)
                self._later(_Stage.PAIRING, found, step)
            case DetailsSheet() as sheet if not found.is_bystander:
                self._later(
                    _Stage.LEFT_OVER,
                    found,
                    lambda: [texts.apply_details(self._store, found, sheet)],
                )
            case [*_] if self._options.into:
                raise BadFileError(
                    "it is a transcript: import it by itself, and join the two meetings"
                )
            case [*meetings] if is_wanted:
                if any(recording.is_asked_for for recording in waiting):
                    found = replace(found, is_asked_for=True)
                original = [(printable(source.path.name), source.data) for source in sources]
                yield from filing.file_transcripts(self._store, found, digest, meetings, original)

    def _recordings_awaiting(self, transcript: Found) -> list[Found]:
        return [
            other
            for other, _ in (*self._put_off[_Stage.PAIRING], *self._put_off[_Stage.PARTS])
            if not other.is_bystander
            and is_recording(other.path)
            and other.group == transcript.group
        ]

    def _recording(self, found: Found, *, is_last_chance: bool = False) -> Reports:
        media, digest = probe(found.path), sound_digest([found.path])
        owner = self._owner(found, Clues(duration=media.duration), digest)
        result = self._recordings.known(found, digest, owner)
        if (
            not result
            and owner
            and (
                self._options.into
                or not pairing.is_another_meetings(self._store, owner, found, media.duration)
            )
        ):
            result = self._recordings.attach(found, owner, media)
        if result:
            if owner or not found.is_bystander:
                yield result
            if owner and can_transcribe():
                self._later(
                    _Stage.IMPROVING, found, partial(self._recordings.improve, found, owner.number)
                )
        elif is_last_chance:
            yield from self._recordings.transcribe(found, [(found.path, None)])
        elif not found.is_bystander:
            self._later(
                _Stage.TRANSCRIBING, found, partial(self._recording, found, is_last_chance=True)
            )

    def _in_parts(self, whole: Found) -> Reports:
        joined = self._pieces.join(whole)
        yield from joined
        if not joined:
            for found in self._pieces.parts_of(whole):
                yield from self._run(found, partial(self._recording, found))
        elif can_transcribe():
            number = self._store.catalogue().find(joined[0].meeting or "").number
            self._later(_Stage.IMPROVING, whole, partial(self._recordings.improve, whole, number))

    def _aside(
        self,
        found: Found,
        content: Chat | str,
        digest: str,
        data: bytes,
        *,
        is_last_chance: bool = False,
    ) -> Reports:
        chat = content if isinstance(content, Chat) else None
        owner = self._owner(found, Clues(chat=chat), digest)
        if known := texts.known_text(self._store, found, digest, owner):
            if owner or not found.is_bystander:
                yield known
        elif owner:
            yield texts.attach_text(self._store, found, owner, content, (digest, data))
        elif not is_last_chance:
            step = partial(self._aside, found, content, digest, data, is_last_chance=True)
            self._later(_Stage.LEFT_OVER, found, step)
        elif chat:
            raise UnrelatedFileError("a chat log with no meeting beside it")
        else:
            raise unread.lone_prose(found)

    def _other_format(self, found: Found) -> Reports:
        raise unread.other_format(found, has_meeting=self._owner(found, Clues()) is not None)

    def _owner(self, found: Found, clues: Clues, digest: str | None = None) -> Entry | None:
        if entry := self._options.into:
            # A file that the meeting had, and that was detached or moved, is wanted back.
            if digest and (file := pairing.known_file(self._store, found, digest, entry)):
                arranging.move(self._store, file, entry)
            return entry
        entry = pairing.owner_of(self._store, found, clues, self._meetings)
        if digest:
            removed.keep_out(self._store, found, digest, has_owner=entry is not None)
        return entry
