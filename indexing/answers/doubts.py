"""The evidence on whether the best passage is an answer at all."""

import numpy as np

from meetscope.indexing.answers.passages import Passages
from meetscope.indexing.search import Search
from meetscope.language.encoder import installed_encoder
from meetscope.language.frequency import commonness
from meetscope.language.tokens import search_words
from meetscope.meeting.record import Floats

_LIKELIEST = 3


def doubts(search: Search, passages: Passages, scores: Floats) -> dict[str, Floats]:
    """A question without an answer mostly has a telling word that is not said near the rest."""
    query, idf, features = passages.query, passages.idf, passages.features
    likeliest = np.argsort(-scores)[:_LIKELIEST]
    capitalised = (word for word in query.text.split()[1:] if word != word.lower())
    names = {part for word in capitalised for part in search_words(word)}
    is_name = np.array([clause.words[0] in names for clause in query.content])
    is_absent = np.array([search.is_absent(clause) for clause in query.content])
    is_lacking = ~passages.is_around[likeliest].any(axis=0)
    languages = search.catalogue.languages
    usual = np.array([commonness(clause.words[0], languages) for clause in query.content])
    telling = idf**2 * is_lacking
    values = {
        "words around it": features["words around it"][likeliest[0]],
        "rarest word that it lacks": telling.max(),
        "rarest name that it lacks": (telling * is_name).max(),
        "most unusual word that it lacks": (telling * np.maximum(1 - usual / 3, 0)).max(),
        "a word that the archive lacks": is_absent.any(),
        "a name that the archive lacks": (is_absent & is_name).any(),
        "meaning that it lacks": 0.0,
    }
    if encoder := installed_encoder():
        words = [" ".join(clause.words) for clause in query.content]
        question, *each = encoder.encode([query.text, *words])
        values["meaning that it lacks"] = (telling * (np.array(each) @ question)).max()
    if passages.is_reranked:
        values["best reading"] = min(features["answers it"].max(), 4)
    return {name: np.array([value], float) for name, value in values.items()}
