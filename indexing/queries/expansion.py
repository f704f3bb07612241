"""Other ways in which a query's words may be written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from meetscope.indexing.queries.query import Clause, Query, Words
from meetscope.language.tokens import STOP_WORDS, search_words

Glossary = Sequence[tuple[str, str]]
"""Pairs of a term and another way in which it is said, spelled or misheard."""
Widening = Callable[[Clause], Clause]
_LETTERS_IN_PLAIN_TALK = frozenset("aidmu")
"""They stand alone in `a`, `I'd`, `I'm` and the stem of `us`, where they spell nothing."""


def expand(query: Query, widening_for: Callable[[Words], Widening | None]) -> Query:
    """Offer each run of up to five clauses' words; what comes back is done to its content clauses."""
    clauses = list(query.clauses)
    for first in range(len(clauses)):
        words: Words = ()
        for last in range(first + 1, min(first + 5, len(clauses)) + 1):
            run = query.clauses[first:last]
            if run[1:] and run[-1].follows_or:
                break
            words += run[-1].words
            if widen := widening_for(words):
                # `P Z M` has no content word until it is known to spell one.
                has_content = any(clause.is_content for clause in run)
                becomes_content = not has_content and len(run) > 1
                for n in range(first, last):
                    if clauses[n].is_content or becomes_content:
                        clauses[n] = replace(widen(clauses[n]), is_content=True)
    return replace(query, clauses=tuple(clauses))


def respacings(words: Words) -> Iterator[Words]:
    """The same letters with the spaces elsewhere: `speech dat` and `speechdat`, `p z m` and `pzm`."""
    if not all(map(str.isalpha, words)):
        return
    are_letters = all(len(word) == 1 for word in words)
    if len(words) > 1 and (are_letters or (len(words) <= 3 and not STOP_WORDS.intersection(words))):
        yield ("".join(words),)
    if len(words) == 1 and words[0] not in STOP_WORDS and len(word := words[0]) <= 30:
        yield from (
            (word[:cut], word[cut:])
            for cut in range(3, len(word) - 2)
            if not STOP_WORDS.intersection((word[:cut], word[cut:]))
        )
        if 2 <= len(word) <= 5 and not _LETTERS_IN_PLAIN_TALK.issuperset(word):
            yield tuple(word)


def synonyms(glossary: Glossary) -> dict[Words, list[Words]]:
    """Each of a term's spellings finds all of the others."""
    families: dict[Words, list[Words]] = {}
    for term, other in glossary:
        families.setdefault(search_words(term), [search_words(term)]).append(search_words(other))
    found: dict[Words, list[Words]] = {}
    for family in families.values():
        for words in filter(None, family):
            found.setdefault(words, []).extend(
                other for other in family if other and other != words
            )
    return found
