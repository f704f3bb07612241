"""What the archive offers to tidy: names that may be one person's, and meetings that are none."""

from collections import Counter, defaultdict
from pathlib import Path

from meetscope.meeting.names import likely_the_same
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import RecordingFile, Version, digest_of
from meetscope.storage.log import EVERYWHERE, Change
from meetscope.storage.store import Store


def likely_duplicates(store: Store) -> list[tuple[str, str]]:
    """The fuller name first. A first name that several people have comes last."""
    dismissed = store.log.everywhere("dismissed")
    pairs = [p for p in likely_the_same(store.catalogue().people) if _mark(*p) not in dismissed]
    bearers = Counter(other for _, other in pairs)
    return sorted(pairs, key=lambda pair: bearers[pair[1]] > 1)


def phantoms(store: Store) -> list[tuple[Entry, str]]:
    """Meetings that an earlier release made of files that are no transcripts, each with the reason.

    Not one that holds an uploaded recording, which may be the only copy.
    """
    refusals = defaultdict(list)
    for version in store.files.every(Version):
        if version.refusal:
            refusals[store.files.placement(version).meeting].append(version.refusal)
    dismissed = store.log.everywhere("dismissed")
    return [
        (entry, refusals[entry.number][0])
        for entry in store.catalogue()
        if entry.number in refusals
        and _mark(entry.id) not in dismissed
        and all(version.refusal for version in store.files.of(entry.number, Version))
        and all(
            Path(f.media.path).is_absolute() for f in store.files.of(entry.number, RecordingFile)
        )
    ]


def keep_apart(store: Store, one: str, other: str) -> int | None:
    change = Change(EVERYWHERE, "dismissed", _mark(one, other), True)
    return store.edit("Kept two names apart", [change])


def keep(store: Store, entries: list[Entry]) -> int | None:
    changes = [Change(EVERYWHERE, "dismissed", _mark(entry.id), True) for entry in entries]
    return store.edit("Kept meetings whose files no longer read as transcripts", changes)


def _mark(*subjects: str) -> str:
    """A digest, so that no name outlasts the removal of its meetings."""
    return digest_of("\n".join(sorted(subjects)).encode())[:16]
