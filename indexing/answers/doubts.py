"""The evidence on whether the likeliest passages hold an answer at all."""

import numpy as np

from meetscope.indexing.answers.passages import Passages
from meetscope.indexing.search import Search
from meetscope.language.tokens import search_words
from meetscope.meeting.record import Floats

READING = "reading of the best"
SIZE = "hours searched"
_LIKELIEST = 3
RARE = 6.0
"""The idf of a word that is said once in an hour or two. Small archives can tell no rarer ones."""
_FITTED_HOURS = (3, 90)


def doubts(search: Search, passages: Passages, chances: Floats) -> dict[str, Floats]:
    """A question without an answer mostly has a telling word that is not said near the rest."""
    query, meetings = passages.query, passages.request.meetings
    likeliest = np.argsort(-chances)[:_LIKELIEST]
    capitalised = (word for word in query.text.split()[1:] if word != word.lower())
    names = {(part,) for word in capitalised for part in search_words(word)}
    is_name = np.array([clause.words in names for clause in query.content])
    is_absent = np.array([search.is_absent(clause, meetings) for clause in query.content])
    lacking = (1 - passages.presence[likeliest]) * np.minimum(passages.idf / RARE, 1) ** 2
    by_all = lacking.min(axis=0)
    # That a name is never said tells the more, the more is said.
    searched = (e for e in search.catalogue if meetings is None or e.number in meetings)
    size = np.log1p(np.clip(sum(entry.duration for entry in searched) / 3600, *_FITTED_HOURS))
    values = {
        SIZE: size,
        "words around the best": passages.features["words around it"][likeliest].max(),
        "chance of the best": chances.max(),
        "length of the question": np.log(len(query.content)),
        "rarest word that all lack": by_all.max(),
        "rarest name that all lack": (by_all * is_name).max(),
        "a name that is never said": (by_all * is_name * is_absent).max() * size,
    }
    if passages.found[likeliest[0]].reading:
        values[READING] = passages.features["reading"][likeliest].max()
    return {name: np.array([value], float) for name, value in values.items()}
