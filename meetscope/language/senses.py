"""Everyday English words that Porter's algorithm gives one stem, and that nobody takes for one word."""

from functools import lru_cache

from meetscope.language.tokens import term_of

_FAMILIES = (
    "general generate/generati/generator generic generous",
    "organ organic organism organize/organiz",
    "universe universal university/universit",
    "commune communal community/communit communicate/communicat communism",
    "experience/experienc experiment",
    "author authority/authorit authorize/authoriz",
    "import important/importan",
    "intern internal international",
    "position positive/positiv",
    "use/us useful",
    "wed wedding",
)
"""Each word with the other ways in which its forms begin."""
_WORDS = [word.split("/") for family in _FAMILIES for word in family.split()]
_SHARED_TERMS = {term_of(word) for word, *_ in _WORDS}
_BEGINNINGS = {beginning: word[0] for word in _WORDS for beginning in word}


@lru_cache(maxsize=4096)
def sense_of(word: str) -> str | None:
    """Which of the words that share its stem it is a form of. None if its stem tells that."""
    if term_of(word) not in _SHARED_TERMS:
        return None
    beginnings = (word[:length] for length in range(len(word), 0, -1))
    return next((_BEGINNINGS[one] for one in beginnings if one in _BEGINNINGS), word)
