"""Regular expressions that are compiled when first used.

Every command imports the analyses, and few run them. Compiling their patterns would take 20 ms.
"""

import re
from typing import cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so that it is never asked for again
        return value


def deferred(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a pattern that is used only through its own methods."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))
