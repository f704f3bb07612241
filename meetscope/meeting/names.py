"""People's names: which spellings are surely one person, and which probably are."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})


@lru_cache(maxsize=2**14)
def folded(name: str) -> str:
    """What is left of a name without its case, spacing and accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not c.isspace() and not "\u0300" <= c <= "\u036f")


def one_spelling_each(counts: Mapping[str, float]) -> dict[str, str]:
    """For each label, the best of those that differ from it only in case, spacing or accents.

    The best is the most carefully written, and then the most used.
    """

    def merit(name: str) -> tuple[bool, bool, int, float, str]:
        is_capitalised = not name.islower() and not name.isupper()
        return is_capitalised, not name.isascii(), len(name.split()), counts[name], name

    best = {folded(name): name for name in sorted(counts, key=merit)}
    return {name: best[folded(name)] for name in counts}
