"""A topic or a query through the meetings: how long it was discussed in each, and what came of it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from meetscope.hotspot.spots import Span
from meetscope.indexing.concordance import Concordance
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.indexing.request import Request
from meetscope.indexing.sentences import Sentence, Sentences
from meetscope.language.patterns import deferred
from meetscope.results import Discussion
from meetscope.sharing import recap_results
from meetscope.sharing.key_quotation import is_telling, key_quotation
from meetscope.sharing.links import public_link
from meetscope.storage.catalogue import Entry
from meetscope.storage.topics import Member, Topic
from meetscope.structure.outcomes import Outcome
from meetscope.structure.recap import Recap

_BEFORE, _AFTER, _GAP = 2.0, 30.0, 80.0
"""Seconds of talk that go with a mention, and that may pass before the subject counts as dropped."""
_NEAREST_MEETINGS, _NEAREST_HITS = 8, 3
_LEAST_SHARE = 0.04
"""Of a discussion's talk. Someone who has less only said yes."""
_DIGIT, _BEFORE_A_NUMBER = deferred(r"\d"), deferred(r"[A-Z]{2,5}[- ]?(?=\d{4})|[ -](?=\d)")


@dataclass(frozen=True)
class Sighting:
    """Where in one meeting something comes up."""

    entry: Entry
    spans: list[Span]
    seconds: float
    spellings: Collection[str]
    """How it is named there."""
    times: Sequence[float] = ()
    """When a query is said, or else when its best hits are."""
    is_said: bool = True

    def holds(self, *times: float) -> bool:
        """Any of them."""
        return any(start <= time < end for time in times for start, end in self.spans)

    def settles(self, outcome: Outcome) -> bool:
        """One that someone has added in their own words has no place in the meeting."""
        ends = [quote.end - 0.01 for quote in outcome.quotes if quote.end > outcome.time]
        return outcome.is_sure and self.holds(*ends[:1])

    def quotable(self, sentences: list[Sentence]) -> list[Sentence]:
        """Those that name it. All of a topic's chapter is about it, if those only announce it."""
        names = list(map(_solid, self.spellings))
        naming = [one for one in sentences if any(map(_solid(one.written).__contains__, names))]
        if any(map(is_telling, naming)):
            return naming
        timed = [one for one in sentences if any(one.start <= t < one.end for t in self.times)]
        return timed or sentences


def of_topic(topic: Topic, meetings: Collection[int] | None) -> list[Sighting]:
    phrases = {mark.phrase for mark in topic.marks}

    def sighting(members: list[Member]) -> Sighting:
        subjects = [member.subject for member in members]
        spellings = {
            spelling
            for one in subjects
            for phrase, spelling in zip(one.phrases, one.spellings, strict=True)
            if phrase in phrases
        }
        spans = [(one.start, one.end) for one in subjects]
        return Sighting(members[0].entry, spans, sum(one.seconds for one in subjects), spellings)

    wanted = topic.by_meeting.keys() if meetings is None else set(meetings)
    return [sighting(members) for number, members in topic.by_meeting.items() if number in wanted]


def commonest_spelling(sightings: Sequence[Sighting]) -> str:
    """What to search for to find a topic, whatever it has been named."""
    counts = Counter(spelling for one in sightings for spelling in sorted(one.spellings))
    return max(counts, key=counts.__getitem__, default="")


def of_query(indexed: IndexedStore, request: Request) -> list[Sighting]:
    """Wherever it is said. For a question, or what is nowhere said whole, its best hits."""
    search = indexed.search
    query = search.rewriter.rewrite(request)
    said = () if query.intent.is_question else search.mentions(request, query)
    times = {entry.number: [one.time for one in mentions] for entry, mentions in said}
    if not (is_said := bool(times)):
        nearest = replace(
            request, by_meeting=True, limit=_NEAREST_MEETINGS, hits_per_meeting=_NEAREST_HITS
        )
        for hit in search.run(nearest).hits:
            if hit.kind == "talk":
                times.setdefault(hit.entry.number, []).append(hit.time)

    def sighting(entry: Entry) -> Sighting:
        spans = spans_around(own := times[entry.number], entry)
        seconds, typed = sum(end - start for start, end in spans), request.text.strip('"')
        return Sighting(entry, spans, seconds, [typed], times=own, is_said=is_said)

    return [sighting(entry) for entry in indexed.catalogue if entry.number in times]


def spans_around(times: Sequence[float], entry: Entry) -> list[Span]:
    spans: list[Span] = []
    for time in sorted(times):
        start = max(time - _BEFORE, entry.trim[0] or 0)
        if spans and start - spans[-1][1] <= _GAP:
            start = spans.pop()[0]
        spans.append((start, min(time + _AFTER, entry.duration)))
    return spans


def discussions(
    indexed: IndexedStore, topic: str, sightings: Sequence[Sighting]
) -> Iterator[Discussion]:
    wordings, analyses = indexed.search.caches.wordings, indexed.analyses
    for sighting in sightings:
        entry = sighting.entry
        said = wordings.concordance(entry) or Concordance.of(entry.number, indexed.meeting(entry))
        every, recap, link = (
            Sentences(said, entry.language),
            analyses.recap(entry),
            public_link(entry),
        )
        sentences = [every[n] for span in sighting.spans for n in every.between(*span)]
        talk = Counter[str]()
        for sentence in sentences:
            talk[sentence.speaker or ""] += len(sentence.rows)
        start, least = sighting.spans[0][0], _LEAST_SHARE * talk.total()
        subjects = (recap.subject_at((first + last) / 2) for first, last in sighting.spans)
        notable = [line for subject in analyses.subjects(entry) for line in subject.notable]
        own = list(filter(sighting.settles, recap.outcomes))
        yield Discussion(
            topic=topic,
            meeting=entry.id,
            title=entry.title,
            date=entry.date,
            start=start,
            end=sighting.spans[-1][1],
            seconds=round(sighting.seconds, 1),
            subjects=tuple(filter(None, dict.fromkeys(subjects))),
            speakers=tuple(name for name, words in talk.most_common() if name and words >= least),
            quote=key_quotation(entry, sighting.quotable(sentences), notable),
            outcomes=tuple(
                recap_results.outcomes(entry, said.speakers, Recap(recap.chapters, [], own))
            ),
            is_said=sighting.is_said,
            is_debated=sighting.holds(*analyses.debates(entry)),
            url=link.at(start) if link else None,
        )


def _solid(text: str) -> str:
    """So that `Phase 2` is found in `phase2`, and `RFC-9110` in `9110`."""
    return (_BEFORE_A_NUMBER.sub("", text) if _DIGIT.search(text) else text).casefold()
