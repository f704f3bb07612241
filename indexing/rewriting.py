"""Fitting a query to what an archive holds: its people, its spellings, and what it misheard."""

from dataclasses import replace
from functools import cached_property
from itertools import islice

from meetscope.choices import Mode
from meetscope.indexing.caches import Caches
from meetscope.indexing.expansion import Glossary, Words, expand, respacings, synonyms, with_guesses
from meetscope.indexing.query import Clause, Query, forms_of, parse_query
from meetscope.indexing.request import Request
from meetscope.indexing.sounds import Lexicon
from meetscope.language.detection import ENGLISH
from meetscope.language.tokens import is_unspaced, tokens
from meetscope.storage.catalogue import Catalogue

_MOST_WORDS_TO_GUESS_AT = 4


class QueryRewriter:
    def __init__(self, catalogue: Catalogue, caches: Caches, glossary: Glossary) -> None:
        self._catalogue, self._caches, self._index = catalogue, caches, caches.index
        self._languages = catalogue.languages or [ENGLISH]
        self._synonyms = synonyms(glossary)

    def rewrite(self, request: Request) -> Query:
        query = self._with_speaker(parse_query(request.text, self._languages, request.speaker))
        unknown = self._unknown(query)
        # Pairs of characters that nobody says mostly straddle two words, and are no loss.
        if len(unknown) < len(query.content):
            straddling = [c for c in unknown if is_unspaced(c.words[0]) and not c.is_required]
            query = replace(query, clauses=tuple(c for c in query.clauses if c not in straddling))
        # The paper's method gets help only where it would find nothing.
        is_default = request.mode is Mode.HYBRID
        if is_default or unknown or any(len(clause.words[0]) == 1 for clause in query.clauses):
            query = expand(query, self._respacings, self._languages)
        if self._synonyms:
            query = expand(query, lambda words: self._synonyms.get(words, ()), self._languages)
        return self._with_guesses(query) if is_default and unknown else query

    def sound_alikes(self, words: Words, *, sure: bool = False) -> list[Words]:
        """What the archive really holds that could be these words, misheard."""
        typed = forms_of(words, self._languages)
        own = {term for form in typed for term in form}
        alikes = self._lexicon.sound_alikes(words, sure=sure)[:60]
        others = {forms_of(other, self._languages): other for other in reversed(alikes)}
        occurring = (
            other
            for other in alikes
            if (forms := forms_of(other, self._languages))
            and others[forms] == other
            and own.isdisjoint(term for form in forms for term in form)
            and any(map(self._index.form_count, forms))
        )
        return list(islice(occurring, 5))

    def spelling(self, query: Query) -> dict[str, str]:
        """A correction for each word that nobody says, where there is a near one."""
        words = [word for clause in query.content for word in clause.words][:10]
        unknown = (
            w for w in words if not any(map(self._index.form_count, forms_of([w], self._languages)))
        )
        return {word: near for word in unknown if (near := self._lexicon.correction(word))}

    def _unknown(self, query: Query) -> list[Clause]:
        return [clause for clause in query.content if not self._index.excerpt_count(clause)]

    def _with_speaker(self, query: Query) -> Query:
        if query.speaker or not (who := set(tokens(query.asked_of))):
            return query
        named = [name for name in self._catalogue.people if who <= set(tokens(name))]
        return replace(query, speaker=named[0]) if len(named) == 1 else query

    def _with_guesses(self, query: Query) -> Query:
        words = len(query.content)
        for clause in self._unknown(query) if words <= _MOST_WORDS_TO_GUESS_AT else ():
            # Three letters sound like too much, unless they are all that was asked for.
            is_telling = (
                words == 1 or len(clause.words[0]) > 3 or clause.words[0].upper() in query.text
            )
            if (
                is_telling
                and not clause.is_required
                and (guesses := self.sound_alikes(clause.words, sure=True))
            ):
                query = with_guesses(query, clause, guesses, self._languages)
        return query

    def _respacings(self, words: Words) -> list[Words]:
        def occurs(other: Words) -> bool:
            forms = forms_of(other, self._languages)
            return any(
                all(self._index.form_count((t,)) for t in f) and self._index.form_count(f)
                for f in forms
            )

        return list(filter(occurs, respacings(words)))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._caches.wordings.words_by_sound())
