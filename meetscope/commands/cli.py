"""The `meetscope` command."""

import atexit
import gc
import io
import logging
import platform
import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated

import typer

from meetscope import MeetscopeError
from meetscope.commands import (
    arranging,
    changing,
    following,
    importing,
    outcomes,
    people,
    reading,
    searching,
    serving,
    training,
)
from meetscope.commands.common import tell

log = logging.getLogger("meetscope")
_VERBOSE = typer.Option("--verbose", help="Log each step. The log holds no talk and no names.")
_COMMANDS: tuple[Callable[..., None], ...] = (
    serving.demo,
    serving.serve,
    serving.mcp,
    importing.import_,
    importing.fetch,
    importing.analyse,
    reading.list_,
    searching.search,
    searching.ask,
    searching.summarise,
    reading.export,
    following.topics,
    following.timeline,
    following.edit_topic,
    following.brief,
    outcomes.outcomes,
    outcomes.prepare,
    outcomes.done,
    outcomes.add_outcome,
    outcomes.edit_outcome,
    people.people,
    changing.edit,
    changing.rename,
    changing.glossary,
    searching.heard,
    changing.history,
    changing.undo,
    arranging.files,
    arranging.detach,
    arranging.move,
    arranging.split,
    arranging.join,
    changing.remove,
    changing.backup,
    training.train,
)


def _logged(command: Callable[..., None]) -> Callable[..., None]:
    """The command with one more option, `--verbose`."""

    @wraps(command)
    def run(*, verbose: bool = False, **options: object) -> None:
        log.addHandler(handler := logging.StreamHandler())
        if verbose:
            from importlib.metadata import version

            handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
            log.setLevel(logging.INFO)
            versions = version("meetscope"), platform.python_version(), platform.platform()
            log.info("%s, in Meetscope %s, Python %s, %s", command.__name__, *versions)
        command(**options)

    own, annotation = signature(command), Annotated[bool, _VERBOSE]
    verbose = Parameter("verbose", Parameter.KEYWORD_ONLY, default=False, annotation=annotation)
    run.__signature__ = own.replace(parameters=[*own.parameters.values(), verbose])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {"verbose": annotation}
    return run


def command_line(asked_for: str = "") -> typer.Typer:
    """Typer reads the options of all that it is given, so it gets only the command asked for."""
    cli = typer.Typer(
        help="Search your past meetings, jump to the moment and hear it. Nothing leaves this machine.",
        callback=lambda: None,  # or a lone command would be run without its name
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    named = {command.__name__.rstrip("_").replace("_", "-"): command for command in _COMMANDS}
    for name in [asked_for] if asked_for in named else named:
        # A query may start with an exclusion, which looks like an option.
        settings = {"ignore_unknown_options": name == "search"}
        cli.command(name, context_settings=settings)(_logged(named[name]))
    return cli


def main() -> None:
    # Loading modules makes many objects and no garbage. Looking for it, then and again at the
    # exit, would be a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Into a file or a pipe, Windows would write its code page, which lacks most letters.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        command_line(*sys.argv[1:2])(prog_name="meetscope")
    except MeetscopeError as error:
        log.info("Stopped by %s, after %s", type(error), type(error.__cause__))
        tell(str(error))
        sys.exit(1)
    except OSError as error:
        tell(f"Stopped: {error}. The archive is intact; put that right and try again.")
        sys.exit(1)
