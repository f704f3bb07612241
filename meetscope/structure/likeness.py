"""The archive's chapters side by side: each one's phrases, and how alike it is to a group of others."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import scipy  # loads `sparse` when it is used, which a search need not wait for

from meetscope.language.encoder import DIMENSIONS
from meetscope.meeting.record import Flags, Floats, Ints
from meetscope.structure.subjects import Subject

_MEANINGS_PART = 0.4
_WORDING_ALONE = 2.0
"""Where there are no vectors, what brings the likeness of phrases to the same scale."""
_AT_A_TIME = 512
"""Rows whose vectors still fit the processor's cache."""


class PhraseRows:
    """A row for each phrase of each chapter."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.keys = [phrase for one in subjects for phrase in one.phrases]
        self.spellings = [spelling for one in subjects for spelling in one.spellings]
        self.chapter = np.repeat(np.arange(len(subjects)), [len(one.phrases) for one in subjects])
        self.phrase = numbered(self.keys)
        self.spread = np.bincount(self.phrase)[self.phrase]
        """How many chapters have the row's phrase."""
        self.stress = np.fromiter(chain.from_iterable(one.weights for one in subjects), float)
        """How much the chapter makes of the phrase, whatever else it has."""
        weight = self.stress * np.log(1 + 1 / (self.spread / len(subjects) + 0.01))
        self.weight = weight / np.sqrt(np.bincount(self.chapter, weight**2))[self.chapter]
        """In the chapter's unit vector of phrases."""
        shape = len(subjects), self.phrase.max() + 1
        self._wording = scipy.sparse.csr_array((self.weight, (self.chapter, self.phrase)), shape)

        packed = b"".join(one.meaning or bytes(DIMENSIONS) for one in subjects)
        meaning = _unit(np.frombuffer(packed, np.int8).reshape(-1, DIMENSIONS).astype(np.float32))
        self._is_encoded = np.asarray(meaning.any(axis=1))
        # What all of an archive's chapters share tells none of them apart.
        meaning[self._is_encoded] -= meaning.sum(axis=0) / (int(self._is_encoded.sum()) + 10)
        self._meaning = _unit(meaning)

    def likeness(self, rows: Ints, to: Ints, group: Ints, is_core: Flags) -> tuple[Floats, Floats]:
        """Each row's total likeness to the core rows of the group `to`, and their number.

        Its own phrase is left out, since that is what the rest has to bear out. -1 is no group.
        """
        count, total = np.r_[np.bincount(group, is_core), 0][to], np.zeros(len(rows))
        if not len(asked := np.flatnonzero(count)):
            return total, count
        with_core, place = np.unique(group[is_core], return_inverse=True)
        members = np.ones(len(place), np.float32), (place, self.chapter[rows[is_core]])
        adding = scipy.sparse.csr_array(members, (len(with_core), len(self._meaning)))
        chapter, to = self.chapter[rows[asked]], with_core.searchsorted(to[asked])
        meanings, wordings = adding @ self._meaning, adding @ self._wording
        wordings.sort_indices()
        meaning = _dots(meanings, to, self._meaning, chapter)
        said = self._wording[chapter].tocoo()
        is_other = said.col != self.phrase[rows[asked]][said.row]
        shared = np.where(is_other, said.data * wordings[to[said.row], said.col], 0)
        wording = np.bincount(said.row, shared, len(asked))
        encoded = self._is_encoded[chapter] * (adding @ self._is_encoded)[to] / count[asked]
        part = (1 - _MEANINGS_PART) * encoded + _WORDING_ALONE * (1 - encoded)
        total[asked] = _MEANINGS_PART * meaning + part * wording
        return total, count

    def closeness(self, rows: Ints, others: Ints) -> Floats:
        """Of each pair's chapters: in meaning, or else by their other phrases."""
        first, second = self.chapter[rows], self.chapter[others]
        close = _dots(self._meaning, first, self._meaning, second)
        plain = np.flatnonzero(~(self._is_encoded[first] & self._is_encoded[second]))
        shared = self._wording[first[plain]].multiply(self._wording[second[plain]]).sum(axis=1)
        own = self.weight[rows[plain]] * self.weight[others[plain]]
        close[plain] = _WORDING_ALONE / _MEANINGS_PART * (shared - own)
        return close


def shared_people(subjects: Sequence[Subject], series: Ints) -> Floats:
    """For each pair of series, from 0 if nobody talks in both to 1 if all talk as much in each."""
    who = numbered(name for one in subjects for name in one.talk)
    where = np.repeat(series, [len(one.talk) for one in subjects])
    seconds = np.fromiter(chain.from_iterable(one.talk.values() for one in subjects), float)
    shares = seconds / (np.bincount(where, seconds)[where] + 1e-9)
    roots = scipy.sparse.csr_array((shares, (where, who)), (series.max() + 1, len(who) + 1)).sqrt()
    return np.asarray(np.maximum((roots @ roots.T).toarray(), np.eye(roots.shape[0])))


def numbered(names: Iterable[str]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


def _dots(table: Floats, rows: Ints, other_table: Floats, others: Ints) -> Floats:
    dots = np.zeros(len(rows))
    for part in (slice(at, at + _AT_A_TIME) for at in range(0, len(rows), _AT_A_TIME)):
        dots[part] = np.vecdot(table[rows[part]], other_table[others[part]])
    return dots


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-12)[:, None])
