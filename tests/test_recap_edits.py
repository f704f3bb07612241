"""People's edits of a recap: they outlast a new analysis, follow other edits, and can be undone."""

import json
import shutil

import pytest

from meetscope import Archive, ConflictError, MeetscopeError
from meetscope.assets import SAMPLE
from tests.helpers import add

LAUNCH = "Launch planning"


@pytest.fixture
def launch(archive):
    add(archive, SAMPLE / "2026-02-10 Launch planning.vtt")
    return archive


def outcome_with(archive, words):
    [found] = [one for one in archive.outcomes(possible=True) if words in one.text]
    return found


def line_with(archive, words):
    return next(line for line in archive.read(LAUNCH) if words in line.text)


def test_edits_outlast_a_rebuild_a_shift_and_a_new_name_and_are_undone_one_by_one(launch):
    before, advert = launch.outcomes(), outcome_with(launch, "job advert")
    edits = [
        launch.edit_outcome(LAUNCH, advert, text="Advertise for an apprentice"),
        launch.edit_outcome(LAUNCH, advert.id, owner="Priya Nair", due="by May"),
        launch.dismiss_outcome(LAUNCH, outcome_with(launch, "two prices")),
        launch.mark_outcome(LAUNCH, line_with(launch, "about five metres"), "decision"),
        launch.edit(LAUNCH, shift=20),
        launch.rename("Priya Nair", "Priya"),
    ]
    launch.close()
    shutil.rmtree(launch.folder / "derived")
    with Archive(launch.folder) as again:
        changed = outcome_with(again, "Advertise for an apprentice")
        assert (changed.id, changed.owner, changed.due) == (advert.id, "Priya", "by May")
        assert not any("two prices" in one.text for one in again.outcomes(possible=True))
        marked = outcome_with(again, "about five metres")
        assert (marked.kind, marked.owner, marked.is_sure) == ("decision", None, True)
        assert "Advertise for an apprentice" in again.export(LAUNCH, "md").decode()

        again.undo(edits[0])
        assert outcome_with(again, "job advert").owner == "Priya"
        for edit in edits[1:]:
            again.undo(edit)
        assert again.outcomes() == before


def test_a_marked_line_can_be_changed_dismissed_and_marked_again(launch):
    line = line_with(launch, "about five metres")
    launch.mark_outcome(LAUNCH, line, "action")
    launch.mark_outcome(LAUNCH, line, "action")
    marked = outcome_with(launch, "about five metres")
    assert (marked.owner, marked.start) == (line.speaker, line.start)
    assert launch.edit_outcome(LAUNCH, marked, owner=line.speaker) is None
    launch.dismiss_outcome(LAUNCH, marked)
    with pytest.raises(ConflictError):
        launch.edit_outcome(LAUNCH, marked, text="Too late")
    launch.mark_outcome(LAUNCH, line, "decision")
    assert outcome_with(launch, "about five metres").id == marked.id


def test_a_reworded_outcome_stays_when_its_line_no_longer_sounds_like_one(launch):
    launch.edit_outcome(LAUNCH, outcome_with(launch, "job advert"), text="Advertise the job")
    launch.correct(LAUNCH, line_with(launch, "job advert"), text="The college is by the river.")
    assert outcome_with(launch, "Advertise the job").is_reworded


def test_nothing_trimmed_shows_in_a_recap(launch):
    launch.edit_outcome(LAUNCH, outcome_with(launch, "two prices"), text="Zebra pricing")
    launch.mark_outcome(LAUNCH, line_with(launch, "about five metres"), "action")
    launch.rename_chapter(LAUNCH, launch.chapters(LAUNCH)[1].id, "Zebra locks")
    launch.analyse()
    launch.edit(LAUNCH, trim=(540, 900))
    listed = json.dumps(launch.views.table([LAUNCH])[0]["covered"])
    for shown in (
        listed,
        *(launch.export(LAUNCH, form).decode() for form in ("md", "json", "html")),
    ):
        assert not any(words in shown for words in ("Zebra", "five metres", "Northgate"))
    exported = json.loads(launch.export(LAUNCH))
    parts = [*exported["summary"], *exported["outcomes"], *exported["hot_spots"]["moments"]]
    assert all(540 <= part["start"] < part["end"] <= 900 for part in parts)


def test_correcting_one_word_leaves_the_chapters_and_the_outcomes_ids(launch):
    def ids():
        return [one.id for one in (*launch.chapters(LAUNCH), *launch.outcomes())]

    before = ids()
    for line in launch.read(LAUNCH)[5::40]:
        edit = launch.correct(LAUNCH, line, text=f"Quokka {line.text.partition(' ')[2]}")
        assert ids() == before
        launch.undo(edit)


def test_a_renamed_chapter_is_the_subject_of_all_that_lies_in_it(launch):
    advert = outcome_with(launch, "job advert")
    [chapter] = [c for c in launch.chapters(LAUNCH) if c.title == advert.subject]
    launch.rename_chapter(LAUNCH, chapter.id, "Workshop")
    assert outcome_with(launch, "job advert").text.startswith("Workshop: “")


@pytest.mark.parametrize(
    "details", [{"kind": "wish"}, {"colour": "red"}, {"kind": "decision", "owner": "Tom"}]
)
def test_bad_details_are_refused_and_nothing_is_saved(launch, details):
    with pytest.raises(MeetscopeError):
        launch.edit_outcome(LAUNCH, outcome_with(launch, "job advert"), **details)
    assert launch.history() == []
