"""Identifiers, numbers, people, chat and other languages."""

import pytest

from meetscope.choices import Order
from meetscope.language.numbers import other_spellings
from meetscope.results import SearchFilters, UnclearName
from tests.helpers import find, meeting_with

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


def test_a_card_offers_the_mention_that_its_snippet_stops_before(archive, tmp_path):
    meeting_with(archive, tmp_path, f"Plums, {'and so on, ' * 12}and plums.")
    [card] = archive.views.results("plums", EVERYTHING, 8, {})["meetings"]
    [[(_, _, marks)]] = (hit["lines"] for hit in card["hits"])
    assert (len(marks), card["said"], card["hasMore"]) == (1, 2, True)


def test_a_reaction_is_no_hit_for_the_words_that_it_quotes(archive, tmp_path):
    reactions = ['Reacted to "Plums are ripe" with 👍', 'Heeft gereageerd op "Plums ar..." met 👍']
    chat = [(2, "Karl", "Plums are ripe"), *((3, "Noor", text) for text in reactions)]
    chat.append((9, "Ana", 'Replying to "Plums are ripe"\nNot the late ones'))
    meeting_with(archive, tmp_path, "Good morning.", chat=chat)
    assert [hit.speaker for hit in find(archive, "plums")] == ["Karl", "Ana"]
    assert find(archive, "plums", limit=1, speaker="Noor") == []
