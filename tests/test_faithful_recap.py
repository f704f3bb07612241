"""A recap of invented talk says what was said, and gives each task to whoever has it."""

import gc
import weakref
from dataclasses import replace

import pytest

from meetscope.learning.reading import Reading
from meetscope.structure.owners import Settlement
from meetscope.structure.quotes import Quotable
from meetscope.structure.recap import recap, recap_model
from meetscope.structure.summary import points_of
from tests.helpers import meeting_of


def talk(*turns, language="en"):
    lines = [(8 * n, 8 * n + 6, *turn.split(": ")) for n, turn in enumerate(turns)]
    return Reading.of(replace(meeting_of(lines), language=language))


def sure_outcomes(*turns):
    return [outcome for outcome in recap(talk(*turns), None).outcomes if outcome.is_sure]


@pytest.mark.parametrize(
    "said",
    [
        "I will not send the contract this week.",
        "Nobody said we decided to drop the reception.",
        "I don't think we agreed to print the brochures.",
        "Until we agree on the budget, nobody hires anyone.",
        "Last year we decided to freeze the salaries.",
        "Two years ago, we decided to close the office.",
    ],
)
def test_what_is_denied_or_bygone_is_no_sure_outcome(said):
    assert sure_outcomes(f"Dana: {said}") == []


def test_a_refused_request_is_not_sure_and_is_quoted_with_the_refusal():
    reading = talk(
        "Dana: Anna, could you book the hotel by Friday?", "Anna: No, I can't, I have no card."
    )
    [request] = recap(reading, None).outcomes
    assert (request.is_sure, request.quotes[-1].text) == (False, "No, I can't, I have no card.")


def test_a_task_goes_to_someone_who_is_named_and_never_speaks():
    reading = talk(
        "Dana: Maria will send the contract to the bank tomorrow.", "Will Tan: The bank is slow."
    )
    assert [outcome.owner for outcome in recap(reading, None).outcomes] == ["Maria"]


@pytest.mark.parametrize("word", ["Delivery", "Testing"])
def test_a_word_that_only_opens_the_sentence_owns_nothing(word):
    reading = talk("Dana: The delivery is late.", f"Dana: {word} will take a week.")
    assert Settlement(reading, 1, [1]).owner(recap_model().outcomes.owner) in ("Dana", "Everyone")


def test_two_decisions_in_a_row_are_two_unless_one_restates_the_other():
    bay, reward = (
        "Jo: We have decided to open a fourth bay.",
        "Jo: We have decided to double the reward.",
    )
    assert len(sure_outcomes(bay, reward)) == 2
    assert len(sure_outcomes(bay, "Jo: So we have decided on the fourth bay.")) == 1


def test_a_plain_promise_amid_the_business_is_kept_however_like_small_talk_it_sounds():
    lines = [f"Jo: The price of membership plan {n} covers the repairs." for n in range(14)]
    reading = talk(*lines[:7], "Sam: I will book the hotel tomorrow.", *lines[7:])
    reading.is_small_talk[7] = True
    assert "tomorrow" in [outcome.due for outcome in recap(reading, None).outcomes]


def test_two_promises_in_a_row_are_two_actions():
    found = sure_outcomes(
        "Jo: I'll email the drawings on Tuesday.", "Jo: I will order the cabinets next week."
    )
    assert [outcome.due for outcome in found] == ["on Tuesday", "next week"]


@pytest.mark.parametrize(
    "said",
    [
        "If their finance director signs the letter, and the lawyers have no concerns, we give the discount.",
        "We will repay the bank loan from the sale, but only if the council pays the price in full.",
    ],
)
def test_no_point_parts_a_condition_from_what_hangs_on_it(said):
    quotable = Quotable(talk(f"Dana: {said}"))
    points = points_of(quotable, [range(1)], ["Terms"])
    assert [quote.text for point in points for quote in quotable.quotes(point.clauses)] == [said]


def test_a_quotation_that_begins_within_a_statement_is_marked():
    quotable = Quotable(talk("Dana: If the survey finds nothing,", "Dana: we sell the warehouse."))
    assert [quote.text for quote in quotable.quotes([1])] == ["… We sell the warehouse."]


def test_english_rules_leave_another_language_as_it_was_said():
    said = "So teuer ist die Halle nicht, was in, an sich, Bremen auch jeder weiß."
    assert [quote.text for quote in recap(talk(f"Uwe: {said}", language="de"), None).summary] == [
        said
    ]


def test_a_script_without_spaces_gets_a_summary_and_a_title_that_repeats_no_character():
    said = [
        "今天我们讨论新仓库的预算和租赁合同。",
        "仓库太贵了，但是租赁合同三月到期。",
        "我明天把租赁合同发给银行。",
    ]
    found = recap(talk(*(f"Li: {text}" for text in said), language="zh"), None)
    assert found.summary
    assert {quote.text for quote in found.summary} <= set(said)
    assert len(set(title := found.chapters[0].title)) == len(title)


def test_no_cache_keeps_a_meeting_once_its_recap_is_made():
    reading = talk("Dana: We will order the locks, and I will call the council by Friday.")
    assert recap(reading, None).outcomes
    watched = weakref.ref(reading)
    del reading
    gc.collect()
    assert watched() is None
