"""What all commands share: their options, and the two output streams."""

import atexit
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import meetscope
from meetscope.errors import NoArchiveError
from meetscope.results import Edit, OnProgress, Progress

ArchiveOption = Annotated[
    Path | None,
    typer.Option(
        "--archive",
        metavar="DIR",
        help="The archive. Else MEETSCOPE_ARCHIVE, else your data folder.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SeriesOption = Annotated[str, typer.Option(help="Only this series.")]
DateOption = Annotated[str, typer.Option(metavar="DATE")]
MeetingOption = Annotated[str, typer.Option(metavar="ID", help="Only this meeting.")]
MeetingArgument = Annotated[str, typer.Argument(metavar="ID", help="A meeting's id, or its title.")]
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def existing(archive: Path | None) -> "meetscope.Archive":
    """For a command that adds nothing, and so makes no archive.

    A named folder that is not there is a slip. Any other is still to be filled, and reads as empty.
    """
    try:
        return meetscope.Archive(archive, create=False)
    except NoArchiveError as error:
        if archive and not archive.is_dir():
            raise
        tell(str(error))
    empty = tempfile.mkdtemp(prefix="meetscope-")
    atexit.register(shutil.rmtree, empty, ignore_errors=True)
    return meetscope.Archive(empty)


def harmless(text: str) -> str:
    """People's text, and their files' names, must not be able to steer the terminal."""
    return _CONTROLS.sub("?", text)


def say(line: str) -> None:
    typer.echo(harmless(line))


def tell(message: str) -> None:
    """To standard error."""
    print(harmless(message), file=sys.stderr, flush=True)


def tell_of(edit: Edit | None) -> None:
    tell(f"{edit.description}. To take it back: meetscope undo {edit.id}" if edit else "No change.")


def print_json(value: object) -> None:
    import msgspec

    text = _CONTROLS.sub(lambda c: f"\\u{ord(c[0]):04x}", msgspec.json.encode(value).decode())
    sys.stdout.buffer.write(f"{text}\n".encode())
    sys.stdout.buffer.flush()


def print_bytes(data: bytes) -> None:
    """As they are into a file or a pipe, and harmless on a terminal."""
    if sys.stdout.isatty():
        say(data.decode("utf-8-sig").replace("\r\n", "\n").rstrip())
    else:
        sys.stdout.buffer.write(data)


@contextmanager
def showing_progress(as_json: bool = False) -> Iterator[OnProgress]:
    if as_json:
        yield _progress_as_json
        return
    from rich import console, markup, progress

    errors = console.Console(stderr=True)
    with progress.Progress(console=errors, transient=True, disable=not errors.is_terminal) as bars:
        tasks = {}

        def show(step: Progress) -> None:
            if step.task not in tasks:
                tasks[step.task] = bars.add_task(markup.escape(harmless(step.task)))
                if not errors.is_terminal:
                    tell(f"{step.task}…")
            is_going = step.done < step.total
            bars.update(tasks[step.task], completed=step.done, total=step.total, visible=is_going)
            if step.problem:
                tell(step.problem)

        yield show


def _progress_as_json(step: Progress) -> None:
    print_json({"task": step.task, "done": step.done, "total": step.total})
    if step.problem:
        print_json({"problem": step.problem})
