"""`outcomes`, `prepare`, `done`, `add-outcome` and `edit-outcome`: decisions and actions."""

from itertools import groupby
from typing import Annotated, Any

import typer

from meetscope.choices import Kind, State
from meetscope.commands.common import (
    ArchiveOption,
    DateOption,
    JsonOption,
    MeetingArgument,
    MeetingOption,
    SeriesOption,
    existing,
    print_bytes,
    print_json,
    say,
    tell,
    tell_of,
)
from meetscope.results import Outcome
from meetscope.times import clock_text, date_text

_MARKS = {State.OPEN: "[ ]", State.DONE: "[x]", State.DECIDED: " = ", State.DISMISSED: " - "}


def outcomes(
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help='Only their actions. "" for nobody\'s.')
    ] = None,
    kind: Kind | None = None,
    state: State | None = None,
    words: Annotated[str, typer.Option(help="Only those that hold all of these.")] = "",
    meeting: MeetingOption = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
    possible: Annotated[bool, typer.Option("--possible", help="The less sure ones too.")] = False,
) -> None:
    """List the decisions and actions of all meetings, oldest first."""
    opened = existing(archive)
    among = opened.meetings(series=series, since=since, until=until)
    chosen = opened.meeting(meeting).id if meeting else None
    found = opened.outcomes(
        [one for one in among if chosen in (None, one.id)],
        owner=owner,
        kind=kind,
        state=state,
        words=words,
        possible=possible,
    )
    if as_json:
        print_json(found)
    elif as_csv:
        print_bytes(opened.export_outcomes(found))
    else:
        _list(found)
    if not found:
        tell("No such decision or action was found.")


def prepare(series: str, archive: ArchiveOption = None, as_json: JsonOption = False) -> None:
    """Write what a series decided last time, and what is still open, as Markdown."""
    opened = existing(archive)
    agenda = opened.prepare(series)
    return print_json(agenda) if as_json else print_bytes(opened.export_agenda(agenda))


def done(
    actions: Annotated[list[str], typer.Argument(metavar="OUTCOME…", help="Their ids.")],
    archive: ArchiveOption = None,
) -> None:
    """Tick actions off."""
    tell_of(existing(archive).tick_off(*actions))


def add_outcome(
    meeting: MeetingArgument,
    text: str,
    archive: ArchiveOption = None,
    kind: Kind = Kind.ACTION,
    owner: str = "",
    due: str = "",
) -> None:
    """Add an action or a decision to a meeting, in your own words."""
    tell_of(existing(archive).add_outcome(meeting, text, kind=kind, owner=owner, due=due))


def edit_outcome(
    outcome: Annotated[str, typer.Argument(help="Its id, as `outcomes` shows it.")],
    archive: ArchiveOption = None,
    text: str | None = None,
    kind: Kind | None = None,
    owner: str | None = None,
    due: str | None = None,
    state: State | None = None,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="It is neither.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring a dismissed one back.")] = False,
) -> None:
    """Reword, reassign, reopen, dismiss or restore a decision or an action."""
    opened, meeting = existing(archive), outcome.partition("-")[0]
    if dismiss:
        return tell_of(opened.dismiss_outcome(meeting, outcome))
    if restore:
        return tell_of(opened.restore_outcome(meeting, outcome))
    details = {"text": text, "kind": kind, "owner": owner, "due": due, "state": state}
    given: dict[str, Any] = {name: value for name, value in details.items() if value is not None}
    return tell_of(opened.edit_outcome(meeting, outcome, **given))


def _list(found: list[Outcome]) -> None:
    for n, (_, own) in enumerate(groupby(found, lambda one: one.meeting)):
        first, *rest = own
        say(("\n" if n else "") + f"{first.title}, {date_text(first.date)}")
        for one in (first, *rest):
            when = clock_text(one.start) if one.quotes else "added"
            who = "Decision" if one.kind == Kind.DECISION else one.owner or "No owner"
            about = [who, one.due, when, not one.is_sure and "possible", one.id]
            say(f"  {_MARKS[State(one.state)]} {one.text}")
            say(f"      {' · '.join(part for part in about if part)}")
