"""Talk in the pieces that a quotation is made of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import (
    CONJUNCTIONS,
    CUT,
    bare,
    punctuated,
    with_cuts,
    without_run_up,
)
from meetscope.language.patterns import deferred
from meetscope.language.tokens import SENTENCE_ENDS, STOP_WORDS, content_terms, is_unspaced
from meetscope.learning.sentences import Sentences

_FEWEST_WORDS = 3
_NEVER_PAUSED = frozenset("the, a, an, of, to,".split())
_ASKS = deferred(r"\?|^(?:Has|Have|Do|Does|Did|Is|Are|Can|Could|Will|Would|Should) ")
_BREAKS_OFF = deferred(
    r"\b(?:an?|the|to|of|for|with|and|or|but|if|is|are|was|be|we|i|our|will|have|very|because)\W*$"
)
_GOES_ON = deferred(
    r"(?:Which(?! .*\?)|Of(?! course)|Than|As well as|S(?:o|uch) that (?:we|you|they|it))\b"
)
_SUPPOSES = deferred(
    r"(?:(?:and|but|so|then|only|even),? )*(?:if|unless|once|provided|assuming|as long as)\b",
    re.IGNORECASE,
)
_OPENS_A_CONSEQUENCE = frozenset("then i i'll we we'll you it they please let's".split())
_RESTRICTS = deferred(r"(?:but,? (?:not|only)|and only|unless)\b", re.IGNORECASE)
_HAS_A_VERB = deferred(
    r"\b(?:i|we|you|they|is|are|was|were|does|ha(?:s|ve|d)|will|[cw]ould|can|should|might|must|do(?:es)?"
    r"|did|(?:need|want|seem|look|sound|mean|make)s|please|\w+ed)\b|'(?!s\b)|\b(?:it|that|there|let)'s",
    re.IGNORECASE,
)
_LEANS = deferred(
    r"(?:i think,? )?(?:it|they|that|th[eo]se|this(?! week)|he|she|if so|otherwise|yes|no|right"
    r"|the (?:second|third|other)|which|or|to|of|is|are|was|were|\w+ed|\w+ing(?! (?:is|has|was|will)))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    sentence: int
    words: list[str]
    """With CUT for what was left out."""
    length: int
    opens: bool
    """Whether a statement begins here. A pause makes a recogniser end a sentence too soon."""
    is_bound: bool
    """Whether a condition ties it to the clause before, so that either would mislead alone."""
    is_english: bool

    @property
    def is_joined(self) -> bool:
        """Whether it begins with `and` or the like, so that it can stand alone."""
        return bool(self.words) and bare(self.words[0]) in CONJUNCTIONS


def clauses_of(sentences: Sentences) -> list[Clause]:
    is_english = sentences.meeting.language == ENGLISH
    in_lower_case = {bare(word) for word in sentences.meeting.word_texts if word.islower()} - {"i"}
    said = sentences.meeting.word_texts
    stumbles = is_english and sum(word in _NEVER_PAUSED for word in said) > len(said) / 1000
    clauses: list[Clause] = []
    for number, text in enumerate(sentences.texts):
        words = with_cuts(text) if is_english else text.split()
        words = _without_pauses(words) if stumbles else words
        before = sentences.texts[number - 1] if number else ""
        opens = bool(sentences.takes_floor[number]) or not _continues(before, text)
        for place in range(opens, len(words)):
            # A recogniser begins each cue with a capital, even in the middle of a sentence.
            is_plain = words[place].istitle() and bare(words[place]) in in_lower_case
            previous = words[place - 1] if place else ","
            is_at_a_joint = previous.endswith((",", CUT)) or bare(words[place]) in STOP_WORDS
            if is_plain and is_at_a_joint and not previous.endswith(SENTENCE_ENDS):
                words[place] = words[place].lower()
        joints = [
            place
            for place in range(_FEWEST_WORDS, len(words) - _FEWEST_WORDS)
            if words[place - 1].endswith((",", ";", CUT)) and bare(words[place]) in CONJUNCTIONS
        ]
        for first, last in pairwise([0, *joints, len(words)]):
            own, is_first = words[first:last], first == 0 and (opens or not clauses)
            is_bound = is_english and not is_first and _are_bound(clauses[-1].words, own)
            length = word_count(own) - own.count(CUT)
            clauses.append(
                Clause(
                    number, own, length, opens=is_first, is_bound=is_bound, is_english=is_english
                )
            )
    return clauses


def word_count(words: Sequence[str]) -> int:
    """Where a script has no spaces, a word is about two characters."""
    return sum((len(word) + 1) // 2 if is_unspaced(word) else 1 for word in words)


def _are_bound(before: list[str], after: list[str]) -> bool:
    """`If they sign,` and `and legal agrees, we pay`; or `We pay,` and `but only in June`."""
    has_its_consequence = any(
        word.endswith(",") and bare(following) in _OPENS_A_CONSEQUENCE
        for word, following in pairwise(before[_FEWEST_WORDS - 1 :])
    )
    is_open = _SUPPOSES.match(" ".join(before)) and not has_its_consequence
    return bool(is_open or _RESTRICTS.match(" ".join(after)))


def _without_pauses(words: list[str]) -> list[str]:
    """Where a recogniser leaves a comma for each "um", only those before a clause or in a list stay."""
    kept = list(words)
    for place, (word, following) in enumerate(pairwise(words)):
        if not word.endswith(","):
            continue
        is_listed = any(own.endswith(",") for own in words[place + 1 : place + 3]) and (
            not {"and", "or"}.isdisjoint(words[place + 2 : place + 6])
        )
        is_plain = word[:-1].isalpha() and word.islower() and not word.endswith("ly,")
        if is_plain and content_terms(following) and not is_listed:
            kept[place] = word.removesuffix(",")
    return kept


def _continues(before: str, text: str) -> bool:
    return text[:1].islower() or before.endswith(",") or bool(_GOES_ON.match(text))


def runs(clauses: Sequence[Clause], among: range, most_words: int) -> Iterator[range]:
    """Every stretch of clauses that lies within one statement, and is not too long to quote."""
    for first in among:
        length = 0
        for last in range(first, among.stop):
            length += clauses[last].length
            if last > first and (clauses[last].opens or length > most_words):
                break
            yield range(first, last + 1)


def parts_a_condition(clauses: Sequence[Clause], run: range) -> bool:
    return any(clauses[edge].is_bound for edge in (run.start, run.stop) if edge < len(clauses))


def flaws(clauses: Sequence[Clause], run: range) -> float:
    """How much harder than a whole, fluent sentence this is to read."""
    first, last = clauses[run.start], clauses[run[-1]]
    following = clauses[run.stop] if run.stop < len(clauses) else None
    if following is None or following.opens:
        ending = 0.0 if "".join(last.words[-1:]).endswith(SENTENCE_ENDS) else 2
        if _BREAKS_OFF.search(" ".join(last.words[-2:])):
            ending += 3
    else:
        ending = 1 if following.is_joined else 3
    beginning = 0 if first.opens else 0.5 if first.is_joined else 3
    cuts = sum(CUT in word for number in run for word in clauses[number].words[2:])
    return beginning + cuts / 2 + ending + 4 * parts_a_condition(clauses, run)


def faults(text: str) -> float:
    """How far an English quotation is from telling a stranger something."""
    leans, tells_nothing = bool(_LEANS.match(text)), not _HAS_A_VERB.search(text)
    stumbles = max(text.count(",") - len(text.split()) / 10, 0)
    return leans + 2 * tells_nothing + 4 * bool(_ASKS.search(text)) + stumbles / 3


def text_of(clauses: Sequence[Clause], chosen: Sequence[int]) -> str:
    """One speaker's clauses as a quotation. No word is added, and none changes its place."""
    words: list[str] = []
    for number in chosen:
        clause, follows_on = clauses[number], number - 1 in chosen
        if words and not follows_on:
            words.append(CUT)
        if clause.opens or not follows_on or not words:
            words += without_run_up(clause.words) if clause.is_english else clause.words
            continue
        if words and clause.sentence != clauses[number - 1].sentence:
            words[-1] = words[-1].removesuffix(".")
        words += clause.words
    if not words or clauses[chosen[0]].is_english:
        return punctuated(words)
    text = " ".join(words)
    return text if text.endswith((*SENTENCE_ENDS, CUT)) else f"{text} {CUT}"
