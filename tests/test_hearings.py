"""Names as the recogniser hears them."""

import pytest

from meetscope import Archive
from tests.helpers import find, holding, meeting_with, run
from tests.test_queries import counts, labels


@pytest.fixture
def garbled(archive, tmp_path):
    """An invented supplier, Quorva, whom the chat spells and the recogniser does not."""
    for n in range(3):
        chat = [(2, "Karl", "Quorva shipped it"), (65, "Noor", "ask Quorva")]
        meeting_with(
            archive,
            tmp_path,
            f"Crate {n} came from Korva today.",
            f"So Corva owes us {n} more.",
            name=f"Supply {n}",
            chat=chat,
        )
    for n in range(6):
        meeting_with(
            archive,
            tmp_path,
            f"Curve {n} is a steep curve.",
            f"We cover {n} beds.",
            *[f"Row {n} is dry."] * 9,
            name=f"Field {n}",
        )
    return archive


def test_a_name_typed_in_chat_is_found_as_it_was_heard(garbled):
    hits = [
        hit
        for hit in garbled.search("Quorva", limit=50)
        if hit.kind == "talk" and not hit.by_meaning
    ]
    assert sorted(hit.heard_as for hit in hits) == 3 * ["corva"] + 3 * ["korva"]
    assert counts(garbled, "Quorva") == (0, 6)
    assert sorted(labels(garbled, "Quorva")["No transcript has “Quorva”. It is heard as"]) == [
        "corva",
        "korva",
    ]
    assert find(garbled, "Quorva")[0].kind == "chat"


def test_a_hit_is_marked_only_for_a_mishearing_that_it_shows(garbled, tmp_path):
    rambling = " ".join(["The ladders are late and the crates are wet,"] * 9)
    meeting_with(garbled, tmp_path, f"{rambling} says Korva.", name="Ladders")
    found = garbled.search("Who is Quorva?", limit=50, quick=True)
    assert any(hit.title == "Ladders" for hit in found)
    assert [hit.text for hit in found if (hit.heard_as or "") not in hit.text.lower()] == []


def test_an_everyday_word_stands_for_a_name_only_in_its_company(archive, tmp_path):
    for n in range(4):
        chat = [(2, "Karl", "Spyral is down"), (20, "Noor", "Spyral again")]
        meeting_with(
            archive,
            tmp_path,
            f"We moved job {n} to Spiral, and Spiral failed.",
            name=f"Ops {n}",
            chat=chat,
        )
        meeting_with(archive, tmp_path, *[f"Shelf {n} is full."] * 30, name=f"Shop {n}")
    meeting_with(archive, tmp_path, "The costs could spiral next year.", name="Budget")
    assert {one.title for one in archive.mentions("Spyral")} == {f"Ops {n}" for n in range(4)}


def test_a_word_that_is_more_like_a_speakers_name_is_not_another_name(archive, tmp_path):
    chat = [(2, "Karl", "Korvin is down"), (62, "Karl", "Korvin again"), (122, "Karl", "Korvin!")]
    texts = "We moved it to Corvin.", "Thank you, Marven.", ("Marvin Holt", "Corvin is slow.")
    meeting_with(archive, tmp_path, *texts, chat=chat)
    assert counts(archive, "Korvin") == (0, 2)


def test_a_word_that_the_recogniser_knows_has_no_stand_ins(archive, tmp_path):
    chat = [(2, "Karl", "is it encrypted?"), (62, "Noor", "all encrypted")]
    meeting_with(archive, tmp_path, "It is encrypted.", "Then it is decrypted.", chat=chat)
    assert counts(archive, "encrypted") == (1, 0)


def test_a_verdict_on_a_pair_is_an_edit(garbled):
    edit = garbled.judge_hearing("Quorva", "Corva", is_so=False)
    assert (edit.description, counts(garbled, "Quorva")) == ("Rejected “corva” as “quorva”", (0, 3))
    assert garbled.judge_hearing("Quorva", "Corva", is_so=False) is None
    garbled.undo(edit)
    run("heard", "Quorva", "cover", archive=garbled.folder)
    assert counts(Archive(garbled.folder), "Quorva") == (0, 12)


def test_what_was_learnt_goes_with_a_trim_or_a_removal(garbled):
    garbled.judge_hearing("Quorva", "Korva", is_so=True)
    garbled.edit("Supply 0", trim=(None, 30))
    assert counts(garbled, "Quorva") == (0, 5)
    for n in range(3):
        garbled.remove(f"Supply {n}")
    assert garbled.history() == []
    assert holding(garbled.folder, "quorva") == holding(garbled.folder, "korva") == []


def test_each_side_of_an_or_is_told_of_by_its_own_name(garbled):
    offered = labels(garbled, "pasta OR Quorva")
    assert sorted(offered) == ["No transcript has “Quorva”. It is heard as", "Nobody says “pasta”."]
    assert garbled.search("beds OR Pasta").unsaid == ("Pasta",)


def test_a_hit_is_labelled_by_what_its_snippet_shows(garbled, tmp_path):
    text = f"Korva is late, {'and so on, ' * 12}says Quorva."
    meeting_with(garbled, tmp_path, text, name="Late", chat=[(2, "Karl", "Quorva again")])
    [hit] = garbled.search("late Quorva", among="Late")
    assert ("Quorva" in hit.text, hit.heard_as) == (False, "korva")
