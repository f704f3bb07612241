"""What is asked of a search, and what comes back."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass

from meetscope.choices import Mode, Order
from meetscope.indexing.hits import Hit
from meetscope.indexing.queries.query import Query


@dataclass(frozen=True)
class Request:
    text: str
    _: KW_ONLY
    mode: Mode = Mode.HYBRID
    order: Order = Order.BEST
    by_meeting: bool = False
    limit: int = 10
    """Of hits, or of meetings if `by_meeting`."""
    hits_per_meeting: int = 1
    meetings: Collection[int] | None = None
    """The numbers of those to search. None means all."""
    speaker: str = ""
    hot_only: bool = False


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    """Best first. By meeting, each meeting's hits follow each other."""
    is_ranked: bool = True
    """They are the best, in whatever order, and not the first or last of all the mentions."""
