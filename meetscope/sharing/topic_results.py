"""Topics as the results that programs are given."""

from collections.abc import Collection, Iterable, Iterator

from meetscope import results
from meetscope.results import Chapter, Recurrence, Visit
from meetscope.storage.catalogue import Entry
from meetscope.storage.topics import Member, Topic


def ranked(
    topics: Iterable[Topic], meetings: Collection[int] | None, speaker: str = ""
) -> list[tuple[Topic, results.Topic]]:
    """Those that come up in these meetings, the most talked about first."""
    found, wanted = [], set(meetings or ())
    for topic in topics:
        members = [
            member
            for member in topic.members
            if (meetings is None or member.entry.number in wanted)
            and (not speaker or speaker in member.subject.talk)
        ]
        if members:
            found.append((topic, _result(topic, members, speaker)))
    return sorted(found, key=lambda pair: -pair[1].seconds)


def recurrences(
    topics: Iterable[Topic], entry: Entry, chapters: list[Chapter]
) -> Iterator[Recurrence]:
    """In the chapters' order, and for each chapter the topic that it belongs to best first."""
    own = [
        (member, topic)
        for topic in topics
        for member in topic.by_meeting.get(entry.number, ())
        if not topic.is_hidden
    ]
    for member, topic in sorted(
        own, key=lambda pair: (pair[0].subject.start, -pair[0].part.strength)
    ):
        near = [x for x in topic.members if x.entry.id != entry.id and member.leads_to(x)]
        yield Recurrence(
            chapter=max(chapters, key=lambda one: -abs(one.start - member.subject.start)).id,
            topic=topic.id,
            name=topic.name,
            before=_visit([one for one in reversed(near) if one.place < member.place]),
            next=_visit([one for one in near if one.place > member.place]),
        )


def _visit(members: list[Member]) -> Visit | None:
    """Of the first one's meeting, the chapter that belongs best."""
    if not members:
        return None
    own = (one for one in members if one.entry.id == members[0].entry.id)
    best = max(own, key=lambda one: one.part.strength)
    return Visit(best.entry.id, best.entry.title, best.entry.date, best.subject.start)


def _result(topic: Topic, members: list[Member], speaker: str) -> results.Topic:
    subjects = (member.subject for member in members)
    seconds = sum(one.talk[speaker] if speaker else one.seconds for one in subjects)
    return results.Topic(
        id=topic.id,
        name=topic.name,
        seconds=round(seconds, 1),
        meetings=tuple(dict.fromkeys(member.entry.id for member in members)),
        first=members[0].entry.date,
        last=members[-1].entry.date,
        is_hidden=topic.is_hidden,
    )
