"""The phrases that could stand in a title: runs of content words, with identifiers spelt in full."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from meetscope.language.numbers import SMALL_NUMBERS
from meetscope.language.patterns import deferred
from meetscope.language.tokens import NUMBER_WORDS, content_terms, is_unspaced, tokens
from meetscope.learning.reading import Reading, once_for_each
from meetscope.structure.spelling import identifiers, misheard_names

# With no parser, a noun phrase is a run of content words that is heard after one of these.
_BEFORE_A_NOUN = frozenset(
    """
    the a an our your their my its this these those some any each every of about for with on in
    """.split()
)
_VAGUE = frozenset(
    """
    able bad best better big bunch case certain couple course dash day different end example fact
    first general half hard idea important interesting item kind last least long main minute
    moment new next nice number part particular people person place point possible problem
    real reason rest right second sense side small start step time today tomorrow top topic type
    use week whole word work wrong year yesterday
    """.split()
)
_NEVER = frozenset(
    """
    per via versus plus regarding related agenda propose talk discuss monday tuesday wednesday
    thursday friday keep keeps kept wrote told gave took found sent bring brings brought
    """.split()
)
_NO_NOUN_PHRASE = deferred(
    r" (?:first|last|next|today|tomorrow|yesterday|\w+[^e]ed)$|\bupdates? |\bnumber \d"
)
_VERSIONED = deferred(r"([^\W\d_]{4,})(\d\d?)")
_NUMBERED = deferred(r"(?:[A-Z]{2,5}[-#]?)?(\d{3,5})")
_PUNCTUATION = "\"'“”‘’.,;:?!()[]¿¡。，…"
DIGITS = {word: str(value) for value, word in enumerate(SMALL_NUMBERS)}
_LONGEST = 4

Terms = tuple[str, ...]


class Mention(msgspec.Struct, frozen=True, gc=False):
    terms: Terms
    spelling: str
    sentence: int
    words: range
    """Counted through the meeting."""
    follows_article: bool
    starts_run: bool
    ends_run: bool


class _Word(msgspec.Struct, frozen=True, gc=False):
    term: str
    spelling: str
    number: int


@once_for_each
def mentions(reading: Reading) -> list[Mention]:
    """Titles and topics are made from these, one after the other."""
    return list(_mentions(reading))


def _mentions(reading: Reading) -> Iterator[Mention]:
    in_full, language, first_word = identifiers(reading), reading.meeting.language, 0
    as_typed = misheard_names(reading)
    for sentence, text in enumerate(reading.sentences.texts):
        words = text.split()
        run: list[_Word] = []
        follows_article = False
        for place, word in enumerate([*words, ""]):
            spelling, number = word.strip(_PUNCTUATION), first_word + place
            spelling = as_typed.get(spelling, spelling)
            if versioned := _VERSIONED.fullmatch(spelling):  # `Phase2` is `Phase 2`
                name, spelling = as_typed.get(versioned[1], versioned[1]), versioned[2]
                run.append(_Word("".join(content_terms(name, language)), name, number))
            elif run and spelling.istitle() and spelling.lower() in DIGITS:
                spelling = DIGITS[spelling.lower()]
            if (numbered := _NUMBERED.fullmatch(spelling)) and numbered[1] in in_full:
                spelling = in_full[numbered[1]]
                if run and run[-1].spelling.isupper():  # its letters, perhaps misheard
                    run.pop()
            terms = content_terms(spelling, language)
            if terms and is_unspaced(terms[0]):
                yield from _character_pairs(spelling, sentence, number)
                continue
            is_word = len(spelling) > 1 and "'" not in spelling and spelling.lower() not in _NEVER
            is_content = bool(terms) and (is_word or spelling.isdigit())
            if is_content:
                # A capital that only opens the sentence is no part of the word.
                is_plain = place == 0 and spelling.istitle()
                run.append(
                    _Word("".join(terms), spelling.lower() if is_plain else spelling, number)
                )
            if not is_content or word[-1] in _PUNCTUATION:
                if run:
                    yield from _parts(run, sentence, follows_article)
                run, follows_article = [], _BEFORE_A_NOUN.issuperset(tokens(word))
        first_word += len(words)


def _parts(run: list[_Word], sentence: int, follows_article: bool) -> Iterator[Mention]:
    for first, last, terms, spelling in _phrases_in(tuple((w.term, w.spelling) for w in run)):
        yield Mention(
            terms,
            spelling,
            sentence,
            range(run[first].number, run[last - 1].number + 1),
            follows_article=follows_article,
            starts_run=first == 0,
            ends_run=last == len(run),
        )


@lru_cache(maxsize=2**15)
def _phrases_in(run: tuple[tuple[str, str], ...]) -> list[tuple[int, int, Terms, str]]:
    """Each stretch of these terms and spellings that is whole, says something and repeats nothing."""
    terms, spellings = zip(*run, strict=True)
    found = []
    for first in range(len(run)):
        for last in range(first + 1, min(first + _LONGEST, len(run)) + 1):
            words = spellings[first:last]
            is_whole = not any(map(_is_count, (words[0], *spellings[last : last + 1])))
            is_vague = all(word.lower().removesuffix("s") in _VAGUE for word in words)
            is_whole &= not _NO_NOUN_PHRASE.search(" ".join(words))
            spelt = [token for word in words for token in tokens(word)]
            if is_whole and not is_vague and len(set(spelt)) == len(spelt):
                found.append((first, last, terms[first:last], " ".join(words)))
    return found


@lru_cache(maxsize=2**16)
def _is_count(word: str) -> bool:
    return (
        word.lower() in NUMBER_WORDS
        or word.endswith("teen")
        or (len(word) < 3 and word.isdigit())
        or word[0] in "$€£"
    )


def _character_pairs(text: str, sentence: int, word: int) -> Iterator[Mention]:
    """Where a script has no spaces, two characters are the likeliest word."""
    for pair in (text[at : at + 2] for at in range(len(text) - 1)):
        if pair.isalpha():
            yield Mention(
                (pair,),
                pair,
                sentence,
                range(word, word + 1),
                follows_article=False,
                starts_run=True,
                ends_run=True,
            )
