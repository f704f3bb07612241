"""The evidence on which words of a passage are part of the answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meetscope.indexing.answers.passages import Passage
from meetscope.indexing.answers.wording import cues, shares_in
from meetscope.indexing.queries.query import Query
from meetscope.indexing.search import Search
from meetscope.indexing.sentences import Sentence
from meetscope.language.fillers import bare
from meetscope.language.frequency import commonness
from meetscope.language.tokens import content_terms
from meetscope.meeting.record import Floats

OF_READING = ("reading", "reading, beside the best")
_UNREAD = -4.0
"""Log odds of a sentence that comes after all that the reader has room for."""
_SOME_WORDS = 0.1
"""A share of the question's weight."""


@dataclass(frozen=True)
class Surroundings:
    """The sentences around a passage, and a row for each of their terms that the question lacks."""

    sentences: Sequence[Sentence]
    terms: list[tuple[int, str]]
    """Each with its sentence's place."""
    features: dict[str, Floats]
    worded: list[int]
    """The places of those that have some of the question's words."""


def surroundings(search: Search, query: Query, passage: Passage) -> Surroundings:
    sentences, language = passage.sentences, passage.entry.language
    asked = {term for word in query.text.split() for term in content_terms(word, language)}
    spelt = {
        (place, term): word
        for place, sentence in enumerate(sentences)
        for word in sentence.text.split()
        for term in content_terms(word, language)
        if term not in asked
    }
    repeats, places = Counter(term for _, term in spelt), [place for place, _ in spelt]
    of_terms = {
        "repeated": np.log([repeats[term] for _, term in spelt]),
        "a number": np.array([term[0].isdigit() for _, term in spelt], float),
        "in capitals": np.array([word[0].isupper() for word in spelt.values()], float),
        "commonness": np.array([commonness(bare(word), [language]) for word in spelt.values()]),
        "letters": np.array([len(term) for _, term in spelt], float),
    }
    of_sentences = _of_sentences(search, query, passage)
    features = of_terms | {name: values[places] for name, values in of_sentences.items()}
    worded = np.flatnonzero(of_sentences["words in it"] ** 2 >= _SOME_WORDS).tolist()
    return Surroundings(sentences, list(spelt), features, worded)


def _of_sentences(search: Search, query: Query, passage: Passage) -> dict[str, Floats]:
    sentences, intent = passage.sentences, query.intent
    texts = [sentence.text for sentence in sentences]
    coverage, said = shares_in(search.ranker, query, texts, passage.entry.language), cues(texts)
    offset = np.array([(one.start + one.end) / 2 - passage.time for one in sentences]) / 30
    speakers = np.array([one.speaker for one in sentences], object)
    is_same_speaker = speakers[:, None] == speakers
    lengths = np.array([len(text.split()) for text in texts])
    within = lengths * ((offset > 0) & (offset < 1.2))
    since = np.arange(len(texts))[:, None] - np.arange(len(texts))
    return _as_read(passage) | {
        "later": offset,
        "far from the passage": (offset - 0.6) ** 2,
        "words in it": np.sqrt(coverage),
        "words before it": np.where(since > 0, 0.6 ** np.abs(since), 0) @ coverage,
        "words near it": np.log(0.05 + (0.8 ** np.abs(since) * coverage).max(axis=1, initial=0)),
        "asks": said["asks"],
        "runs the meeting": said["runs the meeting"],
        "gives the reason": said["gives a reason"] * intent.wants_reason,
        "gives the amount": said["gives an amount"] * intent.wants_amount,
        "someone named says it": np.array([one.speaker in query.named for one in sentences], float),
        "its speaker holds the floor": is_same_speaker @ within / (within.sum() + 1),
        "length": np.log1p(lengths),
    }


def _as_read(passage: Passage) -> dict[str, Floats]:
    if not passage.reading:
        return {}
    read = passage.reading.of_lines
    scores = np.r_[read, np.full(len(passage.sentences) - len(read), _UNREAD)]
    return dict(zip(OF_READING, (scores, scores - scores.max()), strict=True))
