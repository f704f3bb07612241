"""A meeting's talk as whole sentences, which captions cut wherever they please."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from meetscope.indexing.concordance import OPENS_UTTERANCE, Concordance
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import punctuated, with_cuts, without_fillers
from meetscope.language.tokens import SENTENCE_ENDS
from meetscope.meeting.record import Ints

_LONG, _LONGEST = 30, 60
"""Words after which a sentence ends with its cue; and after which it ends with a comma, or anyhow."""
_PAUSE_MS = 5000


@dataclass(frozen=True)
class Sentence:
    rows: range
    start: float
    end: float
    speaker: str | None
    written: str
    language: str
    is_whole: bool

    @cached_property
    def text(self) -> str:
        return " ".join(without_fillers(self.written.split()))

    @cached_property
    def quoted(self) -> str:
        """Without its padding and false starts too."""
        return punctuated(with_cuts(self.text)) if self.language == ENGLISH else self.text


class Sentences:
    def __init__(self, concordance: Concordance, language: str) -> None:
        self._language = language
        self.concordance, self._rows = concordance, concordance.rows
        self._at, self._size = self._rows["at"], self._rows["size"]
        self._edges = [*self._firsts(), len(self._rows)]
        firsts = np.array(self._edges[:-1], np.int64)
        starts, ends = self._rows["start"][firsts], np.maximum.reduceat(self._rows["end"], firsts)
        self._starts = np.maximum.accumulate(starts) / 1000
        self._facts = np.c_[starts, ends, self._rows["speaker"][firsts]]
        self._made: dict[int, Sentence] = {}

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, number: int) -> Sentence:
        if number not in self._made:
            self._made[number] = self._sentence(number)
        return self._made[number]

    def between(self, start: float, end: float) -> range:
        """The numbers of those that are heard then."""
        first, last = self._starts.searchsorted([start, end], "right").tolist()
        return range(first - 1 if first and self[first - 1].end > start else first, last)

    def dialogue(self, numbers: range) -> str:
        """With each speaker's name."""
        turns = groupby((self[n] for n in numbers), lambda sentence: sentence.speaker)
        return " ".join(
            (f"{speaker}: " if speaker else "") + " ".join(sentence.text for sentence in turn)
            for speaker, turn in turns
        )

    def _sentence(self, number: int) -> Sentence:
        (first, last), text = self._edges[number : number + 2], self.concordance.text
        start, end, speaker = self._facts[number].tolist()
        stop = self._word_start(last) if last < len(self._rows) else len(text)
        written = text[self._word_start(first) : stop].strip()
        return Sentence(
            rows=range(first, last),
            start=start / 1000,
            end=end / 1000,
            speaker=self.concordance.speakers[speaker] if speaker >= 0 else None,
            written=written,
            language=self._language,
            is_whole=_is_ended(written),
        )

    def _word_start(self, row: int) -> int:
        """With the quotation mark or the `$` that stands before its first term."""
        at: int = self._at.item(row)
        text = self.concordance.text
        if text[at - 1 : at] == " ":
            return at
        earliest = self._at.item(row - 1) + self._size.item(row - 1) if row else 0
        space = text.rfind(" ", earliest, at)
        return space + 1 if space >= 0 or not row else at

    def _follows_an_end(self, row: int) -> bool:
        at = self._word_start(row)
        return _is_ended(self.concordance.text[max(at - 4, 0) : at].strip())

    def _firsts(self) -> Iterator[int]:
        rows, text = self._rows, self.concordance.text
        is_break = np.diff(rows["speaker"], prepend=-2) != 0
        is_break[1:] |= rows["start"][1:] - rows["end"][:-1] > _PAUSE_MS
        opening: Ints = np.flatnonzero(is_break | (rows["opens"] > 0))
        first = 0
        for (row, after), breaks, opens in zip(
            pairwise([*opening.tolist(), len(rows)]),
            is_break[opening].tolist(),
            rows["opens"][opening].tolist(),
            strict=True,
        ):
            is_long = opens == OPENS_UTTERANCE and after - first > _LONG + 15 and row - first > 12
            if breaks or is_long or self._follows_an_end(row):
                yield (first := row)
            while after - first > _LONGEST:
                later = range(first + _LONG, first + _LONGEST - 10)
                commas = (n for n in later if text[self._at.item(n) - 2] == ",")
                yield (first := next(commas, later[-1]))


def _is_ended(text: str) -> bool:
    return text.rstrip("\"'”’)").endswith(SENTENCE_ENDS) and not text.endswith("...")
