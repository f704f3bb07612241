"""Where exactly, within a stretch that has been ranked, the query is said and playing should start."""

from collections.abc import Mapping
from dataclasses import dataclass

from meetscope.indexing import snippets
from meetscope.indexing.concordance import OPENS_UTTERANCE, SLOT_MS, Concordance
from meetscope.indexing.hits import Hit
from meetscope.indexing.phrases import Match, Phrases
from meetscope.indexing.query import Clause, Query
from meetscope.meeting.record import Timing
from meetscope.storage.catalogue import Entry

_NEAR_MS = 12_000
_SNIPPET_BEFORE, _SNIPPET_AFTER = 10, 28
_LOOK_BACK = 40
"""Rows in which to find a place to start playing."""


@dataclass(slots=True)
class _Passage:
    """Some rows of a concordance. Rows count from its `first`."""

    concordance: Concordance
    first: int
    starts: list[int]
    opens: list[int]

    @classmethod
    def of(cls, concordance: Concordance, first: int, last: int) -> "_Passage":
        rows = concordance.rows[max(first, 0) : last]
        return cls(concordance, max(first, 0), rows["start"].tolist(), rows["opens"].tolist())

    def matches(self, phrases: Phrases) -> list[Match]:
        rows = self.concordance.rows[self.first : self.first + len(self.starts)]
        return phrases.matches(rows["code"])

    def shown_around(self, anchor: int) -> range:
        """From the start of its sentence, if that is near, and not past a long silence."""
        earliest, latest = (
            max(anchor - _SNIPPET_BEFORE, 0),
            min(anchor + _SNIPPET_AFTER, len(self.starts)),
        )
        begin = next((row for row in range(anchor, earliest, -1) if self.opens[row]), earliest)
        silences = (
            row
            for row in range(anchor + 1, latest)
            if self.starts[row] - self.starts[row - 1] > _NEAR_MS
        )
        return range(begin, next(silences, latest))

    def time_to_play(self, anchor: int, timing: Timing) -> float:
        """Just before the words. Where their times are only estimates, at a time that is known."""
        starts, opens, has_word_times = self.starts, self.opens, timing is Timing.WORDS
        lead = 800 if has_word_times else 10_000
        row = sentence = anchor
        while (
            row > 0 and opens[row] != OPENS_UTTERANCE and starts[anchor] - starts[row - 1] <= lead
        ):
            if has_word_times and opens[row]:
                break
            row -= 1
            if opens[row] and not opens[sentence]:
                sentence = row
        if not has_word_times and opens[row] != OPENS_UTTERANCE:
            row = sentence if opens[sentence] else (row + anchor) // 2
        return starts[row] / 1000


