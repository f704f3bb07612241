"""The practice questions as the reader is given them, each with the passages that search finds."""

import numpy as np
from transformers import AutoTokenizer

from benchmarks.corpora import remember
from benchmarks.reader_training import Lesson
from benchmarks.search_cases import Question, half_of, practice_questions
from meetscope.indexing.answers.passages import Passage, of_talk
from meetscope.indexing.answers.spelling import Speller
from meetscope.indexing.request import Request
from meetscope.learning.passages import Spelling, spelling_of
from meetscope.meeting.record import Flags
from tests.helpers import inside

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"


def lesson(question: Question, meetings: set[int] | None, spell: Spelling) -> Lesson:
    search, request = inside(question.archive).search, Request(question.text, meetings=meetings)
    query = search.rewriter.rewrite(request, is_thorough=True)
    found = of_talk(search, request, query) if query.content else []
    speller = Speller(query, search.ranker, spell)
    spelt = [speller.spelt(passage.lines) for passage in found]
    return Lesson(
        spelt,
        np.array([passage.score for passage in found]),
        [answering(question, p)[: s.line.max() + 1] for p, s in zip(found, spelt, strict=True)],
    )


def answering(question: Question, passage: Passage) -> Flags:
    middles = ((one.start + one.end) / 2 for one in passage.sentences)
    return np.array([question.overlaps(passage.entry.id, at, at + 0.1) for at in middles], bool)


@remember
def lessons(half: int, corpus: str) -> list[Lesson]:
    """Only this half's meetings are searched, so that its reader sees no word of the other's."""
    spell = spelling_of(AutoTokenizer.from_pretrained(BASE).backend_tokenizer)
    asked = [q for q in practice_questions(corpus) if half_of(q) == half]
    by_id = inside(asked[0].archive).catalogue.by_id
    every = {by_id[question.meeting].number for question in asked}
    # AMI's teams all design the same thing, so a question is put to its own meeting.
    made = (
        lesson(q, {by_id[q.meeting].number} if corpus == "ami" else every, spell) for q in asked
    )
    return [one for one in made if one.passages]
