"""What a text's words tell about whether it answers a query."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from meetscope.indexing.queries.query import Query
from meetscope.indexing.ranking.ranker import Ranker
from meetscope.language.tokens import terms_of
from meetscope.meeting.record import Flags, Floats

_CUES = {
    "gives a reason": r"\b(?:because|since|reason|so that|otherwise|due to"
    r"|problem|issue|that's why|which means)\b",
    "gives an amount": r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+ty|hundred|thousand"
    r"|million|half|percent|\w+day)\b",
    "asks": r"\?|^(?:who|does|do (?:you|we)|can you|is there|are there)\b",
    "runs the meeting": r"\b(?:agenda|next (?:up|topic|item|slide)|move on|go ahead"
    r"|thanks?|screen|hand up)\b",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _CUES.items()}


def cues(texts: Sequence[str]) -> dict[str, Floats]:
    return {
        name: np.array([pattern.search(text) is not None for text in texts], float)
        for name, pattern in _PATTERNS.items()
    }


def shares_in(ranker: Ranker, query: Query, texts: Iterable[str], language: str) -> Floats:
    """How much of the query's weight each text holds, from 0 to 1."""
    idf = np.array(list(map(ranker.idf, query.content)))
    return np.asarray(clauses_in(query, texts, language) @ idf / idf.sum())


def clauses_in(query: Query, texts: Iterable[str], language: str) -> Flags:
    """A row for each text, and a column for each content clause."""
    forms = [[f" {' '.join(form)} " for form in clause.every_form] for clause in query.content]
    lines = (f" {' '.join(terms_of(text.split(), language))} " for text in texts)
    held = [[any(form in line for form in own) for own in forms] for line in lines]
    return np.array(held, bool).reshape(-1, len(forms))
