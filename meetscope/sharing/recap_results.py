"""A recap as the results that programs are given. Ids are times on the clock that no edit moves."""

from meetscope.errors import MeetscopeError
from meetscope.meeting.record import Meeting
from meetscope.results import Chapter, Outcome, Point, Quotation
from meetscope.storage.catalogue import Entry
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


def outcomes(entry: Entry, said: Meeting, recap: Recap) -> list[Outcome]:
    """The sure ones and the possible ones, in the order in which they came."""
    results = []
    for outcome in recap.outcomes:
        quotes = tuple(
            Quotation(q.start, q.end, said.name(q.speaker), q.text) for q in outcome.quotes
        )
        first, subject = quotes[0], recap.subject_at(outcome.time)
        replies = (_under(quote.speaker, f"“{quote.text}”") for quote in quotes[1:])
        results.append(
            Outcome(
                id=f"{entry.id}-{round(1000 * (outcome.time - entry.offset))}",
                meeting=entry.id,
                kind=outcome.kind.value,
                start=first.start,
                end=quotes[-1].end,
                speaker=first.speaker,
                subject=subject,
                quotes=quotes,
                text=outcome.wording or " ".join([_under(subject, f"“{first.text}”"), *replies]),
                owner=outcome.owner,
                due=outcome.due,
                is_sure=outcome.is_sure,
                is_reworded=outcome.wording is not None,
            )
        )
    return results


def chapter_second(entry: Entry, id_: str) -> int:
    return _number_in(entry, id_, "chapter")


def outcome_time(entry: Entry, id_: str) -> float:
    """As it is shown."""
    return _number_in(entry, id_, "decision or action") / 1000 + entry.offset


def _number_in(entry: Entry, id_: str, noun: str) -> int:
    number = id_.removeprefix(f"{entry.id}-")
    if number == id_ or not number.removeprefix("-").isdecimal():
        raise MeetscopeError(f"“{entry.title}” has no {noun} with the id {id_!r}.")
    return int(number)


def _under(heading: str | None, text: str) -> str:
    return f"{heading}: {text}" if heading else text
