"""The evidence on whether the likeliest passages hold an answer at all."""

import numpy as np

from meetscope.indexing.answers.passages import Passages
from meetscope.indexing.search import Search
from meetscope.language.encoder import installed_encoder
from meetscope.language.tokens import search_words
from meetscope.meeting.record import Floats

OF_MEANING = ("meaning of the best", "meaning that all lack", "meaning that each lacks")
"""The evidence that needs the encoder."""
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
    cosine = np.fmax.reduce([passages.found[n].cosine for n in likeliest])
    if not np.isnan(cosine) and (encoder := installed_encoder()):
        vectors = encoder.encode([query.text, *(" ".join(c.words) for c in query.content)])
        carried = vectors[1:] @ vectors[0]
        values["meaning of the best"] = cosine
        values["meaning that all lack"] = (by_all * carried).max()
        values["meaning that each lacks"] = (lacking * carried).max(axis=1).min()
    return {name: np.array([value], float) for name, value in values.items()}
