"""Fitting a query to what an archive holds: its people, its spellings, and what it misheard."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache

from meetscope.choices import Mode
from meetscope.indexing.caches import Caches
from meetscope.indexing.queries.expansion import Glossary, Widening, expand, respacings, synonyms
from meetscope.indexing.queries.hearings import Effort, Hearings
from meetscope.indexing.queries.people import People
from meetscope.indexing.queries.query import (
    Clause,
    Query,
    StandIn,
    Words,
    forms_of,
    with_alternatives_joined,
)
from meetscope.indexing.request import Request
from meetscope.language import numbers
from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import NUMBER_WORDS, is_unspaced, plain
from meetscope.storage.catalogue import Catalogue

SHORT = 4
"""Content clauses. In a query of no more, each is looked for under every name that it has."""
_TELLING_DIGITS = 3
"""A number this long names a thing without its prefix, as people say 7904 for EIP-7904."""


class QueryRewriter:
    def __init__(self, catalogue: Catalogue, caches: Caches, glossary: Glossary) -> None:
        self._caches, self._index = caches, caches.index
        spoken = Counter(entry.language for entry in catalogue)
        self._languages = [language for language, _ in spoken.most_common()] or [ENGLISH]
        self._synonyms = synonyms(glossary)
        self._spellings = lru_cache(maxsize=4096)(self._look_up_spellings)
        self.people = People(catalogue.people, catalogue.chatters)
        self.hearings = Hearings(caches, self.people, self._languages)

    def rewrite(self, request: Request, *, is_thorough: bool = False) -> Query:
        """Learning a name takes longer than a search, so it is done for every word only if thorough."""
        query = self.people.parse(request.text, request.speaker, self._languages)
        query = self._with_identifiers_whole(query)
        unknown = [clause for clause in query.content if not self._index.excerpt_count(clause)]
        # Pairs of characters that nobody says mostly straddle two words, and are no loss.
        if len(unknown) < len(query.content):
            straddling = [c for c in unknown if is_unspaced(c.words[0]) and not c.is_required]
            query = replace(query, clauses=tuple(c for c in query.clauses if c not in straddling))
        # The paper's method gets help only where it would find nothing.
        is_default = request.mode is Mode.HYBRID
        if is_default or unknown or any(len(clause.words[0]) == 1 for clause in query.clauses):
            query = expand(query, self._spellings)
        if self._synonyms:
            query = expand(query, self._from_the_glossary)
        if is_default:
            least = Effort.LEARN if is_thorough else Effort.RECALL
            heard = {
                c: self._with_stand_ins(c, Effort.GUESS if self._turns_on(query, c) else least)
                for c in query.content
            }
            query = replace(query, clauses=tuple(heard.get(c, c) for c in query.clauses))
        return with_alternatives_joined(self._with_identifiers_required(query))

    def is_said(self, clause: Clause) -> bool:
        """As it was typed, anywhere in the archive."""
        return any(map(self._index.form_count, clause.forms))

    def unsaid(self, query: Query) -> list[Clause]:
        return [one for clause in query.content for one in clause.parts if not self.is_said(one)]

    def offers(self, clause: Clause) -> list[Words]:
        """What sounds like it, unless it is said and the recogniser knows it."""
        is_plain = self.is_said(clause) and self.hearings.is_known(clause.words)
        return [] if is_plain else self.hearings.sound_alikes(clause.words)

    def spelling(self, query: Query) -> dict[str, str]:
        """A correction for each word that nobody says or types, where there is a near one."""
        words = [word for clause in self.unsaid(query) for word in clause.words][:10]
        return {w: near for w in words if (near := self.hearings.lexicon.correction(w))}

    def _turns_on(self, query: Query, clause: Clause) -> bool:
        """A long query has other words to go by, and a short question needs help only with the unsaid."""
        is_short = len(query.content) <= SHORT
        return is_short and not (query.intent.is_question and self.is_said(clause))

    def _with_identifiers_whole(self, query: Query) -> Query:
        """`EIP 7904` is one term, if it is typed so or if the archive numbers such things."""
        clauses: list[Clause] = []
        for clause in query.clauses:
            if clauses and self._is_numbered(clauses[-1], clause, query):
                words = clauses[-1].words + clause.words
                forms = forms_of(words, self._languages)
                clause = replace(clauses.pop(), words=words, forms=forms, is_content=True)
            clauses.append(clause)
        return replace(query, clauses=tuple(clauses))

    def _is_numbered(self, prefix: Clause, number: Clause, query: Query) -> bool:
        [word, *more] = prefix.words
        # In a sentence, a number in words mostly counts what follows it.
        is_spelt = number.words[0] in NUMBER_WORDS and len(query.clauses) <= SHORT
        is_a_number = number.words[0].isdecimal() or is_spelt
        if more or not word.isalpha() or not is_a_number or not prefix.is_content:
            return False
        if prefix.is_required or number.is_required or number.follows_or:
            return False
        return word.upper() in query.text.split() or self._caches.wordings.is_mostly_numbered(word)

    def _with_identifiers_required(self, query: Query) -> Query:
        """Nothing but an identifier is like it, so meaning cannot make up for one."""
        if query.intent.is_question or len(query.content) > SHORT:
            return query

        def is_required(clause: Clause) -> bool:
            is_needed = len(query.content) == 1 or not self._index.excerpt_count(clause)
            return clause.is_required or (clause.is_identifier and is_needed)

        clauses = (replace(clause, is_required=is_required(clause)) for clause in query.clauses)
        return replace(query, clauses=tuple(clauses))

    def _with_stand_ins(self, clause: Clause, effort: Effort) -> Clause:
        words = clause.words
        if not clause.is_identifier:
            found = self.hearings.stand_ins(words, effort) if len(words) == 1 else []
        elif words[-1].isdecimal() and len(words[-1]) >= _TELLING_DIGITS and words[-2].isalpha():
            is_known = self._index.excerpt_count(clause) or len(
                self._index.keys_typing(clause.forms, 1)
            )
            found = [StandIn(words, words[-1:], "number")] if is_known else []
        else:
            found = [
                replace(one, typed=words, heard=one.heard + words[1:], keys=None)
                for one in self.hearings.stand_ins(words[:1], min(effort, Effort.LEARN))
            ]
        return clause.or_heard_as(
            (one for one in self.hearings.judged(words, found) if self.hearings.is_said(one.heard)),
            self._languages,
        )

    def _from_the_glossary(self, words: Words) -> Widening | None:
        found = [StandIn(words, other, "glossary") for other in self._synonyms.get(words, ())]
        return (lambda clause: clause.or_heard_as(found, self._languages)) if found else None

    def _look_up_spellings(self, words: Words) -> Widening | None:
        """The same words with other spaces, digits or accents, as far as the archive has them."""
        others = [*respacings(words), *numbers.other_spellings(words)]
        if self._languages != [ENGLISH]:
            others.append(tuple(self._accented.get(word, word) for word in words))
        forms = [
            form
            for other in others
            if other != words
            for form in forms_of(other, self._languages)
            if self._index.form_count(form)
        ]
        return (lambda clause: clause.or_else(forms)) if forms else None

    @cached_property
    def _accented(self) -> dict[str, str]:
        return {plain(word): word for word in self._caches.wordings.accented_words()}
