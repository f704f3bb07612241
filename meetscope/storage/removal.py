"""Taking a meeting out of the store, with all that speaks of it."""

import shutil
from typing import cast

import msgspec

from meetscope.storage import topics
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import AnyFile, RecordingFile, Version
from meetscope.storage.log import EVERYWHERE, PLACING
from meetscope.storage.store import Store
from meetscope.storage.tombstones import Tombstone, Tombstones, mark_in

_SWEEP_DUE = "sweep due"


def remove(store: Store, entry: Entry) -> None:
    """One transaction. `sweep` then wipes the disk, now or after an interruption."""
    with store.transaction():
        number = store.entry(entry.number).number
        files = store.files.all_of(number)
        meetings = _with_those_joined_to_it(store, number, files)
        # A chat log that was once taken for a meeting must be free to come back as what it is.
        if not all(file.refusal for file in files if isinstance(file, Version)):
            Tombstones(store.db).add(_tombstone(store, files, meetings))
        speakers = _speakers(store, entry)
        moves = _settle_moves(store, meetings, files)
        for file in files:
            store.files.delete(file)
            if isinstance(file, RecordingFile):
                shutil.rmtree(store.folder.derived("unfinished") / file.digest[:16], True)
        store.db.run_many("DELETE FROM meetings WHERE number = ?", zip(meetings))
        topics.forget(store, meetings)
        store.log.erase(meetings, [*moves, *_rules_left_over(store, speakers)])
        ask_for_sweep(store)


def ask_for_sweep(store: Store) -> None:
    store.set_setting(_SWEEP_DUE, True)


def is_sweep_due(store: Store) -> bool:
    return store.setting(_SWEEP_DUE, bool, False)


def sweep(store: Store) -> None:
    """Hold the archive's lock."""
    store.recordings.sweep()
    store.folder.sweep_scratch()
    # Deleted rows are overwritten, but pages that were rearranged earlier can keep copies of them.
    store.db.run("VACUUM")
    store.set_setting(_SWEEP_DUE, False)


def _homes(store: Store) -> dict[str, set[int]]:
    """For each file that was ever moved, every meeting that an undo could take it to."""
    homes: dict[str, set[int]] = {}
    for change in store.log.ever_made(EVERYWHERE, "homes"):
        first = {store.files.get(change.target).origin.meeting}
        homes.setdefault(change.target, first).add(cast(int, change.value))
    return homes


def _with_those_joined_to_it(store: Store, number: int, files: list[AnyFile]) -> set[int]:
    homes = _homes(store)
    earlier = {home for file in files for home in homes.get(file.id, ())}
    return {number} | {home for home in earlier if not store.has(home)}


def _settle_moves(
    store: Store, meetings: set[int], leaving: list[AnyFile]
) -> list[tuple[str, str]]:
    """A file that came from or through these meetings stays where it is now, for good."""
    settled = [id_ for id_, homes in _homes(store).items() if homes & meetings]
    for file in map(store.files.get, set(settled) - {file.id for file in leaving}):
        store.files.save(msgspec.structs.replace(file, origin=store.files.placement(file)))
        store.summarise(store.files.placement(file).meeting)
    return [(field, id_) for id_ in {*settled, *(file.id for file in leaving)} for field in PLACING]


def _tombstone(store: Store, files: list[AnyFile], meetings: set[int]) -> Tombstone:
    versions = [file for file in files if isinstance(file, Version)]
    exports = (
        digest
        for number in meetings
        for digest in store.db.column("SELECT digest FROM exports WHERE meeting = ?", number)
    )
    others = [file for file in files if not isinstance(file, Version)]
    tombstone = Tombstone(
        {*exports, *(version.id for version in versions), *(file.digest for file in others)}
        | {mark_in(place, file.digest) for file in others for place in store.files.places_of(file)}
    )
    for version in versions:
        date = None if version.date_is_guess else version.date
        transcript = store.files.transcript(version.id)
        tombstone = tombstone.knowing(transcript, date, store.files.places_of(version))
    return tombstone


def _speakers(store: Store, entry: Entry) -> set[str]:
    return {*entry.labels, *entry.talk, *store.transcript(entry.number).speakers}


def _rules_left_over(store: Store, speakers: set[str]) -> list[tuple[str, str]]:
    """The archive's rules about people who spoke in no other meeting. A bot is nobody's secret."""
    present = {name for entry in store.catalogue() for name in (*entry.labels, *entry.talk)}
    bots = {label for label, role in store.log.everywhere("roles").items() if role == "bot"}
    return [(field, label) for label in speakers - present - bots for field in ("names", "roles")]
