"""Chat logs in many languages. What was addressed to one person is never kept."""

from pathlib import Path

import pytest

from meetscope.meeting.readers.chat import public_part
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Chat
from tests.helpers import read_text

WORDS = [
    ("From", "to", "Everyone", "(Direct Message)"),
    ("De", "a", "Todos", "(Mensaje directo)"),
    ("De", "à", "Tout le monde", "(message privé)"),
    ("Von", "an", "Alle", "(Direktnachricht)"),
    ("Van", "naar", "Iedereen", "(privébericht)"),
    ("Da", "a", "Tutti", "(Messaggio diretto)"),
    ("От", "кому", "Все", "(Личное сообщение)"),
    ("開始", "に", "全員", "(ダイレクトメッセージ)"),
    ("从", "到", "所有人", "(私聊)"),
    ("Kimden", "Kime", "Herkes", "(Doğrudan Mesaj)"),
]
HEADINGS = [
    "10:00:{s} {0} {who} {1} {whom}:\n\t{text}",
    "10:00:{s} {0}  {who}  {1}  {whom}:\n\t{text}",
    "10:00:{s}\t {0}  {who}  {1}  {whom} : {text}",
    "2026-03-04 10:00:{s} {0} {who} {1} {whom}:\n\t{text}",
    "March 4, 2026    10:00:{s} AM    {0} {who} {1} {whom}:    {text}",
    "{0} {who} {1} {whom} 10:{s} AM\n{text}",
]


def kept(text, name="file.txt"):
    chat = read_text(text, name)
    assert isinstance(chat, Chat), text
    stored = public_part(Source(Path(name), text.encode())).decode()
    assert "secret" not in stored
    assert not chat.messages or read_text(stored, name).messages == chat.messages
    return [(m.author, m.text) for m in chat.messages], chat.direct_messages


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("words", WORDS, ids=lambda words: words[2])
def test_only_messages_to_everyone_are_kept(words, heading):
    messages = [
        ("Karl Brandt", f"Ines Moreau{words[3]}", "a secret\n\tand a second secret"),
        ("Ines Moreau", words[2], "Slides: see the folder"),
        ("Ines Moreau", "Karl Brandt", "another secret"),
        ("Jo de Wit", words[2], "Thanks"),
    ]
    lines = [
        heading.format(*words, s=10 + n, who=who, whom=whom, text=text)
        for n, (who, whom, text) in enumerate(messages)
    ]
    public = [("Ines Moreau", "Slides: see the folder"), ("Jo de Wit", "Thanks")]
    assert kept("\n".join(lines)) == (public, 2)
    assert kept("\n".join(lines[::2])) == ([], 2)


@pytest.mark.parametrize("space", [" ", "  "])
def test_in_an_unknown_language_every_addressed_message_is_left_out(space):
    text = "10:00:10 Oddi_Ines_at_Pawb:\n\ta secret\n10:00:20 Oddi_Karl_at_Ines:\n\ta secret"
    assert kept(text.replace("_", space)) == ([], 2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "00:00:10\tInes:\tHello\n00:00:20\tKarl (en privado):\ta secret"),
        ("a.txt", "00:00:10\tInes:\tHello\n00:00:20\tKarl to Ines:\ta secret"),
        (
            "a.txt",
            "10:00:10\t Von  Ines : Hello\n10:00:20\t Von  Karl  an  Ines(Privat) : a secret",
        ),
        ("chat.txt", "10:00:10 Ines: Hello\n10:00:20 Karl -> Ines: a secret"),
    ],
)
def test_logs_that_address_only_direct_messages(name, text):
    assert kept(text, name) == ([("Ines", "Hello")], 1)


@pytest.mark.parametrize(
    "names",
    [
        ("De Vries", "De Wit"),
        ("Speaker 1", "Speaker 2"),
        ("Van Dam", "Jo Van Alle"),
        ("Jo (private practice)", "Al"),
    ],
)
def test_speakers_are_not_taken_for_addresses(names):
    text = "".join(f"00:00:0{n} {names[n % 2]}: The frost came early.\n" for n in range(4))
    assert read_text(text).speakers == names
