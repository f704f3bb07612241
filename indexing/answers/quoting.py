"""The few whole sentences, in and after a passage, that say the most that the question does not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from meetscope.indexing.answers.passages import Passage
from meetscope.indexing.answers.wording import clauses_in, cues
from meetscope.indexing.queries.query import Query
from meetscope.indexing.search import Search
from meetscope.indexing.sentences import Sentence
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import CUT, bare, punctuated, without_run_up
from meetscope.language.frequency import commonness
from meetscope.language.tokens import content_terms
from meetscope.meeting.record import Floats
from meetscope.results import TextKind
from meetscope.storage.catalogue import Entry

OF_READING = ("reading", "reading, beside the best")
_UNREAD = -4.0
"""Log odds of a sentence that comes after all that the reader has room for."""
_SOME_WORDS = 0.1
"""A share of the question's weight."""
_WORTH_OF_A_PART = 0.85
_COST_OF_A_CUT = 15
"""In words."""
_WORTH_ADDING = 0.2
"""For its length, beside the sentence that tells the most."""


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
    sentences: tuple[tuple[float, float], ...] = ()

    @classmethod
    def of(cls, entry: Entry, run: Sequence[Sentence], most_words: int) -> "Quotation":
        """With a cut wherever sentences are left out between them."""
        words = run[0].quoted.split()
        for before, sentence in pairwise(run):
            if before.rows.stop < sentence.rows.start and words[-1:] != [CUT]:
                words.append(CUT)
            words += sentence.quoted.split()
        if entry.language == ENGLISH:
            words = punctuated(without_run_up(words) or words).split()
        return cls(
            entry,
            start=run[0].start,
            end=run[-1].end,
            speaker=run[0].speaker,
            text=shortened(" ".join(words), most_words),
            sentences=tuple((one.start, one.end) for one in run),
        )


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
    of_sentences = _of_sentences(search, query, passage, sentences)
    features = of_terms | {name: values[places] for name, values in of_sentences.items()}
    worded = np.flatnonzero(of_sentences["words in it"] ** 2 >= _SOME_WORDS).tolist()
    return Surroundings(sentences, list(spelt), features, worded)


def _of_sentences(
    search: Search, query: Query, passage: Passage, sentences: Sequence[Sentence]
) -> dict[str, Floats]:
    texts, intent = [sentence.text for sentence in sentences], query.intent
    idf = np.array(list(map(search.ranker.idf, query.content)))
    coverage, said = clauses_in(query, texts, passage.entry.language) @ idf / idf.sum(), cues(texts)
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


def most_telling(
    around: Surroundings,
    chances: Floats,
    most_words: int,
    *,
    among: Collection[int],
    leads: Collection[int],
) -> list[Sentence]:
    """One speaker's, in order, with one of `leads`. `chances` are that a term is the answer's."""
    sentences = around.sentences
    by_speaker: dict[str | None, dict[int, _Option]] = {}
    for place in among:
        length = len(sentences[place].quoted.split())
        by_speaker.setdefault(sentences[place].speaker, {})[place] = _Option(length, {})
    for (place, term), chance in zip(around.terms, chances.tolist(), strict=True):
        if option := by_speaker.get(sentences[place].speaker, {}).get(place):
            option.worths[term] = chance * _readability(sentences[place])
    choices = (_choose(options, most_words, leads) for options in by_speaker.values())
    _, best = max(choices, default=(0, []))
    return [sentences[place] for place in best]


class _Option(NamedTuple):
    length: int
    worths: dict[str, float]


def _choose(
    options: dict[int, _Option], most_words: int, leads: Collection[int]
) -> tuple[float, list[int]]:
    """Each time the sentence that adds the most for its length. Gives their worth, and their places."""
    chosen: list[int] = []
    told: dict[str, float] = {}
    left, enough = most_words, 0.0

    def gain(place: int) -> float:
        length, worths = options[place]
        added = sum(max(worth - told.get(term, 0), 0) for term, worth in worths.items())
        stands_alone = place - 1 not in chosen and place + 1 not in chosen
        return added * min(most_words / length, 1) / (length + _COST_OF_A_CUT * stands_alone)

    fitting = [place for place in options if place in leads]
    while fitting and (gain(best := max(fitting, key=gain)) > enough or not chosen):
        enough = enough or _WORTH_ADDING * gain(best)
        told |= {t: max(worth, told.get(t, 0)) for t, worth in options[best].worths.items()}
        chosen.append(best)
        left -= options[best].length + 1
        fitting = [n for n, one in options.items() if n not in chosen and one.length <= left]
    shown = most_words / max(most_words - left - 1, most_words)
    return sum(told.values()) * shown, sorted(chosen)


def _readability(sentence: Sentence) -> float:
    """It reads better if it starts and ends as a sentence does."""
    return _WORTH_OF_A_PART ** (sentence.text[:1].islower() + (not sentence.is_whole))


def shortened(text: str, most_words: int) -> str:
    words = text.split()
    return " ".join([*words[: most_words - 1], CUT] if len(words) > most_words else words)
