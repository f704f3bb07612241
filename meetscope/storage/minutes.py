"""People's edits of a recap, laid over what the analysis found. Each names its target by a time."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from msgspec.structs import replace

from meetscope.errors import ConflictError, MeetscopeError
from meetscope.language.fillers import as_quotation
from meetscope.learning.sentences import Quote
from meetscope.meeting.assemble import tidy
from meetscope.meeting.record import Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.editing import shown_line
from meetscope.storage.files import new_id
from meetscope.storage.log import Change, OutcomeEdit
from meetscope.storage.store import Store
from meetscope.structure.deadlines import due_in
from meetscope.structure.outcomes import Kind, Outcome
from meetscope.structure.recap import Chapter
from meetscope.times import clock_text

_DRIFT = 1.0
"""Seconds by which a sentence may move, as when its line is corrected."""


def with_titles(found: list[Chapter], titles: Mapping[str, str], offset: float) -> list[Chapter]:
    chapters = list(found)
    for second, title in titles.items():
        start = int(second) + offset
        if chapters and start < chapters[-1].end and chapters[0].start - start < 60:
            # Other edits can move a boundary a little, and the title should move with it.
            nearest = int(np.argmin([abs(chapter.start - start) for chapter in chapters]))
            chapters[nearest] = replace(found[nearest], title=title or found[nearest].title)
    return chapters


def with_edits(
    found: list[Outcome], edits: Iterable[OutcomeEdit], entry: Entry, meeting: Callable[[], Meeting]
) -> list[Outcome]:
    """What someone has marked or changed stays, even if the analysis no longer finds it."""
    outcomes, edited, dismissed = list(found), set[int](), set[int]()
    for edit in edits:
        time, end = edit.time + entry.offset, edit.end + entry.offset
        untouched = [n for n in range(len(outcomes)) if n not in edited]
        place = next((n for n, one in enumerate(outcomes) if time - _DRIFT < one.time < end), None)
        if place is None and not edit.is_mark:
            # A new analysis may settle it in a neighbouring sentence.
            place = next((n for n in untouched if is_quoted(outcomes[n], time)), None)
        if place is None:
            if not (quotes := _lines_between(meeting(), time, end)):  # trimmed, or taken out
                continue
            place = len(outcomes)
            owner, due = meeting().name(quotes[0].speaker), due_in(quotes[0].text)
            outcomes.append(
                Outcome(Kind(edit.kind), time, quotes, is_sure=True, owner=owner, due=due)
            )
        one = outcomes[place]
        outcomes[place] = replace(
            one,
            kind=Kind(edit.kind),
            time=one.time if place in edited or edit.is_mark else time,
            is_sure=True,
            wording=one.wording if edit.text is None else edit.text or None,
            owner=one.owner
            if edit.owner is None
            else entry.labels.get(edit.owner, edit.owner) or None,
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
    edit = OutcomeEdit(time, end, _checked(kind), is_mark=True)
    noun = "a decision" if kind == Kind.DECISION else "an action"
    return _record(store, entry, f"Marked the line at {clock_text(cue.start)} as {noun}", edit)


def change(store: Store, entry: Entry, outcome: Outcome, given: Mapping[str, str]) -> int | None:
    """`given` may hold a kind, a text, an owner and a due date. A possible outcome becomes sure."""
    now = {
        "kind": outcome.kind,
        "text": outcome.wording,
        "owner": outcome.owner,
        "due": outcome.due,
    }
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
    # By label, so that the owner follows when that speaker is renamed.
    labels = (label for label, name in entry.labels.items() if name == new.get("owner"))
    edit = replace(
        _naming(entry, outcome),
        kind=kind,
        text=new.get("text"),
        owner=next(labels, new.get("owner")),
        due=new.get("due"),
    )
    what = f"Changed the {' and '.join(new).replace('due', 'due date')} of" if new else "Kept"
    return _record(store, entry, f"{what} {_described(outcome)}", edit)


def dismiss(store: Store, entry: Entry, outcome: Outcome) -> int | None:
    edit = replace(_naming(entry, outcome), is_dismissed=True)
    return _record(store, entry, f"Dismissed {_described(outcome)}", edit)


def _naming(entry: Entry, outcome: Outcome) -> OutcomeEdit:
    time = outcome.time - entry.offset
    return OutcomeEdit(time, time + _DRIFT, outcome.kind.value)


def _described(outcome: Outcome) -> str:
    return f"the {outcome.kind} at {clock_text(outcome.quotes[0].start)}"


def _record(store: Store, entry: Entry, description: str, edit: OutcomeEdit) -> int | None:
    return store.edit(description, [Change(entry.number, "outcomes", new_id(), edit)])


def _checked(kind: str) -> str:
    if kind not in list(Kind):
        raise MeetscopeError(f"A kind is `decision` or `action`, not {kind!r}.")
    return str(kind)


def _lines_between(meeting: Meeting, start: float, end: float) -> list[Quote]:
    """The one line that fills most of this time, as a quotation; none if none is heard then."""
    said = meeting.utterances
    shared = np.minimum(said.end, end) - np.maximum(said.start, start)
    # Of lines that fill it alike, as when people overlap, the one that starts nearest.
    line = int((shared - np.abs(said.start - start) / 1000).argmax())
    if shared[line] <= 0 or not meeting.texts[line]:
        return []
    return [Quote(*said.rows()[line], as_quotation(meeting.texts[line]))]
