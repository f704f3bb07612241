"""The verbs that bring meetings in, and finish the work on them."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypedDict, Unpack

from meetscope.api.opened import AnyPath, MeetingName, Opened, repairing
from meetscope.choices import CorpusName, Device
from meetscope.errors import BadFileError, MeetscopeError
from meetscope.indexing import backlog
from meetscope.results import ImportedFile, OnProgress, Rows, ignore

if TYPE_CHECKING:
    from meetscope.importing.run import Options

_DEVICE_VARIABLE = "MEETSCOPE_DEVICE"


class Importing(TypedDict, total=False):
    model: str | None
    """For recordings without a transcript: a Whisper size, hub name or folder."""
    language: str | None
    speakers: int | None
    device: Device | str | None
    scheduler: str | None
    """The address of a Dask cluster of your own, on which to transcribe and encode."""
    saved_in: AnyPath | None
    """Where the finished parts of a transcription wait for the rest. Else in the archive."""
    into: MeetingName | None
    """The meeting that recordings, chat logs and notes belong to, whatever their names."""
    analyse: bool
    """Unless this is False, the call returns only when every analysis is done."""
    on_file: Callable[[ImportedFile], object]
    on_progress: OnProgress


class Adding(Opened):
    def add(self, *paths: AnyPath, **how: Unpack[Importing]) -> Rows[ImportedFile]:
        """Import files, folders or zips. A file that fails is reported, and stops no other."""
        return self._import(list(map(Path, paths)), self._options(how), how)

    @contextmanager
    def receiving(self, files: Sequence[tuple[str, bytes | memoryview]]) -> Iterator[Path]:
        """A folder that holds these names and contents for `add_upload`, and then goes."""
        from meetscope.importing.discovery import save_drop

        with self._store.folder.scratch() as folder:
            save_drop(files, folder)
            yield folder

    def add_upload(self, folder: AnyPath, **how: Unpack[Importing]) -> Rows[ImportedFile]:
        """Import a folder that will not last, as a group of its own. Recordings are copied in."""
        return self._import([Path(folder)], replace(self._options(how), is_upload=True), how)

    def watch(self, *paths: AnyPath, **how: Unpack[Importing]) -> NoReturn:
        """Import whatever appears there, once it has stopped changing, until interrupted."""
        from meetscope.importing.watching import SECONDS_BETWEEN_LOOKS, Watcher

        roots = [Path(path).expanduser() for path in paths]
        if missing := [root for root in roots if not root.exists()]:
            raise MeetscopeError(f"There is nothing to watch at {missing[0]}.")
        watcher = Watcher(roots, self._store)
        options = replace(self._options(how), is_ready=watcher.is_settled)
        while True:
            if settled := watcher.look():
                self._import(roots, replace(options, only=frozenset(settled)), how)
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def fetch(
        self, corpus: CorpusName | str, *names: str, audio: bool = False, **how: Unpack[Importing]
    ) -> Rows[ImportedFile]:
        """Download and import the named meetings of a public corpus, or all of them."""
        from meetscope.importing import fetching

        # Beside the archive and not in a cache, since meetings refer to these recordings.
        home = self._store.folder.path
        downloads, on_progress = (
            home.with_name(f"{home.name}-downloads"),
            how.get("on_progress", ignore),
        )
        source = fetching.CORPORA[CorpusName(corpus)]
        paths, missing = fetching.fetch(
            source, names, downloads, audio=audio, on_progress=on_progress
        )
        reports = self.add(*paths, **how)
        for report in missing:
            reports.append(report)
            how.get("on_file", ignore)(report)
        return reports

    @repairing
    def analyse(self, on_progress: OnProgress = ignore) -> None:
        """Finish whatever is outstanding after edits or an interruption."""
        backlog.work_off(self._indexed, on_progress)

    @repairing
    def unfinished(self) -> list[str]:
        """The ids of the meetings on which `analyse` has work to do."""
        waiting = [*backlog.unfinished(self._indexed), *backlog.unencoded(self._indexed)]
        return list(dict.fromkeys(entry.id for entry in waiting))

    @staticmethod
    def can_transcribe() -> bool:
        """Whether the `speech` extra is installed."""
        from meetscope.importing.transcribing import can_transcribe

        return can_transcribe()

    @staticmethod
    def read_glossary(
        file: AnyPath | bytes, on_problem: Callable[[str], object] = ignore
    ) -> list[tuple[str, str]]:
        """The pairs in a file of two columns, for `edit_glossary`. Each unused line is a problem."""
        from meetscope.meeting.readers.glossary import read_glossary
        from meetscope.meeting.readers.source import Source

        name = "The file" if isinstance(file, bytes) else str(file)
        try:
            glossary = read_glossary(
                Source(Path("glossary.csv"), file)
                if isinstance(file, bytes)
                else Source.load(Path(file))
            )
        except BadFileError as error:
            raise MeetscopeError(f"{name}: {error}.") from error
        for problem in glossary.problems:
            on_problem(f"{name}: {problem}.")
        return glossary.pairs

    def _options(self, how: Importing) -> "Options":
        from meetscope.importing.run import Options
        from meetscope.importing.transcribing import SpeechOptions

        if unknown := how.keys() - Importing.__annotations__.keys():
            raise TypeError(f"An import has no option called {unknown.pop()!r}.")
        into, saved_in = how.get("into"), how.get("saved_in")
        device = how.get("device") or os.environ.get(_DEVICE_VARIABLE) or Device.AUTO
        if device not in list(Device):
            raise MeetscopeError(f"There is no device {device!r}. Use {', '.join(Device)}.")
        speech = SpeechOptions(
            model=how.get("model"),
            language=how.get("language"),
            speakers=how.get("speakers"),
            device=Device(device),
            saved_in=Path(saved_in) if saved_in else None,
        )
        return Options(
            into=self._entry(into) if into else None,
            speech=speech,
            on_progress=how.get("on_progress", ignore),
        )

    def _import(self, paths: list[Path], options: "Options", how: Importing) -> Rows[ImportedFile]:
        from meetscope.importing import spreading
        from meetscope.importing.importer import import_paths

        reports = Rows(ImportedFile)
        with spreading.workers_at(how.get("scheduler"), options.on_progress) as workers:
            for report in import_paths(self._indexed, paths, replace(options, workers=workers)):
                reports.append(report)
                how.get("on_file", ignore)(report)
            if how.get("scheduler"):
                spreading.encode(self._indexed, workers, options.on_progress)
        if how.get("analyse", True):
            self.analyse(options.on_progress)
        return reports
