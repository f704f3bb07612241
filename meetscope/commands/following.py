"""`topics`, `timeline`, `edit-topic` and `brief`: a subject from meeting to meeting."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from meetscope import MeetscopeError
from meetscope.choices import BriefingFormat
from meetscope.commands.common import (
    ArchiveOption,
    DateOption,
    JsonOption,
    SeriesOption,
    existing,
    harmless,
    print_bytes,
    print_json,
    say,
    tell,
    tell_of,
)
from meetscope.results import Discussion
from meetscope.times import clock_text, date_text, length_text

AboutArgument = Annotated[
    str, typer.Argument(metavar="TOPIC|QUERY", help="A topic's id, or anything to search for.")
]


def topics(
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
    speaker: Annotated[str, typer.Option(help="Count only this person's talk.")] = "",
    hidden: Annotated[bool, typer.Option("--hidden", help="The hidden ones too.")] = False,
) -> None:
    """List what comes up again and again, the most talked about first."""
    opened = existing(archive)
    among = opened.meetings(series=series, since=since, until=until)
    found = opened.topics(among, speaker=speaker, hidden=hidden)
    if as_json:
        return print_json(found)
    for one in found:
        name = f"{one.name} (hidden)" if one.is_hidden else one.name
        say(f"{one.id:<15}{length_text(one.seconds):>11} in {len(one.meetings):<4}{name}")
    return None if found else tell("No topic comes up in two meetings.")


def timeline(
    about: AboutArgument,
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
) -> None:
    """Follow a topic or a query through the meetings, oldest first."""
    opened = existing(archive)
    rows = opened.timeline(about, among=opened.meetings(series=series, since=since, until=until))
    if as_json:
        return print_json(rows)
    if not all(row.is_said for row in rows):
        tell("These are not those very words, but the best hits.")
    for row in rows:
        _show(row)
    return None if rows else tell(f"Nothing about “{rows.name}”.")


def edit_topic(
    topic: Annotated[str, typer.Argument(help="Its id, or its name.")],
    archive: ArchiveOption = None,
    name: Annotated[str | None, typer.Option(help='"" brings its own back.')] = None,
    merge: Annotated[
        list[str] | None, typer.Option(metavar="TOPIC", help="Another to take in. Repeatable.")
    ] = None,
    hide: Annotated[bool | None, typer.Option("--hide/--show")] = None,
) -> None:
    """Rename, merge or hide a topic."""
    if [name, merge, hide].count(None) != 2:
        raise MeetscopeError("Give one of --name, --merge, --hide and --show.")
    opened = existing(archive)
    if name is not None:
        tell_of(opened.rename_topic(topic, name))
    elif merge:
        tell_of(opened.merge_topics(topic, *merge))
    else:
        tell_of(opened.hide_topic(topic, is_hidden=bool(hide)))


def brief(
    about: AboutArgument,
    archive: ArchiveOption = None,
    format_: Annotated[
        BriefingFormat | None,
        typer.Option("--format", case_sensitive=False, help="Else as --output ends, else md."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Else standard output.")
    ] = None,
    title: str = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
) -> None:
    """Write a timeline as a briefing: Markdown, Word, or a page that plays its moments offline."""
    if not output and format_ is BriefingFormat.WORD and sys.stdout.isatty():
        raise MeetscopeError("Name a file for the document with --output.")
    opened = existing(archive)
    rows = opened.timeline(about, among=opened.meetings(series=series, since=since, until=until))
    data = opened.briefing(rows, format_, title=title, output=output)
    if not output:
        print_bytes(data)


def _show(row: Discussion) -> None:
    typer.secho(
        harmless(f"{row.title}, {date_text(row.date)}, at {clock_text(row.start)}"), bold=True
    )
    facts = [length_text(row.seconds), row.is_debated and "debated", ", ".join(row.speakers)]
    say("  " + " · ".join(fact for fact in facts if fact))
    if quote := row.quote:
        say(f"  {quote.speaker}: “{quote.text}”" if quote.speaker else f"  “{quote.text}”")
    for one in row.outcomes:
        say(f"  {one.kind.capitalize()}{f' ({one.owner})' if one.owner else ''}: {one.text}")
