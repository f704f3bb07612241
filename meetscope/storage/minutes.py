"""People's edits of outcomes, laid over what the analysis found. Each names its target by a time."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from meetscope.errors import ConflictError, MeetscopeError
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import as_quotation
from meetscope.learning.sentences import Quote
from meetscope.meeting.assemble import tidy
from meetscope.meeting.record import Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.editing import shown_line
from meetscope.storage.files import new_id
from meetscope.storage.log import Change, OutcomeEdit, OutcomeState
from meetscope.storage.store import Store
from meetscope.structure.deadlines import due_in
from meetscope.structure.outcomes import Kind, Outcome
from meetscope.times import clock_text

_DRIFT = 1.0
"""Seconds by which a sentence may move, as when its line is corrected."""


class Details(NamedTuple):
    """What can be changed. There is a text only if someone has reworded it."""

    kind: str
    text: str | None
    owner: str | None
    due: str | None


def details_of(outcome: Outcome) -> Details:
    return Details(outcome.kind, outcome.wording, outcome.owner, outcome.due)


def with_edits(
    found: list[Outcome], edits: Iterable[OutcomeEdit], entry: Entry, meeting: Callable[[], Meeting]
) -> list[Outcome]:
    """What someone has marked or changed stays, even if the analysis no longer finds it."""
    outcomes, edited, dismissed = list(found), set[int](), set[int]()
    for edit in edits:
        time, end = edit.time + entry.offset, edit.end + entry.offset
        untouched = [n for n in range(len(outcomes)) if n not in edited]
        place = next((n for n, one in enumerate(outcomes) if time - _DRIFT < one.time < end), None)
        if place is None and edit.found:
            # A new analysis may settle it in a neighbouring sentence.
            place = next((n for n in untouched if is_quoted(outcomes[n], time)), None)
        if place is None:
            if not (line := _line_as_action(meeting(), time, end)):  # trimmed, or taken out
                continue
            if edit.found:
                line = replace(line, owner=_name(entry, edit.found.owner), due=edit.found.due)
            place = len(outcomes)
            outcomes.append(line)
        one = outcomes[place]
        if edit.found and place not in edited:
            one = replace(one, kind=Kind(edit.found.kind), time=time)
        outcomes[place] = replace(
            one,
            kind=Kind(edit.kind or one.kind),
            is_sure=True,
            wording=one.wording if edit.text is None else edit.text or None,
            owner=one.owner if edit.owner is None else _name(entry, edit.owner),
            due=one.due if edit.due is None else edit.due or None,
        )
        edited.add(place)
        dismissed = dismissed | {place} if edit.is_dismissed else dismissed - {place}
    kept = (one for n, one in enumerate(outcomes) if n not in dismissed)
    shown = (one if one.kind is Kind.ACTION else replace(one, owner=None, due=None) for one in kept)
    return sorted(shown, key=lambda outcome: outcome.time)


def is_quoted(outcome: Outcome, time: float) -> bool:
    return any(quote.start - _DRIFT < time < quote.end for quote in outcome.quotes)


def outcome_at(outcomes: list[Outcome], time: float) -> Outcome:
    near = [one for one in outcomes if abs(one.time - time) < _DRIFT or is_quoted(one, time)]
    if not near:
        raise ConflictError("That decision or action is no longer there. Nothing was saved.")
    return min(near, key=lambda one: abs(one.time - time))


def mark(store: Store, entry: Entry, line: str, kind: str) -> int | None:
    _, cue = shown_line(store, entry, line)
    if not cue.text:
        raise MeetscopeError("That line has no words to quote.")
    time, end = cue.start - entry.offset, (cue.end or 0) - entry.offset
    edit = OutcomeEdit(time, end, kind=_checked(kind))
    if _edits_at(store, entry, time)[-1:] == [edit]:
        return None
    noun = "a decision" if kind == Kind.DECISION else "an action"
    return _record(store, entry, f"Marked the line at {clock_text(cue.start)} as {noun}", edit)


def change(store: Store, entry: Entry, outcome: Outcome, given: Mapping[str, str]) -> int | None:
    """`given` may hold a kind, a text, an owner and a due date. A possible outcome becomes sure."""
    now = details_of(outcome)._asdict()
    if not all(field in now and isinstance(value, str) for field, value in given.items()):
        raise MeetscopeError(f"An outcome's details are {', '.join(now)}, each as text.")
    new = {
        field: tidy(value) for field, value in given.items() if tidy(value) != (now[field] or "")
    }
    if outcome.is_sure and not new:
        return None
    kind = _checked(new.get("kind", outcome.kind))
    if kind == Kind.DECISION and (new.get("owner") or new.get("due")):
        raise MeetscopeError("Only an action has an owner and a due date.")
    edit = replace(
        _naming(store, entry, outcome),
        kind=new.get("kind"),
        text=new.get("text"),
        owner=_label(entry, new.get("owner")),
        due=new.get("due"),
    )
    what = f"Changed the {' and '.join(new).replace('due', 'due date')} of" if new else "Kept"
    return _record(store, entry, f"{what} {_described(outcome)}", edit)


def dismiss(store: Store, entry: Entry, outcome: Outcome) -> int | None:
    edit = replace(_naming(store, entry, outcome), is_dismissed=True)
    return _record(store, entry, f"Dismissed {_described(outcome)}", edit)


def _naming(store: Store, entry: Entry, outcome: Outcome) -> OutcomeEdit:
    """An edit that changes nothing. It holds no earlier edit's values, so that each undoes alone."""
    time = outcome.time - entry.offset
    shown = OutcomeState(outcome.kind.value, _label(entry, outcome.owner), outcome.due)
    found = next((edit.found for edit in _edits_at(store, entry, time) if edit.found), shown)
    return OutcomeEdit(time, time + _DRIFT, found)


def _edits_at(store: Store, entry: Entry, time: float) -> list[OutcomeEdit]:
    edits = store.log.own(entry.number).outcomes.values()
    return [edit for edit in edits if edit.time - _DRIFT < time < edit.end]


def _label(entry: Entry, owner: str | None) -> str | None:
    """An owner is kept by label, and so follows when that speaker is renamed."""
    return next((label for label, name in entry.labels.items() if name == owner), owner)


def _name(entry: Entry, owner: str | None) -> str | None:
    return entry.labels.get(owner, owner) if owner else None


def _described(outcome: Outcome) -> str:
    return f"the {outcome.kind} at {clock_text(outcome.quotes[0].start)}"


def _record(store: Store, entry: Entry, description: str, edit: OutcomeEdit) -> int | None:
    return store.edit(description, [Change(entry.number, "outcomes", new_id(), edit)])


def _checked(kind: str) -> str:
    if kind not in list(Kind):
        raise MeetscopeError(f"A kind is `decision` or `action`, not {kind!r}.")
    return str(kind)


def _line_as_action(meeting: Meeting, start: float, end: float) -> Outcome | None:
    """The one line that fills most of this time, as its speaker's task; None if none is heard then."""
    said = meeting.utterances
    shared = np.minimum(said.end, end) - np.maximum(said.start, start)
    # Of lines that fill it alike, as when people overlap, the one that starts nearest.
    line = int((shared - np.abs(said.start - start) / 1000).argmax())
    if shared[line] <= 0 or not (text := meeting.texts[line]):
        return None
    quote = Quote(*said.rows()[line], as_quotation(text) if meeting.language == ENGLISH else text)
    owner = meeting.name(quote.speaker)
    return Outcome(Kind.ACTION, start, [quote], is_sure=True, owner=owner, due=due_in(text))
