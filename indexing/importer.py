"""The import pipeline: transcripts first, then whatever belongs beside them."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePath
from typing import Literal

from indexing import editing, pairing
from indexing.archive import Archive
from indexing.discovery import Found, bystanders, files_under, printable, unpack
from indexing.edits import Edits
from indexing.scratch import scratch_folder
from indexing.store import Attachment, Place, Version
from indexing.versions import richness, runs_of, same_cue_times, same_day, same_talk
from meeting import readers
from meeting.errors import BadFileError, UnknownLayoutError, UnrelatedFileError
from meeting.readers.details import DetailsSheet
from meeting.readers.source import Source
from meeting.record import Chat, Meeting
from meeting.recording import Recording, is_recording, probe

Status = Literal["added", "updated", "unchanged", "skipped", "failed"]
_SECONDS_BETWEEN_INDEX_UPDATES = 3.0


@dataclass(frozen=True)
class Outcome:
    file: str
    status: Status
    detail: str
    meeting: str | None = None


@dataclass(frozen=True)
class Options:
    are_uploads: bool = False
    """The folder is the app's own and will go: its name means nothing, and recordings are copied."""
    only: frozenset[Path] | None = None
    """Of the files under the paths, just these and what belongs beside them."""
    is_ready: Callable[[Path], bool] = lambda _: True


