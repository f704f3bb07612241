"""Errors meant for people, and the limits on input."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Each limit is well above real use, such as a 12-hour meeting of 300 people.
MAX_HOURS = 24
MAX_SPEAKERS = 1000
MAX_WORDS = 1_000_000
MAX_TRANSCRIPT_BYTES = 100 * 2**20
MAX_JSON_DEPTH = 64
MAX_UNPACKED_BYTES = 100 * 2**30
MAX_UNPACKED_FILES = 100_000
READ_ONLY = "the archive can be read here, but not written"


class MeetscopeError(Exception):
    """Something the user can put right. The message says what, and needs no traceback."""


class NoArchiveError(MeetscopeError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"There is no archive in {folder}. `meetscope import FOLDER` makes one.")


class ConflictError(MeetscopeError):
    """Someone else changed the same thing since it was read. Nothing was saved."""


class UnwritableError(MeetscopeError):
    """A full disk, say, or a read-only one."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"Stopped: {cause}. The archive is intact; put that right and try again.")


class DamagedArchiveError(MeetscopeError):
    def __init__(self, store: object) -> None:
        super().__init__(
            f"{store} is damaged or has been emptied, and was left as it is. "
            "Put it back from a backup, or import your files into a new archive."
        )


class BadFileError(MeetscopeError):
    """A file that should hold a meeting, but cannot be read as one."""


class UnrelatedFileError(MeetscopeError):
    """A file with nothing to import. It is skipped, with this reason."""


class UnknownLayoutError(UnrelatedFileError):
    """A file that nothing recognises: skipped in a folder, but a failure if it was named."""


class MissingExtraError(MeetscopeError):
    pass


def how_to_install(extra: str) -> str:
    return f"run this in Meetscope's folder and environment: pip install '.[{extra}]'"


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs {error.name}. To get it, {how_to_install(extra)}"
        ) from error
