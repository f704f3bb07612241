"""Edits as a log: each names its target, can be undone alone, and overwrites nobody else's."""

import math
import shutil

import pytest

from meetscope import Archive, ConflictError, MeetscopeError
from meetscope.times import parse_clock
from tests.helpers import (
    ORCHARD,
    add,
    find,
    hot_spots_of,
    inside,
    long_talk,
    said,
    talk_about,
    vtt,
    write,
)


def test_edits_reach_search_and_survive_import_and_rebuild(archive, orchard, tmp_path):
    archive.edit(orchard, title="Frost", date="3 March 2026", series="Farm")
    archive.rename("Karl Brandt", "Karl", meeting=orchard)
    archive.edit(orchard, trim=(6.5, 100))
    archive.correct(
        orchard, archive.read(orchard)[1], text="The quote for nine braziers.", speaker="Karl"
    )
    archive.edit(orchard, shift=10)
    archive.add_bookmark(orchard, 80, "Ask the cooperative")
    archive.rename_chapter(orchard, archive.chapters(orchard)[0].id, "Heating")
    corrected = vtt().replace("spring", "April").replace("yesterday", "today")
    add(
        archive,
        write(tmp_path / "calls/Orchard 2026-03-02_corrected.vtt", corrected),
        tmp_path / "calls",
    )
    shutil.rmtree(archive.folder / "derived")

    reopened = Archive(archive.folder)
    [meeting] = reopened.meetings()
    assert (meeting.id, meeting.title, meeting.date, meeting.series) == (
        orchard.id,
        "Frost",
        "2026-03-03",
        "Farm",
    )
    assert said(reopened, meeting) == [
        (17, 21, "Karl", "Then we need heaters before next April."),
        (80, 85, "Karl", "The quote for nine braziers."),
    ]
    assert [hit.start for hit in find(reopened, "braziers", speaker="Karl")] == [80]
    assert [(hit.kind, hit.start) for hit in find(reopened, "cooperative")] == [("bookmark", 80)]
    assert not find(reopened, "apricots irrigation twelve")
    assert [(c.start, c.title) for c in reopened.chapters(meeting)] == [(16.5, "Heating")]
    assert hot_spots_of(reopened, meeting).starts[0] == 15


EDITS = {
    "details": lambda a, m: a.edit(
        m, title="Frost", series="Farm", url="https://example.org/a.mp4"
    ),
    "trim": lambda a, m: a.edit(m, trim=(1, 100)),
    "shift": lambda a, m: a.edit(m, shift=4),
    "correction": lambda a, m: a.correct(m, a.read(m)[0].id, text="Hail.", speaker="Lena"),
    "emptied line": lambda a, m: a.correct(m, a.read(m)[1].id, text=""),
    "merge": lambda a, m: a.rename("Karl Brandt", "Ines Moreau", meeting=m),
    "rule": lambda a, m: a.rename("Karl Brandt", "Karl"),
    "role": lambda a, m: a.set_role("Ines Moreau", "bot"),
    "bookmark": lambda a, m: a.add_bookmark(m, 9, "Check"),
    "chapter": lambda a, m: a.rename_chapter(m, a.chapters(m)[0].id, "Heating"),
    "glossary": lambda a, m: a.edit_glossary(add=[("SQL", "sequel")]),
}


def everything(archive, meeting):
    readings = archive.read, archive.bookmarks, archive.chapters, archive.meeting
    return [read(meeting) for read in readings], archive.glossary(), find(archive, "hail heaters")


@pytest.mark.parametrize("kind", EDITS)
def test_every_kind_of_edit_is_in_the_history_and_can_be_undone(archive, orchard, kind):
    before = everything(archive, orchard)
    edit = EDITS[kind](archive, orchard)
    assert everything(archive, orchard) != before
    assert archive.history() == [edit]
    assert archive.undo().id == edit.id
    assert everything(archive, orchard) == before
    with pytest.raises(MeetscopeError, match="undo"):
        archive.undo(edit)


def test_undoing_an_early_edit_leaves_the_later_ones(archive, orchard):
    line = archive.read(orchard)[0].id
    first = archive.correct(
        orchard, line, text="The hail took half of the apricots.", speaker="Lena"
    )
    archive.correct(orchard, line, text="The hail took all of the plums.")
    archive.edit(orchard, title="Frost")
    archive.undo(first)
    assert said(archive, "Frost")[0] == (2, 6, "Ines Moreau", "The frost took all of the plums.")


@pytest.mark.parametrize(
    "details",
    [
        {"trim": (20, 30)},
        {"trim": (100, 50)},
        {"trim": (math.nan, None)},
        {"shift": 1e9},
        {"shift": math.nan},
        {"url_offset": math.inf},
        {"url": "javascript:alert(1)"},
        {"url": "http://[broken"},
        {"title": "New", "date": "someday"},
        {"title": "New", "trim": (20, 30)},
        {"version": "nonsense"},
    ],
    ids=str,
)
def test_an_impossible_edit_is_refused_and_changes_nothing(archive, orchard, details):
    with pytest.raises(MeetscopeError):
        archive.edit(orchard, **details)
    assert (archive.meetings(), said(archive, orchard), archive.history()) == (
        [orchard],
        ORCHARD,
        [],
    )


def test_an_edit_that_is_rolled_back_leaves_the_catalogue(archive, orchard):
    with pytest.raises(ZeroDivisionError), inside(archive).store.transaction():
        archive.edit(orchard, title="Frost")
        assert archive.meeting(orchard).title == "Frost"
        raise ZeroDivisionError
    assert archive.meetings() == [orchard]


