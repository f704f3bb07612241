"""`list`, `search` and `export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meetscope.commands.common import (
    ArchiveOption,
    JsonOption,
    MeetingArgument,
    open_archive,
    print_json,
    tell,
)
from meetscope.errors import MeetscopeError
from meetscope.indexing.mode import Mode
from meetscope.sharing.formats import Format

if TYPE_CHECKING:
    from meetscope.indexing.archive import Archive
    from meetscope.indexing.request import Request, Results
    from meetscope.storage.catalogue import Selection

SeriesOption = Annotated[str, typer.Option(help="Only this series.")]
DateOption = Annotated[str, typer.Option(metavar="DATE")]


class Grouping(StrEnum):
    MOMENT = "moment"
    MEETING = "meeting"


def list_(
    archive: ArchiveOption = None, as_json: JsonOption = False, series: SeriesOption = ""
) -> None:
    """List the meetings, oldest first."""
    from meetscope.sharing.record import entry_record
    from meetscope.storage.catalogue import Selection
    from meetscope.times import clock_text

    entries = open_archive(archive).catalogue.select(Selection(series=series))
    if as_json:
        return print_json([entry_record(entry) for entry in entries])
    for entry in entries:
        guess = "?" if entry.date_is_guess else " "
        typer.echo(f"{entry.id}  {entry.day}{guess} {clock_text(entry.duration):>8}  {entry.title}")
    return None if entries else tell("No meetings. Add some with `meetscope import FOLDER`.")


def search(
    query: Annotated[
        str, typer.Argument(help='Words, "phrases" and -exclusions. `-` reads a query a line.')
    ],
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    by: Grouping = Grouping.MOMENT,
    mode: Annotated[Mode, typer.Option(help="`keyword` is plain BM25.")] = Mode.HYBRID,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    speaker: Annotated[str, typer.Option(help="Only what this person said.")] = "",
    meeting: Annotated[str, typer.Option(metavar="ID", help="Only this meeting.")] = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
    hot: Annotated[bool, typer.Option("--hot", help="Only hits in hot spots.")] = False,
) -> None:
    """Find the moments, or the meetings, in which something was discussed."""
    from meetscope.indexing.request import Request
    from meetscope.sharing.record import hit_record

    opened = open_archive(archive)
    selection = _selection(opened, series, meeting, since, until)
    speaker = speaker and opened.catalogue.find_speaker(speaker)
    for text in sys.stdin if query == "-" else [query]:
        request = Request(
            text,
            mode,
            by is Grouping.MEETING,
            limit,
            selection=selection,
            speaker=speaker,
            hot_only=hot,
        )
        results = opened.search(request)
        if as_json:
            print_json([hit_record(hit) for hit in results.hits])
        else:
            _show(opened, request, results)


def export(
    meeting: MeetingArgument,
    archive: ArchiveOption = None,
    format_: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Else as --output ends, else json."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Else standard output.")
    ] = None,
    highlights: Annotated[
        float | None, typer.Option(min=0.1, metavar="MINUTES", help="For html, m4a and mp4.")
    ] = None,
    start: Annotated[str, typer.Option(metavar="TIME", help="Of a clip, as 12:30.")] = "",
    end: Annotated[str, typer.Option(metavar="TIME")] = "",
) -> None:
    """Write a meeting as data, captions, notes, a page that plays offline, or a clip."""
    from meetscope.sharing.export import Export
    from meetscope.sharing.export import export as render
    from meetscope.times import parse_time

    opened = open_archive(archive)
    entry = opened.catalogue.find(meeting)
    ending = output.suffix[1:].lower() if output else ""
    format_ = format_ or (Format(ending) if ending in list(Format) else Format.JSON)
    if not output and format_ in (Format.AUDIO, Format.VIDEO) and sys.stdout.isatty():
        raise MeetscopeError("Name a file for the clip with --output.")
    if output and opened.is_users_own(entry, output):
        raise MeetscopeError(
            f"{output} is this meeting's own transcript or recording. Choose another name."
        )
    span = (
        (parse_time(start or "0"), parse_time(end) if end else entry.duration)
        if start or end
        else None
    )
    data = render(opened, entry, Export(format_, highlights, span))
    if output:
        output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


def _selection(
    archive: "Archive", series: str, meeting: str, since: str, until: str
) -> "Selection":
    from meetscope.storage.catalogue import Selection
    from meetscope.times import local_time, parse_date

    first, last = (local_time(parse_date(text)).date() if text else None for text in (since, until))
    return Selection(
        series, (), first, last, (archive.catalogue.find(meeting).id,) if meeting else ()
    )


def _show(archive: "Archive", request: "Request", results: "Results") -> None:
    from meetscope.times import clock_text

    for clause in results.query.content:
        if clause.is_guess:
            tell(f"Nobody says “{' '.join(clause.words)}”, so words that sound like it count.")
    for hit in results.hits:
        label = (
            f" ({hit.kind})" if hit.kind != "talk" else "" if hit.coverage else " (similar meaning)"
        )
        typer.secho(
            f"{hit.entry.title}, {hit.entry.day}, at {clock_text(hit.start)}{label}", bold=True
        )
        for speaker, text, marks in hit.lines:
            for begin, finish in sorted(dict(marks).items(), reverse=True):
                text = text[:begin] + typer.style(text[begin:finish], fg="yellow") + text[finish:]
            typer.echo(f"  {speaker}: {text}" if speaker else f"  {text}")
    if not results.hits:
        corrections = archive.searching(
            lambda search: search.interpreter.spelling(results.query)
        ).values()
        tell(
            f"Nothing about “{request.text.strip()}”."
            + "".join(f" Did you mean “{word}”?" for word in corrections)
        )
