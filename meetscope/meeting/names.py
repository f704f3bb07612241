"""People's names: which spellings are surely one person, and which probably are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from meetscope.language.tokens import is_unspaced, tokens

_MOST_NAMESAKES = 50
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})


@lru_cache(maxsize=2**14)
def folded(name: str) -> str:
    """What is left of a name without its case, spacing and accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not c.isspace() and not "\u0300" <= c <= "\u036f")


def one_spelling_each(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the best written of those that differ only in case, spacing or accents."""

    def care(name: str) -> tuple[bool, bool, int, int, str]:
        is_capitalised = not name.islower() and not name.isupper()
        capitals = sum(word[0].isupper() for word in name.split())
        return is_capitalised, not name.isascii(), capitals, len(name), name

    spellings = sorted(set(labels), key=care)
    best = {folded(name): name for name in spellings}
    return {name: best[folded(name)] for name in spellings}


def likely_the_same(names: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs that may be one person: a first name, a full name, a login made from it.

    The fuller name of each pair comes first; of two as full, the earlier in `names`.
    """
    words = {name: _words(name) for name in names}
    bearers = defaultdict(list)
    for name in names:
        for form in _forms(words[name]):
            bearers[form].append(name)
    order = {name: (-len(words[name]), place) for place, name in enumerate(names)}
    pairs = (
        (min(name, other, key=order.__getitem__), max(name, other, key=order.__getitem__))
        for name in names
        for other in bearers["".join(words[name])][:_MOST_NAMESAKES]
        if other != name
    )
    return list(dict.fromkeys(pairs))


def _words(name: str) -> tuple[str, ...]:
    """Less a company, pronouns or a domain, and a login's digits."""
    own = re.sub(r"\(.*?\)|\[.*?\]|\|.*| [-–] .*|(?<=\S)@.*| @.*", "", name)
    return tuple(filter(None, (word.rstrip("0123456789") for word in tokens(own))))


def _forms(words: tuple[str, ...]) -> set[str]:
    """What someone with this name might be called, without spaces."""
    forms = {"".join(words)}
    if len(words) > 1 and not is_unspaced(words[0]):
        first, last = words[0], words[-1]
        forms |= {first, last, first + words[1], first + last, last + first}
        forms |= {first[0] + last, first + last[0], last + first[0]}
    return {form for form in forms if len(form.encode()) > 2}
