"""Where archives live."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

ARCHIVE_VARIABLE = "MEETSCOPE_ARCHIVE"


def archive_folder(given: Path | None = None) -> Path:
    return given or Path(
        os.environ.get(ARCHIVE_VARIABLE) or user_data_path("meetscope", appauthor=False)
    )


def sample_folder() -> Path:
    return user_cache_path("meetscope", appauthor=False) / "sample"


def downloads_folder(archive: Path) -> Path:
    """Beside the user's data and not in a cache, since meetings refer to these recordings."""
    return archive.with_name(f"{archive.name}-downloads")
