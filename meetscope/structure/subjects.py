"""What each chapter is about, in a form that can be set beside any other meeting's chapters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import jellyfish
import msgspec
import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors
from meetscope.language.frequency import commonness
from meetscope.language.patterns import deferred
from meetscope.language.tokens import plain, search_words, stem, stop_words, tokens
from meetscope.learning.linear import sigmoid
from meetscope.learning.reading import Reading
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Ints
from meetscope.structure.phrases import DIGITS, Mention, Terms, mentions
from meetscope.structure.recap import Chapter

SUBJECTS_VERSION = 2
"""Raise this when the code changes what it gives."""
_MOST_PHRASES, _MOST_NOTABLE = 24, 12
_FEWEST_WORDS = 40
_LONGEST_PAUSE = 45.0
"""Seconds from one sentence's start to the next."""
_IN_THE_TITLE = 1.7
_IN_A_LONGER_ONE = 0.4
"""What a mention counts for if it is a part of a longer phrase."""
_FEWEST_SOUNDS = 4
_NUMBERED = deferred(r"[A-Za-z]{2,5}[- #]?(\d{4,5})")
_ABOUT_MEETINGS = frozenset(
    stem(word)
    for word in """agenda breakout call change chat comment concern decision discussion feedback folks
    issue link meeting month next note option plan priority progress proposal question review screen
    slide status team today update""".split()
)
"""What every meeting speaks of, whatever it is about."""


class Notable(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The middle of a sentence, and its chance of being in the minutes."""

    time: float
    chance: float


class Subject(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """An archive's are all in memory at once, so they are kept from the garbage collector."""

    start: float
    end: float
    seconds: float
    """Without long silences."""
    phrases: list[str]
    """Each as its key, the most telling first."""
    spellings: list[str]
    weights: list[float]
    meaning: bytes
    """The mean of its excerpts' vectors, a byte a dimension. Empty if they are not encoded."""
    talk: dict[str, float]
    """Seconds, by speaker."""
    notable: list[Notable]


def subjects(
    chapters: Sequence[Chapter], reading: Reading, vectors: Vectors | None
) -> list[Subject]:
    """One for each chapter that is more than small talk or a few words."""
    meeting, sentences = reading.meeting, reading.sentences
    names = {word for name in meeting.speakers for word in tokens(name)}
    chapter_of = np.searchsorted([c.start for c in chapters[1:]], sentences.spans.start, "right")
    heard = defaultdict[int, list[Mention]](list)
    for mention in mentions(reading):
        if not names.issuperset(tokens(mention.spelling)):
            heard[int(chapter_of[mention.sentence])].append(mention)
    found = []
    for number, chapter in enumerate(chapters):
        is_own = chapter_of == number
        if chapter.is_small_talk or sentences.lengths[is_own].sum() < _FEWEST_WORDS:
            continue
        best = sorted(_phrases(heard[number], chapter.title, meeting.language), reverse=True)
        talk = defaultdict[str, float](float)
        for start, end, who in sentences.spans[is_own].rows():
            talk[meeting.name(who) or ""] += end - start
        moments = np.r_[chapter.start, sentences.spans.start[is_own], chapter.end]
        found.append(
            Subject(
                chapter.start,
                chapter.end,
                seconds=round(float(np.diff(moments).clip(max=_LONGEST_PAUSE).sum()), 1),
                phrases=[key for _, key, _ in best[:_MOST_PHRASES]],
                spellings=[spelling for _, _, spelling in best[:_MOST_PHRASES]],
                weights=[weight for weight, _, _ in best[:_MOST_PHRASES]],
                meaning=_meaning(vectors, chapter),
                talk={name: round(seconds, 1) for name, seconds in talk.items() if name},
                notable=_notable(reading, np.flatnonzero(is_own)),
            )
        )
    return found


@lru_cache(maxsize=2**16)
def key_of(text: str, language: str) -> str:
    """The same for `Plotnet 6`, `plotnet6` and `Plottnets six`; and for `RFC-9110` and `9110`."""
    if numbered := _NUMBERED.fullmatch(text):
        return numbered[1]
    ignored = stop_words(language)
    words = (plain(word) for word in search_words(text) if word not in ignored or word in DIGITS)
    return "".join(DIGITS.get(word) or _as_heard(word, language) for word in words)


def _as_heard(word: str, language: str) -> str:
    """A recogniser spells an unknown name in many ways, which sound the same."""
    is_unknown = language == ENGLISH and word.isalpha() and not commonness(word, [language])
    term = stem(word, language)
    sound = jellyfish.metaphone(term) if is_unknown else ""
    return sound if len(sound) >= _FEWEST_SOUNDS else term


def _phrases(heard: list[Mention], title: str, language: str) -> Iterator[tuple[float, str, str]]:
    """Each with its weight, its key and its commonest spelling."""
    by_key = defaultdict[str, list[Mention]](list)
    for mention in heard:
        by_key[key_of(mention.spelling, language)].append(mention)
    within_longer, titled = _within_longer(heard), key_of(title, language)
    for key, own in by_key.items():
        [(spelling, _)] = Counter(mention.spelling for mention in own).most_common(1)
        terms = next(mention.terms for mention in own if mention.spelling == spelling)
        is_titled = key in titled and len(key) > 2
        if not key or (len(own) < 2 and not is_titled) or not _ABOUT_MEETINGS.isdisjoint(terms):
            continue
        count = len(own) - (1 - _IN_A_LONGER_ONE) * min(within_longer[terms], len(own))
        is_name = not spelling.islower()
        as_noun = sum(one.follows_article and one.ends_run for one in own) / len(own)
        rarest = min(commonness(word, [language]) for word in tokens(spelling))
        weight = math.log1p(count) * (1 if is_name else 0.4 + 0.6 * as_noun**0.5)
        weight *= (1.4 if len(terms) > 1 or not key.isalpha() else 1) / (1 + 0.2 * rarest)
        yield round(weight * (_IN_THE_TITLE if is_titled else 1), 3), key, spelling


def _within_longer(heard: list[Mention]) -> Counter[Terms]:
    """How often each phrase is said as a part of a longer one that is said again and again."""
    counts, within = Counter(mention.terms for mention in heard), Counter[Terms]()
    for terms, count in counts.items():
        if count > 1 and _ABOUT_MEETINGS.isdisjoint(terms):
            within.update(dict.fromkeys((terms[1:], terms[:-1]), count))
    return within


def _notable(reading: Reading, sentences: Ints) -> list[Notable]:
    if not reading.tags:
        return []
    chances, spans = sigmoid(reading.tags.of_sentences["highlight"]), reading.sentences.spans
    best = sentences[np.argsort(-chances[sentences], kind="stable")[:_MOST_NOTABLE]]
    middles = (spans.start[best] + spans.end[best]) / 2
    return list(map(Notable, middles.tolist(), chances[best].tolist()))


def _meaning(vectors: Vectors | None, chapter: Chapter) -> bytes:
    if vectors is None:
        return b""
    first, last = int(chapter.start // SLOT), int(chapter.end // SLOT)
    total = vectors[first : max(last - 1, first + 1)].sum(axis=0)
    largest = np.abs(total).max()
    return np.rint(127 * total / largest).astype(np.int8).tobytes() if largest else b""
