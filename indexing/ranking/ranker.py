"""The default ranking: choose promising meetings, then weigh the evidence for each of their excerpts."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from meetscope.hotspot.spots import HotSpots
from meetscope.indexing.caches import Caches
from meetscope.indexing.concordance import SLOTS_PER_MEETING, code_of
from meetscope.indexing.hits import SAME_PLACE, Stretch, merge_excerpts, places
from meetscope.indexing.queries.hearings import Hearings
from meetscope.indexing.queries.query import Clause, Query, Words, forms_of
from meetscope.indexing.ranking import evidence, thesaurus
from meetscope.indexing.ranking.candidates import Candidate, window
from meetscope.indexing.request import Request
from meetscope.indexing.signs import SignIndex
from meetscope.indexing.weights import shipped
from meetscope.indexing.wordings import Totals
from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors, installed_encoder
from meetscope.language.tokens import is_unspaced, term_of
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Flags, Floats
from meetscope.storage.catalogue import Catalogue, Entry

_CANDIDATES_BY_WORDS, _CANDIDATES_BY_MEANING = 14, 10
_CANDIDATES_BY_LIKENESS = 60
_WITHIN_EARSHOT = (0.1, 0.2, 0.4, 0.2, 0.1)
KEYWORDS = 2
"""So few words are looked for wherever they are said, and more are about one place."""
_RARE = 40
"""Excerpts. Words that are said verbatim in no more than this always come first."""
_VERBATIM_BONUS = 30.0
_WORTH_OF_ALL_WORDS = 0.45
"""A hit is shown if its cosine, plus this times the squared share of the words it has, is enough."""
_LEAST_LIKENESS_OF_MOMENTS = 0.4
_UNLIKE_SPELLING = 0.55


class Ranker:
    def __init__(self, catalogue: Catalogue, caches: Caches, hearings: Hearings) -> None:
        self._catalogue, self._caches, self._index = catalogue, caches, caches.index
        self._hearings, self.related = hearings, lru_cache(maxsize=4096)(self._look_up_related)
        self.weights = shipped().excerpts
        self.candidate = lru_cache(maxsize=128)(self._prepare)
        self.hot_spots = lru_cache(maxsize=128)(self._hot_spots)
        self._excerpt_count = lru_cache(maxsize=4096)(self._index.excerpt_count)

    def stretches(self, request: Request, query: Query, verbatim: list[int]) -> Iterator[Stretch]:
        # Most hits are not in a hot spot, so that filter needs more meetings to choose from.
        width = math.ceil(request.limit / _CANDIDATES_BY_WORDS) + (2 if request.hot_only else 0)
        saying = [key // SLOTS_PER_MEETING for key in verbatim]
        found = self.gather(query, request.meetings, saying, width)
        if found is None:
            return iter(())
        is_verbatim = np.isin(found.keys, verbatim)
        is_about_a_place = len(query.content) > KEYWORDS and not verbatim
        scores = self.scores(query, found, as_places=is_about_a_place)
        scores += _VERBATIM_BONUS * is_verbatim
        if len(query.content) == 1:
            scores += _VERBATIM_BONUS / 3 * (found.coverage > 0)
        is_enough = self._is_enough(found)
        if is_about_a_place:  # an answer need not repeat the words that lead up to it
            is_enough = window(is_enough * 1.0, SAME_PLACE, 2) > 0
        order = np.flatnonzero(found.is_allowed & (is_enough | is_verbatim))
        order = order[np.argsort(-scores[order], kind="stable")][
            : 400 * width * request.hits_per_meeting + 30 * request.limit
        ]
        # Scores are log odds, so that a share of them has a meaning only as odds.
        odds = dict(zip(found.keys[order].tolist(), np.exp(scores[order]).tolist(), strict=True))
        merged = places(odds) if is_about_a_place else merge_excerpts(odds)
        return (stretch._replace(score=math.log(stretch.score)) for stretch in merged)

    def scores(self, query: Query, found: evidence.Evidence, *, as_places: bool) -> Floats:
        """Log odds. A place has its neighbours' odds too, since starting there finds them as well."""
        scores = self.weights[evidence.kind_of(query)].scores(found.features)
        if not as_places:
            return scores
        odds = np.exp(scores - (best := scores.max()))
        return np.asarray(np.log(np.convolve(odds, _WITHIN_EARSHOT, "same") + 1e-300) + best)

    def _is_enough(self, found: evidence.Evidence) -> Flags:
        # The larger the archive, the closer its nearest excerpt comes to any query by chance.
        enough = float(np.clip(0.17 + 0.024 * math.log(self._totals.slots + 1), 0.28, 0.43))
        # Where meaning cannot be judged, a third of the words must do.
        cosine = np.where(np.isnan(found.cosine), enough - 0.05, np.maximum(found.cosine, 0))
        return np.asarray(cosine + _WORTH_OF_ALL_WORDS * found.coverage**2 >= enough)

    def verbatim(
        self, query: Query, meetings: Collection[int] | None
    ) -> tuple[tuple[str, ...], list[int]]:
        """The whole query, or failing that its core, and the few excerpts that say just that."""
        for clauses in dict.fromkeys([query.clauses, query.core]):
            words = tuple(word for clause in clauses for word in clause.words)
            if len(words) <= 30 and not any(map(is_unspaced, words)):
                phrase = Clause(words, forms_of(words, self._catalogue.languages))
                if keys := self._index.verbatim(phrase, query, meetings, _RARE):
                    return words, [key for key in keys if self._says(key, words)] or keys
        return (), []

    def _says(self, key: int, words: tuple[str, ...]) -> bool:
        """The index matches stems, so `reply to` also finds "replied to"."""
        number, excerpt = divmod(key, SLOTS_PER_MEETING)
        entry = self._catalogue.by_number.get(number)
        concordance = self._caches.wordings.concordance(entry) if entry else None
        return (
            concordance is not None
            and f" {' '.join(words)} "
            in f" {' '.join(concordance.words(*concordance.span(excerpt, excerpt + 1)))} "
        )

    def stretches_like(
        self, entry: Entry, time: float, meetings: Collection[int] | None
    ) -> Iterator[Stretch]:
        vectors = self._caches.vectors.of(entry)
        excerpt = max(int(time // SLOT), 0)
        if vectors is None or not vectors[excerpt : excerpt + 1].any():
            return iter(())
        scores = {}
        numbers = self._signs.nearest_meetings(vectors[excerpt], meetings, _CANDIDATES_BY_LIKENESS)
        for other in filter(None, map(self._catalogue.by_number.get, numbers)):
            if (theirs := self._caches.vectors.of(other)) is None:
                continue
            for slot, cosine in enumerate((theirs @ vectors[excerpt]).tolist()):
                is_itself = other.number == entry.number and abs(slot - excerpt) <= 4
                if cosine >= _LEAST_LIKENESS_OF_MOMENTS and not is_itself:
                    scores[other.number * SLOTS_PER_MEETING + slot] = cosine
        ranked = dict(sorted(scores.items(), key=lambda pair: -pair[1]))
        return merge_excerpts(ranked, share=0.97)

    def gather(
        self,
        query: Query,
        meetings: Collection[int] | None,
        extra: Sequence[int] = (),
        width: int = 1,
    ) -> evidence.Evidence | None:
        """Everything that the default ranking weighs, for the most promising meetings."""
        content = replace(query, clauses=tuple(query.content))
        by_words = self._index.excerpts(content, meetings, 15 * _CANDIDATES_BY_WORDS * width)
        numbers = list(dict.fromkeys(key // SLOTS_PER_MEETING for key in by_words))
        numbers = [*extra, *numbers[: _CANDIDATES_BY_WORDS * width]]
        asked = self._asked(query)
        if asked.vector is not None and not any(clause.is_required for clause in query.clauses):
            count = _CANDIDATES_BY_MEANING * width
            numbers += self._signs.nearest_meetings(asked.vector, meetings, count)
        candidates = list(filter(None, map(self.candidate, dict.fromkeys(numbers))))
        if not candidates:
            return None
        return evidence.gather(query, candidates, asked)

    def idf(self, clause: Clause) -> float:
        """A word that nobody says weighs as much as the rarest: a hit without it is a poor hit."""
        count = max(self._excerpt_count(clause), 1)
        return evidence.inverse_frequency(count, self._totals.slots)

    def _prepare(self, number: int) -> Candidate | None:
        entry = self._catalogue.by_number.get(number)
        if not entry or not (concordance := self._caches.wordings.concordance(entry)):
            return None
        vectors, recap = self._caches.vectors.of(entry), self._caches.analyses.last_recap(entry)
        return Candidate.of(concordance, vectors, recap, self._places[number])

    def _hot_spots(self, number: int) -> HotSpots:
        return self._caches.analyses.hot_spots(self._catalogue.by_number[number])

    def _asked(self, query: Query) -> evidence.Asked:
        terms = {term for clause in query.content for form in clause.forms for term in form}
        spread = self._caches.wordings.meetings_with(terms)

        def meeting_idf(clause: Clause) -> float:
            count = max(min(spread.get(term, 0) for term in form) for form in clause.forms)
            return evidence.inverse_frequency(count, self._totals.meetings)

        by_excerpt, by_meeting = (
            np.array(list(map(idf, query.content)), np.float32) for idf in (self.idf, meeting_idf)
        )
        vector, salience = _meaning(query)
        return evidence.Asked(
            totals=self._totals,
            excerpt_idf=by_excerpt,
            meeting_idf=by_meeting,
            related=[self.related(clause.words) for clause in query.content],
            salience=salience,
            vector=vector,
        )

    def _look_up_related(self, words: Words) -> dict[int, float]:
        """By meaning; and for an unusual word, which a recogniser may garble, by spelling."""
        if len(words) > 1 or ENGLISH not in self._catalogue.languages:
            return {}
        found = thesaurus.related(term := term_of(words[0]))
        if not self._hearings.is_everyday(words):
            for other, likeness in self._hearings.lexicon.spelt_like(words[0]):
                found[code_of(term_of(other))] = likeness - _UNLIKE_SPELLING
        found.pop(code_of(term), None)
        return found

    @cached_property
    def _places(self) -> dict[int, float]:
        return {e.number: n / len(self._catalogue) for n, e in enumerate(self._catalogue, 1)}

    @cached_property
    def _totals(self) -> Totals:
        return self._caches.wordings.totals()

    @cached_property
    def _signs(self) -> SignIndex:
        return self._caches.sign_index()


def _meaning(query: Query) -> tuple[Vectors | None, Floats]:
    """Its vector, and the salience of each content clause."""
    subject = query.subject if query.intent.wants_overview else query.text
    if not (encoder := installed_encoder()) or not _is_latin(subject):
        return None, np.zeros(len(query.content), np.float32)
    vector, terms = encoder.encode([subject])[0], ["-".join(c.forms[0]) for c in query.content]
    carried = np.array([thesaurus.cosine(term, vector) for term in terms], np.float32)
    return vector, carried - carried.mean()


def _is_latin(text: str) -> bool:
    """The encoder knows English, and sees all other scripts as alike."""
    letters = [character for character in text if character.isalpha()]
    return sum(letter < "\u0250" for letter in letters) > len(letters) / 2
