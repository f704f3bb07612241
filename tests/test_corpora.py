"""Real files: other projects' exports with their expected answers, ICSI and AMI."""

import json

import pytest

from meetscope.language.tokens import tokens
from meetscope.meeting.readers import read_file, read_meeting
from meetscope.meeting.record import Chat, Timing
from tests.helpers import SHARED, add, find, lines_of, require, write


@pytest.mark.parametrize("folder", ["layouts", "public"])
def test_expected_answers(folder):
    root = SHARED / "formats" / folder
    require(root.exists(), "needs the samples in ../shared/formats")
    for case in json.loads((root / "expected.json").read_text()):
        content = read_file(root / case["file"])
        if "skipped" in case:
            assert isinstance(content, Chat)
            continue
        meeting = content[0]
        assert (len(meeting.speakers), meeting.first_speech) == (
            case["speakers"],
            case["first_start"],
        ), case
        if case["phrase"]:
            said = [
                (token, n) for n, word in enumerate(meeting.word_texts) for token in tokens(word)
            ]
            phrase = tokens(case["phrase"])
            [word] = [
                n
                for at, (_, n) in enumerate(said)
                if tuple(t for t, _ in said[at : at + len(phrase)]) == phrase
            ]
            starts = (
                meeting.words.start[word],
                meeting.utterances.start[meeting.word_utterance[word]],
            )
            assert pytest.approx(case["phrase_start"], abs=0.01) in starts, case


def test_icsi_takes_word_times_from_dadb_and_the_rest_from_mrt(icsi):
    meeting = read_meeting(icsi / "Bmr005.trans")
    assert (meeting.title, meeting.date, meeting.timing) == (
        "Bmr005",
        "2000-10-26T14:40:00",
        Timing.WORDS,
    )
    assert lines_of(meeting)[1] == (
        3.006,
        4.966,
        "me013",
        "OK. Doesn't look like it crashed. That's great.",
    )
    assert meeting.words.rows()[meeting.word_texts.index("crashed.")][:2] == (4.126, 4.506)
    assert meeting.laughs.rows()[1] == (18.178, 18.536, meeting.speakers.index("me011"))


def test_icsi_files_read_alone_too(icsi, tmp_path):
    for folder, suffixes in {"cues": [".mrt"], "words": [".dadb", ".trans"]}.items():
        paths = [
            write(tmp_path / folder / f"Bmr005{s}", (icsi / f"Bmr005{s}").read_bytes())
            for s in suffixes
        ]
        meeting = read_meeting(paths[0])
        assert meeting.timing == folder
        assert "crashed" in meeting.texts[1]


def test_an_icsi_folder_makes_one_meeting_for_each_name(icsi, archive):
    outcomes = add(archive, icsi)
    assert sorted(entry.title for entry in archive.meetings()) == sorted(
        path.stem for path in icsi.glob("B*.mrt")
    )
    assert [outcome.status for outcome in outcomes if "preambles" in outcome.file] == ["skipped"]
    assert archive.series() == ["Bed", "Bmr", "Bro"]
    [hit] = find(archive, '"unbridled excitement"')
    assert (hit.title, hit.start) == ("Bmr005", pytest.approx(357.5, abs=1.5))
    assert find(archive, "P_Z_M") == find(archive, "pzm") != []


def test_ami(ami):
    meeting = read_meeting(ami / "words" / "ES2004a.C.words.xml")
    assert (meeting.title, meeting.date) == ("ES2004a", "2005-01-19T10:55:00")
    assert set(meeting.speakers) == {"FEE013", "MEE014", "MEO015", "FEE016"}
    assert lines_of(meeting)[0] == (0.37, 1.76, "MEO015", "Hmm hmm hmm.")
    assert 180.246 in meeting.laughs.start
