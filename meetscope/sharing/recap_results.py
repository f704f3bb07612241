"""A recap as the results that programs are given. Ids are times on the clock that no edit moves."""

from collections.abc import Sequence

from meetscope.errors import MeetscopeError
from meetscope.meeting.record import UNKNOWN, Meeting
from meetscope.results import Chapter, Outcome, Point, Quotation
from meetscope.storage import minutes
from meetscope.storage.catalogue import Entry
from meetscope.structure import outcomes as found
from meetscope.structure.recap import Recap


def chapters(entry: Entry, recap: Recap) -> list[Chapter]:
    return [
        Chapter(
            id=f"{entry.id}-{round(chapter.start - entry.offset)}",
            start=chapter.start,
            end=chapter.end,
            title=chapter.title,
            is_small_talk=chapter.is_small_talk,
            returns_to=chapter.returns_to,
        )
        for chapter in recap.chapters
    ]


def summary(said: Meeting, recap: Recap) -> list[Point]:
    return [
        Point(
            start=quote.start,
            end=quote.end,
            speaker=said.name(quote.speaker),
            subject=(subject := recap.subject_at(quote.start)),
            quote=quote.text,
            text=_under(subject, f"“{quote.text}”"),
        )
        for quote in recap.summary
    ]


def outcomes(entry: Entry, speakers: Sequence[str], recap: Recap) -> list[Outcome]:
    """The sure ones and the possible ones, in the order in which they came."""
    return [_outcome(entry, speakers, recap, outcome) for outcome in recap.outcomes]


def _outcome(
    entry: Entry, speakers: Sequence[str], recap: Recap, outcome: found.Outcome
) -> Outcome:
    quotes = tuple(
        Quotation(q.start, q.end, None if q.speaker == UNKNOWN else speakers[q.speaker], q.text)
        for q in outcome.quotes
    )
    subject = recap.subject_at(outcome.time) if quotes else ""
    headings = (quote.speaker if n else subject for n, quote in enumerate(quotes))
    quoted = " ".join(map(_under, headings, (f"“{quote.text}”" for quote in quotes)))
    return Outcome(
        id=outcome_id(entry, outcome),
        meeting=entry.id,
        title=entry.title,
        date=entry.date,
        kind=outcome.kind.value,
        state=outcome.state.value,
        start=quotes[0].start if quotes else outcome.time,
        end=quotes[-1].end if quotes else outcome.time,
        speaker=quotes[0].speaker if quotes else None,
        subject=subject,
        quotes=quotes,
        text=outcome.wording or quoted,
        owner=outcome.owner,
        due=outcome.due,
        is_sure=outcome.is_sure,
        is_reworded=outcome.wording is not None,
    )


def chapter_second(entry: Entry, id_: str) -> int:
    return _number_in(entry, id_, "chapter")


def outcome_id(entry: Entry, outcome: found.Outcome) -> str:
    return f"{entry.id}-{outcome.added_as or round(1000 * (outcome.time - entry.offset))}"


def outcome_named(entry: Entry, recap: Recap, id_: str) -> found.Outcome:
    if (own := id_.partition("-")[2]).startswith(minutes.ADDED):
        return minutes.outcome_added_as(recap.outcomes, own)
    time = _number_in(entry, id_, "decision or action") / 1000 + entry.offset
    return minutes.outcome_at(recap.outcomes, time)


def _number_in(entry: Entry, id_: str, noun: str) -> int:
    number = id_.removeprefix(f"{entry.id}-")
    if number == id_ or not number.removeprefix("-").isdecimal():
        raise MeetscopeError(f"“{entry.title}” has no {noun} with the id {id_!r}.")
    return int(number)


def _under(heading: str | None, text: str) -> str:
    return f"{heading}: {text}" if heading else text
