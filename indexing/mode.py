"""The two ways to search. Apart from the rest, so that `--help` need not load it."""

from enum import StrEnum


class Mode(StrEnum):
    HYBRID = "hybrid"
    KEYWORD = "keyword"
