"""What became of each file in an import."""

import errno
import logging
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from meetscope.errors import (
    DamagedArchiveError,
    MeetscopeError,
    UnknownLayoutError,
    UnrelatedFileError,
    UnwritableError,
)
from meetscope.importing.discovery import Found, printable
from meetscope.results import ImportedFile
from meetscope.storage.cache import DamagedCacheError
from meetscope.storage.catalogue import Entry

Status = Literal["added", "updated", "unchanged", "skipped", "failed"]
Step = Callable[[], Iterable[ImportedFile]]
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EROFS, errno.EDQUOT)
log = logging.getLogger(__name__)


def report(found: Found, status: Status, detail: str, entry: Entry | None = None) -> ImportedFile:
    """With an entry, `detail` leads up to its title."""
    detail = f"{detail} “{entry.title}”".strip() if entry else detail
    return ImportedFile(printable(found.as_seen), status, detail, entry.id if entry else None)


def guarded(found: Found, step: Step) -> Iterator[ImportedFile]:
    """Whatever is wrong with one file is reported, and stops no other. The archive's trouble does."""
    status: Status = "failed"
    try:
        yield from step()
        return
    except (UnwritableError, DamagedArchiveError, DamagedCacheError):
        raise
    except MeetscopeError as error:
        is_surprise = found.was_named and isinstance(error, UnknownLayoutError)
        status = "skipped" if isinstance(error, UnrelatedFileError) and not is_surprise else status
        cause = str(error)
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise UnwritableError(error.strerror) from error
        cause = error.strerror or "it cannot be read"
    except Exception as error:
        # The error's own message may quote the file, so only its kind and place are logged.
        log.info("%s in\n%s", type(error), "".join(traceback.format_tb(error.__traceback__)))
        cause = f"reading it went wrong ({type(error).__name__}); --verbose shows where"
    if not found.is_bystander:
        yield report(found, status, cause)
