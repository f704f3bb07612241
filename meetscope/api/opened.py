"""What every verb of an archive starts from."""

import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from platformdirs import user_data_path

from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import MeetingInfo
from meetscope.storage.catalogue import Entry

AnyPath = str | os.PathLike[str]
MeetingName = str | MeetingInfo
"""A meeting's id, a title that only it has, or what `meetings()` gave for it."""
P = ParamSpec("P")
T = TypeVar("T")
O = TypeVar("O", bound="Opened")  # noqa: E741


def default_folder() -> Path:
    return Path(os.environ.get("MEETSCOPE_ARCHIVE") or user_data_path("meetscope", appauthor=False))


class Opened:
    def __init__(self, indexed: IndexedStore) -> None:
        self._indexed, self._store = indexed, indexed.store

    def _entry(self, meeting: MeetingName) -> Entry:
        name = meeting if isinstance(meeting, str) else meeting.id
        return self._indexed.catalogue.find(name)

    def _entries(self, meetings: Iterable[MeetingName] | MeetingName | None) -> list[Entry]:
        """None means all, and none means none."""
        if meetings is None:
            return self._indexed.catalogue.entries
        named = [meetings] if isinstance(meetings, MeetingName) else meetings
        return list(map(self._entry, named))

    def _numbers(self, meetings: Iterable[MeetingName] | MeetingName | None) -> list[int] | None:
        return None if meetings is None else [entry.number for entry in self._entries(meetings)]


def repairing(verb: Callable[Concatenate[O, P], T]) -> Callable[Concatenate[O, P], T]:
    """For a verb that reads caches: one that turns out damaged is made afresh."""

    @wraps(verb)
    def repaired(self: O, /, *arguments: P.args, **options: P.kwargs) -> T:
        return self._indexed.repairing(lambda: verb(self, *arguments, **options))

    return repaired