def import_paths(
    archive: Archive,
    paths: Sequence[Path],
    options: Options | None = None,
    report: Callable[[str, int, int], None] = lambda *_: None,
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
        yield from _Import(archive, scratch, report).all(files)


class _Import:
    def __init__(
        self, archive: Archive, scratch: Path, report: Callable[[str, int, int], None]
    ) -> None:
        self._report = report
        self._archive, self._store, self._scratch = archive, archive.store, scratch
        self._read: set[Path] = set()
        self._later: list[tuple[Found, Callable[[], Iterable[Outcome]]]] = []
        self._last: list[tuple[Found, Callable[[], Iterable[Outcome]]]] = []

    def all(self, files: list[Found]) -> Iterator[Outcome]:
        indexed = time.monotonic()
        for done, found in enumerate(files, 1):
            yield from _guarded(found, partial(self._file, found))
            self._report("Reading files", done, len(files))
            if time.monotonic() - indexed > _SECONDS_BETWEEN_INDEX_UPDATES:
                self._archive.update_index()
                indexed = time.monotonic()
        for found, step in [*self._later, *self._last]:
            yield from _guarded(found, step)
        self._archive.update_index()

    def _file(self, found: Found) -> Iterator[Outcome]:
        found.path.stat()
        if is_recording(found.path):
            self._later.append((found, partial(self._recording, found)))
        elif found.path.suffix.lower() == ".zip" and not found.is_bystander:
            if (
                any(folder.lower().endswith(".zip") for folder in found.shown.parent.parts)
                and found.is_temporary
            ):
                raise UnrelatedFileError("a zip inside a zip; unpack it first")
            for member in unpack(found, Path(tempfile.mkdtemp(dir=self._scratch))):
                yield from _guarded(member, partial(self._file, member))
        elif not readers.may_be_transcript(found.path):
            raise UnknownLayoutError("not a transcript or a recording")
        elif (parts := readers.parts_of(found.path))[0] not in self._read:
            if not found.is_bystander:
                self._read.add(parts[0])
            first = replace(found, path=parts[0], shown=found.shown.with_name(parts[0].name))
            yield from self._text(first, [Source.load(part) for part in parts])

    def _text(self, found: Found, sources: list[Source]) -> Iterator[Outcome]:
        digest = hashlib.sha256(b"".join(source.data for source in sources)).hexdigest()
        if not found.is_bystander and (known := self._store.meetings_from(digest)):
            for number in known:
                self._add_place(number, found)
                yield self._outcome(found, "unchanged", number, "already in")
            return
        if not found.was_named and self._store.was_removed(digest):
            raise UnrelatedFileError(
                "removed earlier; import this file on its own to bring it back"
            )
        match readers.read(sources):
            case Chat() | readers.Notes() as aside:
                self._later.append((found, partial(self._aside, found, aside, sources[0].data)))
            case DetailsSheet() as sheet if not found.is_bystander:
                self._last.append((found, partial(self._details, found, sheet)))
            case [*meetings] if not found.is_bystander:
                # One transaction, so that a file of several meetings is never half imported.
                with self._store.transaction():
                    outcomes = [
                        self._meeting(
                            found,
                            meeting,
                            f"{digest}:{n:05}",
                            sources if n == 0 else [],
                            alone=len(meetings) == 1,
                        )
                        for n, meeting in enumerate(meetings)
                    ]
                yield from outcomes

    def _meeting(
        self, found: Found, meeting: Meeting, digest: str, sources: list[Source], *, alone: bool
    ) -> Outcome:
        # Another import may have stored it since this one looked.
        if known := self._store.meetings_from(digest):
            return self._outcome(found, "unchanged", known[0], "already in")
        naming = found.naming
        date = _more_precise(meeting.date, naming.date)
        modified = datetime.fromtimestamp(found.path.stat().st_mtime).date().isoformat()
        version = Version(
            digest=digest,
            file=printable(found.shown),
            title=meeting.title or printable(naming.title),
            date=date or modified,
            date_is_guess=date is None,
            folder_series=printable(naming.folder_series),
            richness=richness(meeting, is_corrected=naming.is_corrected),
        )
        prints = runs_of(meeting).prints
        earlier = self._earlier_version(found, meeting, date, prints) if alone else None
        edits = Edits(names=editing.usual_names(self._store, meeting.speakers))
        number = earlier or self._store.add_meeting(digest, edits)
        self._store.add_version(number, version, meeting, prints)
        self._store.add_files(
            number, [(printable(source.path.name), source.data) for source in sources]
        )
        self._add_place(number, found, key=None if alone else meeting.title.casefold())
        if earlier:
            return self._outcome(found, "updated", number, "another version of")
        return self._outcome(found, "added", number, "")

    def _earlier_version(
        self, found: Found, meeting: Meeting, date: str | None, prints: list[int]
    ) -> int | None:
        naming = found.naming
        places = self._store.places(folder=found.folder, key=naming.key)
        namesakes = {place.meeting for place in places if same_day(place.date, naming.key_date)}
        for number in dict.fromkeys(
            [*sorted(namesakes, reverse=True)[:10], *self._store.meetings_with_prints(prints)]
        ):
            versions = self._store.versions(number)
            if not all(v.date_is_guess or same_day(v.date, date) for v in versions):
                continue
            for version in versions:
                other = self._store.record(version.digest)
                is_correction = naming.is_corrected or version.richness >= richness(
                    other, is_corrected=True
                )
                if number in namesakes and is_correction and same_cue_times(meeting, other):
                    return number
                if same_talk(meeting, other, named_alike=number in namesakes):
                    return number
        return None

    def _recording(self, found: Found) -> Iterator[Outcome]:
        number = self._owner(found)
        recording = probe(found.path)
        if number is None:
            raise UnrelatedFileError("a recording with no transcript of the same name beside it")
        if found.is_temporary:
            recording = replace(
                recording,
                path=str(self._archive.home_for_recording(self._store.entry(number), found.path)),
            )
        current = self._store.entry(number).recording
        if (
            current
            and Path(current.path).is_file()
            and _preference(current) >= _preference(recording)
        ):
            is_same = Path(current.path).name == Path(recording.path).name
            yield self._outcome(
                found, "unchanged", number, "recording of" if is_same else "a second recording of"
            )
            return
        if found.is_temporary:
            partial_copy = shutil.copyfile(found.path, self._scratch / "recording")
            Path(recording.path).parent.mkdir(parents=True, exist_ok=True)
            Path(partial_copy).replace(recording.path)
        self._store.set_recording(number, recording)
        yield self._outcome(found, "updated", number, "recording of")

    def _aside(self, found: Found, aside: Chat | readers.Notes, data: bytes) -> Iterator[Outcome]:
        is_chat = isinstance(aside, Chat)
        number = self._owner(found)
        if number is None and is_chat:
            raise UnrelatedFileError("a chat log with no meeting beside it")
        if number is None:
            raise UnknownLayoutError(
                "text with no times or speakers, and no meeting of its name beside it"
            )
        content = aside if isinstance(aside, Chat) else aside.text
        is_new = self._store.attach(number, Attachment(found.name, content), data)
        yield self._outcome(
            found,
            "updated" if is_new else "unchanged",
            number,
            "chat of" if is_chat else "notes of",
        )

    def _details(self, found: Found, sheet: DetailsSheet) -> Iterator[Outcome]:
        changed, unmatched = editing.apply_details(self._store, sheet)
        detail = f"details of {len(sheet.rows) - len(unmatched)} meetings"
        if unmatched:
            detail += f"; not exactly one meeting for {', '.join(unmatched[:5])}"
        yield _outcome(found, "updated" if changed else "unchanged", detail)

    def _owner(self, found: Found) -> int | None:
        number = pairing.meeting_beside(self._store, found)
        if number is None and not found.is_bystander:
            return pairing.meeting_elsewhere(self._store, found)
        return number

    def _add_place(self, number: int, found: Found, key: str | None = None) -> None:
        naming = found.naming
        self._store.add_place(
            Place(number, found.folder, found.name, key or naming.key, naming.key_date)
        )

    def _outcome(self, found: Found, status: Status, number: int, relation: str) -> Outcome:
        entry = self._store.entry(number)
        return replace(
            _outcome(found, status, f"{relation} “{entry.title}”".strip()), meeting=entry.id
        )


def _outcome(found: Found, status: Status, detail: str) -> Outcome:
    return Outcome(printable(found.shown), status, detail)


def _guarded(found: Found, step: Callable[[], Iterable[Outcome]]) -> Iterator[Outcome]:
    """One file's trouble is reported, and stops no other."""
    try:
        yield from step()
    except (UnrelatedFileError, BadFileError, FileNotFoundError, PermissionError) as error:
        is_skipped = isinstance(error, UnrelatedFileError) and not (
            found.was_named and isinstance(error, UnknownLayoutError)
        )
        cause = error.strerror if isinstance(error, OSError) else str(error)
        if not found.is_bystander:
            yield _outcome(found, "skipped" if is_skipped else "failed", cause or "")


def _more_precise(from_content: str | None, from_name: str | None) -> str | None:
    if from_content and from_name and from_name.startswith(from_content):
        return from_name
    return from_content or from_name


def _preference(recording: Recording) -> tuple[bool, bool, int]:
    """Of one meeting's recordings: one that plays as it is, then video, then the longer."""
    return bool(recording.media_type), recording.has_video, round(recording.duration / 10)
