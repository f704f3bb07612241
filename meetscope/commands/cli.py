"""The `meetscope` command."""

import sys

import typer

from meetscope.commands import changing, importing, reading, serving, training
from meetscope.commands.common import tell
from meetscope.errors import MeetscopeError
from meetscope.storage.database import StorageError

cli = typer.Typer(
    help="Search your past meetings, jump to the moment and hear it. Nothing leaves this machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serving.demo,
    serving.serve,
    importing.import_,
    importing.fetch,
    importing.analyse,
    reading.list_,
    reading.export,
    changing.edit,
    changing.rename,
    changing.remove,
    changing.glossary,
    training.train,
):
    cli.command(command.__name__.rstrip("_"))(command)
# A query may start with an exclusion, which looks like an option.
cli.command(context_settings={"ignore_unknown_options": True})(reading.search)


def main() -> None:
    try:
        cli(prog_name="meetscope")
    except MeetscopeError as error:
        tell(str(error))
        sys.exit(1)
    except (OSError, StorageError) as error:
        tell(f"Stopped: {error}. The archive is intact; put that right and run the command again.")
        sys.exit(1)
