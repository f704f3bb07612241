"""A meeting in a minute: titled chapters with their key lines, and likely decisions and actions."""

import zlib
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import msgspec
import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors
from meetscope.language.tokens import NUMBER_WORDS
from meetscope.learning.sentences import Sentences
from meetscope.meeting.excerpts import SLOT
from meetscope.meeting.record import Floats, Meeting
from meetscope.structure import chapters, quotes
from meetscope.structure.quotes import Quote, quote
from meetscope.structure.titles import chapter_titles
from meetscope.structure.topic_matrix import Rarity, term_weights, topic_similarities

_RETURN_SIMILARITY = 0.22
_LONG_CHAPTER = 300.0
_OUTCOME_NAMES = {"decisions": "Decision", "actions": "Action"}


class Chapter(msgspec.Struct, frozen=True):
    start: float
    end: float
    title: str
    returns_to: int | None
    """The earlier chapter whose topic this one takes up again."""
    key_lines: list[Quote]


class Recap(msgspec.Struct, frozen=True):
    chapters: list[Chapter]
    outcomes: list[Quote]

    def chapter_at(self, time: float) -> Chapter | None:
        return next((chapter for chapter in reversed(self.chapters) if chapter.start <= time), None)


@cache
def recap_stamp() -> str:
    """Changes with the weights. Raise the number when the code changes what it gives."""
    return f"1 {zlib.crc32(chapters.WEIGHTS_FILE.read_bytes() + quotes.WEIGHTS_FILE.read_bytes())}"


def recap(
    meeting: Meeting, vectors: Vectors | None, encode: Callable[[list[str]], Vectors] | None
) -> Recap:
    sentences = Sentences.of(meeting)
    if not len(sentences):
        return Recap([], [])
    edges = [
        meeting.begin,
        *chapters.chapter_model().boundaries(sentences, vectors),
        meeting.duration,
    ]
    cuts = [0, *np.searchsorted(sentences.spans.start, edges[1:-1]).tolist(), len(sentences)]
    members = [range(first, last) for first, last in pairwise(cuts)]

    counts = [Counter(term for n in own for term in sentences.terms[n]) for own in members]
    weights = term_weights(
        counts, Rarity(len(counts), Counter(term for own in counts for term in own))
    )
    gists = None if vectors is None else _gists(vectors, edges)
    titles = chapter_titles(
        [[sentences.words[n] for n in own] for own in members], meeting.language, gists, encode
    )

    worth: Floats = np.ones(len(sentences))
    outcomes = []
    if meeting.language == ENGLISH:
        model = quotes.quote_model()
        probabilities = model.probabilities(sentences, quotes.sentence_features(sentences))
        worth = probabilities["summary"]
        found = model.outcomes(sentences, probabilities).items()
        outcomes = [quote(sentences, number, _OUTCOME_NAMES[kind]) for number, kind in found]

    similarities = np.nan_to_num(topic_similarities(weights))
    return Recap(
        [
            Chapter(
                start,
                end,
                titles[n],
                _returns_to(similarities, n),
                _key_lines(
                    sentences, members[n], worth, weights[n], 1 + (end - start > _LONG_CHAPTER)
                ),
            )
            for n, (start, end) in enumerate(pairwise(edges))
        ],
        outcomes,
    )


def _gists(vectors: Vectors, edges: list[float]) -> Vectors:
    """Each chapter's direction, leaning away from what the whole meeting is about."""
    means = np.array(
        [
            vectors[int(start // SLOT) : max(int(end // SLOT), int(start // SLOT) + 1)].mean(axis=0)
            for start, end in pairwise(edges)
        ]
    )
    means -= 0.4 * means.mean(axis=0)
    return np.asarray(means / (np.linalg.norm(means, axis=1, keepdims=True) + 1e-9))


def _returns_to(similarities: Floats, chapter: int) -> int | None:
    """An earlier chapter that is much more like this one than the one just before it is."""
    if chapter < 2:
        return None
    earlier = int(similarities[chapter, : chapter - 1].argmax())
    usual = np.median(similarities[np.triu_indices(len(similarities), 1)])
    least = max(
        1.5 * similarities[chapter, chapter - 1], min(_RETURN_SIMILARITY, usual + 0.08), 1.7 * usual
    )
    return earlier if similarities[chapter, earlier] > least else None


def _key_lines(
    sentences: Sentences, members: range, worth: Floats, weights: dict[str, float], count: int
) -> list[Quote]:
    """Sentences that a summary would take, that use the chapter's own words and are quick to read."""
    chosen: list[int] = []
    weights = dict(weights)

    def appeal(number: int) -> float:
        typical = sum(weights[term] for term in set(sentences.terms[number]) - NUMBER_WORDS)
        return float(worth[number] * typical / max(sentences.lengths[number], 18) ** 1.2)

    for _ in range(count):
        best = max((n for n in members if n not in chosen), key=appeal, default=None)
        if best is not None and len(sentences.terms[best]) >= 2:
            chosen.append(best)
            weights |= dict.fromkeys(sentences.terms[best], 0.0)
    return [quote(sentences, number) for number in sorted(chosen)]
