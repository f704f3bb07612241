"""Answers by quotation, and prose from a connected model, which here is a server of the test's own."""

from dataclasses import replace

import pytest

from meetscope import Archive, MeetscopeError
from meetscope.indexing.ranking import ranker
from meetscope.language.tokens import tokens
from tests.helpers import add, meeting_with, run, run_json, vtt, write

FILLER = [
    f"The {thing} in the north field were looked at, and all is well."
    for thing in ("fences", "gates", "ditches", "hedges")
]
QUESTION = "Why did the irrigation pump fail?"


@pytest.fixture(scope="module")
def farm(tmp_path_factory, encoder):
    """Invented."""
    folder = tmp_path_factory.mktemp("farm")
    archive = Archive(folder / "archive")
    lines = [
        (1, 5, "Ines Moreau", "On the agenda today: why did the irrigation pump fail?"),
        *((60 * n + 60, 60 * n + 65, "Ines Moreau", text) for n, text in enumerate(FILLER)),
        (400, 404, "Ines Moreau", "Karl, why did the irrigation pump fail?"),
        (405, 409, "Karl Brandt", "It failed because, um, sand wore"),
        (409, 414, "Karl Brandt", "through the seal of the impeller."),
        (600, 606, "Noor Haddad", "I suggest that we rent beehives for pollination."),
    ]
    add(archive, write(folder / "Pump 2026-03-02.vtt", vtt(lines)))
    meeting_with(
        archive,
        folder,
        "The cold store is still being planned, and has no permit.",
        *FILLER[:2],
        name="Spring 2026-04-06",
    )
    chat = [(70, "Noor Haddad", "The padlock code for the tool shed is 4471")]
    meeting_with(
        archive,
        folder,
        *FILLER[2:],
        "The cold store is built, and now holds the plums.",
        name="Summer 2026-07-06",
        chat=chat,
    )
    archive.analyse()
    return archive


@pytest.fixture(params=["with the encoder", "without it"])
def asked(request, farm, monkeypatch):
    if request.param == "without it":
        monkeypatch.setattr(ranker, "installed_encoder", lambda: None)
    return farm


def test_the_answer_is_quoted_whole_and_the_question_is_not(asked):
    answer = asked.ask(QUESTION)
    first = answer.citations[0]
    assert (first.speaker, first.start, first.end) == ("Karl Brandt", 405, 414)
    assert answer.answer.startswith(
        "Karl Brandt: “It failed because, sand wore through the seal of the impeller.”"
    )
    assert "?" not in answer.answer
    assert "north field" not in answer.answer


def test_what_lies_between_two_telling_sentences_is_left_out(archive, tmp_path):
    lines = [
        (1, 6, "Karl", "The pump failed because sand wore through the impeller's seal."),
        (6, 9, "Karl", "I do not know if you can see it."),
        (9, 15, "Karl", "So the pump needs a sand filter and a ceramic seal."),
    ]
    add(archive, write(tmp_path / "a.vtt", vtt(lines)))
    [quoted] = archive.ask("Why did the pump fail?").citations
    assert (quoted.start, quoted.end) == (1, 15)
    assert quoted.text == f"{lines[0][3]} … {lines[2][3]}"


def test_who_is_answered_with_the_speaker(asked):
    assert asked.ask("Who suggested renting beehives?").answer.startswith("Noor Haddad: ")


def test_the_latest_leads_and_the_rest_is_earlier(asked):
    first, second, *_ = asked.ask("What is the status of the cold store?").citations
    assert (first.title, first.is_earlier, second.title, second.is_earlier) == (
        "Summer",
        False,
        "Spring",
        True,
    )


def test_a_thing_with_another_number_is_not_its_latest_status(archive, tmp_path):
    for name, text in {
        "Spring 2026-04-06": "Greenhouse 3 has a broken roof, and is closed.",
        "Summer 2026-07-06": "Greenhouse 7 has a new boiler, and is open.",
    }.items():
        meeting_with(archive, tmp_path, text, *FILLER, name=name)
    answer = archive.ask("What is the status of greenhouse-3 and its roof or boiler?")
    assert "Greenhouse 3" in answer.citations[0].text


def test_what_someone_says_about_a_thing_ends_before_their_next_subject(archive, tmp_path):
    texts = ["I can mend the pump.", "Fine.", "Good.", "Invoices go to Quorva's Lisbon office now."]
    lines = [(4 * n + 1, 4 * n + 5, "Karl", text) for n, text in enumerate(texts)]
    add(archive, write(tmp_path / "call.vtt", vtt(lines)))
    [citation] = archive.ask("What did Karl say about the pump?").citations
    assert citation.text.startswith(texts[0])
    assert "Invoices" not in citation.text


def test_chat_can_be_the_answer(asked):
    first = asked.ask("What is the padlock code for the tool shed?").citations[0]
    assert (first.kind, first.speaker, first.start) == ("chat", "Noor Haddad", 70)


@pytest.mark.parametrize(
    "question",
    ["Which bank financed the helicopter?", "What did Siemens charge for the pump?", "", "?"],
)
def test_without_an_answer_it_says_so(asked, question):
    answer = asked.ask(question)
    assert (answer.answer, answer.citations) == (None, ())


def test_filters_hold_for_answers(farm):
    assert farm.ask(QUESTION, among=[]).answer is None
    assert {
        c.title for c in farm.ask("What is the status of the cold store?", among="Spring").citations
    } == {"Spring"}
    assert all(c.speaker == "Noor Haddad" for c in farm.ask(QUESTION, speaker="Noor").citations)


