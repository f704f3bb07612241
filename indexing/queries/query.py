"""What someone typed, as clauses to look for. Nothing that can be typed is a syntax error."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from meetscope.indexing.queries.intent import Intent, intent_of
from meetscope.language.senses import sense_of
from meetscope.language.tokens import (
    NUMBER_WORDS,
    is_unspaced,
    plain,
    search_stop_words,
    search_words,
    term_of,
)
from meetscope.meeting.assemble import tidy

MAX_CLAUSES = 200
_MOST_KEYWORDS = 4
_LONGEST_QUERY_WITH_OPERATORS = 25
"""Anything longer is pasted prose, and its quotation marks demand nothing."""
_PIECE = re.compile(
    r'(?P<minus>(?<!\S)-(?=\S))?(?:["“„«](?P<quoted>[^"“”»]*)["“”»]|(?P<word>[^\s"“”„«»]+))'
)

Words = tuple[str, ...]
Form = tuple[str, ...]
"""Terms that must follow each other."""
Reason = Literal["glossary", "confirmed", "learnt", "sound", "number"]


@dataclass(frozen=True)
class StandIn:
    """Other words than were typed, that are taken for them. They are never counted as said."""

    typed: Words
    heard: Words
    reason: Reason
    keys: frozenset[int] | None = field(default=None, compare=False)
    """The excerpts in which they are. None means all."""


@dataclass(frozen=True)
class Clause:
    """One thing to look for, in any of its forms."""

    words: Words
    forms: tuple[Form, ...]
    _: KW_ONLY
    stand_ins: tuple[tuple[Form, StandIn], ...] = field(default=(), hash=False)
    is_content: bool = True
    is_required: bool = False
    follows_or: bool = False
    alternatives: tuple["Clause", ...] = field(default=(), hash=False)
    """Those that OR has joined into this one."""

    @cached_property
    def senses(self) -> frozenset[str]:
        """Of its words that share their stem with others, as `generous` does with `general`."""
        return frozenset(filter(None, (sense_of(word) for c in self.parts for word in c.words)))

    @property
    def parts(self) -> tuple["Clause", ...]:
        return self.alternatives or (self,)

    def takes(self, word: str) -> bool:
        """Whether this word, which has one of its terms, is really a form of its own."""
        return not self.senses or sense_of(word) in (None, *self.senses)

    def is_meant_in(self, text: str) -> bool:
        """Of a text that has its terms."""
        terms = {term for form in self.every_form for term in form}
        found = (word for word in search_words(text) if term_of(word) in terms)
        return not self.senses or any(map(self.takes, found))

    @property
    def every_form(self) -> list[Form]:
        return list(dict.fromkeys([*self.forms, *(form for form, _ in self.stand_ins)]))

    @property
    def is_identifier(self) -> bool:
        """As `EIP-7904` and `v1.2` are."""
        return len(self.words) > 1 and any(word.isdecimal() for word in self.words)

    def or_else(self, forms: Iterable[Form]) -> "Clause":
        return replace(self, forms=tuple(dict.fromkeys([*self.forms, *forms])))

    def or_heard_as(self, stand_ins: Iterable[StandIn], languages: Sequence[str]) -> "Clause":
        added = [(form, one) for one in stand_ins for form in forms_of(one.heard, languages)]
        return replace(self, stand_ins=(*self.stand_ins, *added))


@dataclass(frozen=True)
class Query:
    text: str
    """Without exclusions and quotation marks."""
    clauses: tuple[Clause, ...]
    _: KW_ONLY
    excluded: tuple[Clause, ...] = ()
    speakers: tuple[str, ...] = ()
    """If any, only their words count."""
    named: tuple[str, ...] = ()
    """People whom its words name. What they say themselves is the likelier answer."""
    intent: Intent = field(default_factory=Intent)
    unclear_name: str = ""
    """Whom it asks about, if that is several of the archive's people or none of them."""
    passed_over: tuple[str, ...] = ()
    """Whom it asks about, if the request is for another speaker."""

    @cached_property
    def content(self) -> list[Clause]:
        return list(dict.fromkeys(clause for clause in self.clauses if clause.is_content))

    @property
    def core(self) -> tuple[Clause, ...]:
        """From the first content clause to the last."""
        places = [n for n, clause in enumerate(self.clauses) if clause.is_content]
        return self.clauses[places[0] : places[-1] + 1] if places else ()

    @property
    def subject(self) -> str:
        """The text from its first content word on: what a question asks about."""
        words = self.text.split()
        content = {word for clause in self.content for word in clause.words}
        first = next((n for n, word in enumerate(words) if content & set(search_words(word))), 0)
        return " ".join(words[first:])


