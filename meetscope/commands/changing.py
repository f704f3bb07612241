"""`edit`, `rename`, `remove` and `glossary`."""

from pathlib import Path
from typing import Annotated

import typer

from meetscope.commands.common import ArchiveOption, MeetingArgument, open_archive, tell
from meetscope.errors import BadFileError, MeetscopeError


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
    shift: Annotated[float | None, typer.Option(help="Seconds to move the transcript by.")] = None,
    trim: Annotated[
        tuple[str, str] | None, typer.Option(metavar="FROM TO", help="Keep only this part.")
    ] = None,
) -> None:
    """Change a meeting's details. The files that it came from stay as they are."""
    from meetscope.importing import editing
    from meetscope.times import parse_time

    opened = open_archive(archive)
    store, number = opened.store, opened.catalogue.find(meeting).number
    with store.transaction():
        editing.set_details(
            store, number, title=title, date=date, series=series, url=url, url_offset=url_offset
        )
        if recording:
            editing.relink(store, number, recording)
        if shift is not None:
            editing.shift_transcript(store, number, shift)
        if trim:
            editing.trim(store, number, (parse_time(trim[0]), parse_time(trim[1])))
    opened.update_index()


def rename(
    old: str,
    new: Annotated[str, typer.Argument(help="A name that is already there merges the two.")],
    meeting: Annotated[str, typer.Option(metavar="ID", help="Else in the whole archive.")] = "",
    archive: ArchiveOption = None,
) -> None:
    """Rename a speaker."""
    from meetscope.importing import editing

    opened = open_archive(archive)
    if meeting:
        editing.rename_speaker(opened.store, opened.catalogue.find(meeting).number, old, new)
    else:
        tell(f"Renamed in {editing.rename_everywhere(opened.store, old, new)} meetings.")
    opened.update_index()


def remove(meeting: MeetingArgument, archive: ArchiveOption = None) -> None:
    """Remove a meeting, its edits and every trace of its words. Your own files stay."""
    opened = open_archive(archive)
    entry = opened.catalogue.find(meeting)
    opened.remove(entry)
    tell(f"Removed “{entry.title}”.")


def glossary(
    file: Annotated[
        Path | None, typer.Argument(help="Two columns: a term, and what it is misheard as.")
    ] = None,
    archive: ArchiveOption = None,
) -> None:
    """Add to the glossary that widens searches, or print it."""
    from meetscope.meeting.readers.glossary import read_glossary
    from meetscope.meeting.readers.source import Source

    opened = open_archive(archive)
    try:
        if file:
            opened.glossary = [*opened.glossary, *read_glossary(Source.load(file))]
    except BadFileError as error:
        raise MeetscopeError(f"{file}: {error}.") from error
    for term, other in opened.glossary:
        typer.echo(f"{term}\t{other}")
