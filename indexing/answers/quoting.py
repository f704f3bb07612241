"""The few whole sentences, in and after a passage, that say the most that the question does not."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from meetscope.indexing.answers.passages import Passage
from meetscope.indexing.answers.wording import clauses_in, cues
from meetscope.indexing.queries.query import Query
from meetscope.indexing.search import Search
from meetscope.indexing.sentences import Sentence
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import CUT, punctuated, without_run_up
from meetscope.language.tokens import content_terms
from meetscope.meeting.record import Floats
from meetscope.results import TextKind
from meetscope.storage.catalogue import Entry

_BEFORE, _AFTER = 15, 65
"""Seconds around a passage's start in which to look."""
_WORTH_OF_A_PART = 0.6
_COST_OF_A_WORD = 0.35
"""As a share of what the words there tell on average. Words that tell less are left off the ends."""


@dataclass(frozen=True)
class Quotation:
    entry: Entry
    _: KW_ONLY
    start: float
    end: float
    speaker: str | None
    text: str
    kind: TextKind = "talk"
    is_earlier: bool = False

    @classmethod
    def of(cls, entry: Entry, run: Sequence[Sentence], most_words: int) -> "Quotation":
        words = " ".join(sentence.quoted for sentence in run).split()
        if entry.language == ENGLISH:
            words = punctuated(without_run_up(words) or words).split()
        return cls(
            entry,
            start=run[0].start,
            end=run[-1].end,
            speaker=run[0].speaker,
            text=shortened(" ".join(words), most_words),
        )


@dataclass(frozen=True)
class Surroundings:
    sentences: list[Sentence]
    terms: list[set[str]]
    """Of each sentence, those that the question lacks."""
    features: dict[str, Floats]


def surroundings(search: Search, query: Query, passage: Passage) -> Surroundings:
    every, language = search.sentences(passage.entry.number), passage.entry.language
    sentences = [every[n] for n in every.between(passage.time - _BEFORE, passage.time + _AFTER)]
    texts, intent = [sentence.text for sentence in sentences], query.intent
    asked = {term for word in query.text.split() for term in content_terms(word, language)}
    terms = [
        {t for word in text.split() for t in content_terms(word, language)} - asked
        for text in texts
    ]
    idf = np.array(list(map(search.ranker.idf, query.content)))
    coverage, said = clauses_in(query, texts, language) @ idf / idf.sum(), cues(texts)
    offset = np.array([(one.start + one.end) / 2 - passage.time for one in sentences]) / 30
    is_new_turn = np.array(
        [n > 0 and one.speaker != sentences[n - 1].speaker for n, one in enumerate(sentences)]
    )
    places = np.arange(len(texts))
    since = places[:, None] - places
    features = {
        "later": offset,
        "far from the passage": (offset - 0.6) ** 2,
        "words in it": np.sqrt(coverage),
        "words before it": np.where(since > 0, 0.6 ** np.abs(since), 0) @ coverage,
        "words after it": np.where(since < 0, 0.6 ** np.abs(since), 0) @ coverage,
        "asks": said["asks"],
        "follows a question": np.r_[0, said["asks"][:-1]],
        "opens a turn": is_new_turn * 1.0,
        "runs the meeting": said["runs the meeting"],
        "gives a reason": said["gives a reason"],
        "gives the reason": said["gives a reason"] * intent.wants_reason,
        "gives an amount": said["gives an amount"],
        "gives the amount": said["gives an amount"] * intent.wants_amount,
        "gives the decision": said["decides"] * intent.wants_decision,
        "someone named says it": np.array([one.speaker in query.named for one in sentences], float),
        "length": np.log1p([len(text.split()) for text in texts]),
    }
    return Surroundings(sentences, terms, features)


def best_run(
    around: Surroundings, chances: Floats, most_words: int, barred: Collection[int]
) -> list[Sentence]:
    """One speaker's sentences in a row. `chances` are that a sentence's terms are the answer's."""
    sentences = around.sentences
    words = [len(sentence.quoted.split()) for sentence in sentences]
    worth = chances * list(map(len, around.terms))
    gains = worth - _COST_OF_A_WORD * worth.sum() / max(sum(words), 1) * np.array(words)
    best, best_gain = range(0), -np.inf
    for first, opening in enumerate(sentences):
        for last in range(first, len(sentences)):
            run, length = range(first, last + 1), sum(words[first : last + 1])
            if last in barred or sentences[last].speaker != opening.speaker:
                break
            if length > most_words and last > first:
                break
            gain = gains[run].sum() * min(most_words / max(length, 1), 1) ** 2
            # It reads better if it starts and ends as a sentence does.
            gain *= _WORTH_OF_A_PART ** (
                opening.text[:1].islower() + (not sentences[last].is_whole)
            )
            if length and gain > best_gain:
                best, best_gain = run, gain
    return [sentences[n] for n in best]


def shortened(text: str, most_words: int) -> str:
    words = text.split()
    return " ".join([*words[: most_words - 1], CUT] if len(words) > most_words else words)
