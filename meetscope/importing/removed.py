"""Keeping a removed meeting out when its files turn up again, unless someone asks for it back."""

from meetscope.errors import UnrelatedFileError
from meetscope.importing.discovery import Found
from meetscope.importing.sameness import same_start
from meetscope.meeting.record import Meeting
from meetscope.storage.files import Place
from meetscope.storage.store import Store
from meetscope.storage.tombstones import Tombstones


class RemovedError(UnrelatedFileError):
    def __init__(self) -> None:
        super().__init__("removed earlier; import this file on its own to bring it back")


def keep_out(store: Store, found: Found, digest: str) -> None:
    """A file that a removed meeting had, wherever it lies now."""
    _refuse_or_bring_back(store, found, Tombstones(store.db).naming(digest))


def keep_out_changed(
    store: Store, found: Found, place: Place, date: str | None, new: Meeting
) -> None:
    """A transcript with a removed meeting's talk. Under its old name, a little of that is enough."""
    matching = [
        id_
        for id_, tombstone in Tombstones(store.db).all().items()
        if tombstone.passages
        and same_start(tombstone.day, date)
        and tombstone.share_said_in(new) >= (0.2 if tombstone.has_namesake(place) else 0.8)
    ]
    _refuse_or_bring_back(store, found, matching)


def had_namesake(store: Store, found: Found) -> bool:
    """Whether a removed meeting's transcript lay beside this file, with its name."""
    return any(one.has_namesake(found.place) for one in Tombstones(store.db).all().values())


def _refuse_or_bring_back(store: Store, found: Found, tombstones: list[int]) -> None:
    if tombstones and not found.is_asked_for:
        raise RemovedError
    if tombstones:
        Tombstones(store.db).lift(tombstones)
