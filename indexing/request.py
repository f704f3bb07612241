"""What is asked of a search, and what comes back."""

from dataclasses import dataclass, field

from meetscope.indexing.hits import Hit
from meetscope.indexing.mode import Mode
from meetscope.indexing.query import Query
from meetscope.storage.catalogue import Selection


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