def test_a_correction_finds_its_line_whatever_another_tab_did(archive, orchard):
    first, second, third, _ = archive.read(orchard)
    other = Archive(archive.folder)
    other.correct(orchard, first, text="")
    other.edit(orchard, trim=(60, None), shift=3)
    other.rename("Ines Moreau", "Ines")
    archive.correct(orchard, third, text="Nine braziers.", speaker=third.speaker)
    assert [line[2:] for line in said(archive, orchard)] == [
        ("Ines", "Nine braziers."),
        ORCHARD[3][2:],
    ]
    with pytest.raises(ConflictError, match="no longer"):
        archive.correct(orchard, second, text="Lost?")
    with pytest.raises(ConflictError, match="Nine braziers"):
        other.correct(orchard, third, text="Ten stoves.")


def test_two_open_forms_save_only_what_each_changed(archive, orchard):
    form = {"title": orchard.title, "url": "", "series": ""}
    archive.edit(orchard, seen=orchard, **form | {"url": "https://example.org/a.mp4"})
    archive.edit(orchard, seen=orchard, **form | {"title": "Frost"})
    assert (archive.meeting(orchard).title, archive.meeting(orchard).url) == (
        "Frost",
        "https://example.org/a.mp4",
    )
    assert archive.edit(orchard, seen=orchard, title="Frost") is None
    with pytest.raises(ConflictError, match="title, to “Frost”"):
        archive.edit(orchard, seen=orchard, title="Hail", series="Farm")
    assert archive.meeting(orchard).series is None


@pytest.mark.parametrize("moved_by", [0.04, 3, 40])
def test_corrections_and_trims_follow_the_words_into_a_longer_transcript(
    archive, tmp_path, moved_by
):
    whole = long_talk(1, 80)
    whole[5] = (*whole[5][:3], "My salary is ninety thousand and not a penny less.")
    [report] = add(archive, write(tmp_path / "call.vtt", vtt(whole[:40])))
    lines = archive.read(report.meeting)
    archive.correct(report.meeting, lines[3], text="A zeppelin.", speaker="Lena")
    archive.correct(report.meeting, lines[5], text="")
    archive.edit(report.meeting, trim=(11.5, None))
    add(
        archive,
        write(
            tmp_path / "call (1).vtt",
            vtt([(a + moved_by, b + moved_by, *rest) for a, b, *rest in whole]),
        ),
    )
    expected = [
        whole[2][2:],
        ("Lena", "A zeppelin."),
        whole[4][2:],
        *(line[2:] for line in whole[6:]),
    ]
    assert [line[2:] for line in said(archive, report.meeting)] == expected


def test_correcting_a_line_that_a_trim_has_cut_keeps_the_rest_of_it(archive, tmp_path):
    words = [f"word{n}" for n in range(60)]
    add(archive, write(tmp_path / "call.vtt", vtt([(0, 30, "Ines", " ".join(words))])))
    trim = archive.edit("call", trim=(None, 15))
    [line] = archive.read("call")
    archive.correct("call", line, text=line.text.replace("word3 ", "three "))
    assert archive.read("call")[0].text == line.text.replace("word3 ", "three ")
    archive.undo(trim)
    assert archive.read("call")[0].text.split() == [*words[:3], "three", *words[4:]]


def test_a_trims_end_can_be_cleared_and_a_guessed_date_confirmed(archive, tmp_path):
    add(archive, write(tmp_path / "call.vtt", vtt()))
    archive.edit("call", trim=(6.5, 100))
    archive.edit("call", trim=(6.5, None))
    seen = archive.meeting("call")
    assert (said(archive, "call"), seen.date_is_guess) == (ORCHARD[1:], True)
    archive.edit("call", seen=seen, date=seen.date)
    assert not archive.meeting("call").date_is_guess


def test_a_new_title_leaves_a_meeting_in_its_series(archive, tmp_path):
    for day, subject in ((5, "pears"), (6, "plums")):
        add(archive, write(tmp_path / f"Standup 2026-01-0{day}.vtt", vtt(talk_about(subject))))
    archive.edit(archive.meetings()[0], title="The one about pears")
    assert [meeting.series for meeting in archive.meetings()] == ["Standup", "Standup"]


def test_a_line_that_was_taken_out_stays_out_however_a_later_version_words_it(archive, tmp_path):
    talk = long_talk(1, 40)
    talk[5] = (*talk[5][:3], "The door code is four seven one one quokka.")
    add(archive, write(tmp_path / "call.vtt", vtt(talk[:30])))
    *_, secret, following = archive.read("call")[:7]
    archive.correct("call", secret, text="")
    talk[5] = (*talk[5][:3], "The door code is 4711 quokka.")
    add(
        archive,
        write(tmp_path / "call (1).vtt", vtt([(a + 0.04, b, *rest) for a, b, *rest in talk])),
    )
    archive.correct("call", following, text="Typed in a tab that was open meanwhile.")
    assert (find(archive, "quokka"), archive.read("call")[5].text[:5]) == ([], "Typed")


def test_two_forms_trim_an_end_each_but_not_across_a_shift(archive, orchard):
    archive.edit(orchard, seen=orchard, trim=(6.5, None))
    archive.edit(orchard, seen=orchard, trim=(None, 100))
    seen = archive.meeting(orchard)
    assert seen.trim == (6.5, 100)
    archive.edit(orchard, shift=-3)
    with pytest.raises(ConflictError):
        archive.edit(orchard, seen=seen, trim=(6.5, 50))


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("3.00", 180),
        ("3,05", 185),
        ("1.02.05", 3725),
        ("3:00.25", 180.25),
        ("3.5", 3.5),
        ("90", 90),
    ],
)
def test_a_form_reads_a_time_with_full_stops_as_a_clock_shows_it(typed, seconds):
    assert parse_clock(typed) == seconds
