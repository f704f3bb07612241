"""How usual a word is in its language at large, by wordfreq's lists."""

import math
from collections.abc import Iterable
from functools import cache


def commonness(word: str, languages: Iterable[str]) -> float:
    """Zero for a word that is rarer than one in a million, and one more for each tenfold."""
    share = max((_shares(language).get(word, 0.0) for language in languages), default=0.0)
    return max(math.log10(share) + 6, 0.0) if share else 0.0


@cache
def _shares(language: str) -> dict[str, float]:
    import wordfreq

    is_listed = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if is_listed else {}
