"""Edits to who is who: names, merges and roles, in one meeting or as a rule for all."""

from collections.abc import Iterator

from meetscope.errors import MeetscopeError
from meetscope.meeting.assemble import tidy
from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.storage.log import EVERYWHERE, Change, Role
from meetscope.storage.overlay import TYPED
from meetscope.storage.store import Store


def rename(store: Store, old: str, new: str, entry: Entry | None) -> int | None:
    """A name that is already there merges the two, and its bearer's role holds for both."""
    if not (new := tidy(new)):
        raise MeetscopeError("A speaker needs a name.")
    changes = list(_assigned(store, old, "names", new, entry))
    # `Speaker 1` of another meeting is someone else.
    in_reach = [entry] if entry and (new in entry.talk or is_anonymous(new)) else store.catalogue()
    bearer = next((one for one in in_reach if new in one.talk), None)
    if bearer:
        changes += _assigned(store, old, "roles", bearer.roles.get(new, "person"), entry)
    description = f"Merged “{old}” into “{new}”" if bearer else f"Renamed “{old}” to “{new}”"
    return store.edit(description + _scope(entry), changes) if new != old else None


def set_role(store: Store, name: str, role: Role, entry: Entry | None) -> int | None:
    changes = list(_assigned(store, name, "roles", role, entry))
    return store.edit(f"Marked “{name}” as a {role}{_scope(entry)}", changes)


def _assigned(
    store: Store, name: str, field: str, value: str, entry: Entry | None
) -> Iterator[Change]:
    """The changes that give every label that bears this name the value."""
    if entry is None and is_anonymous(name):
        raise MeetscopeError(
            f"“{name}” may be a different person in each meeting, so change it one meeting at a time."
        )
    bearers = [
        (one.number, label)
        for one in ([entry] if entry else store.catalogue())
        for label, shown in one.labels.items()
        if shown == name
    ]
    if not bearers:
        where = "this meeting" if entry else "the archive"
        raise MeetscopeError(f"Nobody in {where} is called “{name}”, or not any longer.")
    ruled = set() if entry else _labels_ruled(store, name, {label for _, label in bearers})
    yield from (Change(EVERYWHERE, field, label, value) for label in sorted(ruled))
    for number, label in bearers:
        # A meeting's own edits stand above the archive's rules, so they must change as well.
        if label not in ruled or label in getattr(store.log.own(number), field):
            yield Change(number, field, label, value)


def _labels_ruled(store: Store, name: str, bearers: set[str]) -> set[str]:
    """The labels that mean this person in any meeting.

    A name that only an edit has given is not one: after X → Y and Y → X, a real Y is still Y.
    """
    rules = store.log.everywhere("names")
    labels = {label for label, shown in rules.items() if shown == name}
    was_nameless = not labels and all(is_anonymous(x) or x.startswith(TYPED) for x in bearers)
    return labels | {name} if name not in rules and (name in bearers or was_nameless) else labels


def _scope(entry: Entry | None) -> str:
    return "" if entry else " in every meeting"
