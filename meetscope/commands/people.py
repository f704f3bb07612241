"""`people`."""

from typing import Annotated

import typer

from meetscope.commands.common import (
    ArchiveOption,
    DateOption,
    JsonOption,
    SeriesOption,
    existing,
    print_json,
    say,
    tell,
)
from meetscope.results import Talker, Turnout
from meetscope.times import clock_text, local_time


def people(
    name: Annotated[str, typer.Argument(help="Lists their meetings instead.")] = "",
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
) -> None:
    """List who talks how much, those who talked longest first."""
    opened = existing(archive)
    among = opened.meetings(series=series, since=since, until=until)
    found = opened.turnouts(name, among) if name else opened.talkers(among)
    if as_json:
        return print_json(found)
    if not found:
        return tell(f"{'They did not speak' if name else 'Nobody has a name'} in these meetings.")
    say(("Date      " if name else "  Meetings") + "       Talk  Share")
    for one in found:
        say(_turnout(one) if isinstance(one, Turnout) else _talker(one))
    return None


def _talker(one: Talker) -> str:
    compared = f" (talkativity {one.talkativity:.1f} in {one.circle})" if one.circle else ""
    return f"{one.meetings:>10}  {_talk(one)}  {one.name}{compared}"


def _turnout(one: Turnout) -> str:
    expected = "" if one.expected is None else f" (expected {one.expected:.0%})"
    return f"{local_time(one.date).date()}  {_talk(one)}  {one.title}{expected}"


def _talk(one: Talker | Turnout) -> str:
    return f"{clock_text(one.seconds):>9}  {one.share:>5.0%}"
