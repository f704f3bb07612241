"""What became of each file in an import."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from meetscope.errors import BadFileError, UnknownLayoutError, UnrelatedFileError
from meetscope.importing.discovery import Found, printable
from meetscope.language.models import ModelUnavailableError
from meetscope.storage.catalogue import Entry

Status = Literal["added", "updated", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class Outcome:
    file: str
    status: Status
    detail: str
    meeting: str | None = None


Step = Callable[[], Iterable[Outcome]]


def outcome(found: Found, status: Status, detail: str, entry: Entry | None = None) -> Outcome:
    """With an entry, `detail` leads up to its title."""
    detail = f"{detail} “{entry.title}”".strip() if entry else detail
    return Outcome(printable(found.shown), status, detail, entry.id if entry else None)


def guarded(found: Found, step: Step) -> Iterator[Outcome]:
    """One file's trouble is reported, and stops no other."""
    try:
        yield from step()
    except (
        UnrelatedFileError,
        BadFileError,
        ModelUnavailableError,
        FileNotFoundError,
        PermissionError,
    ) as error:
        is_surprise = found.was_named and isinstance(error, UnknownLayoutError)
        is_skipped = isinstance(error, UnrelatedFileError) and not is_surprise
        cause = error.strerror if isinstance(error, OSError) else str(error)
        if not found.is_bystander:
            yield outcome(found, "skipped" if is_skipped else "failed", cause or "")
