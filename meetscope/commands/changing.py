"""`edit`, `rename`, `glossary`, `history`, `undo`, `remove` and `backup`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import meetscope
from meetscope.commands.common import (
    ArchiveOption,
    JsonOption,
    MeetingArgument,
    existing,
    print_json,
    say,
    tell,
    tell_of,
)
from meetscope.times import parse_time


def edit(
    meeting: MeetingArgument,
    archive: ArchiveOption = None,
    title: str | None = None,
    date: str | None = None,
    series: str | None = None,
    url: Annotated[str | None, typer.Option(help="Of a recording on the web.")] = None,
    url_offset: Annotated[
        float | None, typer.Option(help="Seconds into it at which the transcript starts.")
    ] = None,
    recording: Annotated[Path | None, typer.Option(help="Where the recording is now.")] = None,
    version: Annotated[
        str | None, typer.Option(metavar="FILE", help="The id of the transcript to use.")
    ] = None,
    shift: Annotated[float | None, typer.Option(help="Seconds to move the transcript by.")] = None,
    trim: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="FROM TO", help='Keep only this part. "" leaves an end open.'),
    ] = None,
) -> None:
    """Change a meeting's details. The files that it came from stay as they are."""
    details: dict[str, Any] = {
        "title": title,
        "date": date,
        "series": series,
        "url": url,
        "url_offset": url_offset,
        "recording": recording,
        "version": version,
        "shift": shift,
        "trim": trim and tuple(parse_time(time) if time else None for time in trim),
    }
    given = {name: value for name, value in details.items() if value is not None}
    tell_of(existing(archive).edit(meeting, **given))


def rename(
    old: str,
    new: Annotated[str, typer.Argument(help="A name that is already there merges the two.")],
    meeting: Annotated[str, typer.Option(metavar="ID", help="Else in the whole archive.")] = "",
    archive: ArchiveOption = None,
) -> None:
    """Rename a speaker."""
    tell_of(existing(archive).rename(old, new, meeting=meeting or None))


def glossary(
    file: Annotated[
        Path | None, typer.Argument(help="Two columns: a term, and what it is misheard as.")
    ] = None,
    archive: ArchiveOption = None,
) -> None:
    """Add to the glossary that widens searches, or print it."""
    opened = meetscope.Archive(archive) if file else existing(archive)
    if file:
        opened.edit_glossary(add=opened.read_glossary(file, on_problem=tell))
    for term, other in opened.glossary():
        say(f"{term}\t{other}")


def history(
    meeting: Annotated[str, typer.Argument(metavar="[ID]", help="Else of the whole archive.")] = "",
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the edits, the latest first."""
    edits = existing(archive).history(meeting or None)
    if as_json:
        return print_json(edits)
    for one in edits:
        undone = " (undone)" if one.is_undone else ""
        say(f"{one.id:>5}  {one.made[:16].replace('T', ' ')}  {one.description}{undone}")
    return None if edits else tell("No edits.")


def undo(
    edit: Annotated[
        int | None, typer.Argument(help="As `history` numbers it. Else the latest.")
    ] = None,
    archive: ArchiveOption = None,
) -> None:
    """Take back one edit. Later edits stay."""
    tell(f"Undone: {existing(archive).undo(edit).description}.")


def remove(meeting: MeetingArgument, archive: ArchiveOption = None) -> None:
    """Remove a meeting, its edits and every trace of its words. Your own files stay."""
    opened = existing(archive)
    removed = opened.meeting(meeting)
    opened.remove(removed)
    tell(f"Removed “{removed.title}”.")


def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    archive: ArchiveOption = None,
) -> None:
    """Copy the archive, even while it is served. The copy opens wherever it is put."""
    opened = meetscope.Archive(archive, create=False)
    opened.backup(folder)
    outside = [
        one
        for one in opened.meetings()
        if one.recording and not Path(one.recording).is_relative_to(opened.folder)
    ]
    tell(f"Backed up. To restore it, open it with --archive {folder}, or move it into place.")
    if outside:
        tell(f"Recordings in your own folders are not copied ({len(outside)} of them).")
