"""Where slow, self-contained pieces of work are done. By default that is here and now."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
Kept = TypeVar("Kept")


def finished(result: T) -> Future[T]:
    future = Future[T]()
    future.set_result(result)
    return future


class Workers:
    @property
    def room(self) -> int:
        """How many pieces of work may be under way at once."""
        return 1

    def start(self, work: Callable[[], T], keep: Callable[[T], Kept]) -> Future[Kept]:
        """Waits for room. `work` may run on another machine, and `keep` then runs on this one."""
        return finished(keep(work()))

    def run(self, work: Callable[[], T]) -> T:
        return self.start(work, lambda result: result).result()
