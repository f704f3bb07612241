"""Where exactly, within a stretch that has been ranked, the query is said and playing should start."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from meetscope.indexing.concordance import SLOT_MS, SLOTS_PER_MEETING, Concordance
from meetscope.indexing.hits import Hit, Stretch
from meetscope.indexing.mentions import EXCLUDING_MS, Mention
from meetscope.indexing.queries.phrases import SAID, Phrases
from meetscope.indexing.queries.query import Clause, Query
from meetscope.indexing.ranking import snippets
from meetscope.indexing.ranking.extract import NEAR_MS, Extract, Match
from meetscope.indexing.sentences import Sentences
from meetscope.results import Snippet
from meetscope.storage.catalogue import Entry

_SNIPPET_AFTER = 28
_AFTER_A_QUESTION = 50
"""The answer mostly follows the question's words."""
_CONTEXT_BEFORE, _CONTEXT_AFTER = 20, 40
_LOOK_BACK = 40
"""Rows in which to find a place to start playing."""


class Locator:
    def __init__(
        self,
        query: Query,
        weights: Mapping[Clause, float],
        verbatim: tuple[str, ...] = (),
        *,
        wants_answers: bool = False,
    ) -> None:
        """`verbatim` are the words, unstemmed, for which the hits were ranked first, if any were."""
        self.query, self._verbatim = query, verbatim
        self._wants_answers = wants_answers
        self._weights = [weights.get(clause, 0.0) for clause in query.clauses]
        self._after = _AFTER_A_QUESTION if query.intent.is_question else _SNIPPET_AFTER
        self._total = sum(weights.values()) or 1.0
        self._distinct = [query.clauses.index(clause) for clause in query.clauses]
        wanted = Phrases(query.clauses, query.speakers)
        self._wanted = cache(lambda concordance: wanted.find([concordance]))
        self._unwanted = cache(lambda one: Phrases(query.excluded).find([one])["start"])

    def marks(self, concordance: Concordance) -> list[tuple[int, int]]:
        """Where the query's content words stand in the meeting's text."""
        found = Extract.of(concordance, 0, len(concordance.rows)).matches(self._wanted(concordance))
        rows = concordance.rows[sorted(self._marked_rows(found))]
        return [(at, at + size) for at, size in rows[["at", "size"]].tolist()]

    def context(self, sentences: Sentences, time: float) -> list[Snippet]:
        """About a minute of talk, from a little before this time, in whole sentences."""
        concordance = sentences.concordance
        if not (heard := sentences.between(time - _CONTEXT_BEFORE, time + _CONTEXT_AFTER)):
            return []
        shown = range(sentences[heard[0]].rows.start, sentences[heard[-1]].rows.stop)
        found = Extract.of(concordance, shown.start, shown.stop).matches(self._wanted(concordance))
        return snippets.of_talk(
            concordance, shown, [shown.start + n for n in self._marked_rows(found)]
        )

    def hit(self, entry: Entry, concordance: Concordance, stretch: Stretch) -> Hit | None:
        """None if the words there are not the speaker's, or stand next to an excluded word."""
        first, last, best = (key - entry.number * SLOTS_PER_MEETING for key in stretch[:3])
        slots = range(first, last + 2)
        low, high = concordance.span(slots.start, slots.stop - 1)
        if stretch.answer is not None:
            low, high = min(low, stretch.answer), max(high, stretch.answer + 1)
        # A margin lets a phrase or a snippet run over the edge.
        extract = Extract.of(concordance, low - _LOOK_BACK, high + self._after)
        found = extract.matches(self._wanted(concordance))
        inside = [match for match in found if extract.starts[match.row] // SLOT_MS in slots]
        content = [match for match in inside if self._weights[match.clause]]
        anchor = None if stretch.answer is None else stretch.answer - extract.first
        if anchor is None and self._wants_answers:
            anchor = self._start_of_an_answer(extract, best)
        if anchor is None and content:
            anchor = self._anchor(extract, found, inside, self._coverage(content))
        elif anchor is None:
            anchor = self._weightiest_sentence(extract, range(low, high), slots)
        if anchor is None or self._is_near_an_exclusion(extract, anchor):
            return None
        return self._described(entry, extract, anchor, found, content, score=stretch.score)

    def hits_at(
        self, entry: Entry, concordance: Concordance, mentions: Sequence[Mention]
    ) -> Iterator[Hit]:
        """A hit for each of the mentions that the hit before it does not show."""
        shown_to = 0
        for mention in mentions:
            if mention.row < shown_to:
                continue
            last = mention.last_row + self._after
            extract = Extract.of(concordance, mention.row - _LOOK_BACK, last)
            anchor = mention.row - extract.first
            shown_to = max(
                extract.first + extract.shown_around(anchor, self._after).stop, mention.last_row + 1
            )
            found = extract.matches(self._wanted(concordance))
            content = [
                match
                for match in found
                if self._weights[match.clause] and anchor <= match.row < shown_to - extract.first
            ]
            yield self._described(entry, extract, anchor, found, content, score=1.0)

    def _described(
        self,
        entry: Entry,
        extract: Extract,
        anchor: int,
        found: list[Match],
        content: list[Match],
        *,
        score: float,
    ) -> Hit:
        """All that is `found` is marked, and the `content` is what it is a hit for."""
        concordance, first, shown = (
            extract.concordance,
            extract.first,
            extract.shown_around(anchor, self._after),
        )
        last = max(shown[-1], content[-1].row if content else 0)
        marked = self._marked_rows(found)
        visible = [match for match in content if match.row in shown]
        said = {match.clause for match in visible if match.stand_in == SAID}
        heard = (
            " ".join(self.query.clauses[match.clause].stand_ins[match.stand_in][1].heard)
            for match in visible
            if match.clause not in said
        )
        rows = range(first + shown.start, first + shown.stop)
        return Hit(
            entry,
            start=extract.time_to_play(anchor, entry.timing),
            time=extract.starts[anchor] / 1000,
            end=int(concordance.rows["end"][first + anchor : first + last + 1].max()) / 1000,
            score=score,
            snippets=snippets.of_talk(concordance, rows, [first + row for row in marked]),
            coverage=self._coverage(content),
            heard_as=next(heard, None),
            rows=rows,
        )

    def _coverage(self, content: list[Match]) -> float:
        return sum(self._weights[clause] for clause in {m.clause for m in content}) / self._total

    def _anchor(
        self, extract: Extract, found: list[Match], inside: list[Match], coverage: float
    ) -> int:
        """The row where the matching talk starts: the query as typed, or in order, or densest."""
        for match in inside if self._verbatim else ():
            row = extract.first + match.row
            if tuple(extract.concordance.words(row, row + len(self._verbatim))) == self._verbatim:
                return match.row
        clauses = self._distinct
        for n, match in enumerate(found) if len(clauses) > 1 and coverage > 0.999 else ():
            run = found[n : n + len(clauses)]
            is_in_order = match.clause == clauses[0] and [m.clause for m in run] == clauses
            if is_in_order and run[-1].row - match.row < sum(m.length for m in run):
                return match.row
        content = [match for match in inside if self._weights[match.clause]]
        densities = self._densities(content, [extract.starts[match.row] for match in content])
        enough = 0.8 * max(densities)
        return next(
            m.row for m, density in zip(content, densities, strict=True) if density >= enough
        )

    def _start_of_an_answer(self, extract: Extract, slot: int) -> int | None:
        """The ranking knows better where that is than the question's words do, which precede it."""
        opening = (
            row
            for row, (start, opens) in enumerate(zip(extract.starts, extract.opens, strict=True))
            if opens
            and start // SLOT_MS == slot
            and self._is_speaker(extract.concordance, extract.first + row)
        )
        at, text = extract.concordance.rows["at"][extract.first :], extract.concordance.text
        # A cue may open in the middle of a sentence.
        return min(opening, key=lambda row: text[at.item(row)].islower(), default=None)

    def _weightiest_sentence(self, extract: Extract, within: range, slots: range) -> int | None:
        """For a match by meaning: the start of the sentence there with the most long words."""
        rows = extract.concordance.rows[within.start : within.stop]
        opens = [row for row, kind in enumerate(rows["opens"].tolist()) if kind or row == 0]
        candidates = [
            (int((rows["size"][row:after] > 4).sum()), -row)
            for row, after in zip(opens, [*opens[1:], len(rows)], strict=False)
            if rows["start"][row] // SLOT_MS in slots
            and self._is_speaker(extract.concordance, within.start + row)
        ]
        return within.start - max(candidates)[1] - extract.first if candidates else None

    def _is_near_an_exclusion(self, extract: Extract, anchor: int) -> bool:
        if not self.query.excluded:
            return False
        times = self._unwanted(extract.concordance)
        return bool((abs(times - extract.starts[anchor]) < EXCLUDING_MS).any())

    def _marked_rows(self, matches: list[Match]) -> set[int]:
        content = (match for match in matches if self._weights[match.clause])
        return {row for match in content for row in range(match.row, match.row + match.length)}

    def _densities(self, matches: list[Match], starts: list[int]) -> list[float]:
        """For each match, the weight of the different clauses that are said from there on, close by."""
        if len(self._weights) == 1:
            return [self._weights[0] for _ in matches]
        densities = []
        for first, (opening, *_) in enumerate(matches):
            near = {}
            for other in range(first, len(matches)):
                row, _, clause, _ = matches[other]
                if row - opening >= _SNIPPET_AFTER:
                    break
                if abs(starts[other] - starts[first]) < NEAR_MS:
                    near[clause] = self._weights[clause]
            densities.append(sum(near.values()))
        return densities

    def _is_speaker(self, concordance: Concordance, row: int) -> bool:
        wanted = self.query.speakers
        return not wanted or bool(concordance.is_said_by(wanted, slice(row, row + 1))[0])
