"""Keeping a removed meeting out when its files turn up again, unless someone asks for it back."""

from meetscope.errors import UnrelatedFileError
from meetscope.importing.discovery import Found
from meetscope.importing.sameness import same_start
from meetscope.meeting.record import Meeting
from meetscope.storage.files import Place
from meetscope.storage.store import Store
from meetscope.storage.tombstones import Tombstones, mark_in, passages_in

_SHARE_UNDER_ITS_NAME, _SHARE_ANYWHERE = 0.2, 0.8


class RemovedError(UnrelatedFileError):
    def __init__(self) -> None:
        super().__init__("removed earlier; import its meeting on its own to bring it back")


def keep_out(store: Store, found: Found, mark: str, *, has_owner: bool = False) -> None:
    """A file that a removed meeting had. Asked for, it is let in, but brings no meeting back.

    A copy of it that goes with a meeting in another folder is that meeting's.
    """
    is_removed = Tombstones(store.db).naming(mark_in(found.place, mark) if has_owner else mark)
    if is_removed and not found.is_asked_for and not store.files.at(found.place):
        raise RemovedError


def keep_out_transcript(
    store: Store, found: Found, place: Place, id_: str, date: str | None, transcript: Meeting
) -> None:
    """The very transcript that a removed meeting had, which teaches its tombstone this place."""
    tombstones = Tombstones(store.db)
    known = tombstones.naming(id_)
    for number in known:
        tombstone = tombstones.all()[number]
        if (wiser := tombstone.knowing(transcript, date, [place])) != tombstone:
            tombstones.update(number, wiser)
    _refuse_or_bring_back(store, found, known)


def keep_out_changed(
    store: Store, found: Found, place: Place, date: str | None, new: Meeting
) -> None:
    """A transcript with a removed meeting's talk. Under its old name, a little of that is enough."""
    tombstones = Tombstones(store.db).all()
    said = passages_in(new) if tombstones else set()
    matching = []
    for id_, tombstone in tombstones.items():
        enough = _SHARE_UNDER_ITS_NAME if tombstone.has_namesake(place) else _SHARE_ANYWHERE
        if same_start(tombstone.day, date) and tombstone.share_among(said) >= enough:
            matching.append(id_)
    _refuse_or_bring_back(store, found, matching)


def had_namesake(store: Store, found: Found) -> bool:
    """Whether a removed meeting's transcript lay beside this file, with its name."""
    return any(one.has_namesake(found.place) for one in Tombstones(store.db).all().values())


def _refuse_or_bring_back(store: Store, found: Found, tombstones: list[int]) -> None:
    if tombstones and not found.is_asked_for:
        raise RemovedError
    Tombstones(store.db).lift(tombstones)
