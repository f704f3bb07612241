"""What someone typed, as clauses to look for. Nothing that can be typed is a syntax error."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from meetscope.language.tokens import STOP_WORDS, is_unspaced, stem, tokens
from meetscope.meeting.assemble import tidy

MAX_CLAUSES = 200
_LONGEST_QUERY_WITH_OPERATORS = 25
"""Anything longer is pasted prose, and its quotation marks demand nothing."""
_PIECE = re.compile(
    r'(?P<minus>(?<!\S)-(?=\S))?(?:["“„«](?P<quoted>[^"“”»]*)["“”»]|(?P<word>[^\s"“”„«»]+))'
)
_ASKING = frozenset(
    """
    summarize summarise summary discussion discussions discussed discuss discussing talk talked
    talking mention mentioned regarding opinion opinions meeting meetings team group
    """.split()
)
"""Words that frame a question ("which meeting discussed…") and do not say what it is about."""
_FRAME = re.compile(
    r"(?:what|how|why|when|where) (?:did|does|do|has|have) (?P<who>(?:\S+ ){1,4}?)"
    r"(?:say|said|think|thought|feel|suggest|propose|recommend|decide|mention|report|contribute)\w* "
    r"(?:\S+ ){0,3}?(?:about|on|of|regarding) (?=\S)",
    re.IGNORECASE,
)
"""`What did Ana say about` names a speaker, and no subject."""

Form = tuple[str, ...]
"""Terms that must follow each other."""


@dataclass(frozen=True)
class Clause:
    """One thing to look for, in any of its forms."""

    words: tuple[str, ...]
    forms: tuple[Form, ...]
    is_content: bool = True
    is_required: bool = False
    is_guess: bool = False
    """Its forms only sound or look like what was typed."""

    def or_else(self, forms: Sequence[Form]) -> "Clause":
        return replace(self, forms=tuple(dict.fromkeys([*self.forms, *forms])))


@dataclass(frozen=True)
class Query:
    text: str
    """Without exclusions and quotation marks."""
    clauses: tuple[Clause, ...]
    excluded: tuple[Clause, ...] = ()
    speaker: str = ""
    asked_of: str = ""
    """Whom a question asks about, as typed."""

    @property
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
        first = next((n for n, word in enumerate(words) if content & set(tokens(word))), 0)
        return " ".join(words[first:])


def forms_of(words: Sequence[str], languages: Sequence[str]) -> tuple[Form, ...]:
    """Each meeting is stemmed in its own language, so a query is stemmed in all of them."""
    return tuple(dict.fromkeys(tuple(stem(w, language) for w in words) for language in languages))


def parse_query(text: str, languages: Sequence[str], speaker: str = "") -> Query:
    clauses: list[Clause] = []
    excluded: list[Clause] = []
    kept = []
    text = tidy(text[:10_000])
    frame = _FRAME.match(text)
    for piece in _PIECE.finditer(text, frame.end() if frame else 0):
        typed = piece["quoted"] or piece["word"] or ""
        if not (words := tokens(typed)):
            continue
        if piece["minus"]:
            excluded.append(Clause(words, forms_of(words, languages)))
            continue
        kept.append(typed)
        if piece["quoted"]:
            clauses.append(Clause(words, forms_of(words, languages), is_required=True))
        else:
            clauses += (Clause(unit, forms_of(unit, languages)) for unit in _units(words))
    clauses = _with_content_marked(clauses[:MAX_CLAUSES])
    if len(clauses) > _LONGEST_QUERY_WITH_OPERATORS:
        clauses = [replace(clause, is_required=False) for clause in clauses]
    return Query(
        " ".join(kept),
        tuple(clauses),
        tuple(excluded[:MAX_CLAUSES]),
        speaker,
        frame["who"] if frame else "",
    )


def _units(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Single words; for scripts without spaces, each pair of neighbouring characters."""
    for unspaced, group in groupby(words, is_unspaced):
        run = list(group)
        yield from pairwise(run) if unspaced and len(run) > 1 else zip(run)


def _with_content_marked(clauses: list[Clause]) -> list[Clause]:
    for ignored in (STOP_WORDS | _ASKING, STOP_WORDS):
        marked = [
            replace(c, is_content=c.is_required or c.words[0] not in ignored) for c in clauses
        ]
        if any(clause.is_content for clause in marked):
            return marked
    return clauses
