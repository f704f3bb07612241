"""Identifiers, numbers, people, other languages, and names as the recogniser hears them."""

import pytest

from meetscope import Archive
from meetscope.choices import Order
from meetscope.language.numbers import other_spellings
from meetscope.results import SearchFilters, UnclearName
from tests.helpers import find, holding, meeting_with, run

EVERYTHING = SearchFilters(None, "", hot_only=False, exact=False)


def starts(archive, query, **options):
    hits = archive.search(query, **options)
    return sorted(hit.start for hit in hits if hit.kind == "talk" and not hit.by_meaning)


def counts(archive, query):
    found = archive.mentions(query)
    return sum(one.said for one in found), sum(one.misheard for one in found)


def labels(archive, query):
    offers = archive.views.results(query, EVERYTHING, 8, {})["offers"]
    return {offer["label"]: [link["text"] for link in offer["links"]] for offer in offers}


@pytest.mark.parametrize("typed", ["RFC-4180", "rfc4180", "RFC 4180", "rfc 4180"])
def test_an_identifier_is_one_term_however_it_is_spaced(archive, tmp_path, typed):
    meeting_with(
        archive,
        tmp_path,
        "RFC, RFC, RFC 2119.",
        "See RFC4180.",
        "As RFC 4180 says.",
        "In RFC-4180.",
        "And 4180 too.",
    )
    hits = sorted((hit.start, hit.heard_as) for hit in archive.search(typed))
    assert hits == [(61, None), (121, None), (181, None), (241, "4180")]
    assert counts(archive, typed) == (3, 1)
    missing = archive.search(typed.replace("4180", "9999"))
    assert (missing, missing.unsaid) == ([], (typed.replace("4180", "9999"),))


def test_numbers_are_found_as_digits_and_as_words(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        "Sixty crates.",
        "All 60 of them.",
        "On TestNet5.",
        "On testnet five.",
        "For 1,500 euros.",
    )
    assert starts(archive, "60") == starts(archive, "sixty") == [1, 61]
    assert starts(archive, "testnet") == starts(archive, "testnet5") == [121, 181]
    assert starts(archive, "1500") == [241]
    assert ("two", "hundred", "and", "forty", "one") in other_spellings(("241",))
    assert ("25",) in other_spellings(("twenty", "five"))
    assert list(other_spellings(("007",))) == list(other_spellings(("9" * 60,))) == []


def test_or_takes_either_and_is_a_word_anywhere_else(archive, tmp_path):
    meeting_with(archive, tmp_path, "Red apples.", "Green pears.", "Red plums.", "Pears, green.")
    assert starts(archive, "apples OR plums") == [1, 121]
    assert starts(archive, '"green pears" OR plums') == [61, 121]
    assert starts(archive, "apples OR pears -green") == [1]
    assert starts(archive, "OR apples") == starts(archive, "apples OR") == [1]


def test_a_word_that_nobody_says_is_said_to_be_so(archive, tmp_path):
    meeting_with(archive, tmp_path, "We'd done it in the past.", "It came to zero.")
    for word in ("pasta", "wedding", "Xero"):
        assert (starts(archive, word), counts(archive, word)) == ([], (0, 0))
    offered = labels(archive, "Xero")
    assert "Nobody says “Xero”." in offered
    assert offered["Not counted, but sounds like “Xero”:"] == ["zero"]


@pytest.mark.parametrize(("written", "offered"), [("clover", []), ("Clover", [["clever"]])])
def test_sound_alikes_are_offered_for_a_name_and_not_for_a_word(
    archive, tmp_path, written, offered
):
    meeting_with(archive, tmp_path, f"We lost the {written} again.", "That was clever.")
    assert list(labels(archive, "clover").values()) == offered


def test_a_name_that_the_speaker_filter_overrules_is_kept_and_offered(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        ("Olga", "Pricing is fine."),
        ("Karl", "Pricing is hard."),
        ("Karl", "Olga thinks that pricing is fine."),
    )
    question = "What did Olga say about pricing?"
    assert archive.search(question, speaker="Karl")[0].start == 121
    filters = SearchFilters(None, "Karl", hot_only=False, exact=False)
    offer = archive.views.results(question, filters, 8, {})["offers"][0]
    assert [link["text"] for link in offer["links"]] == ["Olga"]


