"""People's edits of outcomes, laid over what the analysis found. Each names its target by a time."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from meetscope.choices import Kind
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import as_quotation
from meetscope.learning.sentences import Quote
from meetscope.meeting.record import Meeting
from meetscope.storage.catalogue import Entry
from meetscope.storage.log import OutcomeEdit
from meetscope.storage.store import Store
from meetscope.structure.deadlines import due_in
from meetscope.structure.outcomes import Outcome

DRIFT = 1.0
"""Seconds by which a sentence may move, as when its line is corrected."""
Names = Mapping[str, str]


def with_edits(
    found: list[Outcome], edits: Collection[OutcomeEdit], store: Store, entry: Entry
) -> list[Outcome]:
    if edits:
        names, meeting = names_in(store, entry), cache(partial(store.meeting, entry.number))
        of_the_talk = (
            replace(edit, time=edit.time + entry.offset, end=edit.end + entry.offset)
            for edit in edits
            if not edit.added_as
        )
        found = _said(found, of_the_talk, names, meeting) + _added(edits, names, entry.duration)
    return [one if one.kind is Kind.ACTION else replace(one, owner=None, due=None) for one in found]


def names_in(store: Store, entry: Entry) -> Names:
    """By label. An owner need not have been at the meeting."""
    return store.log.everywhere("names") | entry.labels


def is_quoted(outcome: Outcome, time: float) -> bool:
    return any(quote.start - DRIFT < time < quote.end for quote in outcome.quotes)


def _said(
    found: list[Outcome], edits: Iterable[OutcomeEdit], names: Names, meeting: Callable[[], Meeting]
) -> list[Outcome]:
    """What someone has marked or changed stays, even if the analysis no longer finds it."""
    outcomes, edited = list(found), set[int]()
    for edit in edits:
        time, end = edit.time, edit.end
        untouched = [n for n in range(len(outcomes)) if n not in edited]
        place = next((n for n, one in enumerate(outcomes) if time - DRIFT < one.time < end), None)
        if place is None and edit.found:
            # A new analysis may settle it in a neighbouring sentence.
            place = next((n for n in untouched if is_quoted(outcomes[n], time)), None)
        if place is None:
            if not (line := _line_as_action(meeting(), time, end)):  # trimmed, or taken out
                continue
            if edit.found:
                line = replace(line, owner=_name(names, edit.found.owner), due=edit.found.due)
            place = len(outcomes)
            outcomes.append(line)
        one = outcomes[place]
        if edit.found and place not in edited:
            one = replace(one, kind=Kind(edit.found.kind), time=time)
        if one.kind is Kind.DECISION and edit.kind == Kind.ACTION and not one.owner:
            one = _as_its_speakers_task(one, meeting())
        outcomes[place] = _changed(one, edit, names)
        edited.add(place)
    return sorted(outcomes, key=lambda outcome: outcome.time)


def _added(edits: Iterable[OutcomeEdit], names: Names, time: float) -> list[Outcome]:
    added: dict[str, Outcome] = {}
    for edit in edits:
        if (id_ := edit.added_as) and not edit.found:
            added[id_] = Outcome(Kind.ACTION, time, [], is_sure=True, added_as=id_)
        if id_ in added:
            added[id_] = _changed(added[id_], edit, names)
    return list(added.values())


def _changed(one: Outcome, edit: OutcomeEdit, names: Names) -> Outcome:
    return replace(
        one,
        kind=Kind(edit.kind or one.kind),
        is_sure=True,
        wording=one.wording if edit.text is None else edit.text or None,
        owner=one.owner if edit.owner is None else _name(names, edit.owner),
        due=one.due if edit.due is None else edit.due or None,
        is_done=one.is_done if edit.is_done is None else edit.is_done,
        is_dismissed=edit.is_dismissed,
    )


def _name(names: Names, owner: str | None) -> str | None:
    return names.get(owner, owner) if owner else None


def _as_its_speakers_task(outcome: Outcome, meeting: Meeting) -> Outcome:
    before = [quote for quote in outcome.quotes if quote.start < outcome.time + DRIFT]
    settling = before[-1] if before else outcome.quotes[0]
    owner, due = meeting.name(settling.speaker), outcome.due or due_in(settling.text)
    return replace(outcome, kind=Kind.ACTION, owner=owner, due=due)


def _line_as_action(meeting: Meeting, start: float, end: float) -> Outcome | None:
    """The one line that fills most of this time, as its speaker's task; None if none is heard then."""
    said = meeting.utterances
    shared = np.minimum(said.end, end) - np.maximum(said.start, start)
    # Of lines that fill it alike, as when people overlap, the one that starts nearest.
    line = int((shared - np.abs(said.start - start) / 1000).argmax())
    if shared[line] <= 0 or not (text := meeting.texts[line]):
        return None
    quote = Quote(*said.rows()[line], as_quotation(text) if meeting.language == ENGLISH else text)
    return _as_its_speakers_task(Outcome(Kind.ACTION, start, [quote], is_sure=True), meeting)
