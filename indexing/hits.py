"""From ranked excerpts to hits: merged, started where the matching talk starts, with a snippet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from meetscope.indexing.concordance import OPENS_UTTERANCE, SLOT_MS, Concordance
from meetscope.indexing.finder import Finder, Match
from meetscope.indexing.query import Clause, Query
from meetscope.meeting.record import Timing
from meetscope.storage.catalogue import Entry

RELEVANT_SHARE = 0.6
"""A neighbouring excerpt joins a hit if it scores this much of the hit's best."""
MOST_EXCERPTS_IN_A_HIT = 12
_NEAR_MS = 12_000
_SNIPPET_BEFORE, _SNIPPET_AFTER = 10, 28
Kind = Literal["talk", "chat", "notes", "bookmark", "title"]


class Line(NamedTuple):
    speaker: str | None
    text: str
    marks: list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Hit:
    entry: Entry
    start: float
    end: float
    score: float
    lines: list[Line]
    kind: Kind = "talk"
    coverage: float = 1.0
    """How much of the query's weight its words match. Zero for a match by meaning alone."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class Stretch(NamedTuple):
    """A run of excerpts, by their keys."""

    first: int
    last: int
    score: float


def merge_excerpts(scores: Mapping[int, float], share: float = RELEVANT_SHARE) -> Iterator[Stretch]:
    """Grow each best excerpt over its relevant neighbours. `scores` is in descending order.

    excerpt  3   4   5   6   7   8   9
    score    1   7  10   8   2   1   6
    hits        [---------]         [-]
    """
    taken: set[int] = set()
    for key, score in scores.items():
        if key in taken:
            continue
        first = last = key
        while last - first + 1 < MOST_EXCERPTS_IN_A_HIT:
            before, after = (0 if k in taken else scores.get(k, 0) for k in (first - 1, last + 1))
            if max(before, after) < share * score or score <= 0:
                break
            first, last = (first - 1, last) if before >= after else (first, last + 1)
        # The excerpts on either side share 15 s with the hit, and would only repeat it.
        taken.update(range(first - 1, last + 2))
        yield Stretch(first, last, score)


class Matcher:
    """Finds a query's clauses in concordances."""

    def __init__(self, query: Query, weights: Mapping[Clause, float]) -> None:
        self.query = query
        self.verbatim: tuple[str, ...] = ()
        self._weights = [weights.get(clause, 0.0) for clause in query.clauses]
        self._total = sum(weights.values()) or 1.0
        self._distinct = [query.clauses.index(clause) for clause in query.clauses]
        self._wanted = Finder(query.clauses)
        self._unwanted = Finder(query.excluded)

    def places(self, concordance: Concordance, timing: Timing) -> list[float]:
        matches, rows = self._matches(concordance), concordance.rows
        starts = rows["start"][[match.row for match in matches]].tolist()
        places: list[float] = []
        for match, start, density in zip(
            matches, starts, self._densities(matches, starts), strict=True
        ):
            if density > 0.6 * self._total and (not places or abs(start / 1000 - places[-1]) > 5):
                before = rows[max(match.row - 40, 0) : match.row + 1]
                times = before["start"].tolist()
                places.append(
                    times[_where_to_play(len(times) - 1, times, before["opens"].tolist(), timing)]
                    / 1000
                )
        return places

    def marks(self, concordance: Concordance) -> list[tuple[int, int]]:
        marked = {row for m in self._matches(concordance) for row in range(m.row, m.row + m.length)}
        return [
            (at, at + size)
            for at, size in concordance.rows[sorted(marked)][["at", "size"]].tolist()
        ]

    def _matches(self, concordance: Concordance) -> list[Match]:
        """The content clauses' matches in the whole meeting, by the query's speaker if it names one."""
        found = self._wanted.matches(concordance.rows["code"])
        return [m for m in self._by_speaker(found, concordance) if self._weights[m.clause]]

    def _densities(self, matches: list[Match], starts: list[int]) -> list[float]:
        """For each match, the weight of the different clauses that are said from there on, close by."""
        if len(self._weights) == 1:
            return self._weights * len(matches)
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

    def hit(self, entry: Entry, concordance: Concordance, slots: range, score: float) -> Hit | None:
        """None if the words there are not the speaker's, or stand next to an excluded word."""
        low, high = concordance.span(slots.start, slots.stop - 1)
        # A margin lets a phrase or a snippet run over the edge.
        first = max(low - 40, 0)
        rows = concordance.rows[first : high + _SNIPPET_AFTER]
        codes, starts = rows["code"], rows["start"].tolist()
        found = self._by_speaker(self._wanted.matches(codes), concordance, first)
        inside = [m for m in found if starts[m.row] // SLOT_MS in slots]
        content = [m for m in inside if self._weights[m.clause]]
        if content:
            anchor, coverage = self._anchor(found, content, starts)
            exact = self._as_typed(inside, concordance, first)
            anchor = anchor if exact is None else exact
        elif (meant := self._first_sentence(concordance, low, high, slots)) is not None:
            anchor, coverage = meant - first, 0.0
        else:
            return None
        if any(
            abs(starts[m.row] - starts[anchor]) < _NEAR_MS for m in self._unwanted.matches(codes)
        ):
            return None

        opens = rows["opens"].tolist()
        opening = _where_to_play(anchor, starts, opens, entry.timing)
        begin = next(
            (r for r in range(anchor, max(anchor - _SNIPPET_BEFORE, 0), -1) if opens[r]),
            max(anchor - _SNIPPET_BEFORE, 0),
        )
        end = min(anchor + _SNIPPET_AFTER, len(codes))
        # Talk after a long silence is no part of this moment.
        end = next((r for r in range(anchor + 1, end) if starts[r] - starts[r - 1] > _NEAR_MS), end)
        marked = [
            row
            for match in found
            if self._weights[match.clause]
            for row in range(match.row, match.row + match.length)
            if begin <= row < end
        ]
        last = max(end - 1, content[-1].row if content else 0)
        lines = _lines(concordance, first + begin, first + end, [first + row for row in marked])
        finish = max(rows["end"][anchor : last + 1].tolist())
        return Hit(entry, starts[opening] / 1000, finish / 1000, score, lines, coverage=coverage)

    def _as_typed(self, found: list[Match], concordance: Concordance, offset: int) -> int | None:
        """Where the query stands letter for letter, if that is what the hit was ranked for."""
        for match in found if self.verbatim else ():
            first = offset + match.row
            if tuple(concordance.words(first, first + len(self.verbatim))) == self.verbatim:
                return match.row
        return None

    def _anchor(
        self, found: list[Match], content: list[Match], starts: list[int]
    ) -> tuple[int, float]:
        """The row where the matching talk starts, and how much of the query the hit covers."""
        clauses = self._distinct
        coverage = sum(self._weights[c] for c in {m.clause for m in content}) / self._total
        if len(clauses) > 1 and coverage > 0.999:
            for n, match in enumerate(found):
                run = found[n : n + len(clauses)]
                is_verbatim = match.clause == clauses[0] and [m.clause for m in run] == clauses
                if is_verbatim and run[-1].row - match.row < sum(m.length for m in run):
                    return match.row, coverage
        densities = self._densities(content, [starts[match.row] for match in content])
        enough = 0.8 * max(densities)
        return next(m.row for m, d in zip(content, densities, strict=True) if d >= enough), coverage

    def _first_sentence(
        self, concordance: Concordance, low: int, high: int, slots: range
    ) -> int | None:
        """For a match by meaning: the start of the sentence there with the most long words."""
        rows = concordance.rows[low:high]
        opens = [row for row, kind in enumerate(rows["opens"].tolist()) if kind or row == 0]
        candidates = [
            (int((rows["size"][row:after] > 4).sum()), -row)
            for row, after in zip(opens, [*opens[1:], len(rows)], strict=False)
            if rows["start"][row] // SLOT_MS in slots and self._is_speaker(concordance, low + row)
        ]
        return low - max(candidates)[1] if candidates else None

    def _by_speaker(
        self, found: list[Match], concordance: Concordance, offset: int = 0
    ) -> list[Match]:
        if not self.query.speaker:
            return found
        return [match for match in found if self._is_speaker(concordance, offset + match.row)]

    def _is_speaker(self, concordance: Concordance, row: int) -> bool:
        speaker = concordance.rows["speaker"][row]
        wanted = self.query.speaker
        return not wanted or (speaker >= 0 and concordance.speakers[speaker] == wanted)


def _where_to_play(anchor: int, starts: list[int], opens: list[int], timing: Timing) -> int:
    """Just before the words. Where their times are only estimates, at a time that is known."""
    has_word_times = timing is Timing.WORDS
    lead = 800 if has_word_times else 10_000
    row = sentence = anchor
    while row > 0 and opens[row] != OPENS_UTTERANCE and starts[anchor] - starts[row - 1] <= lead:
        if has_word_times and opens[row]:
            break
        row -= 1
        if opens[row] and not opens[sentence]:
            sentence = row
    if has_word_times or opens[row] == OPENS_UTTERANCE:
        return row
    return sentence if opens[sentence] else (row + anchor) // 2


def _lines(concordance: Concordance, begin: int, end: int, marked: list[int]) -> list[Line]:
    """These rows as text, a line for each speaker's run."""
    rows, text = concordance.rows[begin : end + 1], concordance.text
    ats, sizes, speakers = rows["at"].tolist(), rows["size"].tolist(), rows["speaker"].tolist()
    count = end - begin
    cuts = [0, *(n for n in range(1, count) if speakers[n] != speakers[n - 1]), count]
    ats.append(len(text))
    lines = []
    for first, last in pairwise(cuts):
        lead = "… " if first == 0 and not rows["opens"][0] else ""
        tail = " …" if last == count < len(rows) and not rows["opens"][count] else ""
        shift = len(lead) - ats[first]
        own = sorted({row - begin for row in marked if first <= row - begin < last})
        marks = [(ats[n] + shift, ats[n] + shift + sizes[n]) for n in own]
        name = concordance.speakers[speakers[first]] if speakers[first] >= 0 else None
        lines.append(Line(name, lead + text[ats[first] : ats[last]].rstrip() + tail, marks))
    return lines