def forms_of(words: Sequence[str], languages: Sequence[str]) -> tuple[Form, ...]:
    """Each meeting is stemmed in its own language, and may have been typed without accents."""
    spellings = dict.fromkeys([tuple(words), tuple(map(plain, words))])
    forms = (tuple(term_of(w, lang) for w in way) for lang in languages for way in spellings)
    return tuple(dict.fromkeys(forms))


def as_typed(words: Words, text: str) -> str:
    match = re.search(r"\W*".join(map(re.escape, words)), text, re.IGNORECASE)
    return match[0] if match else " ".join(words)


def parse_query(text: str, languages: Sequence[str]) -> Query:
    """`languages` are the archive's, the most spoken first."""
    clauses: list[Clause] = []
    excluded: list[Clause] = []
    kept: list[str] = []
    for piece in _PIECE.finditer(tidy(text[:10_000])):
        typed = piece["quoted"] or piece["word"] or ""
        if not (words := search_words(typed)):
            continue
        if piece["minus"]:
            excluded.append(Clause(words, forms_of(words, languages)))
            continue
        follows_or = len(kept) > 1 and kept[-1] == "OR"
        if follows_or:
            clauses.pop()
        kept.append(typed)
        for n, unit in enumerate([words] if piece["quoted"] else _units(words)):
            forms, is_first = forms_of(unit, languages), n == 0
            clauses.append(
                Clause(
                    unit,
                    forms,
                    is_required=bool(piece["quoted"]),
                    follows_or=follows_or and is_first,
                )
            )
    text = " ".join(kept)
    intent = intent_of(text)
    clauses = _with_content_marked(clauses[:MAX_CLAUSES], languages, intent)
    if len(clauses) > _LONGEST_QUERY_WITH_OPERATORS:
        clauses = [replace(clause, is_required=False) for clause in clauses]
    return Query(text, tuple(clauses), excluded=tuple(excluded[:MAX_CLAUSES]), intent=intent)


def with_alternatives_joined(query: Query) -> Query:
    """`a OR b` becomes one clause with the forms of both."""
    clauses: list[Clause] = []
    for clause in query.clauses:
        if clause.follows_or and clauses:
            first = clauses.pop()
            clause = replace(
                first.or_else(clause.forms),
                stand_ins=(*first.stand_ins, *clause.stand_ins),
                alternatives=(*first.parts, clause),
                is_content=True,
                is_required=True,
            )
        clauses.append(clause)
    return replace(query, clauses=tuple(clauses))


def _units(words: Words) -> Iterator[Words]:
    """Single words; an identifier whole; and for scripts without spaces, each pair of characters."""
    for unspaced, group in groupby(words, is_unspaced):
        run = tuple(group)
        if unspaced and len(run) > 1:
            yield from pairwise(run)
        else:
            yield from [run] if any(word.isdecimal() for word in run) else zip(run)


def _with_content_marked(
    clauses: list[Clause], languages: Sequence[str], intent: Intent
) -> list[Clause]:
    def evidence_for(language: str) -> int:
        count = sum(search_stop_words(language).issuperset(clause.words) for clause in clauses)
        # One word is too little to go by: `war` and `hat` are German too.
        return count + (language == languages[0])

    stop_words = search_stop_words(max(languages, key=evidence_for))
    if len(clauses) <= _MOST_KEYWORDS and not intent.is_question:
        stop_words -= NUMBER_WORDS  # `phase two` is not any phase
    for ignored in (stop_words | intent.framing, stop_words):
        marked = [
            replace(c, is_content=c.is_required or not ignored.issuperset(c.words)) for c in clauses
        ]
        if any(clause.is_content for clause in marked):
            return marked
    return clauses
