"""`search`, `ask`, `summarise` and `heard`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

import meetscope
from meetscope import MeetscopeError
from meetscope.choices import Grouping, Mode, Order
from meetscope.commands.common import (
    ArchiveOption,
    DateOption,
    JsonOption,
    MeetingArgument,
    MeetingOption,
    SeriesOption,
    existing,
    harmless,
    print_json,
    say,
    tell,
    tell_of,
)
from meetscope.results import Answer, Citation, MeetingInfo, SearchHit, SearchHits, UnclearName
from meetscope.times import clock_text, local_time

SpeakerOption = Annotated[str, typer.Option(help="Only what this person said or typed.")]


def search(
    query: Annotated[
        str, typer.Argument(help='Words, "phrases", OR and -exclusions. `-` reads a query a line.')
    ],
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    by: Grouping = Grouping.MOMENT,
    mode: Annotated[Mode, typer.Option(help="`keyword` is plain BM25.")] = Mode.HYBRID,
    order: Order = Order.BEST,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    speaker: SpeakerOption = "",
    meeting: MeetingOption = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
    hot: Annotated[bool, typer.Option("--hot", help="Only hits in hot spots.")] = False,
    context: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="Each hit whole, and this much around it."),
    ] = None,
) -> None:
    """Find the moments, or the meetings, in which something was discussed."""
    opened = existing(archive)
    among = _among(opened, meeting, series=series, since=since, until=until)
    for text in sys.stdin if query == "-" else [query]:
        hits = opened.search(
            text,
            among=among,
            by=by,
            mode=mode,
            order=order,
            limit=limit,
            speaker=speaker,
            hot_only=hot,
            context=context,
        )
        _ask_who(hits.unclear_name)
        if as_json:
            print_json(hits)
        else:
            _show_hits(text.strip(), hits)


def ask(
    question: Annotated[str, typer.Argument(help="`-` reads a question a line.")],
    archive: ArchiveOption = None,
    as_json: JsonOption = False,
    speaker: SpeakerOption = "",
    meeting: MeetingOption = "",
    series: SeriesOption = "",
    since: DateOption = "",
    until: DateOption = "",
) -> None:
    """Answer a question with quotations, and in prose too if a language model is connected."""
    opened = existing(archive)
    among = _among(opened, meeting, series=series, since=since, until=until)
    if problem := opened.language_model_problem:
        tell(problem)
    for text in sys.stdin if question == "-" else [question]:
        answer = opened.ask(text.strip(), among=among, speaker=speaker)
        _ask_who(answer.unclear_name)
        is_written = opened.language_model and answer.citations
        written = _written(opened, opened.write_answer(answer)) if is_written else None
        _show_answer(answer, written, as_json=as_json)


def summarise(
    meeting: MeetingArgument, archive: ArchiveOption = None, as_json: JsonOption = False
) -> None:
    """Have the connected language model write a meeting's summary, from quotations."""
    opened = existing(archive)
    passages = opened.key_passages(meeting)
    _show_answer(passages, _written(opened, opened.write_summary(passages)), as_json=as_json)


def heard(
    name: str,
    words: Annotated[str, typer.Argument(help="What the transcripts have for it.")],
    archive: ArchiveOption = None,
    reject: Annotated[bool, typer.Option("--reject", help="They are never that name.")] = False,
) -> None:
    """Confirm that a name is heard as these words, or reject that."""
    tell_of(meetscope.Archive(archive, create=False).judge_hearing(name, words, is_so=not reject))


def _among(
    opened: "meetscope.Archive", meeting: str, *, series: str, since: str, until: str
) -> list[MeetingInfo] | None:
    if not (meeting or series or since or until):
        return None
    only = opened.meeting(meeting).id if meeting else None
    passing = opened.meetings(series=series, since=since, until=until)
    return [one for one in passing if only in (None, one.id)]


def _written(opened: "meetscope.Archive", drafts: Iterator[str]) -> str | None:
    if model := opened.language_model:
        tell(f"Sending the quotations to {model.name} at {model.host}.")
    try:
        *_, text = drafts
    except MeetscopeError as error:
        tell(str(error))
        return None
    return text


def _ask_who(unclear: UnclearName | None) -> None:
    if unclear and unclear.people:
        tell(f"Which {unclear.name}: {' or '.join(unclear.people)}? Choose with --speaker.")
    elif unclear:
        tell(f"Nobody called “{unclear.name}” speaks, so it is searched for as a word.")


def _heading(one: SearchHit | Citation, *labels: str | None) -> None:
    remarks = "".join(f" ({label})" for label in (one.kind, *labels) if label and label != "talk")
    place = f"{one.title}, {local_time(one.date).date()}, at {clock_text(one.start)}"
    typer.secho(harmless(place + remarks), bold=True)


def _show_answer(answer: Answer, written: str | None, *, as_json: bool) -> None:
    if as_json:
        return print_json(asdict(answer) | {"written": written})
    if written:
        say(f"Written by a language model: {written}\n")
    for number, citation in enumerate(answer.citations, 1):
        _heading(citation, "earlier" if citation.is_earlier else None)
        lead = (f"[{number}] " if written else "") + (
            f"{citation.speaker}: " if citation.speaker else ""
        )
        say(f"  {lead}“{citation.text}”")
    return None if answer.citations else tell("Nothing in the archive seems to answer that.")


def _show_hits(query: str, hits: SearchHits) -> None:
    for words in hits.unsaid[:4]:
        others = " What seems to stand for it is marked." if words in hits.misheard else ""
        tell(f"Nobody says “{words}”.{others}")
    for hit in hits:
        heard_as = hit.heard_as and f"heard as “{hit.heard_as}”"
        _heading(hit, "similar meaning" if hit.by_meaning else heard_as)
        for snippet in hit.snippets:
            text = harmless(snippet.text)
            for begin, finish in sorted(dict(snippet.marks).items(), reverse=True):
                text = text[:begin] + typer.style(text[begin:finish], fg="yellow") + text[finish:]
            typer.echo(f"  {harmless(snippet.speaker)}: {text}" if snippet.speaker else f"  {text}")
    if not hits:
        offers = "".join(f" Did you mean “{word}”?" for word in hits.spellings)
        tell(f"Nothing about “{query}”.{offers}")
