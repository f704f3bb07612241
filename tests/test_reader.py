"""The network that reads passages, and what hits and answers make of it. All talk is invented."""

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope import Archive
from meetscope.indexing.answers.spelling import OF_THE_QUESTION, Speller
from meetscope.indexing.request import Request
from meetscope.learning import tagger
from meetscope.learning.reader import NO_LINE, load_reader
from tests.helpers import add, inside, meeting_with, vtt, write

QUESTION = "Why did the irrigation pump fail?"
ANSWER = "It broke because sand wore through the seal of the impeller."
LINES = [
    (1, 5, "Ines", "On the agenda today is the irrigation pump failure."),
    (5, 9, "Ines", "We will get to the irrigation pump and how it failed later on."),
    *((60 * n, 60 * n + 5, "Ines", "The fences in the north field are fine.") for n in range(2, 6)),
    (395, 400, "Ines", "That is all about the fences."),
    (400, 404, "Ines", "Karl, what happened to the irrigation pump?"),
    (404, 410, "Karl", "Right, give me a moment to find my notes."),
    (410, 416, "Karl", ANSWER),
    (416, 420, "Ines", "Thank you."),
]


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    archive = Archive(folder / "archive")
    add(archive, write(folder / "Pump.vtt", vtt(LINES)))
    return archive


def speller(archive, question):
    search = inside(archive).search
    return Speller(search.rewriter.rewrite(Request(question)), search.ranker, load_reader().spell)


def test_its_words_are_the_taggers():
    tables = (one for one in onnx.load(tagger.WEIGHTS_FILE).graph.initializer)
    [table] = (one for one in tables if one.name.endswith("word_embeddings.weight_quantized"))
    assert np.array_equal(load_reader().words, onnx.numpy_helper.to_array(table))
    assert load_reader().spell("Hello") == [7592]  # in BERT's vocabulary


def test_the_words_that_are_shared_are_marked(farm):
    spelt = speller(farm, "Did the pump fail?").spelt([("Karl", "A pump failed"), ("Karl", "once")])
    assert spelt.line.tolist()[-4:] == [0, 0, 0, 1]
    assert (spelt.marks[-4:] > 1).tolist() == [False, True, True, False]
    assert (spelt.marks >= OF_THE_QUESTION).tolist() == [True] * 6 + [False] * 6


@given(st.lists(st.tuples(st.none() | st.text(max_size=9), st.text(max_size=300)), max_size=9))
def test_any_talk_is_read_line_by_line(farm, lines):
    spelt = speller(farm, QUESTION).spelt(lines)
    [reading] = load_reader().read([spelt])
    numbered = spelt.line[spelt.line != NO_LINE].tolist()
    assert numbered == sorted(numbered)
    assert len(reading.of_lines) == max(numbered, default=NO_LINE) + 1 <= len(lines)
    assert np.isfinite([reading.of_passage, *reading.of_lines]).all()


def test_a_questions_first_hit_starts_at_its_answer(farm):
    hits = farm.search(QUESTION)
    assert (hits[0].start, hits[0].text[: len(ANSWER)]) == (410, ANSWER)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_talk_that_only_repeats_the_question_is_not_quoted(farm):
    [quoted] = farm.ask(QUESTION).citations
    assert quoted.text.endswith(ANSWER)


def test_a_quick_search_finds_the_same_places_unread(farm):
    starts = [[hit.start for hit in farm.search(QUESTION, quick=q)] for q in (True, False)]
    assert starts == [[1, 400], [410, 1]]


def test_a_hit_whose_answer_is_barred_stays_at_the_question(archive, tmp_path):
    asked = (400, 404, "Ines", "Karl, why did the irrigation pump fail again?")
    lines = [asked, (420, 426, "Karl", ANSWER), (426, 429, "Karl", "That was on Monday.")]
    add(archive, write(tmp_path / "Pump.vtt", vtt(lines)))
    assert archive.search("Why did the irrigation pump break?")[0].start == 420
    assert archive.search("Why did the irrigation pump break? -Monday")[0].start == 400


def test_a_hit_for_a_phrase_shows_it(farm):
    hits = farm.search('What happened when the "irrigation pump" failed?')
    assert len(hits) == 2
    assert all("irrigation pump" in hit.text for hit in hits)


def test_an_answer_holds_no_excluded_word(farm):
    assert "sand" not in (farm.ask(f"{QUESTION} -sand").answer or "")


def test_a_speaker_is_not_quoted_for_another_ones_answer(farm):
    assert "Thank you" not in (farm.ask(QUESTION, speaker="Ines").answer or "")


def test_a_speakers_hit_starts_in_their_own_words(farm):
    hits = farm.search(QUESTION, speaker="Ines")
    assert hits
    assert all(hit.speaker == "Ines" for hit in hits)


def test_talk_in_another_language_is_answered_without_the_reader(archive, tmp_path):
    said = "Die Pumpe ist ausgefallen, weil der Sand die Dichtung zerstört hat."
    others = "Wir haben uns heute auch die Zäune auf dem Feld angesehen, und sie sind in Ordnung."
    meeting_with(archive, tmp_path, others, others, said, others)
    inside(archive).search.reader = None
    assert [one.text for one in archive.ask("Warum ist die Pumpe ausgefallen?").citations] == [said]
    assert archive.search("Warum ist die Pumpe ausgefallen?")[0].start == 121


def test_the_decision_leads_and_no_other_subject_comes_with_it(sample):
    first, *rest = sample.ask("What did we decide about the price?").citations
    assert "we have decided" in first.text.lower()
    assert "price" in first.text
    assert not any(other in one.text for one in (first, *rest) for other in ("sleeves", "permit"))
