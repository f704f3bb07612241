"""One import: its options, the steps that it has put off, and the meetings that it has met."""

import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from pathlib import Path

from meetscope.importing import pairing, removed
from meetscope.importing.discovery import (
    Found,
)
from meetscope.importing.pairing import Clues
from meetscope.importing.reports import Step, guarded
from meetscope.importing.transcribing import SpeechOptions
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import ImportedFile, OnProgress, ignore
from meetscope.storage import arranging
from meetscope.storage.catalogue import Entry
from meetscope.workers import Workers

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
    workers: Workers = field(default_factory=Workers)
    on_progress: OnProgress = ignore


class Stage(IntEnum):
    """What is put off until every transcript is in, in the order in which it is done."""

    NUMBERED = auto()
    PAIRING = auto()
    PARTS = auto()
    TRACKS = auto()
    TRANSCRIBING = auto()
    LEFT_OVER = auto()
    IMPROVING = auto()


class Run:
    def __init__(self, indexed: IndexedStore, options: Options) -> None:
        self._indexed, self.store, self.options = indexed, indexed.store, options
        self._meetings: set[str] = set()
        self._put_off: dict[Stage, list[tuple[Found, Step]]] = {stage: [] for stage in Stage}
        self._indexed_at = time.monotonic()

    def attempt(self, found: Found, step: Step) -> Reports:
        for result in guarded(found, step):
            log.info("A %s file: %s (%s)", found.path.suffix[:8], result.status, result.meeting)
            if result.meeting:
                self._meetings.add(result.meeting)
            yield result
        if time.monotonic() - self._indexed_at > _SECONDS_BETWEEN_INDEX_UPDATES:
            self._indexed.update()
            self._indexed_at = time.monotonic()

    def later(self, stage: Stage, found: Found, step: Step) -> None:
        self._put_off[stage].append((found, step))

    def finish(self) -> Reports:
        """Do what was put off. A step may put off more, to a later stage."""
        for stage, steps in self._put_off.items():
            if stage in (Stage.NUMBERED, Stage.PARTS):
                # Of a call's parts, those with a picture are joined, and its sound is then not needed.
                steps.sort(key=lambda step: step[0].path.suffix.lower() != ".mp4")
            for found, step in steps:
                yield from self.attempt(found, step)
            if stage is Stage.PAIRING or (steps and stage > Stage.PAIRING):
                self._indexed.update()

    def owner(self, found: Found, clues: Clues, digest: str | None = None) -> Entry | None:
        if entry := self.options.into:
            # A file that the meeting had, and that was detached or moved, is wanted back.
            if digest and (file := pairing.known_file(self.store, found, digest, entry)):
                arranging.move(self.store, file, entry)
            return entry
        entry = pairing.owner_of(self.store, found, clues, self._meetings)
        if digest:
            removed.keep_out(self.store, found, digest, has_owner=entry is not None)
        return entry
