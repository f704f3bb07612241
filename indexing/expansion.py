"""Other ways in which a query's words may stand in a transcript."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from meetscope.indexing.query import Clause, Query, forms_of
from meetscope.language.tokens import STOP_WORDS, tokens

Words = tuple[str, ...]
Glossary = Sequence[tuple[str, str]]
"""Pairs of a term and another way in which it is said, spelled or misheard."""


def expand(
    query: Query, alternatives: Callable[[Words], Iterable[Words]], languages: Sequence[str]
) -> Query:
    """Offer each run of up to five words to `alternatives`; its content words gain those forms."""
    clauses = list(query.clauses)
    for first in range(len(clauses)):
        for last in range(first + 1, min(first + 5, len(clauses)) + 1):
            words = tuple(word for clause in query.clauses[first:last] for word in clause.words)
            forms = [form for other in alternatives(words) for form in forms_of(other, languages)]
            if not forms:
                continue
            # `P Z M` has no content word until it is known to spell one.
            has_content = any(clause.is_content for clause in query.clauses[first:last])
            for n in range(first, last):
                if clauses[n].is_content or not has_content:
                    clauses[n] = replace(clauses[n].or_else(forms), is_content=True)
    return replace(query, clauses=tuple(clauses))


def respacings(words: Words) -> Iterator[Words]:
    """The same letters with the spaces elsewhere: `speech dat` and `speechdat`, `p z m` and `pzm`."""
    are_letters = all(len(word) == 1 for word in words)
    if len(words) > 1 and (are_letters or (len(words) <= 3 and not STOP_WORDS.intersection(words))):
        yield ("".join(words),)
    if len(words) == 1 and words[0] not in STOP_WORDS and len(word := words[0]) <= 30:
        yield from (
            (word[:cut], word[cut:])
            for cut in range(3, len(word) - 2)
            if not STOP_WORDS.intersection((word[:cut], word[cut:]))
        )
        if 2 <= len(word) <= 5:
            yield tuple(word)


def synonyms(glossary: Glossary) -> dict[Words, list[Words]]:
    """Each of a term's spellings finds all of the others."""
    families: dict[Words, list[Words]] = {}
    for term, other in glossary:
        families.setdefault(tokens(term), [tokens(term)]).append(tokens(other))
    found: dict[Words, list[Words]] = {}
    for family in families.values():
        for words in filter(None, family):
            found.setdefault(words, []).extend(
                other for other in family if other and other != words
            )
    return found


def with_guesses(
    query: Query, clause: Clause, guesses: Sequence[Words], languages: Sequence[str]
) -> Query:
    forms = [form for words in guesses for form in forms_of(words, languages)]
    guessed = replace(clause.or_else(forms), is_guess=True)
    return replace(query, clauses=tuple(guessed if c == clause else c for c in query.clauses))
