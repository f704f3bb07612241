"""`import`, `fetch` and `analyse`."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import meetscope
from meetscope.choices import CorpusName, Device
from meetscope.commands.common import ArchiveOption, existing, print_json, showing_progress, tell
from meetscope.results import ImportedFile

EventsOption = Annotated[
    bool, typer.Option("--json", help="Print each result and step as a line of JSON.")
]
_MOST_SKIPS_SHOWN = 5


def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.")],
    archive: ArchiveOption = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep importing whatever appears there.")
    ] = False,
    into: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Give recordings, chat and notes to this meeting."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="For recordings: a Whisper size, hub name or folder.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="Of the recordings, as en or de. Else detected.")
    ] = None,
    speakers: Annotated[
        int | None, typer.Option(min=1, help="In each recording. Else counted.")
    ] = None,
    device: Annotated[
        Device | None, typer.Option(help="For recordings. Else a graphics card, if one works.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Transcribe and encode on your own Dask cluster."),
    ] = None,
    as_json: EventsOption = False,
) -> None:
    """Add transcripts and recordings, with the chat logs and notes beside them."""
    opened = meetscope.Archive(archive)
    how: dict[str, Any] = {"into": into, "model": model, "language": language, "speakers": speakers}
    how |= {"device": device, "scheduler": scheduler}
    if watch:
        tell("Watching. Press Ctrl+C to stop.")
        with showing_progress(as_json) as show:
            opened.watch(
                *paths, on_file=print_json if as_json else _Teller(), on_progress=show, **how
            )
    _import(opened, partial(opened.add, *paths, **how), as_json)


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
    opened = meetscope.Archive(archive)
    _import(opened, partial(opened.fetch, corpus, *meetings or (), audio=audio), as_json=False)


def analyse(archive: ArchiveOption = None, as_json: EventsOption = False) -> None:
    """Finish whatever indexing and analysis is outstanding. Importing does this too."""
    with showing_progress(as_json) as show:
        existing(archive).analyse(show)


def _import(
    archive: "meetscope.Archive", add: Callable[..., list[ImportedFile]], as_json: bool
) -> None:
    teller = _Teller()
    with showing_progress(as_json) as show:
        reports = add(analyse=False, on_file=print_json if as_json else teller, on_progress=show)
        statuses = Counter(report.status for report in reports)
        if not as_json:
            teller.tell_the_rest()
            tally = ", ".join(f"{count} {status}" for status, count in statuses.items())
            tell(f"{tally or 'No files there'}. {len(archive)} meetings are searchable.")
            _tell_of_suggestions(archive)
        archive.analyse(show)
    raise typer.Exit(1 if statuses["failed"] else 0)


def _tell_of_suggestions(archive: "meetscope.Archive") -> None:
    if pairs := archive.views.likely_duplicates():
        kept, other = pairs[0]
        more = f", among {len(pairs)} such pairs" if pairs[1:] else ""
        tell(f"“{other}” may be “{kept}”{more}. The Meetings page offers to merge them.")
    if phantoms := archive.phantoms():
        tell(
            f"Meetings made of files that are not transcripts: {len(phantoms)}. "
            "The Meetings page offers to remove them."
        )


class _Teller:
    """Tells what became of each file, but not of a hundred that were skipped for one reason."""

    def __init__(self) -> None:
        self._skips: Counter[str] = Counter()

    def __call__(self, report: ImportedFile) -> None:
        if report.status == "skipped":
            self._skips[report.detail] += 1
        if report.status != "unchanged" and self._skips[report.detail] <= _MOST_SKIPS_SHOWN:
            tell(f"{report.status:<8} {report.file}: {report.detail}")
        for warning in report.warning.splitlines():
            tell(f"warning  {report.file}: {warning}")

    def tell_the_rest(self) -> None:
        for reason, count in self._skips.items():
            if count > _MOST_SKIPS_SHOWN:
                tell(f"skipped  {count - _MOST_SKIPS_SHOWN} more: {reason}")
