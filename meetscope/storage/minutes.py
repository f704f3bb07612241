"""The edits that people make to decisions and actions."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from meetscope.choices import Kind, State
from meetscope.errors import ConflictError, MeetscopeError
from meetscope.meeting.assemble import tidy
from meetscope.meeting.names import folded
from meetscope.storage.catalogue import Entry
from meetscope.storage.editing import shown_line
from meetscope.storage.files import new_id
from meetscope.storage.log import Change, OutcomeEdit, OutcomeState
from meetscope.storage.outcome_overlay import DRIFT, is_quoted, names_in
from meetscope.storage.store import Store
from meetscope.structure.outcomes import Outcome
from meetscope.times import clock_text

ADDED = "a"
"""Starts the id of an outcome that was typed in. The others' ids are times."""
_GONE = "That decision or action is no longer there. Nothing was saved."
_NOUNS = {Kind.DECISION: "a decision", Kind.ACTION: "an action"}


class Details(NamedTuple):
    """What can be changed. There is a text only if someone has worded it."""

    kind: str
    text: str | None
    owner: str | None
    due: str | None
    state: str = State.OPEN


def details_of(outcome: Outcome) -> Details:
    return Details(outcome.kind, outcome.wording, outcome.owner, outcome.due, outcome.state)


def outcome_at(outcomes: list[Outcome], time: float) -> Outcome:
    said = (one for one in outcomes if not one.added_as)
    if not (near := [one for one in said if abs(one.time - time) < DRIFT or is_quoted(one, time)]):
        raise ConflictError(_GONE)
    return min(near, key=lambda one: abs(one.time - time))


def outcome_added_as(outcomes: list[Outcome], id_: str) -> Outcome:
    if not (found := next((one for one in outcomes if one.added_as == id_), None)):
        raise ConflictError(_GONE)
    return found


def mark(store: Store, entry: Entry, line: str, kind: str) -> int | None:
    _, cue = shown_line(store, entry, line)
    if not cue.text:
        raise MeetscopeError("That line has no words to quote.")
    time, end = cue.start - entry.offset, (cue.end or 0) - entry.offset
    edit = OutcomeEdit(time, end, kind=Kind(kind).value)
    if _edits_at(store, entry, time)[-1:] == [edit]:
        return None
    description = f"Marked the line at {clock_text(cue.start)} as {_NOUNS[Kind(kind)]}"
    return store.edit(description, [_change(entry, edit)])


def add(store: Store, entry: Entry, details: Details) -> int | None:
    given = {field: tidy(getattr(details, field)) for field in ("kind", "text", "owner", "due")}
    blank = OutcomeEdit(0, 0, added_as=ADDED + new_id()[:6])
    edit = _setting(store, entry, blank, given, kind := Kind(details.kind))
    return store.edit(f"Added {_NOUNS[kind]}", [_change(entry, edit)])


def change(store: Store, entry: Entry, outcome: Outcome, given: Mapping[str, str]) -> int | None:
    """`given` may hold any of the details. A possible outcome becomes sure."""
    now = details_of(outcome)._asdict()
    if not all(field in now and isinstance(value, str) for field, value in given.items()):
        raise MeetscopeError(f"An outcome's details are {', '.join(now)}, each as text.")
    new = {
        field: tidy(value) for field, value in given.items() if tidy(value) != (now[field] or "")
    }
    if outcome.is_sure and not new:
        return None
    kind = Kind(new.get("kind", outcome.kind))
    edit = _setting(store, entry, _naming(store, entry, outcome), new, kind)
    if list(new) == ["state"]:
        what = "Ticked off" if edit.is_done else "Reopened"
    else:
        what = f"Changed the {' and '.join(new).replace('due', 'due date')} of" if new else "Kept"
    return store.edit(f"{what} {_described(outcome)}", [_change(entry, edit)])


def tick_off(store: Store, actions: Iterable[tuple[Entry, Outcome]]) -> int | None:
    undone = [(entry, one) for entry, one in actions if one.state is not State.DONE]
    changes = []
    for entry, one in undone:
        naming = _naming(store, entry, one)
        changes.append(_change(entry, _setting(store, entry, naming, {"state": "done"}, one.kind)))
    what = _described(undone[0][1]) if len(undone) == 1 else f"{len(undone):,} actions"
    return store.edit(f"Ticked off {what}", changes)


def dismiss(store: Store, entry: Entry, outcome: Outcome) -> int | None:
    edit = replace(_naming(store, entry, outcome), is_dismissed=True)
    return store.edit(f"Dismissed {_described(outcome)}", [_change(entry, edit)])


def restore(store: Store, entry: Entry, outcome: Outcome) -> int | None:
    edit = _naming(store, entry, outcome)
    return store.edit(f"Brought back {_described(outcome)}", [_change(entry, edit)])


def _setting(
    store: Store, entry: Entry, edit: OutcomeEdit, new: Mapping[str, str], kind: Kind
) -> OutcomeEdit:
    """The edit with these details, if they suit an outcome of that kind."""
    if kind is Kind.DECISION and (new.get("owner") or new.get("due")):
        raise MeetscopeError("Only an action has an owner and a due date.")
    states = [State.DECIDED] if kind is Kind.DECISION else [State.OPEN, State.DONE]
    if "state" in new and State(new["state"]) not in states:
        raise MeetscopeError("An action is `open` or `done`, and a decision is neither.")
    if edit.added_as and new.get("text") == "":
        raise MeetscopeError(f"Say what the {kind} is: one that is added has no quotation.")
    return replace(
        edit,
        kind=new.get("kind"),
        text=new.get("text"),
        owner=_label(store, entry, new.get("owner")),
        due=new.get("due"),
        is_done=new["state"] == State.DONE if "state" in new else None,
    )


def _naming(store: Store, entry: Entry, outcome: Outcome) -> OutcomeEdit:
    """An edit that changes nothing. It holds no earlier edit's values, so that each undoes alone."""
    shown = OutcomeState(outcome.kind.value, _label(store, entry, outcome.owner), outcome.due)
    if outcome.added_as:
        return OutcomeEdit(0, 0, shown, added_as=outcome.added_as)
    time = outcome.time - entry.offset
    found = next((edit.found for edit in _edits_at(store, entry, time) if edit.found), shown)
    return OutcomeEdit(time, time + DRIFT, found)


def _edits_at(store: Store, entry: Entry, time: float) -> list[OutcomeEdit]:
    edits = store.log.own(entry.number).outcomes.values()
    return [edit for edit in edits if not edit.added_as and edit.time - DRIFT < time < edit.end]


def _label(store: Store, entry: Entry, owner: str | None) -> str | None:
    """An owner is kept by label, and so follows when that speaker is renamed."""
    if not owner:
        return owner
    labelled = chain(
        entry.labels.items(),
        names_in(store, entry).items(),
        ((name, name) for name in store.catalogue().people),
    )
    return next((label for label, name in labelled if folded(name) == folded(owner)), owner)


def _described(outcome: Outcome) -> str:
    if not outcome.quotes:
        return f"an added {outcome.kind}"
    return f"the {outcome.kind} at {clock_text(outcome.quotes[0].start)}"


def _change(entry: Entry, edit: OutcomeEdit) -> Change:
    return Change(entry.number, "outcomes", new_id(), edit)
