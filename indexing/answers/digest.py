"""The passages that best stand for a stretch of a meeting, for a connected model to write from."""

from collections import Counter

import numpy as np

from meetscope.indexing.answers.answering import Reply
from meetscope.indexing.answers.quoting import Quotation
from meetscope.indexing.queries.query import Query
from meetscope.indexing.search import Search
from meetscope.language.tokens import content_terms
from meetscope.storage.catalogue import Entry

_SECONDS_A_PASSAGE, _FEWEST, _MOST = 240, 4, 14
_WORDS = 60


def digest(search: Search, entry: Entry, start: float, end: float) -> Reply:
    """From each equal part, the run of sentences that has most of the terms which mark the whole."""
    every = search.sentences(entry.number)
    sentences = [every[n] for n in every.between(start, end)]
    terms = [
        {t for word in one.text.split() for t in content_terms(word, entry.language)}
        for one in sentences
    ]
    counts = Counter(term for own in terms for term in own)
    rarity = search.caches.wordings.rarity(counts)
    weights = {t: np.log1p(n) * rarity.idf(t) for t, n in counts.items()}

    def run_from(first: int, stop: int) -> range:
        last, words = first + 1, len(sentences[first].quoted.split())
        while last < stop and sentences[last].speaker == sentences[first].speaker:
            if (words := words + len(sentences[last].quoted.split())) > _WORDS:
                break
            last += 1
        return range(first, last)

    def worth(run: range) -> float:
        return float(sum(weights[term] for term in set().union(*(terms[n] for n in run))))

    count = int(np.clip((end - start) // _SECONDS_A_PASSAGE, _FEWEST, _MOST))
    parts = [part.tolist() for part in np.array_split(range(len(sentences)), count) if len(part)]
    runs = [max((run_from(first, part[-1] + 1) for first in part), key=worth) for part in parts]
    quotations = [
        Quotation.of(entry, [sentences[n] for n in run], _WORDS) for run in runs if worth(run)
    ]
    return Reply("", Query("", ()), quotations)
