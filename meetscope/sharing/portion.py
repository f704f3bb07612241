"""As much of a meeting as is shown or passed on: all of it, or a stretch and nothing from outside."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from msgspec.structs import replace

from meetscope.errors import MeetscopeError
from meetscope.hotspot.spots import HotSpots, Moment, Span
from meetscope.hotspot.windows import LENGTH
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.language.tokens import content_terms, terms_of
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Quote
from meetscope.meeting.cutting import NoTalkLeftError, cues_shown_within, stretch
from meetscope.meeting.record import UNKNOWN, Meeting
from meetscope.sharing.chat_view import asides_within
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry
from meetscope.structure.outcomes import Outcome
from meetscope.structure.phrase_table import PhraseTable
from meetscope.structure.recap import Chapter, Recap, recap_model
from meetscope.structure.titles import chapter_titles
from meetscope.times import clock_text


@dataclass(frozen=True)
class Portion:
    """Its times stay those of the whole meeting."""

    entry: Entry
    span: Span | None
    meeting: Meeting
    line_ids: list[str]
    recap: Recap
    hot_spots: HotSpots
    asides: list[Aside]

    @classmethod
    def of(cls, indexed: IndexedStore, entry: Entry, span: Span | None = None) -> Self:
        edited, analyses = indexed.store.edited(entry.number), indexed.analyses
        whole, asides = edited.meeting, indexed.asides(entry, edited.meeting)
        recap, hot_spots = analyses.recap(entry), analyses.hot_spots(entry)
        if span is None:
            return cls(entry, None, whole, edited.line_ids, recap, hot_spots, asides)
        cut = _Cut(whole, *span)
        cues = zip(cues_shown_within(whole, *span), edited.line_ids, strict=True)
        starts = {id_: cue.start for cue, id_ in cues if cue}
        return cls(
            entry,
            span,
            cut.part,
            line_ids=sorted(starts, key=starts.__getitem__),
            recap=cut.recap(recap),
            hot_spots=cut.hot_spots(hot_spots),
            asides=asides_within(asides, *span),
        )

    @property
    def bounds(self) -> Span:
        return self.span or (self.meeting.begin, self.entry.duration)

    @property
    def title(self) -> str:
        times = " to ".join(map(clock_text, self.span or ()))
        return f"{self.entry.title}, {times}" if times else self.entry.title


def within_meeting(entry: Entry, span: Span) -> Span:
    """The part of a span that the meeting has."""
    begin = entry.trim[0] or 0
    start, end = max(span[0], begin), min(span[1], entry.duration)
    if not start < end:
        raise MeetscopeError(
            f"A stretch must end after it starts, "
            f"and lie between {clock_text(begin)} and {clock_text(entry.duration)}."
        )
    return start, end


def said_in(meeting: Meeting, span: Span) -> Meeting:
    try:
        return stretch(meeting, *span)
    except NoTalkLeftError as error:
        start, end = map(clock_text, span)
        raise MeetscopeError(f"Nothing is said between {start} and {end}.") from error


def titles_within(part: Meeting, spans: Sequence[Span], wanted: Sequence[str]) -> list[str]:
    """A title may name what was said outside the part. Such a one is made afresh from its words."""
    heard, reading = set(terms_of(part.word_texts, part.language)), Reading.of(part)
    cuts = [range(*np.searchsorted(reading.sentences.spans.start, span)) for span in spans]
    own = chapter_titles(PhraseTable.of(reading, cuts), recap_model().titles)
    return [
        title if heard.issuperset(content_terms(title, part.language)) else other
        for title, other in zip(wanted, own, strict=True)
    ]


class _Cut:
    """Takes from a meeting's analyses what lies in a stretch, whose speakers have other numbers."""

    def __init__(self, whole: Meeting, start: float, end: float) -> None:
        self.part, self._start, self._end = said_in(whole, (start, end)), start, end
        number = {name: n for n, name in enumerate(self.part.speakers)}
        self._numbers = {n: number.get(name, UNKNOWN) for n, name in enumerate(whole.speakers)}

    def recap(self, recap: Recap) -> Recap:
        outcomes = [
            self._outcome(outcome)
            for outcome in recap.outcomes
            if self._start <= outcome.time <= self._end and self._quotes(outcome.quotes)
        ]
        return Recap(self._chapters(recap.chapters), self._quotes(recap.summary), outcomes)

    def hot_spots(self, spots: HotSpots) -> HotSpots:
        is_inside = [self._start <= start <= self._end - LENGTH for start in spots.starts]
        return replace(
            spots,
            starts=list(compress(spots.starts, is_inside)),
            probabilities=list(compress(spots.probabilities, is_inside)),
            debates=list(compress(spots.debates, is_inside)),
            moments=[self._moment(one) for one in spots.moments if self._quotes([one.key_line])],
        )

    def _chapters(self, chapters: list[Chapter]) -> list[Chapter]:
        kept = [one for one in chapters if one.start < self._end and one.end > self._start]
        spans = [self._clipped((one.start, one.end)) for one in kept]
        titles = titles_within(self.part, spans, [one.title for one in kept])
        return [
            replace(
                one,
                start=start,
                end=end,
                title=one.title
                if one.is_small_talk or (start, end) == (one.start, one.end)
                else title or f"From {clock_text(start)}",
                returns_to=None,
                key_lines=self._quotes(one.key_lines),
            )
            for one, (start, end), title in zip(kept, spans, titles, strict=True)
        ]

    def _outcome(self, outcome: Outcome) -> Outcome:
        part = replace(outcome, quotes=self._quotes(outcome.quotes))
        if len(part.quotes) == len(outcome.quotes):
            return part
        # Each of these may tell what the quotations outside say.
        return replace(part, wording=None, owner=None, due=None)

    def _moment(self, moment: Moment) -> Moment:
        start, end = self._clipped((moment.start, moment.end))
        speakers = (self._numbers[who] for who in moment.speakers)
        return replace(
            moment,
            start=start,
            end=end,
            peak=self._clipped(moment.peak),
            key_line=self._quotes([moment.key_line])[0],
            speakers=tuple(who for who in speakers if who != UNKNOWN),
        )

    def _quotes(self, quotes: list[Quote]) -> list[Quote]:
        return [
            replace(quote, speaker=self._numbers.get(quote.speaker, UNKNOWN))
            for quote in quotes
            if self._start <= quote.start and quote.end <= self._end
        ]

    def _clipped(self, span: Span) -> Span:
        return max(span[0], self._start), min(span[1], self._end)