def test_every_chat_message_can_be_reached(archive, tmp_path):
    """One meeting's chat holds all of the best messages."""
    for day, (count, text) in enumerate([(1, "imo we wait"), (30, "imo"), (2, "imo we go on")], 1):
        chat = [(second, "Karl", text) for second in range(2, count + 2)]
        meeting_with(archive, tmp_path, f"Day {day}.", name=f"Sync 2026-03-0{day}", chat=chat)

    def cards(limit, order):
        filters = SearchFilters(None, "", hot_only=False, exact=True, order=order)
        found = archive.views.results("imo", filters, limit, {})["meetings"]
        return [(card["messages"], card["hasMore"]) for card in found]

    assert sorted(cards(3, Order.BEST)) == [(1, False), (2, False), (30, True)]
    assert (cards(1, Order.OLDEST), cards(1, Order.NEWEST)) == ([(1, False)], [(2, False)])
    second = SearchFilters([archive.meetings()[1]], "", hot_only=False, exact=True)
    assert [row["start"] for row in archive.views.every_hit("imo", second)] == [*range(2, 32)]


def test_a_name_that_several_have_or_none_is_asked_about(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        ("Ana Ruiz", "Pricing is too low."),
        ("Ana Berg", "Pricing is fine."),
        ("Karl Brandt", "Pricing again."),
        ("Karl Brandt", "The auditors dislike our pricing."),
    )
    hits = archive.search("What did Ana say about pricing?")
    assert (
        {hit.speaker for hit in hits} == set(hits.unclear_name.people) == {"Ana Ruiz", "Ana Berg"}
    )
    assert sorted(labels(archive, "What did Ana say about pricing?")["Which Ana do you mean?"]) == [
        "Ana Berg",
        "Ana Ruiz",
    ]
    assert starts(archive, "What did Ana say about pricing?", speaker="Ana Berg") == [61]
    assert archive.search("What did Olga say about pricing?").unclear_name == UnclearName(
        "Olga", ()
    )
    hits = archive.search("What did the auditors say about pricing")
    assert (hits[0].start, hits.unclear_name) == (181, None)


def test_the_speaker_filter_keeps_their_chat(archive, tmp_path):
    chat = [(n, "Karl Brandt", f"pump pump {n}") for n in range(30)]
    chat.append((40, "Ines", "I think that in the end the pump is too loud for the neighbours"))
    meeting_with(archive, tmp_path, "Good morning.", chat=chat)
    assert [(hit.kind, hit.start) for hit in find(archive, "pump", speaker="Ines")] == [
        ("chat", 40)
    ]


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("Мы вчера долго говорили о новом договоре с поставщиком.", "новый"),
        ("Necesitamos más información sobre los precios de la cosecha este año.", "informacion"),
        ("Necesitamos más información sobre los precios de la cosecha este año.", "informaciones"),
    ],
)
def test_stemmers_see_the_accents_and_queries_need_none(archive, tmp_path, said, typed):
    meeting_with(archive, tmp_path, said)
    assert counts(archive, typed) == (1, 0)


def test_other_languages_have_stop_lists(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        "Wir haben das über die Woche und mit der Ernte so gemacht.",
        "Dächer müssen warten.",
    )
    assert starts(archive, "was haben wir über die Dächer") == [61]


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


def test_a_card_offers_the_mention_that_its_snippet_stops_before(archive, tmp_path):
    meeting_with(archive, tmp_path, f"Plums, {'and so on, ' * 12}and plums.")
    [card] = archive.views.results("plums", EVERYTHING, 8, {})["meetings"]
    [[(_, _, marks)]] = (hit["lines"] for hit in card["hits"])
    assert (len(marks), card["said"], card["hasMore"]) == (1, 2, True)


def test_a_hit_is_labelled_by_what_its_snippet_shows(garbled, tmp_path):
    text = f"Korva is late, {'and so on, ' * 12}says Quorva."
    meeting_with(garbled, tmp_path, text, name="Late", chat=[(2, "Karl", "Quorva again")])
    [hit] = garbled.search("late Quorva", among="Late")
    assert ("Quorva" in hit.text, hit.heard_as) == (False, "korva")


def test_a_reaction_is_no_hit_for_the_words_that_it_quotes(archive, tmp_path):
    reactions = ['Reacted to "Plums are ripe" with 👍', 'Heeft gereageerd op "Plums ar..." met 👍']
    chat = [(2, "Karl", "Plums are ripe"), *((3, "Noor", text) for text in reactions)]
    chat.append((9, "Ana", 'Replying to "Plums are ripe"\nNot the late ones'))
    meeting_with(archive, tmp_path, "Good morning.", chat=chat)
    assert [hit.speaker for hit in find(archive, "plums")] == ["Karl", "Ana"]
    assert find(archive, "plums", limit=1, speaker="Noor") == []
