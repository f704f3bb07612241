"""A meeting in two minutes: titled chapters, a quoted summary, and decisions and actions."""

import zlib
from collections import Counter
from functools import cache
from itertools import pairwise

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Variants
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Quote
from meetscope.meeting.record import Floats
from meetscope.structure.chapters import ChapterModel, find_chapters
from meetscope.structure.outcomes import Outcome, OutcomeModel, find_outcomes
from meetscope.structure.phrase_table import PhraseTable
from meetscope.structure.quotes import Quotable
from meetscope.structure.summary import key_lines, points_of, summary_of
from meetscope.structure.titles import chapter_titles
from meetscope.structure.topic_matrix import Rarity, term_weights, topic_similarities
from meetscope.structure.topic_shifts import slot_tables

WEIGHTS_FILE = WEIGHTS / "recap.json"
_RETURN_SIMILARITY = 0.22
_MOSTLY_GOODBYES = 0.3


class Chapter(msgspec.Struct, frozen=True):
    start: float
    end: float
    title: str
    is_small_talk: bool
    returns_to: int | None
    """The earlier chapter whose topic this one takes up again."""
    key_lines: list[Quote]


class Recap(msgspec.Struct, frozen=True):
    chapters: list[Chapter]
    summary: list[Quote]
    outcomes: list[Outcome]
    dismissed: list[Outcome] = []
    """Kept apart, so that only someone who asks for them gets them."""

    def with_dismissed(self) -> "Recap":
        return Recap(self.chapters, self.summary, self.outcomes + self.dismissed)

    def chapter_at(self, time: float) -> Chapter | None:
        return next((chapter for chapter in reversed(self.chapters) if chapter.start <= time), None)

    def subject_at(self, time: float) -> str:
        chapter = self.chapter_at(time)
        return chapter.title if chapter and not chapter.is_small_talk else ""


class RecapModel(msgspec.Struct, frozen=True):
    credit: str
    chapters: ChapterModel
    titles: Variants
    outcomes: OutcomeModel


@cache
def recap_model() -> RecapModel:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=RecapModel)


@cache
def recap_stamp() -> str:
    """Changes with the weights. Raise the number when the code changes what it gives."""
    return f"6 {zlib.crc32(WEIGHTS_FILE.read_bytes())}"


def recap(reading: Reading, vectors: Vectors | None, model: RecapModel | None = None) -> Recap:
    """`vectors` are the excerpts', if the meeting has been encoded."""
    model, sentences, meeting = model or recap_model(), reading.sentences, reading.meeting
    if not len(sentences):
        return Recap([], [], [])
    members = find_chapters(reading, slot_tables(sentences, vectors), model.chapters)
    business = reading.business
    is_idle = [
        bool(business) and (own.stop <= business.start or own.start >= business.stop)
        for own in members
    ]
    # The wrapping up may have begun before the goodbyes.
    last, lengths = members[-1], sentences.lengths
    goodbyes = lengths[max(business.stop, last.start) :].sum()
    is_idle[-1] |= len(members) > 2 and bool(goodbyes > _MOSTLY_GOODBYES * lengths[last].sum())
    topics = [range(0) if idle else own for own, idle in zip(members, is_idle, strict=True)]
    titles = chapter_titles(PhraseTable.of(reading, topics), model.titles)

    quotable = Quotable(reading)
    points = points_of(quotable, topics, titles)
    lines, similarities = key_lines(quotable, points), _similarities(reading, topics)
    edges = [
        meeting.begin,
        *(float(sentences.spans.start[own.start]) for own in members[1:]),
        meeting.duration,
    ]
    chapters = [
        Chapter(
            start,
            end,
            title=("Closing" if n else "Opening") if is_idle[n] else titles[n] or f"Part {n + 1}",
            is_small_talk=is_idle[n],
            returns_to=_returns_to(similarities, n),
            key_lines=lines.get(n, []),
        )
        for n, (start, end) in enumerate(pairwise(edges))
    ]
    outcomes = find_outcomes(quotable, members, model.outcomes) if reading.tags else []
    return Recap(chapters, summary_of(quotable, points), outcomes)


def _similarities(reading: Reading, chapters: list[range]) -> Floats:
    counts = [Counter(term for n in own for term in reading.sentences.terms[n]) for own in chapters]
    rarity = Rarity(len(counts), Counter(term for own in counts for term in own))
    return np.nan_to_num(topic_similarities(term_weights(counts, rarity)))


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
