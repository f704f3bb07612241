"""`import`, `fetch` and `analyse`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meetscope.commands.common import ArchiveOption, open_archive, print_json, tell

if TYPE_CHECKING:
    from meetscope.importing.importer import Options
    from meetscope.indexing.archive import Archive

EventsOption = Annotated[
    bool, typer.Option("--json", help="Print each result and step as a line of JSON.")
]
Report = Callable[[str, int, int], None]
_MOST_SKIPS_SHOWN = 5


class CorpusName(StrEnum):
    ICSI = "icsi"
    AMI = "ami"


def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.")],
    archive: ArchiveOption = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep importing whatever appears there.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="For recordings: a Whisper hub name or folder.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="Of the recordings, as en or de. Else detected.")
    ] = None,
    speakers: Annotated[
        int | None, typer.Option(min=1, help="In each recording. Else counted.")
    ] = None,
    uploaded: Annotated[bool, typer.Option("--uploaded", hidden=True)] = False,
    as_json: EventsOption = False,
) -> None:
    """Add transcripts and recordings, with the chat logs and notes beside them."""
    from meetscope.importing.importer import Options
    from meetscope.importing.transcribing import SpeechOptions

    opened = open_archive(archive)
    options = Options(are_uploads=uploaded, speech=SpeechOptions(model, language, speakers))
    if watch:
        _watch(opened, paths, options, as_json)
    raise typer.Exit(0 if _import(opened, paths, options, as_json) else 1)


def fetch(
    corpus: CorpusName,
    meetings: Annotated[
        list[str] | None, typer.Argument(metavar="[MEETING]...", help="Else all of them.")
    ] = None,
    audio: Annotated[
        bool, typer.Option("--audio", help="With the sound, about 110 MB an hour.")
    ] = False,
    archive: ArchiveOption = None,
) -> None:
    """Download and import real meetings from a public corpus."""
    from meetscope.importing import fetching
    from meetscope.importing.importer import Options
    from meetscope.storage.location import downloads_folder

    opened = open_archive(archive)
    with _progress(as_json=False) as report:
        downloads = downloads_folder(opened.folder)
        paths = fetching.fetch(
            fetching.CORPORA[corpus], meetings or [], downloads, audio=audio, on_progress=report
        )
    raise typer.Exit(0 if _import(opened, paths, Options(), as_json=False) else 1)


def analyse(archive: ArchiveOption = None, as_json: EventsOption = False) -> None:
    """Finish whatever indexing and analysis is outstanding. Importing does this too."""
    with _progress(as_json) as report:
        _analyse(open_archive(archive), report, as_json)


def _import(
    archive: "Archive",
    paths: Sequence[Path],
    options: "Options",
    as_json: bool,
    *,
    is_quiet: bool = False,
) -> bool:
    """False if a file failed."""
    from meetscope.importing.importer import import_paths

    statuses: Counter[str] = Counter()
    skips: Counter[str] = Counter()
    with _progress(as_json) as report:
        for outcome in import_paths(archive, paths, options, report):
            statuses[outcome.status] += 1
            skips[outcome.detail] += outcome.status == "skipped"
            if as_json:
                print_json(asdict(outcome))
            elif outcome.status != "unchanged" and skips[outcome.detail] <= _MOST_SKIPS_SHOWN:
                tell(f"{outcome.status:<8} {outcome.file}: {outcome.detail}")
        for reason, count in skips.items():
            if count > _MOST_SKIPS_SHOWN and not as_json:
                tell(f"skipped  {count - _MOST_SKIPS_SHOWN} more: {reason}")
        if not as_json and not is_quiet:
            tally = ", ".join(f"{count} {status}" for status, count in statuses.items())
            tell(f"{tally or 'No files there'}. {len(archive.catalogue)} meetings are searchable.")
        _analyse(archive, report, as_json)
    return not statuses["failed"]


def _watch(archive: "Archive", paths: Sequence[Path], options: "Options", as_json: bool) -> None:
    from dataclasses import replace

    from meetscope.errors import MeetscopeError
    from meetscope.importing.watching import SECONDS_BETWEEN_LOOKS, Watcher

    if missing := [path for path in paths if not path.exists()]:
        raise MeetscopeError(f"There is nothing to watch at {missing[0]}.")
    watcher = Watcher(paths, archive.folder)
    tell("Watching. Press Ctrl+C to stop.")
    while True:
        if settled := watcher.look():
            chosen = replace(options, only=frozenset(settled), is_ready=watcher.is_settled)
            _import(archive, paths, chosen, as_json, is_quiet=True)
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _analyse(archive: "Archive", report: Report, as_json: bool) -> None:
    for step in archive.analyse():
        report(step.task, step.done, step.total)
        if step.problem and as_json:
            print_json({"problem": step.problem})
        elif step.problem:
            tell(step.problem)


@contextmanager
def _progress(as_json: bool) -> Iterator[Report]:
    if as_json:
        yield lambda task, done, total: print_json({"task": task, "done": done, "total": total})
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks = {}

        def report(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(escape(task))
                if not console.is_terminal:
                    tell(f"{task}…")
            bars.update(tasks[task], completed=done, total=total, visible=done < total)

        yield report
