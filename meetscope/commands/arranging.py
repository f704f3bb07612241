"""`files`, `detach`, `move`, `split` and `join`: putting right what an import paired wrongly."""

from typing import Annotated

import typer

from meetscope.commands.common import (
    ArchiveOption,
    JsonOption,
    MeetingArgument,
    existing,
    print_json,
    say,
    tell_of,
)

FileArgument = Annotated[str, typer.Argument(metavar="FILE", help="Its id, as `files` shows it.")]


def files(
    meeting: MeetingArgument, archive: ArchiveOption = None, as_json: JsonOption = False
) -> None:
    """List a meeting's transcripts, recordings, chat logs and notes."""
    found = existing(archive).files(meeting)
    if as_json:
        return print_json(found)
    for file in found:
        remark = f" ({file.remark})" if file.remark else ""
        say(f"{file.id}  {file.kind:<10}  {file.state:<8}  {file.path}{remark}")
    return None


def detach(file: FileArgument, archive: ArchiveOption = None) -> None:
    """Take a file out of search, playback and exports. No import attaches it again."""
    tell_of(existing(archive).detach(file))


def move(file: FileArgument, meeting: MeetingArgument, archive: ArchiveOption = None) -> None:
    """Give a recording, a chat log or notes to a meeting."""
    tell_of(existing(archive).move(file, meeting))


def split(file: FileArgument, archive: ArchiveOption = None) -> None:
    """Make one version of a transcript a meeting of its own."""
    tell_of(existing(archive).split(file))


def join(
    meeting: MeetingArgument,
    other: Annotated[str, typer.Argument(help="The meeting that becomes a version of it.")],
    archive: ArchiveOption = None,
) -> None:
    """Make two meetings one, with both transcripts as its versions."""
    tell_of(existing(archive).join(meeting, other))
