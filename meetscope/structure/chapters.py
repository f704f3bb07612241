"""Where chapters start. One model scores every sentence; another judges each peak as a split."""

from bisect import bisect, insort
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import msgspec
import numpy as np

from meetscope.learning.linear import Columns, Groups, Variants, sigmoid, total_near
from meetscope.learning.reading import Reading
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats
from meetscope.structure.topic_cues import chat_features, wording_features
from meetscope.structure.topic_shifts import shift_features

_LEAST_WORDS = 25
_CLEARANCE, _REACH = 80.0, 45.0
"""Seconds between chapters, and over which a boundary's chance is summed, in a meeting of an hour."""
_LEAST_OPENING, _LEAST_CLOSING = 25.0, 50.0
"""Seconds of small talk that make a chapter."""
_WORTH_JUDGING = 0.06


class ChapterModel(msgspec.Struct, frozen=True):
    starts: Variants
    splits: Variants
    threshold: float


def find_chapters(reading: Reading, tables: Columns, model: ChapterModel) -> list[range]:
    """Each chapter's sentences. `tables` are the meeting's `slot_tables`."""
    peaks = Peaks(reading, tables, model.starts.probabilities(start_features(reading, tables)))

    def is_a_split(sentence: int, chapter: range) -> bool:
        chance = model.splits.probabilities(peaks.features(sentence, chapter))
        return bool(chance >= model.threshold)

    return peaks.chapters(is_a_split)


def start_features(reading: Reading, tables: Columns) -> Groups:
    sentences = reading.sentences
    groups = shift_features(sentences, tables)
    groups["chat"] = chat_features(sentences.spans.start, reading.chat)
    if reading.tags:
        groups["wording"] = wording_features(sentences, reading.tags)
    return groups


@dataclass(frozen=True, eq=False)
class Peaks:
    reading: Reading
    tables: Columns
    chances: Floats
    """That a chapter starts at each sentence."""

    def chapters(self, is_a_split: Callable[[int, range], bool]) -> list[range]:
        """Offer each peak, the likeliest first, with the chapter that it would split."""
        start, business = self._edges[:-1], self.reading.business
        words = np.r_[0, np.cumsum(self.reading.sentences.lengths)]
        cuts = [0, *self._ends_of_small_talk(), len(start)]
        is_free = np.isin(np.arange(len(start)), business) & (self.mass >= _WORTH_JUDGING)
        is_free &= np.minimum(start - start[0], self._edges[-1] - start) > _LEAST_OPENING
        for cut in cuts[1:-1]:
            is_free &= np.abs(start - start[cut]) > _CLEARANCE * self._scale
        for sentence in np.argsort(-self.mass * self.chances, kind="stable").tolist():
            if is_free[sentence] and np.abs(words[cuts] - words[sentence]).min() >= _LEAST_WORDS:
                after = bisect(cuts, sentence)
                if is_taken := is_a_split(sentence, range(cuts[after - 1], cuts[after])):
                    insort(cuts, sentence)
                clear = _CLEARANCE if is_taken else _REACH
                is_free &= np.abs(start - start[sentence]) > clear * self._scale
        return [range(first, last) for first, last in pairwise(cuts)]

    def features(self, sentence: int, chapter: range) -> Groups:
        """Whether the two parts differ, and each has enough in it to be a chapter."""
        sentences, tags = self.reading.sentences, self.reading.tags
        parts = {"before": slice(chapter.start, sentence), "after": slice(sentence, chapter.stop)}
        times = self._edges[[chapter.start, sentence, chapter.stop]]
        seconds = np.diff(times) / self._scale + 1
        first, middle, last = (times // SLOT).astype(np.int64)

        def sides(name: str) -> Floats:
            table = self.tables[name]
            return np.array([table[first:middle].sum(axis=0), table[middle:last].sum(axis=0)])

        split = {name: _cosine(*np.sqrt(sides(name))) for name in ("words", "talkers")} | {
            "chance": np.log(self.mass[sentence]),
            "shorter part": np.log(seconds.min()),
            "ends soon": np.exp(-seconds[1] / 100),
            "is the last": float(chapter.stop == len(sentences)),
            **{f"words {n}": np.log(sentences.lengths[own].sum() + 20) for n, own in parts.items()},
            "the meeting's rate": np.log(self.chances.sum() / (np.ptp(self._edges) + 1)),
            "the meeting's length": np.log(self._scale),
            "speakers": np.log(np.clip(len(sentences.meeting.speakers), 4, 20)),
        }
        groups: Groups = {"split": {name: np.asarray(value) for name, value in split.items()}}
        if tags:
            notable = sigmoid(tags.of_sentences["highlight"])
            groups["wording"] = {n: np.log(notable[own].sum() + 0.2) for n, own in parts.items()}
        if "meaning" in self.tables:
            meaning, slots = sides("meaning"), np.maximum([middle - first, last - middle], 1)
            apart = np.sum(np.diff(meaning / slots[:, None], axis=0) ** 2)
            groups["meaning"] = {
                "cosine": _cosine(*meaning),
                "variance explained": np.log(0.01 + apart * slots.prod() / slots.sum()),
            }
        return groups

    @cached_property
    def mass(self) -> Floats:
        """The chance that a chapter starts near each sentence."""
        reach = _REACH * self._scale
        return total_near(self.chances, self._edges[:-1], -reach, reach)

    @cached_property
    def _edges(self) -> Floats:
        said = self.reading.sentences.spans
        return np.append(said.start, said.end.max())

    @cached_property
    def _scale(self) -> float:
        """A ten-minute meeting has shorter chapters than one of an hour."""
        return float(np.sqrt(np.clip(np.ptp(self._edges) / 3600, 0.1, 1.5)))

    def _ends_of_small_talk(self) -> list[int]:
        business, edges = self.reading.business, self._edges
        idle = (
            (business.start, edges[business.start] - edges[0] - _LEAST_OPENING),
            (business.stop, edges[-1] - edges[business.stop] - _LEAST_CLOSING),
        )
        return [cut for cut, to_spare in idle if business and to_spare > 0]


def _cosine(first: Floats, second: Floats) -> Floats:
    return np.asarray(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))
