"""From a passage to a quotation: what may be quoted, and what must be."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise

from meetscope.indexing.answers.passages import Passage
from meetscope.indexing.answers.surroundings import Surroundings, surroundings
from meetscope.indexing.answers.telling import most_telling
from meetscope.indexing.answers.wording import cues
from meetscope.indexing.queries.query import Query
from meetscope.indexing.search import Search
from meetscope.indexing.sentences import Sentence
from meetscope.indexing.weights import AnswerWeights
from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import CUT, punctuated, without_run_up
from meetscope.results import TextKind
from meetscope.storage.catalogue import Entry

_AS_SURE = 3.0
"""In log odds, how far below the reader's best sentence the one that leads may be."""
_FOLLOWING = 2
"""Sentences."""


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


def quotation(
    search: Search,
    query: Query,
    passage: Passage,
    weights: AnswerWeights,
    room: int,
    earlier: list[Quotation],
) -> Quotation | None:
    """`room` is in words, those of the speaker's name and of "Earlier" included."""
    if aside := passage.aside:
        author = aside.author if aside.kind == "chat" else None
        text = shortened(aside.text, room - len((author or "").split()) - 1)
        start = passage.time
        return Quotation(
            passage.entry, start=start, end=start + 1, speaker=author, text=text, kind=aside.kind
        )
    room -= max(len((one.speaker or "").split()) for one in passage.sentences) + 1
    if room <= 0:
        return None
    around = surroundings(search, query, passage)
    quotable = _may_be_quoted(query, passage, around, earlier)
    if earlier:  # only the first is worth having in part
        quotable = [n for n in quotable if len(passage.sentences[n].quoted.split()) <= room]
    leads = _leads(query, passage, around, quotable) or ([] if earlier else quotable)
    if recap := search.caches.analyses.last_recap(passage.entry):
        chapters = [recap.chapter_at((one.start + one.end) / 2) for one in passage.sentences]
        quotable = [n for n in quotable if any(chapters[n] is chapters[lead] for lead in leads)]
    chances = (weights.terms if passage.reading else weights.terms_unread).chances(around.features)
    run = most_telling(around, chances, room, among=quotable, leads=leads)
    return Quotation.of(passage.entry, run, room) if run else None


def _may_be_quoted(
    query: Query, passage: Passage, around: Surroundings, earlier: list[Quotation]
) -> list[int]:
    quoted = [one for one in earlier if one.entry is passage.entry and one.kind == "talk"]
    is_asking = cues([sentence.text for sentence in passage.sentences])["asks"]
    places = list(range(len(passage.sentences)))
    if query.speakers and around.worded:
        # What someone says about a thing names it, and does not run on to their next subject.
        places = [n for n in places if any(0 <= n - m <= _FOLLOWING for m in around.worded)]
    return [
        n
        for n in places
        if (sentence := passage.sentences[n]).quoted
        and not any(one.start <= sentence.start < one.end for one in quoted)
        and (not query.speakers or sentence.speaker in query.speakers)
        and (not is_asking[n] or query.intent.wants_person)
    ]


def _leads(query: Query, passage: Passage, around: Surroundings, quotable: list[int]) -> list[int]:
    """A quotation holds one of these sentences."""
    if passage.decision in quotable:
        return [passage.decision]
    if query.speakers and query.intent.wants_overview:
        return [n for n in quotable if n in around.worded]
    if not passage.reading:
        return [n for n in quotable if n in around.worded or n - 1 in around.worded]
    scores = {
        n: score for n, score in enumerate(passage.reading.of_lines.tolist()) if n in quotable
    }
    return [n for n, score in scores.items() if score >= max(scores.values()) - _AS_SURE]


def shortened(text: str, most_words: int) -> str:
    words = text.split()
    return " ".join([*words[: most_words - 1], CUT] if len(words) > most_words else words)