class Locator:
    def __init__(
        self, query: Query, weights: Mapping[Clause, float], verbatim: tuple[str, ...] = ()
    ) -> None:
        """`verbatim` are the words, unstemmed, for which the hits were ranked first, if any were."""
        self.query, self._verbatim = query, verbatim
        self._weights = [weights.get(clause, 0.0) for clause in query.clauses]
        self._total = sum(weights.values()) or 1.0
        self._distinct = [query.clauses.index(clause) for clause in query.clauses]
        self._wanted, self._unwanted = Phrases(query.clauses), Phrases(query.excluded)

    def places(self, concordance: Concordance, timing: Timing) -> list[float]:
        """Everywhere in a meeting that most of the query is said, a few seconds apart at least."""
        matches = self._content_matches(concordance)
        starts = concordance.rows["start"][[match.row for match in matches]].tolist()
        places: list[float] = []
        for match, start, density in zip(
            matches, starts, self._densities(matches, starts), strict=True
        ):
            if density > 0.6 * self._total and (not places or abs(start / 1000 - places[-1]) > 5):
                before = _Passage.of(concordance, match.row - _LOOK_BACK, match.row + 1)
                places.append(before.time_to_play(match.row - before.first, timing))
        return places

    def marks(self, concordance: Concordance) -> list[tuple[int, int]]:
        """Where the query's content words stand in the meeting's text."""
        rows = concordance.rows[sorted(self._marked_rows(self._content_matches(concordance)))]
        return [(at, at + size) for at, size in rows[["at", "size"]].tolist()]

    def hit(self, entry: Entry, concordance: Concordance, slots: range, score: float) -> Hit | None:
        """None if the words there are not the speaker's, or stand next to an excluded word."""
        low, high = concordance.span(slots.start, slots.stop - 1)
        # A margin lets a phrase or a snippet run over the edge.
        passage = _Passage.of(concordance, low - _LOOK_BACK, high + _SNIPPET_AFTER)
        found = self._by_speaker(passage.matches(self._wanted), concordance, passage.first)
        inside = [match for match in found if passage.starts[match.row] // SLOT_MS in slots]
        content = [match for match in inside if self._weights[match.clause]]
        coverage = (
            sum(self._weights[clause] for clause in {m.clause for m in content}) / self._total
        )
        if content:
            anchor: int | None = self._anchor(passage, found, inside, coverage)
        else:
            anchor = self._weightiest_sentence(passage, range(low, high), slots)
        if anchor is None or self._is_near_an_exclusion(passage, anchor):
            return None

        shown, first = passage.shown_around(anchor), passage.first
        last = max(shown[-1], content[-1].row if content else 0)
        return Hit(
            entry,
            start=passage.time_to_play(anchor, entry.timing),
            end=int(concordance.rows["end"][first + anchor : first + last + 1].max()) / 1000,
            score=score,
            snippets=snippets.of_talk(
                concordance,
                range(first + shown.start, first + shown.stop),
                [first + row for row in self._marked_rows(found)],
            ),
            coverage=coverage,
        )

    def _anchor(
        self, passage: _Passage, found: list[Match], inside: list[Match], coverage: float
    ) -> int:
        """The row where the matching talk starts: the query as typed, or in order, or densest."""
        for match in inside if self._verbatim else ():
            row = passage.first + match.row
            if tuple(passage.concordance.words(row, row + len(self._verbatim))) == self._verbatim:
                return match.row
        clauses = self._distinct
        for n, match in enumerate(found) if len(clauses) > 1 and coverage > 0.999 else ():
            run = found[n : n + len(clauses)]
            is_in_order = match.clause == clauses[0] and [m.clause for m in run] == clauses
            if is_in_order and run[-1].row - match.row < sum(m.length for m in run):
                return match.row
        content = [match for match in inside if self._weights[match.clause]]
        densities = self._densities(content, [passage.starts[match.row] for match in content])
        enough = 0.8 * max(densities)
        return next(
            m.row for m, density in zip(content, densities, strict=True) if density >= enough
        )

    def _weightiest_sentence(self, passage: _Passage, within: range, slots: range) -> int | None:
        """For a match by meaning: the start of the sentence there with the most long words."""
        rows = passage.concordance.rows[within.start : within.stop]
        opens = [row for row, kind in enumerate(rows["opens"].tolist()) if kind or row == 0]
        candidates = [
            (int((rows["size"][row:after] > 4).sum()), -row)
            for row, after in zip(opens, [*opens[1:], len(rows)], strict=False)
            if rows["start"][row] // SLOT_MS in slots
            and self._is_speaker(passage.concordance, within.start + row)
        ]
        return within.start - max(candidates)[1] - passage.first if candidates else None

    def _is_near_an_exclusion(self, passage: _Passage, anchor: int) -> bool:
        times = (passage.starts[match.row] for match in passage.matches(self._unwanted))
        return any(abs(time - passage.starts[anchor]) < _NEAR_MS for time in times)

    def _marked_rows(self, matches: list[Match]) -> set[int]:
        content = (match for match in matches if self._weights[match.clause])
        return {row for match in content for row in range(match.row, match.row + match.length)}

    def _content_matches(self, concordance: Concordance) -> list[Match]:
        found = self._wanted.matches(concordance.rows["code"])
        return [m for m in self._by_speaker(found, concordance) if self._weights[m.clause]]

    def _densities(self, matches: list[Match], starts: list[int]) -> list[float]:
        """For each match, the weight of the different clauses that are said from there on, close by."""
        if len(self._weights) == 1:
            return [self._weights[0] for _ in matches]
        densities = []
        for first, (opening, _, _) in enumerate(matches):
            near = {}
            for other in range(first, len(matches)):
                row, _, clause = matches[other]
                if row - opening >= _SNIPPET_AFTER:
                    break
                if abs(starts[other] - starts[first]) < _NEAR_MS:
                    near[clause] = self._weights[clause]
            densities.append(sum(near.values()))
        return densities

    def _by_speaker(
        self, found: list[Match], concordance: Concordance, offset: int = 0
    ) -> list[Match]:
        if not self.query.speaker:
            return found
        return [match for match in found if self._is_speaker(concordance, offset + match.row)]

    def _is_speaker(self, concordance: Concordance, row: int) -> bool:
        speaker, wanted = concordance.rows["speaker"][row], self.query.speaker
        return not wanted or (speaker >= 0 and concordance.speakers[speaker] == wanted)
