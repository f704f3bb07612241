"""What is asked of a search, and what comes back."""

from dataclasses import dataclass, field

from indexing.catalogue import Selection
from indexing.hits import Hit
from indexing.mode import Mode
from indexing.query import Query


@dataclass(frozen=True)
class Request:
    text: str
    mode: Mode = Mode.HYBRID
    by_meeting: bool = False
    limit: int = 10
    """Of hits, or of meetings if `by_meeting`."""
    hits_per_meeting: int = 1
    selection: Selection = field(default_factory=Selection)
    speaker: str = ""
    hot_only: bool = False


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    """Best first. By meeting, each meeting's hits follow each other."""
