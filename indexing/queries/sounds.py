"""Words that sound alike, for the names that automatic transcripts garble."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import jellyfish
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from meetscope.indexing.queries.spellings import Spellings
from meetscope.language.tokens import STOP_WORDS

_LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        """
        ay bee see dee ee ef jee aych eye jay kay el em en oh pee kyoo ar es tee you vee
        dubelyou eks wy zee
        """.split(),
        strict=True,
    )
)
# Recognisers confuse voiced with voiceless consonants far more than with anything else.
_VOICELESS = str.maketrans("BDGVZJ0", "PTKFSXT", "HWY ")
_SPELLINGS = [
    (re.compile(pattern, re.MULTILINE), sound)
    for pattern, sound in (
        ("ph", "f"), ("ck|ch(?=[lr])|c(?![eihy])|q", "k"), ("c(?=[eiy])|z", "s"), ("x", "ks"),
        ("oo|ou|ew", "u"), ("ee|ea|ie|y", "i"), ("ai|ei", "a"),
        ("gh|(?<![cst])h|(?<=..[^aeiou\n])e$", ""), (r"(.)\1", r"\1"),
    )
]  # fmt: skip
_MOST_WORDS, _MOST_PAIRS = 50, 40


@lru_cache(maxsize=2**16)
def sound_of(word: str) -> str:
    """A word's consonant sounds: `cooper` and `kuber` both give KPR. Empty outside a to z."""
    if not (word.isascii() and word.isalpha()):
        return ""
    return re.sub("^[AEIOU]", "A", jellyfish.metaphone(word)).translate(_VOICELESS) or "_"


def likeness(one: str, other: str) -> float:
    """From 0 to 100, on spellings evened out for sound, so that vowels count too."""
    return fuzz.ratio(_respelled(one), _respelled(other))


def closeness(word: str, heard: Sequence[str]) -> float:
    """Likeness to the best way of saying the word, and eight more if their consonants agree."""
    other, ways = "".join(heard), _pronunciations(word)
    score = max(likeness(way, other) + 8 * (sound_of(way) == sound_of(other)) for way in ways)
    if len(word) == len(other) and not re.search("[aeiouy]", word + other):
        return max(score, likeness(_spelled(word), _spelled(other)))
    return score


class Lexicon:
    """The archive's words, by spelling and by sound."""

    def __init__(self, rows: Iterable[tuple[str, str, int, int]]) -> None:
        self._counts: dict[str, tuple[int, int]] = {}
        self._by_sound: defaultdict[str, list[str]] = defaultdict(list)
        for word, sound, said, typed in rows:
            self._counts[word] = said, typed
            if said:
                self._by_sound[sound].append(word)
        self._words = [word for words in self._by_sound.values() for word in words]
        self._sounds = list(self._by_sound)

    def counts(self, word: str) -> tuple[int, int]:
        """How often it is said, and how often typed."""
        return self._counts.get(word, (0, 0))

    def correction(self, word: str) -> str | None:
        """For a word that the archive lacks, the nearest by typing slips; of several, the most said."""
        if len(word) < 4 or not word.isalpha() or word in self._counts:
            return None
        slips = 1 if len(word) < 8 else 2
        near = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        return min(near, key=lambda m: (m[1], -self._counts[m[0]][0]))[0] if near else None

    def spelt_like(self, word: str) -> list[tuple[str, float]]:
        """The few words that are most like it, with how much, up to 1. Far quicker than by sound."""
        near = self._respellings.like(_respelled(word), most=12, least=68)
        return [(self._words[place], score / 100) for place, score in near]

    @cached_property
    def _respellings(self) -> Spellings:
        return Spellings(_respelled.__wrapped__("\n".join(self._words)).split("\n"))

    def sound_alikes(self, word: str) -> list[tuple[str, ...]]:
        """Words, and pairs that may never be said in a row, that could be this one. Closest first."""
        if not (ways := _pronunciations(word)):
            return []
        single = {
            near
            for near, _, _ in process.extract(
                word, self._words, scorer=fuzz.ratio, limit=40, score_cutoff=60
            )
        }
        single.update(near for way in ways for near in self._sounding_like(way))
        pairs = {pair for way in ways for pair in self._in_two(way)}

        def closest(found: Iterable[tuple[str, ...]], most: int) -> dict[tuple[str, ...], float]:
            scores = {
                one: closeness(word, one) for one in sorted(found) if not STOP_WORDS.issuperset(one)
            }
            return dict(Counter(scores).most_common(most))

        scores = closest(zip(single), _MOST_WORDS) | closest(pairs, _MOST_PAIRS)
        return sorted(scores, key=lambda one: -scores[one])

    def _sounding_like(self, spoken: str) -> Iterator[str]:
        sound = sound_of(spoken)
        slips = (len(sound) + 1) // 4 if len(sound) > 2 else 0
        for near, _, _ in process.extract(
            sound, self._sounds, scorer=OSA.distance, score_cutoff=slips, limit=None
        ):
            yield from self._by_sound[near]

    def _in_two(self, spoken: str) -> Iterator[tuple[str, str]]:
        for cut in range(1, len(spoken) - 1) if len(spoken) >= 5 else ():
            # The sound at the join may be heard in both words: Zen-d-esk, send desk.
            firsts = self._closest(spoken[:cut])
            seconds = self._closest(spoken[cut:]) + self._closest(spoken[cut - 1 :])
            yield from ((first, second) for first in firsts for second in seconds)

    def _closest(self, part: str) -> list[str]:
        words = self._by_sound.get(sound_of(part), [])
        return sorted(words, key=lambda word: -likeness(part, word))[:4]


@lru_cache(maxsize=256)
def _pronunciations(word: str) -> list[str]:
    """As a word; and if it may be an acronym, by letter, and with vowels put in (SQL, sequel)."""
    if not sound_of(word) or len(word) > 40:
        return []
    if len(word) > 5 or sum(letter in "aeiou" for letter in word) > 2:
        return [word]
    voiced = re.sub(r"(?<=[^aeiouy])(?=[^aeiouyh])", "e", word)
    return list(
        dict.fromkeys([word, _spelled(word), voiced if not re.search("[aeiouy]", word) else word])
    )


def _spelled(word: str) -> str:
    return "".join(_LETTER_NAMES[letter] for letter in word)


@lru_cache(maxsize=2**16)
def _respelled(word: str) -> str:
    for pattern, sound in _SPELLINGS:
        word = pattern.sub(sound, word)
    return word.translate(str.maketrans("bdgv", "ptkf"))
