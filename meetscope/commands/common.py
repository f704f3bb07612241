"""What all commands share: the archive option, and the two output streams."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from meetscope.indexing.archive import Archive

ArchiveOption = Annotated[
    Path | None,
    typer.Option(
        "--archive",
        metavar="DIR",
        help="The archive. Else MEETSCOPE_ARCHIVE, else your data folder.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MeetingArgument = Annotated[str, typer.Argument(metavar="ID", help="A meeting's id, or its title.")]


def open_archive(folder: Path | None) -> "Archive":
    from meetscope.indexing.archive import Archive
    from meetscope.storage.location import archive_folder

    return Archive(archive_folder(folder))


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def tell(message: str) -> None:
    """To standard error. A file's name must not be able to steer the terminal."""
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", message), file=sys.stderr, flush=True)
