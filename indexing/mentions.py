"""Every place where a query is said: what the counts, the chart and a meeting's marks are made of."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from meetscope.indexing.concordance import Concordance
from meetscope.indexing.queries.phrases import SAID, Matches, Phrases
from meetscope.indexing.queries.query import Query, StandIn

TOGETHER_MS = 30_000
"""Several words are one mention if all are said within this."""
EXCLUDING_MS = 12_000


class Mention(NamedTuple):
    row: int
    last_row: int
    time: float
    stand_in: StandIn | None
    """None if it is said as it was typed."""
    form: str = ""
    """How it is spelt there, if the query is one word or phrase."""


class MentionFinder:
    def __init__(self, query: Query) -> None:
        self._content, self._excluded = query.content, query.excluded
        self._wanted, self._unwanted = (
            Phrases(query.content, query.speakers),
            Phrases(query.excluded),
        )

    def find(self, concordances: Sequence[Concordance]) -> list[list[Mention]]:
        """Each one's, in the transcript's order. No word serves two."""
        found = self._wanted.find(concordances)
        own = np.split(found, found["meeting"].searchsorted(range(1, len(concordances))))
        return list(map(self._mentions, concordances, own))

    def _mentions(self, concordance: Concordance, found: Matches) -> list[Mention]:
        mentions = self._said_or_heard(concordance, found)
        if not self._excluded:
            return mentions
        unwanted = self._unwanted.find([concordance])["start"]
        return [m for m in mentions if not (abs(unwanted - 1000 * m.time) < EXCLUDING_MS).any()]

    def _said_or_heard(self, concordance: Concordance, found: Matches) -> list[Mention]:
        among = partial(self._alone, concordance) if len(self._content) == 1 else self._together
        if (is_said := found["stand_in"] == SAID).all():
            return list(among(found))
        said = list(among(found[is_said]))
        for mention in said:
            found = found[(found["row"] < mention.row) | (found["row"] > mention.last_row)]
        return sorted([*said, *(m for m in among(found) if m.stand_in)], key=lambda m: m.row)

    def _alone(self, concordance: Concordance, found: Matches) -> Iterator[Mention]:
        """Each match of a query's only clause is a mention."""
        firsts, stand_ins = found["row"], self._content[0].stand_ins
        lasts, times = firsts + found["length"] - 1, found["start"] / 1000
        heard = [None if n == SAID else stand_ins[n][1] for n in found["stand_in"].tolist()]
        forms = concordance.spellings(firsts, lasts)
        return map(Mention, firsts.tolist(), lasts.tolist(), times.tolist(), heard, forms)

    def _together(self, found: Matches) -> Iterator[Mention]:
        latest: dict[int, tuple[int, int, int, int]] = {}
        for _, row, length, start, clause, stand_in in found.tolist():
            latest[clause] = row, row + length - 1, start, stand_in
            if len(latest) < len(self._content):
                continue
            rows, last_rows, starts, _ = zip(*latest.values(), strict=True)
            if max(starts) - min(starts) <= TOGETHER_MS:
                heard = (
                    self._content[n].stand_ins[place][1]
                    for n, (*_, place) in latest.items()
                    if place != SAID
                )
                yield Mention(min(rows), max(last_rows), min(starts) / 1000, next(heard, None))
                latest = {}
