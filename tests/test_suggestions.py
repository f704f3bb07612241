"""Names that are one person, names that may be, and meetings that are none."""

from itertools import permutations

import pytest

from meetscope import Archive
from meetscope.meeting import readers
from meetscope.meeting.names import likely_the_same
from tests.helpers import add, inside, meeting_of, vtt, write


def import_with(archive, tmp_path, name, subject):
    lines = [(0, 4, name, f"The {subject} are late."), (5, 9, "Karl", f"Order {subject} now.")]
    [report] = add(archive, write(tmp_path / subject / f"{subject}.vtt", vtt(lines)))
    return report.meeting


@pytest.mark.parametrize(
    "names", list(permutations(["jose munoz", "José Muñoz", "JOSEMUNOZ"]))[::2]
)
def test_spellings_are_one_person_in_any_order_of_import(archive, tmp_path, names):
    for name, subject in zip(names, ["pears", "plums", "figs"], strict=True):
        import_with(archive, tmp_path, name, subject)
    assert sorted(archive.people()) == ["José Muñoz", "Karl"]
    assert len(archive.search("late", speaker="José Muñoz", mode="keyword")) == 3
    assert not archive.history()


def test_an_edit_to_a_name_holds_for_its_later_spellings_until_undone(archive, tmp_path):
    import_with(archive, tmp_path, "Note Taker", "pears")
    archive.set_role("Note Taker", "bot")
    edit = archive.rename("Note Taker", "Robot")
    later = import_with(archive, tmp_path, "notetaker", "plums")
    assert archive.meeting(later).bots == ("Robot",)
    archive.undo(edit)
    assert archive.meeting(later).bots == ("Note Taker",)


def test_two_people_with_one_spelling_can_be_told_apart(archive, tmp_path):
    first, second = (
        import_with(archive, tmp_path, *one) for one in [("Jan", "pears"), ("jan", "figs")]
    )
    archive.rename("Jan", "Jan Novak", meeting=second)
    assert "Jan" in archive.meeting(first).speakers
    assert "Jan Novak" in archive.meeting(second).speakers


@pytest.mark.parametrize(
    "other",
    ["Ines", "imoreau", "ines.moreau42", "inesm", "Moreau, Ines", "Ines M.", "ines@example.org", "Ines Moreau | Farm"],
)  # fmt: skip
def test_likely_merges(other):
    assert likely_the_same(["Karl Brandt", "Ines Moreau", other, "Jo Moreau", "Ina"]) == [
        ("Ines Moreau", other)
    ]


def test_a_merge_that_is_turned_down_is_not_offered_again(archive, tmp_path):
    import_with(archive, tmp_path, "Karl Brandt", "pears")
    assert archive.views.likely_duplicates() == [("Karl Brandt", "Karl")]
    edit = archive.keep_apart("Karl", "Karl Brandt")
    assert not archive.views.likely_duplicates()
    archive.undo(edit)
    assert archive.views.likely_duplicates()


def archive_with_phantoms(folder, calls, monkeypatch):
    """As a reader left it that took a summary for a meeting."""
    write(calls / "Frost.vtt", vtt())
    write(calls / "summary.json", '{"highlight": "Frost"}')
    read = readers.read
    with monkeypatch.context() as patch, Archive(folder) as archive:
        phantom = [meeting_of([(0, 1, "highlight", "Frost")])]
        patch.setattr(readers, "read", lambda s: phantom if s[0].suffix == ".json" else read(s))
        add(archive, calls)
        inside(archive).store.db.run("UPDATE files SET reader = 1")
    return Archive(folder)


def test_phantoms_are_pointed_out_and_can_be_kept_or_removed(tmp_path, monkeypatch):
    archive = archive_with_phantoms(tmp_path / "archive", tmp_path / "calls", monkeypatch)
    [phantom] = archive.phantoms()
    assert (phantom.file, phantom.reason) == (
        str(tmp_path / "calls" / "summary.json"),
        "JSON with no list of talk and times",
    )
    edit = archive.keep(phantom.meeting)
    assert not archive.phantoms()
    archive.undo(edit)
    archive.remove(*(one.meeting for one in archive.phantoms()))
    assert [report.status for report in add(archive, tmp_path / "calls")] == [
        "unchanged",
        "skipped",
    ]
    assert [meeting.title for meeting in archive.meetings()] == ["Frost"]
