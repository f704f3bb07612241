"""Words that sound alike, for the names that automatic transcripts garble."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import jellyfish
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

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
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"), ("ck|ch(?=[lr])|c(?![eihy])|q", "k"), ("c(?=[eiy])|z", "s"), ("x", "ks"),
        ("oo|ou|ew", "u"), ("ee|ea|ie|y", "i"), ("ai|ei", "a"),
        ("gh|(?<![cst])h|(?<=..[^aeiou])e$", ""), (r"(.)\1", r"\1"),
    )
]  # fmt: skip
_POSSIBLE, _SURE = 76, 84
"""Likeness enough to offer a word, and enough to search for it unasked."""


@lru_cache(maxsize=2**16)
def sound_of(word: str) -> str:
    """A word's consonant sounds: `cooper` and `kuber` both give KPR. Empty outside a to z."""
    if not (word.isascii() and word.isalpha()):
        return ""
    return re.sub("^[AEIOU]", "A", jellyfish.metaphone(word)).translate(_VOICELESS) or "_"


def likeness(one: str, other: str) -> float:
    """From 0 to 100, on spellings evened out for sound, so that vowels count too."""
    return fuzz.ratio(_respelled(one), _respelled(other))


class Lexicon:
    """The archive's words, by spelling and by sound."""

    def __init__(self, rows: Iterable[tuple[str, str, int]]) -> None:
        self._counts: dict[str, int] = {}
        self._by_sound: defaultdict[str, list[str]] = defaultdict(list)
        for word, sound, count in rows:
            self._counts[word] = count
            self._by_sound[sound].append(word)
        self._words, self._sounds = list(self._counts), list(self._by_sound)

    def correction(self, word: str) -> str | None:
        """The nearest word by typing slips; of several, the most often said."""
        if len(word) < 4 or not word.isalpha():
            return None
        slips = 1 if len(word) < 8 else 2
        near = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        return min(near, key=lambda match: (match[1], -self._counts[match[0]]))[0] if near else None

    def sound_alikes(self, typed: Sequence[str], *, sure: bool = False) -> list[tuple[str, ...]]:
        """Words, and pairs of words, that could be this one misheard. The closest come first."""
        word = "".join(typed)
        scores: dict[tuple[str, ...], float] = {}
        for spoken in _pronunciations(word):
            for candidate in self._candidates(spoken):
                score = likeness(spoken, "".join(candidate))
                score += 8 * (sound_of(spoken) == sound_of("".join(candidate)))
                is_inflection = len(candidate) == 1 and candidate[0].startswith(word)
                if (
                    score >= (_SURE if sure else _POSSIBLE)
                    and not is_inflection
                    and not STOP_WORDS.issuperset(candidate)
                ):
                    scores[candidate] = max(score, scores.get(candidate, 0))
        scores.pop(tuple(typed), None)
        return sorted(scores, key=lambda candidate: (-scores[candidate], candidate))

    def _candidates(self, spoken: str) -> Iterable[tuple[str, ...]]:
        sound = sound_of(spoken)
        slips = int(len(sound) >= 5)
        for near, _, _ in process.extract(
            sound, self._sounds, scorer=OSA.distance, score_cutoff=slips, limit=None
        ):
            yield from zip(self._by_sound[near])
        for cut in range(1, len(spoken) - 1) if len(spoken) >= 5 else ():
            # The sound at the join may be heard in both words: Zen-d-esk, send desk.
            firsts = self._closest(spoken[:cut])
            seconds = self._closest(spoken[cut:]) + self._closest(spoken[cut - 1 :])
            yield from ((first, second) for first in firsts for second in seconds)

    def _closest(self, part: str) -> list[str]:
        words = self._by_sound.get(sound_of(part), [])
        return sorted(words, key=lambda word: -likeness(part, word))[:4]


def _pronunciations(word: str) -> list[str]:
    """As a word; and if it may be an acronym, by letter, and with vowels put in (SQL, sequel)."""
    if not sound_of(word) or len(word) > 40:
        return []
    if len(word) > 5 or sum(letter in "aeiou" for letter in word) > 2:
        return [word]
    spelled = "".join(_LETTER_NAMES[letter] for letter in word)
    voiced = re.sub(r"(?<=[^aeiouy])(?=[^aeiouyh])", "e", word)
    return list(dict.fromkeys([word, spelled, voiced if not re.search("[aeiouy]", word) else word]))


@lru_cache(maxsize=2**16)
def _respelled(word: str) -> str:
    for pattern, sound in _SPELLINGS:
        word = pattern.sub(sound, word)
    return word.translate(str.maketrans("bdgv", "ptkf"))
