"""The import pipeline: transcripts first, then what belongs beside them, then what takes long."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from meetscope.errors import UnknownLayoutError, UnrelatedFileError
from meetscope.importing import removed, unread
from meetscope.importing.discovery import (
    Found,
    Walker,
    asked_for_if_one_meeting,
    dropped,
)
from meetscope.importing.recording_steps import RecordingSteps
from meetscope.importing.reports import report
from meetscope.importing.run import Options, Reports, Run
from meetscope.importing.text_steps import TextSteps
from meetscope.importing.transcribing import Transcribing
from meetscope.importing.zips import unpack
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting import readers
from meetscope.meeting.readers.source import Source
from meetscope.meeting.recording import is_recording
from meetscope.results import Progress
from meetscope.storage import outputs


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
    speech = Transcribing(indexed.store, options.speech, options.workers, options.on_progress)
    with indexed.folder.scratch() as scratch, closing(speech):
        yield from _Import(Run(indexed, options), scratch, speech).all(files)
        speech.finish()


class _Import:
    """Sends each file on its way, by its kind."""

    def __init__(self, run: Run, scratch: Path, speech: Transcribing) -> None:
        self._run, self._store, self._scratch = run, run.store, scratch
        self._texts, self._recordings = TextSteps(run), RecordingSteps(run, scratch, speech)
        self._read: set[Path] = set()

    def all(self, files: list[Found]) -> Reports:
        for done, found in enumerate(files, 1):
            yield from self._run.attempt(found, partial(self._file, found))
            self._run.options.on_progress(Progress("Reading files", done, len(files)))
        yield from self._run.finish()

    def _file(self, found: Found) -> Reports:
        found.path.stat()
        if found.path.suffix.lower() == ".zip" and not found.is_bystander:
            yield from self._zip(found)
        elif unread.is_in_another_format(found):
            self._texts.leave_unread(found, f"{found.path.suffix.lower()} files are not read")
        elif not (is_recording(found.path) or readers.may_be_transcript(found.path)):
            raise UnknownLayoutError("not a transcript or a recording")
        elif self._is_an_export(found):
            raise UnrelatedFileError("Meetscope's own export")
        elif is_recording(found.path):
            self._recordings.take(found)
        elif (parts := readers.parts_of(found.path))[0] not in self._read:
            if not found.is_bystander:
                self._read.add(parts[0])
            first = replace(found, path=parts[0], shown=found.shown.with_name(parts[0].name))
            waiting = self._recordings.awaiting(first) if first.is_bystander else []
            yield from self._texts.take(first, [Source.load(part) for part in parts], waiting)

    def _zip(self, found: Found) -> Reports:
        if found.is_temporary and any(
            name.lower().endswith(".zip") for name in found.shown.parent.parts
        ):
            raise UnrelatedFileError("a zip inside a zip; unpack it first")
        members, failures = unpack(found, Path(tempfile.mkdtemp(dir=self._scratch)))
        yield from (report(member, "failed", cause) for member, cause in failures)
        for member in members:
            yield from self._run.attempt(member, partial(self._file, member))

    def _is_an_export(self, found: Found) -> bool:
        digest = outputs.export_digest(found.path)
        removed.keep_out(self._store, found, digest)
        # A source that is exported unchanged is still that source.
        is_source = bool(self._store.files.at(found.place))
        return not is_source and outputs.is_export(self._store, found.path, digest)
