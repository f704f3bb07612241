"""The time that calls take."""

import time
from collections.abc import Callable, Iterable


def timed(action: Callable[[], object]) -> float:
    """In milliseconds."""
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def each_timed(action: Callable[[str], object], texts: Iterable[str]) -> list[float]:
    return [timed(lambda text=text: action(text)) for text in texts]
