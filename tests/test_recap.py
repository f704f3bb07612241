"""Chapters and quotations, against the scripts of the sample meetings."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from benchmarks.chapters import matched, window_errors
from meetscope.assets import SAMPLE
from meetscope.hotspot.detectors import Detector
from meetscope.language.fillers import as_quotation, without_fillers
from meetscope.language.tokens import content_terms, tokens
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Sentences
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Message
from meetscope.structure.acts import Act, acts_of, addressee
from meetscope.structure.clauses import clauses_of
from meetscope.structure.deadlines import due_in
from meetscope.structure.recap import recap
from meetscope.structure.spelling import misheard_names
from tests.helpers import add, hot_spots_of, lines_of, meeting_of, recap_of, record_of, vtt, write

LAUNCH = SAMPLE / "2026-02-10 Launch planning.vtt"
ODD_LINES = [
    "", "Um.", "…", "Yeah, so, like, okay.", "Hello, can you hear me?", "Thanks, bye!", "8037 -- 12 / $5",
    "I will send the report on the pump tomorrow.", "We have decided to buy the heaters.", "word " * 400,
    "请看 这个 文件", "and, but, so, because, and, but, so,", "x" * 500,
]  # fmt: skip


def scripted_boundaries(meeting):
    script = (SAMPLE.parent / "scripts" / f"{LAUNCH.stem}.txt").read_text().splitlines()
    openers = [script[n + 1].split(": ", 1)[1] for n, row in enumerate(script) if row == "--"]
    return [float(meeting.utterances.start[meeting.texts.index(text)]) for text in openers]


def test_chapters_start_where_the_script_changes_topic(sample):
    entry = sample.meeting("Launch planning")
    truth, chapters = (
        scripted_boundaries(record_of(sample, entry)),
        recap_of(sample, entry).chapters,
    )
    exact = [
        chapter for chapter in chapters[1:] if min(abs(chapter.start - time) for time in truth) < 15
    ]
    assert len(exact) >= 0.7 * (len(chapters) - 1) >= 3
    assert [chapter.end for chapter in chapters[:-1]] == [chapter.start for chapter in chapters[1:]]
    locks = [n for n, chapter in enumerate(chapters) if chapter.start <= 60][-1]
    assert "lock" in chapters[locks].title.lower()
    assert any(chapter.returns_to == locks for chapter in chapters)


def test_a_long_silence_is_no_chapter():
    lines = lines_of(read_meeting(LAUNCH))
    paused = [
        (a + 1500, b + 1500, who, text) if a > 100 else (a, b, who, text)
        for a, b, who, text in lines
    ]
    meeting = meeting_of(paused)
    for chapter in recap(Reading.of(meeting), None).chapters:
        assert (
            (meeting.words.start >= chapter.start) & (meeting.words.start < chapter.end)
        ).sum() >= 25


def test_every_line_is_a_quotation(sample):
    meeting, found = record_of(sample, "Launch planning"), recap_of(sample, "Launch planning")
    words = meeting.words
    for quote in [
        *found.summary,
        *(quote for outcome in found.outcomes for quote in outcome.quotes),
        *(line for chapter in found.chapters for line in chapter.key_lines),
    ]:
        said = (
            (words.start >= quote.start)
            & (words.end <= quote.end)
            & (words.speaker == quote.speaker)
        )
        heard = iter(tokens(" ".join(np.array(meeting.word_texts)[said])))
        assert all(token in heard for token in tokens(quote.text)), quote


def test_a_summary_is_short_and_each_point_has_its_subject(sample):
    for meeting in sample.meetings():
        points, titles = sample.summary(meeting), [c.title for c in sample.chapters(meeting)]
        assert 5 <= len(points) <= 8
        assert len(" ".join(point.text for point in points).split()) < 200
        assert all(point.subject in titles for point in points)


@pytest.mark.parametrize(
    ("words", "kind", "owner", "due"),
    [
        ("We have decided on two prices.", "decision", None, None),
        ("I will write the job advert tomorrow", "action", "Tom Lindqvist", "tomorrow"),
        ("I will rework the forecast", "action", "Elena Rossi", "by Thursday"),
    ],
)
def test_the_scripted_outcomes_are_found(sample, words, kind, owner, due):
    [found] = [one for one in sample.outcomes("Launch planning") if words in one.text]
    assert (found.kind, found.owner, found.due) == (kind, owner, due)


def test_an_order_goes_to_whoever_is_named(sample):
    last = sample.outcomes("Battery test results")[-1]
    assert (last.kind, last.owner, last.due) == ("action", "Tom Lindqvist", "this week")


def test_a_request_goes_to_whoever_is_asked_and_is_quoted_with_the_answer():
    lines = lines_of(read_meeting(LAUNCH))[:30]
    at = lines[-1][1] + 30
    lines += [
        (
            at,
            at + 6,
            "Maya Okafor",
            "Daniel, could you please send the wiring diagram to the factory by Friday?",
        ),
        (at + 6, at + 8, "Daniel Reyes", "Sure, will do."),
        (at + 9, at + 15, "Maya Okafor", "The next item is the price of the monthly membership."),
    ]
    last = recap(Reading.of(meeting_of(lines)), None).outcomes[-1]
    assert (last.kind, last.owner, last.due) == ("action", "Daniel Reyes", "by Friday")
    assert last.quotes[-1].text == "Sure, will do."


def test_small_talk_is_one_chapter_that_nothing_quotes_and_playback_passes(archive, tmp_path):
    greetings = [
        "Hello everyone, good morning. Can you hear me?", "Yes, we can hear you. How was your weekend?",
        "Lovely, thanks. Let's wait a few more minutes for the others to join.", "Hi, sorry I'm late.",
        "No worries. Is the recording on?", "Yes, we are live. Welcome, everyone.",
    ]  # fmt: skip
    lines = [
        (10 * n, 10 * n + 6, ("Maya Okafor", "Tom Lindqvist")[n % 2], text)
        for n, text in enumerate(greetings)
    ]
    lines += [
        (a + 60, b + 60, who, text) for a, b, who, text in lines_of(read_meeting(LAUNCH))[9:90]
    ]
    add(archive, write(tmp_path / "call.vtt", vtt(lines)))
    [meeting] = archive.meetings()
    opening, first, *_ = archive.chapters(meeting)
    assert (opening.title, opening.is_small_talk, first.is_small_talk) == ("Opening", True, False)
    assert lines[5][0] <= opening.end <= lines[6][0]
    assert archive.views.player(meeting)["firstTime"] == first.start
    shown = [
        *archive.summary(meeting),
        *archive.outcomes(possible=True),
        *hot_spots_of(archive, meeting).moments,
    ]
    assert min(one.start for one in shown) >= opening.end
    assert "Opening" not in archive.views.table([meeting])[0]["covered"]


def test_a_meeting_of_two_lines_keeps_its_action():
    lines = [
        (0, 3, "A", "Hello, how are you?"),
        (4, 8, "B", "I will send the budget to you by Friday."),
    ]
    [action] = recap(Reading.of(meeting_of(lines)), None).outcomes
    assert (action.owner, action.due) == ("B", "by Friday")


def test_the_encoder_reads_words_that_are_fillers_only_in_english():
    meeting = meeting_of([(0, 5, "A", "Heute geht es um das Budget, sagt er.")])
    assert excerpt_texts(replace(meeting, language="de")) == [
        "Heute geht es um das Budget, sagt er."
    ]


def test_another_language_gets_chapters_and_a_summary_and_no_outcomes():
    found = recap(Reading.of(replace(read_meeting(LAUNCH), language="de")), None)
    assert len(found.chapters) > 2
    assert len(found.summary) >= 5
    assert found.outcomes == []


def test_a_title_spells_an_identifier_in_full():
    talk = [
        "The next item is RFC 9413, on error handling.", "I read 9413 last night, and the parser breaks it.",
        "Then 9413 needs a stricter parser in the gateway.", "We could ship 9413 with the spring release.",
    ]  # fmt: skip
    lines = [(8 * n, 8 * n + 7, "AB"[n % 2], text) for n, text in enumerate(talk)]
    assert "RFC 9413" in recap(Reading.of(meeting_of(lines)), None).chapters[0].title


def test_a_title_spells_a_misheard_name_as_the_chat_does():
    lines = lines_of(read_meeting(LAUNCH))
    heard = [(a, b, who, text.replace(" price", " Tarifo price")) for a, b, who, text in lines]
    chat = [Message(60, "Tom", "Tariffo is up"), Message(90, "Maya", "see Tariffo, not Tarifa...")]
    assert misheard_names(Reading.of(meeting_of(heard), chat)) == {"Tarifo": "Tariffo"}
    typed_too = [*chat, Message(95, "Tom", "Tarifo is the old one")]
    assert not misheard_names(Reading.of(meeting_of(heard), typed_too))


def test_no_title_only_repeats_the_one_before(sample):
    for meeting in sample.meetings():
        words = [set(content_terms(chapter.title)) for chapter in sample.chapters(meeting)]
        assert all(after - before for before, after in pairwise(words))


@pytest.mark.parametrize(
    ("said", "acts", "asked"),
    [
        ("I'll just quickly share my screen.", {Act.RUNS_THE_MEETING}, None),
        ("I'll just quickly fix the invoice.", {Act.PROMISE}, None),
        ("We're also going to order the locks.", {Act.PLAN}, None),
        ("It would help if the reviewers could sign it off.", {Act.REQUEST}, "Reviewers"),
        ("Can someone please book a room?", {Act.REQUEST}, "Everyone"),
        ("If the tests can run overnight, that is fine.", set(), None),
        ("Tom, order the cabinet this week.", {Act.REQUEST}, None),
        ("Tom, is the cabinet here?", set(), None),
        ("Priya will call the council.", {Act.ASSIGNMENT}, None),
        ("There are no strong objections.", {Act.DECISION}, None),
    ],
)
def test_what_a_sentence_does(said, acts, asked):
    assert (acts_of(said), addressee(said)) == (acts, asked)


def test_commas_go_only_where_the_recogniser_leaves_one_for_each_pause():
    def quoted(*texts):
        lines = [(10 * n, 10 * n + 8, "A", text) for n, text in enumerate(texts)]
        return " ".join(clauses_of(Sentences.of(meeting_of(lines)))[0].words)

    said = "We need better, locks for bikes, trailers, and vans."
    assert quoted(said) == said
    assert (
        quoted(said, "I like the, plan.") == "We need better locks for bikes, trailers, and vans."
    )


def test_a_request_to_a_group_is_the_groups():
    lines = lines_of(read_meeting(LAUNCH))[:30]
    at, request = lines[-1][1] + 30, "Could the installers please check every dock lock by Friday?"
    lines += [(at, at + 6, "Maya Okafor", request)]
    last = recap(Reading.of(meeting_of(lines)), None).outcomes[-1]
    assert (last.kind, last.owner, last.due) == ("action", "Installers", "by Friday")


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        ("Okay, so, we ship in, like, a week.", "We ship in … a week."),
        (
            "Yeah, I think we should try… we could ask, you know, the city.",
            "I think … we could ask … the city.",
        ),
        ("It is… We ship so far as we can.", "We ship so far as we can."),
        ("I don't… we ship on Monday.", "I don't … we ship on Monday."),
        ("So far, nobody has objected.", "So far, nobody has objected."),
        ("We could drop both of the old routes, or we…", "We could drop both of the old routes …"),
        ("I like the, plan, and", "I like the plan …"),
        ("We can, but it costs 1,200 euros.", "We can, but it costs 1,200 euros."),
        ("No, we will not sign.", "No, we will not sign."),
        ("If we don't… we lose the permit.", "If we don't … we lose the permit."),
        ("We don't think… we don't know the price.", "We don't know the price."),
        ("We could move the staff to York, but not…", "We could move the staff to York, but not …"),
        ("We sign the lease on Monday, if the bank", "We sign the lease on Monday, if the bank …"),
        ("Whether it fits, I don't know.", "Whether it fits, I don't know."),
        (
            "That is the colour I like, and it is cheap.",
            "That is the colour I like, and it is cheap.",
        ),
        ("So long as it fits, we buy it.", "So long as it fits, we buy it."),
        ("Great, cool storage is needed.", "Cool storage is needed."),
    ],
)
def test_padding_and_false_starts_are_cut_with_an_ellipsis(said, quoted):
    assert as_quotation(said) == quoted


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("I'll send it by the end of the week.", "by the end of the week"),
        ("I will look today, and fix it by March 3rd or tomorrow.", "by March 3rd"),
        ("We will merge it in a day or two.", "in a day or two"),
        ("We spoke about it on Monday.", None),
        ("I'll send it on Tuesday, not on Monday.", "on Tuesday"),
        ("I can do it, but not before Friday.", None),
        ("I may 5 times ask, and will march on.", None),
    ],
)
def test_due_dates(said, due):
    assert due_in(said) == due


def test_fillers_go_and_nothing_else():
    assert (
        without_fillers("So, um, I - I th- think we we can pay 5 5 euros".split())
        == "So, I think we can pay 5 5 euros".split()
    )


def test_scoring_agrees_with_nltk():
    from nltk.metrics import pk, windowdiff

    truth, found = [300, 700], [340, 500, 520]
    theirs, ours = ("".join(str(int(s in cuts)) for s in range(1, 1000)) for cuts in (truth, found))
    assert np.allclose(
        window_errors(truth, found, 1000), (pk(theirs, ours, 167), windowdiff(theirs, ours, 167))
    )
    assert matched([100, 200, 900], [190, 195, 198]) == 2


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.floats(0.1, 200), st.sampled_from(["A", "B", None]), st.sampled_from(ODD_LINES)
        ),
        min_size=1,
        max_size=12,
    )
)
def test_any_talk_gets_chapters_that_tile_it_and_quotations_from_within_it(said):
    assume(any(text for *_, text in said))
    ends = np.cumsum([seconds for seconds, *_ in said]).tolist()
    meeting = meeting_of(
        [
            (end - seconds, end, who, text)
            for end, (seconds, who, text) in zip(ends, said, strict=True)
        ]
    )
    reading = Reading.of(meeting)
    found, spots = recap(reading, None), Detector().hot_spots(reading)
    assert all(chapter.title and chapter.start < chapter.end for chapter in found.chapters)
    assert [c.end for c in found.chapters[:-1]] == [c.start for c in found.chapters[1:]]
    quotes = [*found.summary, *(quote for one in found.outcomes for quote in one.quotes)]
    assert all(quote.text for quote in quotes)
    assert all(0 <= one.start <= one.end <= meeting.duration for one in (*quotes, *spots.moments))


def test_a_quotation_keeps_units_and_initials_that_are_spelt_like_pauses():
    said = "The ER needs, er, a 5 mm needle, mm, today."
    assert " ".join(without_fillers(said.split())) == "The ER needs, a 5 mm needle, today."
