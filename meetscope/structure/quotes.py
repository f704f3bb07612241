"""Quotations, and what each clause of a meeting would add to its minutes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from meetscope.language.fillers import CUT
from meetscope.language.tokens import content_terms
from meetscope.learning.linear import sigmoid
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Quote
from meetscope.structure.clauses import Clause, clauses_of, text_of


@dataclass(frozen=True, eq=False)
class Quotable:
    reading: Reading

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.reading.sentences)

    @cached_property
    def worth(self) -> list[dict[str, float]]:
        """For each sentence's terms, the chance that the minutes use them."""
        sentences, tags = self.reading.sentences, self.reading.tags
        untagged = np.full(sentences.lengths.sum(), 0.1)
        chances = iter((sigmoid(tags.of_words["in notes"]) if tags else untagged).tolist())
        return [
            {
                term: chance
                for word, chance in zip(text.split(), chances, strict=False)
                for term in content_terms(word, sentences.meeting.language)
            }
            for text in sentences.texts
        ]

    @cached_property
    def worth_in_all(self) -> defaultdict[str, float]:
        """A term that is worth noting ten times over is not worth ten others."""
        expected = defaultdict[str, float](float)
        for own in self.worth:
            for term, chance in own.items():
                expected[term] += chance
        return defaultdict(float, {term: total**0.6 for term, total in expected.items()})

    @cached_property
    def _terms(self) -> list[set[str]]:
        language = self.reading.meeting.language
        return [
            {term for word in clause.words for term in content_terms(word, language)}
            for clause in self.clauses
        ]

    def among(self, sentences: range) -> range:
        """The clauses of these sentences."""
        return range(self._first_clause[sentences.start], self._first_clause[sentences.stop])

    def of_sentence(self, sentence: int) -> range:
        return self.among(range(sentence, sentence + 1))

    def sentences_of(self, run: Iterable[int]) -> list[int]:
        return sorted({self.clauses[number].sentence for number in run})

    def terms_of(self, run: Iterable[int]) -> set[str]:
        return set().union(*(self._terms[number] for number in run))

    def length(self, run: Iterable[int]) -> int:
        return sum(self.clauses[number].length for number in run)

    def quotes(self, chosen: Iterable[int]) -> list[Quote]:
        """These clauses in order, a quotation for each change of speaker."""
        spans = self.reading.sentences.spans
        quotes = []
        for speaker, run in groupby(
            sorted(chosen), lambda n: spans.speaker[self.clauses[n].sentence]
        ):
            own = list(run)
            first, last = self.clauses[own[0]].sentence, self.clauses[own[-1]].sentence
            if text := text_of(self.clauses, own):
                head = self.clauses[own[0]]
                if head.is_bound or not (head.opens or head.is_joined):
                    text = f"{CUT} {text}"
                quotes.append(
                    Quote(float(spans.start[first]), float(spans.end[last]), int(speaker), text)
                )
        return quotes

    @cached_property
    def _first_clause(self) -> Sequence[int]:
        sentence = [clause.sentence for clause in self.clauses]
        return [bisect_left(sentence, n) for n in range(len(self.reading.sentences) + 1)]
