"""`list` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from meetscope import MeetscopeError
from meetscope.choices import Format
from meetscope.commands.common import (
    ArchiveOption,
    JsonOption,
    MeetingArgument,
    SeriesOption,
    existing,
    print_json,
    say,
    tell,
)
from meetscope.times import clock_text, local_time, parse_time


def list_(
    archive: ArchiveOption = None, as_json: JsonOption = False, series: SeriesOption = ""
) -> None:
    """List the meetings, oldest first."""
    meetings = existing(archive).meetings(series=series)
    if as_json:
        return print_json(meetings)
    for one in meetings:
        day, guess = local_time(one.date).date(), "?" if one.date_is_guess else " "
        say(f"{one.id}  {day}{guess} {clock_text(one.duration):>8}  {one.title}")
    return None if meetings else tell("No meetings. Add some with `meetscope import FOLDER`.")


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
    start: Annotated[str, typer.Option(metavar="TIME", help="Of a stretch, as 12:30.")] = "",
    end: Annotated[str, typer.Option(metavar="TIME")] = "",
    bookmarks: Annotated[
        bool,
        typer.Option("--bookmarks", help="With your bookmarks and their notes, in md or json."),
    ] = False,
) -> None:
    """Write a meeting as data, captions, notes, a page that plays offline, or a clip."""
    if not output and format_ in (Format.AUDIO, Format.VIDEO) and sys.stdout.isatty():
        raise MeetscopeError("Name a file for the clip with --output.")
    data = existing(archive).export(
        meeting,
        format_,
        output=output,
        start=parse_time(start) if start else None,
        end=parse_time(end) if end else None,
        highlights=highlights,
        bookmarks=bookmarks,
    )
    if not output:
        sys.stdout.buffer.write(data)
