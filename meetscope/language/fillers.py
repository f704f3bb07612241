"""Speech without its stumbles: filled pauses, word fragments and repeats."""

from collections.abc import Iterable

from meetscope.language.tokens import tokens

FILLED_PAUSES = frozenset("uh um uhm umm uhh eh ehm er erm ah mm mmm hmm hm huh nnn".split())


def is_disfluent(word: str) -> bool:
    return word.endswith("-") or FILLED_PAUSES.issuperset(tokens(word))


def without_fillers(words: Iterable[str]) -> list[str]:
    """`So, um, I - I th- think` → `So, I think`. Nothing is added or reordered."""
    kept: list[str] = []
    for word in words:
        if is_disfluent(word):
            continue
        kept.append(word)
        for length in (1, 2, 3):
            if len(kept) >= 2 * length and tokens(word) == tokens(kept[-1 - length]):
                first, second = kept[-2 * length : -length], kept[-length:]
                is_repeat = list(map(tokens, first)) == list(map(tokens, second))
                if is_repeat and not any(character.isdigit() for character in word):
                    del kept[-2 * length : -length]
                    break
    return kept
