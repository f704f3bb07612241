"""Chat as the meeting's page shows it: reactions as counts, and replies under their message."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope.sharing.chat_view import asides_within, chat_view
from meetscope.storage.asides import Aside

LONG = "Shall we order twelve heaters?"


def threads(*texts):
    chat = [Aside("chat", text, float(n), f"P{n % 3}") for n, text in enumerate(texts)]
    return [(one["text"], one["thread"], dict(one["reactions"])) for one in chat_view(chat)]


@pytest.mark.parametrize(
    "reaction",
    [
        'Reacted to "Shall we order twelv..." with 👍🏼',
        f'Reacted to "{LONG}" with 👍🏼',
        'Reacted to Shall we order twelv... with "👍🏼"',
        'Heeft gereageerd op "Shall we order twelv..." met 👍🏼',
        'Hat auf "Shall we order twelv..." mit 👍🏼 reagiert',
        "已使用👍🏼回应“Shall we order twelv...”",
    ],
)
def test_a_reaction_in_any_language_is_a_count(reaction):
    assert threads(LONG, reaction) == [(LONG, 0, {"👍🏼": ["P1"]})]


def test_replies_join_the_thread_of_the_latest_message_that_they_quote():
    assert threads(
        "Yes",
        "Yes",
        'Replying to "Yes"\nSay "when"\nplease',
        'Répondre à "Say "when" plea..."\nMonday',
        'Reacted to "Monday" with ❤️',
        'Replying to "plan.jpg"\nNice',
        'Reacted to "plan.jpg" with ❤️',
    ) == [
        ("Yes", 0, {}),
        ("Yes", 1, {}),
        ('Say "when"\nplease', 1, {}),
        ("Monday", 1, {"❤️": ["P1"]}),
        ('Replying to "plan.jpg"\nNice', 4, {}),
    ]


def test_a_reaction_counts_once_and_can_be_taken_back():
    like, unlike = 'Reacted to "Hi" with 👍', 'Removed a 👍 reaction from "Hi"'
    assert threads("Hi", like, like, like, like, unlike) == [("Hi", 0, {"👍": ["P0", "P1"]})]


def test_people_who_quote_each_other_keep_their_words():
    texts = ["Hi", 'I love "Hi" 😂', 'Who said "Hi"\nand why?']
    assert [text for text, *_ in threads(*texts)] == texts


PIECES = ["Hi", '"', "...", "\n", " ", "👍", "Replying to ", "Reacted to ", " with "]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), max_size=9))
def test_only_reactions_go_and_every_thread_starts_with_its_own_message(texts):
    shown = threads(*texts)
    assert len(shown) >= sum("👍" not in text for text in texts)
    assert all(first <= n and shown[first][1] == first for n, (_, first, _) in enumerate(shown))


def test_chat_in_a_stretch_quotes_no_message_from_before_it():
    texts = [
        LONG,
        'Replying to "Shall we order twelv..."\nTen will do',
        f'Reacted to "{LONG}" with 👍',
        'Reacted to "Ten will do" with 👍',
        "Too late",
    ]
    chat = [Aside("chat", text, float(n), "Ines") for n, text in enumerate(texts)]
    assert [one.text for one in asides_within(chat, 1, 3)] == ["Ten will do", texts[3]]
    assert asides_within(chat, 0, 4) == chat
