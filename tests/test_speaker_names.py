"""Who a speaker's label stands for, across meetings: renames, merges, bots and anonymous labels."""

import pytest

from meetscope import MeetscopeError
from meetscope.storage.catalogue import is_anonymous
from meetscope.structure.habits import habits_of
from tests.helpers import (
    add,
    find,
    inside,
    long_talk,
    record_of,
    talk_about,
    vtt,
    write,
)


def import_with(archive, tmp_path, name, subject):
    text = vtt(talk_about(subject)).replace("Karl Brandt", name)
    [report] = add(archive, write(tmp_path / f"{subject}.vtt", text))
    return archive.meeting(report.meeting)


def test_merging_everywhere_holds_for_later_imports_until_it_is_undone(archive, orchard, tmp_path):
    import_with(archive, tmp_path, "Brandt, Karl (he/him)", "pears")
    assert [set(pair) for pair in archive.views.likely_duplicates()] == [
        {"Karl Brandt", "Brandt, Karl (he/him)"}
    ]
    merge = archive.rename("Brandt, Karl (he/him)", "Karl Brandt")
    later = import_with(archive, tmp_path, "Brandt, Karl (he/him)", "plums")
    assert sorted(archive.people()) == ["Ines Moreau", "Karl Brandt"]
    catalogue = inside(archive).catalogue
    assert len({catalogue.colours(entry)["Karl Brandt"] for entry in catalogue}) == 1
    archive.undo(merge)
    assert "Brandt, Karl (he/him)" in archive.meeting(later).speakers


def test_a_name_that_was_given_and_taken_back_is_free_for_its_real_bearer(
    archive, orchard, tmp_path
):
    archive.rename("Karl Brandt", "Lena Voss")
    archive.rename("Lena Voss", "Karl Brandt")
    assert "Lena Voss" in import_with(archive, tmp_path, "Lena Voss", "pears").speakers
    assert "Karl Brandt" in archive.meeting(orchard).speakers


def test_a_rule_reaches_a_name_that_one_meeting_gave_and_spares_another(archive, orchard, tmp_path):
    named = import_with(archive, tmp_path, "Speaker 1", "pears")
    archive.rename("Speaker 1", "Karl Brandt", meeting=named)
    archive.rename("Karl Brandt", "His brother", meeting=orchard)
    archive.rename("Karl Brandt", "Karl")
    stranger = import_with(archive, tmp_path, "Speaker 1", "plums")
    others = [
        set(archive.meeting(one).speakers) - {"Ines Moreau"} for one in (named, orchard, stranger)
    ]
    assert others == [{"Karl"}, {"His brother"}, {"Speaker 1"}]


def test_a_bot_stays_one_in_later_imports_and_is_searched_but_not_analysed(
    archive, orchard, tmp_path
):
    archive.set_role("Karl Brandt", "bot")
    later = import_with(archive, tmp_path, "Karl Brandt", "pears")
    assert (later.bots, archive.people()) == (("Karl Brandt",), ["Ines Moreau"])
    assert [habits.share for habits in habits_of(record_of(archive, orchard))] == [1]
    assert find(archive, "irrigation")


@pytest.mark.parametrize("is_everywhere", [False, True])
def test_a_bot_merged_into_a_person_is_that_person(archive, orchard, is_everywhere):
    scope = None if is_everywhere else orchard
    archive.set_role("Karl Brandt", "bot", meeting=scope)
    archive.rename("Karl Brandt", "Ines Moreau", meeting=scope)
    assert (archive.meeting(orchard).speakers, archive.meeting(orchard).bots) == (
        ("Ines Moreau",),
        (),
    )
    archive.undo()
    assert archive.meeting(orchard).bots == ("Karl Brandt",)


def test_anonymous_labels_are_nobody_in_particular(archive, tmp_path):
    labels = [
        "Speaker 1",
        "SPEAKER_00",
        "Unknown Speaker",
        "Zoom user",
        "spk_2",
        "Speaker A",
        "ch_0",
    ]
    assert all(map(is_anonymous, labels))
    assert not any(map(is_anonymous, ["Sue", "Chad", "me013", "Ines", "Guest Smith", "Al"]))
    for subject in ("pears", "plums"):
        import_with(archive, tmp_path, "Speaker 1", subject)
    attendance = archive.views.attendance(archive.meetings())
    assert attendance.people == ["Ines Moreau"]
    assert attendance.actual.ravel().tolist() == pytest.approx([0.5, 0.5])
    with pytest.raises(MeetscopeError, match="one meeting at a time"):
        archive.rename("Speaker 1", "Karl")
    with pytest.raises(MeetscopeError, match="needs a name"):
        archive.rename("Ines Moreau", " ")


def test_the_meeting_where_two_people_were_so_vocal(archive, tmp_path):
    shares = {
        "usual": (10, 10, 80),
        "plain": (12, 9, 79),
        "only A": (60, 3, 37),
        "both": (30, 30, 40),
    }
    for title, seconds in shares.items():
        rows = (
            f"SPEAKER x 1 {100 * n} {length} <NA> <NA> {name}"
            for n, (name, length) in enumerate(zip(["Ann", "Bo", "Cy"], seconds, strict=True))
        )
        add(archive, write(tmp_path / f"{title}.rttm", "\n".join(rows)))
    attendance = archive.views.attendance(archive.meetings())
    assert attendance.entries[attendance.most_vocal(["Ann", "Bo"])[0]].title == "both"
    assert attendance.entries[attendance.most_vocal(["Ann"])[0]].title == "only A"


def test_a_new_date_moves_no_chat_and_a_rule_renames_one_who_only_writes(archive, tmp_path):
    folder = tmp_path / "2026-01-05 10.00.00 Board"
    write(
        folder / "meeting_saved_chat.txt",
        "10:01:00 From Jon to Everyone:\n\tA windmill\n10:02:10 From Jon to Everyone:\n\tA zeppelin\n",
    )
    add(archive, write(folder / "transcript.vtt", vtt()))
    archive.edit("Board", trim=(None, 100), date="2026-01-06")
    archive.rename("Jon", "John")
    assert [
        (hit.start, hit.speaker) for hit in find(archive, "windmill") + find(archive, "zeppelin")
    ] == [(60, "John")]


def test_renaming_back_frees_the_name_of_someone_first_named_by_hand(archive, tmp_path):
    archive.rename("Speaker 1", "Ann", meeting=import_with(archive, tmp_path, "Speaker 1", "pears"))
    archive.rename("Ann", "Bob")
    archive.rename("Bob", "Ann")
    assert "Bob" in import_with(archive, tmp_path, "Bob", "plums").speakers


def test_a_bot_stays_one_when_its_only_meeting_is_removed(archive, orchard, tmp_path):
    archive.set_role("Karl Brandt", "bot")
    archive.remove(orchard)
    assert import_with(archive, tmp_path, "Karl Brandt", "pears").bots == ("Karl Brandt",)


def test_no_two_speakers_of_a_meeting_share_a_colour(archive, tmp_path):
    everyone = [f"Ana {letter}ova" for letter in "BCDFGHJKLMNPRS"]
    for seed, people in enumerate((everyone, everyone[::2], everyone[::3], everyone[3:])):
        add(archive, write(tmp_path / f"{seed}.vtt", vtt(long_talk(seed, 120, people))))
    for meeting in archive.meetings():
        view = archive.views.player(meeting)
        colours = [view["speakers"][who][1] for who in view["talkOrder"]]
        assert len(set(colours)) == len(meeting.speakers)
        assert max(colours[:10]) < 10
