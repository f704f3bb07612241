"""How the recogniser hears a name, learnt from those who type it or bear it at the same minute.

Nothing is stored: each name is worked out from the index when it is first asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, JaroWinkler

from meetscope.indexing.caches import Caches
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.queries.people import People
from meetscope.indexing.queries.query import StandIn, Words, forms_of
from meetscope.indexing.queries.sounds import Lexicon, closeness, likeness, sound_of
from meetscope.indexing.weights import shipped
from meetscope.indexing.wordings import Totals
from meetscope.language.frequency import commonness
from meetscope.language.tokens import STOP_WORDS, search_words
from meetscope.meeting.record import Floats, Ints

EVERYDAY = 0.7
"""Commonness. A word that is used five times in a million is known to any recogniser."""
LIKELY = 0.1
"""The corrections that it is fitted to miss many, so its chances run low."""
_POSSIBLE, _SURE = 76, 84
"""Closeness enough to offer a word, and enough to search for it unasked."""
_CLOSER, _CLOSE = 10, 80
_NEAR = 8
"""Slots: two minutes."""
_MOST_KEYS = 20_000


class Effort(IntEnum):
    RECALL = 0
    LEARN = 1
    GUESS = 2


@dataclass(frozen=True)
class Cases:
    """A row for each excerpt that holds something that sounds like a name."""

    heard: list[Words]
    which: Ints
    keys: Ints
    features: dict[str, Floats]


class Hearings:
    def __init__(self, caches: Caches, people: People, languages: Sequence[str]) -> None:
        self._caches, self._index, self._people = caches, caches.index, people
        self._languages, self._verdicts = languages, caches.verdicts()
        self.weights = shipped().hearings
        self._learnt = lru_cache(maxsize=1024)(self._learn)

    def stand_ins(self, typed: Words, effort: Effort) -> list[StandIn]:
        """What people confirmed; what the archive teaches; and for a word nobody says, a guess."""
        found = self._learnt(typed[0]) if effort >= Effort.LEARN else []
        may_guess = effort is Effort.GUESS
        if may_guess and not found and not self.is_said(typed) and not self.is_everyday(typed):
            found = [
                StandIn(typed, heard, "sound")
                for heard in self.sound_alikes(typed, _SURE)
                if not self.is_everyday(heard)
            ]
        return self.judged(typed, found)

    def judged(self, typed: Words, found: list[StandIn]) -> list[StandIn]:
        """With what people have confirmed, and without what they have rejected."""
        verdicts = self._verdicts.get(typed, {})
        confirmed = [
            StandIn(typed, heard, "confirmed") for heard, is_so in verdicts.items() if is_so
        ]
        return [*confirmed, *(one for one in found if one.heard not in verdicts)]

    def sound_alikes(self, typed: Words, least: float = _POSSIBLE) -> list[Words]:
        """What the archive really holds that could be these words, misheard. The closest first."""
        word, judged = "".join(typed), self._verdicts.get(typed, {})
        close = [
            heard
            for heard in self._candidates(typed)
            if closeness(word, heard) >= least and STOP_WORDS.isdisjoint(heard)
        ]
        by_form = {forms_of(heard, self._languages): heard for heard in reversed(close)}
        return [h for h in close if h in by_form.values() and h not in judged][:5]

    def cases(self, name: str) -> Cases | None:
        """None unless it is an unusual word that someone types or is called."""
        if not sound_of(name) or len(name) < 3 or self.is_known((name,)):
            return None
        said = self._index.keys_saying((name,), self._languages, _MOST_KEYS)
        written = self._written_keys(name)
        if not len(written) or not (heard := self._candidates((name,))):
            return None
        places = [self._index.keys_saying(words, self._languages, _MOST_KEYS) for words in heard]
        which, keys = np.repeat(range(len(heard)), list(map(len, places))), np.concatenate(places)
        is_capital = np.concatenate(
            [
                np.isin(own, self._index.keys_capitalising(words[0], _MOST_KEYS))
                for words, own in zip(heard, places, strict=True)
            ]
        )
        count = np.bincount(which, minlength=len(heard))
        meetings = np.unique(written // SLOTS_PER_MEETING)
        is_near, is_in_meeting = (
            _is_near(keys, written),
            np.isin(keys // SLOTS_PER_MEETING, meetings),
        )

        def share(flags: np.typing.NDArray[np.bool_], usual: float) -> Floats:
            return np.asarray((np.bincount(which, flags, len(heard)) + 2 * usual) / (count + 2))

        by_chance = min(len(np.unique(written // _NEAR)) * 2 * _NEAR / self._totals.slots, 0.9)
        in_meetings = len(meetings) / self._totals.meetings
        of_pairs = self._of_spellings(name, heard) | {
            "times heard": np.log1p(count),
            "heard more than written": np.maximum(np.log((count + 1) / (len(written) + 1)), 0),
            "share in capitals": share(is_capital, 0.3),
            "near it, over chance": np.log(share(is_near, by_chance) / by_chance),
            "in its meetings, over chance": np.log(share(is_in_meeting, in_meetings) / in_meetings),
            "name is written more than said": np.full(
                len(heard), np.log((len(written) + 2) / (len(said) + 2))
            ),
            "times written": np.full(len(heard), np.log1p(len(written))),
        }
        features = {title: values[which] for title, values in of_pairs.items()} | {
            "in capitals": is_capital * 1.0,
            "usual word in lower case": ~is_capital * of_pairs["commonness"][which],
            "written near by": is_near * 1.0,
            "written in the meeting": is_in_meeting * 1.0,
            "said near by": _is_near(keys, said) * 1.0,
        }
        return Cases(heard, which, keys, features)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._caches.wordings.words_by_sound())

    def _learn(self, name: str) -> list[StandIn]:
        if not (cases := self.cases(name)):
            return []
        is_name = self.weights.chances(cases.features) >= LIKELY
        # However like the name an everyday word is, it needs a sign of it there and then.
        signs = ("in capitals", "written in the meeting", "said near by")
        is_everyday = cases.features["commonness"] > 0
        is_name &= ~is_everyday | np.any([cases.features[sign] for sign in signs], axis=0)
        counts = np.bincount(cases.which[is_name])
        return [
            StandIn(
                (name,),
                cases.heard[n],
                "learnt",
                frozenset(cases.keys[is_name & (cases.which == n)].tolist()),
            )
            for n in np.argsort(-counts, kind="stable")
            if counts[n] and not self._is_someone_else("".join(cases.heard[n]), name)
        ]

    def _is_someone_else(self, heard: str, name: str) -> bool:
        """A word that is much more like a speaker's first name is theirs."""
        others = self._first_names.get(sound_of(heard), ())
        enough = max(likeness(heard, name) + _CLOSER, _CLOSE)
        return any(likeness(heard, other) >= enough for other in others)

    @cached_property
    def _first_names(self) -> dict[str, list[str]]:
        """By their sounds."""
        found: dict[str, list[str]] = {}
        for word, names in self._people.by_word.items():
            if any(search_words(name)[0] == word for name in names):
                found.setdefault(sound_of(word), []).append(word)
        return found

    def _of_spellings(self, name: str, heard: list[Words]) -> dict[str, Floats]:
        def of_one(words: Words) -> dict[str, float]:
            word, sound = "".join(words), sound_of("".join(words))
            said, typed = self.lexicon.counts(" ".join(words))
            return {
                "closeness": closeness(name, words) / 100,
                "likeness of a long name": likeness(name, word) / 100 * np.log(len(name)),
                "length of the name": np.log(len(name)),
                "same sounds": sound == sound_of(name),
                "like sounds": fuzz.ratio(sound, sound_of(name)) / 100,
                "like letters": fuzz.ratio(word, name) / 100,
                "same start": sound[:1] == sound_of(name)[:1],
                "one holds the other": name.startswith(word) or name in word,
                "two words": len(words) > 1,
                "function word": not STOP_WORDS.isdisjoint(words),
                "commonness": min(commonness(one, self._languages) for one in words),
                "commonness of the name": commonness(name, self._languages),
                "typed itself": np.sqrt(typed / (said + typed + 1)),
                "is someone's name": word in self._people.by_word,
                "times typed itself": np.log1p(typed),
                "slips": OSA.distance(word, name),
                "slips in sound": OSA.distance(sound, sound_of(name)),
                "shorter": max(1 - len(word) / len(name), 0),
                "longer": max(1 - len(name) / len(word), 0),
                "same opening": JaroWinkler.similarity(word, name),
            }

        rows = list(map(of_one, heard))
        return {title: np.array([row[title] for row in rows], float) for title in rows[0]}

    def _candidates(self, typed: Words) -> list[Words]:
        own = {term for form in forms_of(typed, self._languages) for term in form}
        return [
            heard
            for heard in self.lexicon.sound_alikes("".join(typed))
            if all(map(own.isdisjoint, forms_of(heard, self._languages))) and self.is_said(heard)
        ]

    def _written_keys(self, name: str) -> Ints:
        """Where it is typed, and where someone who is called that takes the floor."""
        typed = self._index.keys_typing(forms_of([name], self._languages), _MOST_KEYS)
        speaking = self._index.keys_spoken_by(self._people.by_word.get(name, []), _MOST_KEYS)
        return np.union1d(typed, speaking[~np.isin(speaking - 1, speaking)])

    def is_said(self, words: Words) -> bool:
        return any(map(self._index.form_count, forms_of(words, self._languages)))

    def is_everyday(self, words: Words) -> bool:
        """Two words in a row are no everyday thing."""
        return len(words) == 1 and commonness(words[0], self._languages) >= EVERYDAY

    def is_known(self, words: Words) -> bool:
        """To the recogniser: an everyday word, or a listed one that it mostly writes in lower case."""
        if self.is_everyday(words):
            return True
        if len(words) > 1 or not commonness(words[0], self._languages):
            return False
        said = self._index.keys_saying(words, self._languages, _MOST_KEYS)
        return 2 * len(self._index.keys_capitalising(words[0], _MOST_KEYS)) < len(said)

    @cached_property
    def _totals(self) -> Totals:
        return self._caches.wordings.totals()


def _is_near(keys: Ints, others: Ints) -> np.typing.NDArray[np.bool_]:
    """`others` are in order."""
    return np.asarray(
        np.searchsorted(others, keys + _NEAR, "right") > np.searchsorted(others, keys - _NEAR)
    )
