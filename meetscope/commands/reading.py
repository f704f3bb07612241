"""`list`, `search` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import meetscope
from meetscope import MeetscopeError
from meetscope.choices import Format, Grouping, Mode
from meetscope.commands.common import (
    ArchiveOption,
    JsonOption,
    MeetingArgument,
    harmless,
    print_json,
    say,
    tell,
)
from meetscope.results import SearchHits
from meetscope.times import clock_text, local_time, parse_time

SeriesOption = Annotated[str, typer.Option(help="Only this series.")]
DateOption = Annotated[str, typer.Option(metavar="DATE")]


def list_(
    archive: ArchiveOption = None, as_json: JsonOption = False, series: SeriesOption = ""
) -> None:
    """List the meetings, oldest first."""
    meetings = meetscope.Archive(archive).meetings(series=series)
    if as_json:
        return print_json(meetings)
    for one in meetings:
        day, guess = local_time(one.date).date(), "?" if one.date_is_guess else " "
        say(f"{one.id}  {day}{guess} {clock_text(one.duration):>8}  {one.title}")
    return None if meetings else tell("No meetings. Add some with `meetscope import FOLDER`.")


def search(
    query: Annotated[
        str, typer.Argument(help='Words, "phrases" and -exclusions. `-` reads a query a line.')
    ],
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    by: Grouping = Grouping.MOMENT,
    mode: Annotated[Mode, typer.Option(help="`keyword` is plain BM25.")] = Mode.HYBRID,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    speaker: Annotated[str, typer.Option(help="Only what this person said.")] = "",
    meeting: Annotated[str, typer.Option(metavar="ID", help="Only this meeting.")] = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
    hot: Annotated[bool, typer.Option("--hot", help="Only hits in hot spots.")] = False,
) -> None:
    """Find the moments, or the meetings, in which something was discussed."""
    opened, among = meetscope.Archive(archive), None
    if series or since or until or meeting:
        only = opened.meeting(meeting).id if meeting else None
        passing = opened.meetings(series=series, since=since, until=until)
        among = [one for one in passing if only in (None, one.id)]
    for text in sys.stdin if query == "-" else [query]:
        hits = opened.search(
            text, among=among, by=by, mode=mode, limit=limit, speaker=speaker, hot_only=hot
        )
        if as_json:
            print_json(hits)
        else:
            _show(text.strip(), hits)


def export(
    meeting: MeetingArgument,
    archive: ArchiveOption = None,
    format_: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Else as --output ends, else json."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Else standard output.")
    ] = None,
    highlights: Annotated[
        float | None, typer.Option(min=0.1, metavar="MINUTES", help="For html, m4a and mp4.")
    ] = None,
    start: Annotated[str, typer.Option(metavar="TIME", help="Of a clip, as 12:30.")] = "",
    end: Annotated[str, typer.Option(metavar="TIME")] = "",
    bookmarks: Annotated[
        bool,
        typer.Option("--bookmarks", help="With your bookmarks and their notes, in md or json."),
    ] = False,
) -> None:
    """Write a meeting as data, captions, notes, a page that plays offline, or a clip."""
    if not output and format_ in (Format.AUDIO, Format.VIDEO) and sys.stdout.isatty():
        raise MeetscopeError("Name a file for the clip with --output.")
    data = meetscope.Archive(archive).export(
        meeting,
        format_,
        output=output,
        start=parse_time(start) if start else None,
        end=parse_time(end) if end else None,
        highlights=highlights,
        bookmarks=bookmarks,
    )
    if not output:
        sys.stdout.buffer.write(data)


def _show(query: str, hits: SearchHits) -> None:
    for words in hits.misheard:
        tell(f"Nobody says “{words}”, so words that sound like it count.")
    for hit in hits:
        label = " (similar meaning)" if hit.by_meaning else ""
        label = label if hit.kind == "talk" else f" ({hit.kind})"
        heading = f"{hit.title}, {local_time(hit.date).date()}, at {clock_text(hit.start)}{label}"
        typer.secho(harmless(heading), bold=True)
        for snippet in hit.snippets:
            text = harmless(snippet.text)
            for begin, finish in sorted(dict(snippet.marks).items(), reverse=True):
                text = text[:begin] + typer.style(text[begin:finish], fg="yellow") + text[finish:]
            typer.echo(f"  {harmless(snippet.speaker)}: {text}" if snippet.speaker else f"  {text}")
    if not hits:
        offers = "".join(f" Did you mean “{word}”?" for word in hits.spellings)
        tell(f"Nothing about “{query}”.{offers}")
