"""Speech without its stumbles: filled pauses, word fragments, repeats and false starts."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from meetscope.language.patterns import deferred
from meetscope.language.tokens import SENTENCE_ENDS, tokens

CUT = "…"
FILLED_PAUSES = frozenset("uh um uhm umm uhh eh ehm er erm ah mm mmm hmm hm huh nnn".split())
_SPOKEN_SIGNS = frozenset("%&€$£¥")
CONJUNCTIONS = frozenset("and but so because".split())
_PADDING = deferred(
    r"(?:^|(?<=[,…] ))(?:(?:and |but |so )?(?:yeah|like)|you know|i mean|kind of|sort of|basically"
    r"|actually|essentially|okay|ok|well|sorry|let's say|i don't know(?!\.)|so|oh)(?:[,…]|\.$)"
    r"|(?<=, )right[,?]|\b(?:kind of, like|you know|i mean|yeah),|\bbasically\b,?"
    r"|(?<!\bi )(?<!n't )(?<!not )\blike,",
    re.IGNORECASE,
)
_RUN_UP = deferred(
    r"(?:and|but|because|so(?! (?:far|long|much|many|few|little)\b)|then|also|yeah|yep|okay|ok"
    r"|alright|oh|anyway|(?:well|cool|great|perfect|awesome)(?! (?!(?:i|we|so)\b)\w))[.,;:?!…]*(?: |$)",
    re.IGNORECASE,
)
"""A word that only gets a sentence going: `Great, we ship`, but not `Great care is needed`."""
_LONGEST_RUN_UP = 3
_SUBJECTS = frozenset("i i'm i'll i've i'd we we're we'll we've it's there's let's yes".split())
_QUALIFIES = deferred(r"n't\b|\b(?:no|not|never|if|unless|maybe|think|guess|hope|doubt)\b", re.I)
_REVERSES = deferred(r"n't\b|\b(?:cannot|not|never|if|unless)\b", re.IGNORECASE)
"""Without it, the words around it may say the opposite."""
_LEADS_ON = (
    "an? the to of for in into these with at from by about as and or but is are was be we i they "
    r"our your my some will \w+'ll would can should have has just also more could were been get "
    "make needs new very only most other than if when where"
).split()
_FOLLOWS_ON = "of(?! course)|that|about|to|for|with|in"
_OPENS_A_CLAUSE = "i|we|you|it|they|there|but|so|and|or|which|then|please|because|if|when|depending"
_STRAY_COMMA = deferred(
    rf"\b({'|'.join(_LEADS_ON)}|\w+(?=, (?:{_FOLLOWS_ON}) )),(?! (?:{_OPENS_A_CLAUSE})\b)",
    re.IGNORECASE,
)
"""Where a recogniser dropped an "um"."""
_LONGEST_FALSE_START = 6


@lru_cache(maxsize=2**16)
def is_disfluent(word: str) -> bool:
    is_pause = FILLED_PAUSES.issuperset(tokens(word)) and _SPOKEN_SIGNS.isdisjoint(word)
    return word.endswith("-") or (is_pause and not word.isupper())


def without_fillers(words: Iterable[str]) -> list[str]:
    """`So, um, I - I th- think` → `So, I think`. Nothing is added or reordered."""
    kept: list[str] = []
    heard: list[tuple[str, ...]] = []
    for word in words:
        is_a_unit = word.startswith("mm") and bool(kept) and kept[-1][-1].isdigit()
        if is_disfluent(word) and not is_a_unit:
            continue
        kept.append(word)
        heard.append(tokens(word))
        if heard[-1] in heard[-4:-1] and not any(character.isdigit() for character in word):
            for length in (1, 2, 3):
                if heard[-2 * length : -length] == heard[-length:]:
                    del kept[-2 * length : -length], heard[-2 * length : -length]
                    break
    return kept


def with_cuts(sentence: str) -> list[str]:
    """Its words, with CUT for padding such as `you know`, and for each false start.

    `we should try… we could, like, ask` → `… we could, … ask`.
    """
    kept: list[str] = []
    words = _PADDING.sub(f" {CUT} ", sentence).split()
    for place, word in enumerate(words):
        if kept and kept[-1].endswith(CUT) and kept[-1] != CUT and word != CUT:
            lately = range(len(kept))[::-1][:_LONGEST_FALSE_START]
            restart = next((n for n in lately if bare(kept[n]) == bare(word)), None)
            again = words[place : place + _LONGEST_FALSE_START]
            if restart is not None and (_reverses(again) or not _reverses(kept[restart:])):
                kept[restart:] = [CUT]
        kept.append(word)
    return kept


def _reverses(words: Sequence[str]) -> bool:
    return any(map(_REVERSES.search, words))


def without_run_up(words: Sequence[str]) -> list[str]:
    """`Okay, so then we ask` and `It is… We ask` → `We ask`."""
    for place, word in enumerate(words):
        ahead = words[place : place + _LONGEST_RUN_UP + 1]
        if word != CUT and not _RUN_UP.match(" ".join(ahead)) and not _is_given_up(ahead):
            return [capitalised(word), *words[place + 1 :]]
    return []


def _is_given_up(opening: Sequence[str]) -> bool:
    """A hedge or a denial stays, since what follows may still hang on it."""
    is_restarted = any(a.endswith(CUT) and bare(b) in _SUBJECTS for a, b in pairwise(opening))
    return is_restarted and not _QUALIFIES.search(" ".join(opening))


def punctuated(words: Sequence[str]) -> str:
    """Words and cuts as one text, which ends as a sentence does, or else with a cut."""
    kept = list(words)
    if kept and not kept[-1].endswith(SENTENCE_ENDS):  # it trails off, so stop where it still held
        joints = [n for n, word in enumerate(kept[:-1], 1) if word.endswith((",", CUT))]
        joints = [
            n for n in joints if not _STRAY_COMMA.fullmatch(kept[n - 1]) and not _reverses(kept[n:])
        ]
        whole = [n for n in joints if n > max(len(kept) - _LONGEST_FALSE_START - 2, len(kept) / 2)]
        kept = kept[: min(whole, default=len(kept))]
    while kept and (kept[-1] == CUT or bare(kept[-1]) in CONJUNCTIONS):
        kept.pop()
    text = _STRAY_COMMA.sub(r"\1", " ".join(kept))
    text = re.sub(rf"(?<![, ])[, ]*{CUT}[{CUT}, ]*", f" {CUT} ", text).strip(", ")
    return text if not text or text.endswith((*SENTENCE_ENDS, CUT)) else f"{text} {CUT}"


def capitalised(text: str) -> str:
    """A first word that has a capital anywhere, such as `iPhone`, is spelt as it should be."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def as_quotation(sentence: str) -> str:
    return punctuated(without_run_up(with_cuts(sentence))) or sentence


@lru_cache(maxsize=2**16)
def bare(word: str) -> str:
    return word.strip(".,;:?!…").lower()