@pytest.mark.parametrize(
    "question",
    [
        "Why does unlocking fail?",
        "How long do we keep location data?",
        "What is the status of the permit?",
    ],
)
def test_an_answer_is_short_and_only_what_was_said(sample, question):
    answer = sample.ask(question)
    assert 1 <= len(answer.citations) <= 3
    assert len(answer.answer.split()) < 100
    for one in (citation for citation in answer.citations if citation.kind == "talk"):
        lines = sample.read(one.meeting, one.start, one.end)
        words = iter(tokens(" ".join(x.text for x in lines if x.speaker == one.speaker)))
        assert all(word in words for word in tokens(one.text))


def test_no_model_is_used_unless_one_is_named(farm, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{model_server.server_port}/v1")
    monkeypatch.delenv("MEETSCOPE_LLM_URL")
    reply = run_json("ask", QUESTION, "--json", archive=farm.folder)
    assert (reply["citations"][0]["speaker"], reply["written"], model_server.requests) == (
        "Karl Brandt",
        None,
        [],
    )
    with pytest.raises(MeetscopeError, match="No language model is connected"):
        farm.write_answer(farm.ask(QUESTION))


def test_an_address_without_a_name_is_told_of(farm, model_server, monkeypatch):
    monkeypatch.delenv("MEETSCOPE_LLM_MODEL")
    done = run("ask", QUESTION, archive=farm.folder)
    assert "MEETSCOPE_LLM_MODEL is not set" in done.stderr
    assert "seal of the impeller" in done.stdout


def test_prose_streams_and_cites_only_what_was_sent(farm, model_server):
    model_server.pieces = [
        "<think>Hm.</think>Sand wore",
        " through the seal [",
        "1, 9]",
        " of the pump [7].\x1b",
    ]
    answer = farm.ask(QUESTION)
    drafts = list(farm.write_answer(answer))
    assert drafts[0] == "Sand wore"
    assert drafts[-1].startswith("Sand wore through the seal [1] of the pump.")
    [(path, body)] = model_server.requests
    sent = body["messages"][-1]["content"]
    assert (path, body["model"], "tools" in body) == ("/v1/chat/completions", "tiny", False)
    assert all(citation.text in sent for citation in answer.citations)
    assert "plums" not in sent


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Sand wore the seal [1-3].", "Sand wore the seal [1] [2] [3]."),
        ("Sand wore the seal [Passage 2, passage 7].", "Sand wore the seal [2]."),
        ("Sand (12) wore the seal (passages 3 and 7).", "Sand (12) wore the seal [3]."),
        ("**Sand** wore the seal.", "Sand wore the seal."),
        ("Sand wore the seal (passage 7).", "Sand wore the seal."),
        ("The user asks about a pump.</think>Sand wore the seal.", "Sand wore the seal."),
    ],
)
def test_citations_and_thinking_are_read_however_they_are_put(farm, model_server, reply, kept):
    model_server.pieces, answer = [reply], farm.ask(QUESTION)
    assert list(farm.write_answer(replace(answer, citations=3 * answer.citations[:1]))) == [kept]


def test_an_openai_account_is_not_told_to_another_server(farm, model_server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "invented-secret")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "X-Key: invented-secret\nauthorization: invented-secret"
    )
    monkeypatch.setenv("MEETSCOPE_LLM_KEY", "own")
    model_server.pieces = ["Sand wore the seal."]
    list(farm.write_answer(farm.ask(QUESTION)))
    assert "invented-secret" not in str(model_server.headers)
    assert model_server.headers["Authorization"] == "Bearer own"


@pytest.mark.parametrize("question", ["Why?", "What is it?", "Why did it?"])
def test_a_question_about_nothing_has_no_answer(farm, question):
    assert farm.ask(question).citations == ()


@pytest.mark.parametrize(
    ("status", "pieces", "message"),
    [
        (500, [], "refused, with status 500"),
        (200, [b"data: <html>\n\n"], "no reply that can be read"),
        (200, [b'data: {"choices": 3}\n\n'], "no reply that can be read"),
        (200, [], "does not follow"),
        (200, ["Lorem ipsum dolor sit amet."], "does not follow"),
        (200, ["pump "] * 5000, "does not follow"),
        (200, ["Sand", *[b": ping\n", 0.1] * 40], "took over 0.5 seconds"),
    ],
)
def test_a_bad_server_is_an_error_that_names_the_cause(
    farm, model_server, monkeypatch, status, pieces, message
):
    model_server.status, model_server.pieces = status, pieces
    monkeypatch.setenv("MEETSCOPE_LLM_SECONDS", "0.5" if "took" in message else "60")
    with pytest.raises(MeetscopeError, match=message):
        list(farm.write_answer(farm.ask(QUESTION)))


def test_an_absent_server_leaves_the_quotations_standing(farm, model_server):
    model_server.shutdown()
    model_server.server_close()
    done = run("ask", QUESTION, archive=farm.folder)
    assert "seal of the impeller" in done.stdout
    assert "cannot be reached" in done.stderr


def test_summaries_and_titles_are_written_from_the_meetings_own_words(farm, model_server):
    model_server.pieces = ["Title: “Irrigation pump seal” [1]"]
    assert farm.write_title("Pump", farm.chapters("Pump")[0]) == "Irrigation pump seal"
    model_server.pieces = ["Sand wore through the pump's seal [1]."]
    reply = run_json("summarise", "Pump", "--json", archive=farm.folder)
    assert reply["written"] == model_server.pieces[0]
    assert {citation["title"] for citation in reply["citations"]} == {"Pump"}
