import shutil

import pytest
import tantivy

from meetscope.errors import MeetscopeError
from meetscope.importing import editing
from meetscope.indexing.archive import Archive
from meetscope.sharing.attendance import Attendance
from meetscope.storage.catalogue import is_anonymous
from meetscope.structure.habits import habits_of
from tests.helpers import ORCHARD, add, find, lines_of, talk_about, vtt, write, write_recording


def test_edits_reach_search_and_survive_import_and_rebuild(archive, orchard, tmp_path):
    store, number = archive.store, orchard.number
    editing.set_details(store, number, title="Frost", date="3 March 2026", series="Farm")
    editing.rename_speaker(store, number, "Karl Brandt", "Karl")
    editing.trim(store, number, (5, 100))
    editing.correct(store, number, 1, "The quote for nine braziers.", "Karl")
    editing.shift_transcript(store, number, 10)
    editing.add_bookmark(store, number, 80, "Ask the cooperative")
    editing.rename_chapter(store, number, 15, "Heating")
    add(
        archive,
        write(
            tmp_path / "calls/Orchard 2026-03-02_corrected.vtt", vtt().replace("spring", "April")
        ),
        tmp_path / "calls",
    )
    shutil.rmtree(archive.folder / "derived")

    reopened = Archive(archive.folder)
    [entry] = reopened.catalogue
    assert (entry.id, entry.title, entry.date, entry.series) == (
        orchard.id,
        "Frost",
        "2026-03-03",
        "Farm",
    )
    assert lines_of(reopened.meeting(entry)) == [
        (17, 21, "Karl", "Then we need heaters before next April."),
        (80, 85, "Karl", "The quote for nine braziers."),
    ]
    assert [hit.start for hit in find(reopened, "braziers", speaker="Karl")] == [80]
    assert [(hit.kind, hit.start) for hit in find(reopened, "cooperative")] == [("bookmark", 80)]
    assert not find(reopened, "apricots irrigation twelve")
    assert [(c.start, c.title) for c in reopened.recap(entry).chapters] == [(15, "Heating")]
    assert reopened.hot_spots(entry).starts[0] == 15


@pytest.mark.parametrize(
    "change",
    [
        lambda store, number: editing.trim(store, number, (20, 30)),
        lambda store, number: editing.shift_transcript(store, number, 1e9),
        lambda store, number: editing.set_details(store, number, url="javascript:alert(1)"),
        lambda store, number: editing.set_details(store, number, url="http://[broken"),
        lambda store, number: editing.set_details(store, number, title="New", date="someday"),
        lambda store, number: editing.rename_speaker(store, number, "Karl Brandt", " "),
    ],
)
def test_an_impossible_edit_is_refused_and_changes_nothing(archive, orchard, change):
    with pytest.raises(MeetscopeError):
        change(archive.store, orchard.number)
    assert archive.catalogue.entries == [orchard]
    assert lines_of(archive.meeting(orchard)) == ORCHARD


def test_merging_everywhere_holds_for_later_imports(archive, orchard, tmp_path):
    def import_with(name, subject):
        add(
            archive,
            write(
                tmp_path / f"{subject}.vtt", vtt(talk_about(subject)).replace("Karl Brandt", name)
            ),
        )

    import_with("Brandt, Karl (he/him)", "pears")
    assert [set(pair) for pair in editing.likely_duplicates(archive.catalogue)] == [
        {"Karl Brandt", "Brandt, Karl (he/him)"}
    ]
    editing.rename_everywhere(archive.store, "Brandt, Karl (he/him)", "Karl Brandt")
    import_with("Brandt, Karl (he/him)", "plums")
    assert sorted(archive.catalogue.people) == ["Ines Moreau", "Karl Brandt"]
    assert (
        len({archive.catalogue.colours(entry)["Karl Brandt"] for entry in archive.catalogue}) == 1
    )


def test_anonymous_labels_are_nobody_in_particular(archive, tmp_path):
    assert all(
        map(
            is_anonymous,
            [
                "Speaker 1",
                "SPEAKER_00",
                "Unknown Speaker",
                "Zoom user",
                "spk_2",
                "Speaker A",
                "ch_0",
            ],
        )
    )
    assert not any(map(is_anonymous, ["Sue", "Chad", "me013", "Ines", "Guest Smith", "Al"]))
    for subject in ("pears", "plums"):
        add(
            archive,
            write(
                tmp_path / f"{subject}.vtt",
                vtt(talk_about(subject)).replace("Karl Brandt", "Speaker 1"),
            ),
        )
    attendance = Attendance.of(archive.catalogue.entries)
    assert attendance.people == ["Ines Moreau"]
    assert attendance.model.actual.ravel().tolist() == pytest.approx([0.5, 0.5])
    with pytest.raises(MeetscopeError, match="one meeting at a time"):
        editing.rename_everywhere(archive.store, "Speaker 1", "Karl")


def test_the_meeting_where_two_people_were_so_vocal(archive, tmp_path):
    for title, seconds in {
        "usual": (10, 10, 80),
        "plain": (12, 9, 79),
        "only A": (60, 3, 37),
        "both": (30, 30, 40),
    }.items():
        rows = (
            f"SPEAKER x 1 {100 * n} {length} <NA> <NA> {name}"
            for n, (name, length) in enumerate(zip(["Ann", "Bo", "Cy"], seconds, strict=True))
        )
        add(archive, write(tmp_path / f"{title}.rttm", "\n".join(rows)))
    attendance = Attendance.of(archive.catalogue.entries)
    assert attendance.entries[attendance.most_vocal(["Ann", "Bo"])[0]].title == "both"
    assert attendance.entries[attendance.most_vocal(["Ann"])[0]].title == "only A"


def test_a_bot_is_searched_but_not_analysed(archive, orchard):
    editing.set_role(archive.store, orchard.number, "Karl Brandt", "bot")
    [entry] = archive.catalogue
    assert (entry.people, entry.talk["Karl Brandt"]) == (["Ines Moreau"], 0)
    assert [habits.share for habits in habits_of(archive.meeting(entry))] == [1]
    assert find(archive, "irrigation")


def test_removal_leaves_no_word_behind_and_no_file_touched(archive, tmp_path):
    folder = tmp_path / "in"
    write(folder / "zanzibar.vtt", vtt(talk_about("quokka")).replace("Karl Brandt", "Wolfram"))
    write(folder / "zanzibar.md", "Notes on a narwhal.")
    write_recording(folder / "zanzibar.m4a", codec="alac")
    write(folder / "orchard.vtt", vtt())
    add(archive, folder)
    list(archive.analyse())
    number = archive.catalogue.find("zanzibar").number
    editing.correct(archive.store, number, 0, "An axolotl.", None)
    editing.rename_everywhere(archive.store, "Wolfram", "Wendelin")
    assert find(archive, "axolotl")
    files = {path: path.read_bytes() for path in folder.iterdir()}

    archive.remove(archive.catalogue.find("zanzibar"))
    kept = [path for path in archive.folder.rglob("*") if path.is_file()]
    for word in (b"quokka", b"narwhal", b"axolotl", b"zanzibar", b"wolfram", b"wendelin"):
        assert not [path for path in kept if word in path.read_bytes().lower()]
    searcher = tantivy.Index.open(str(next(archive.folder.glob("derived/*/index")))).searcher()
    for field, gone, there in (
        ("talk", "quokka", "frost"),
        ("aside", "narwhal", "orchard"),
        ("said", "=axolotl", "=frost"),
    ):
        assert (searcher.doc_freq(field, gone), searcher.doc_freq(field, there) > 0) == (0, True)
    assert archive.store._db.value("PRAGMA freelist_count") == 0
    assert not [
        path for path in kept if path.suffix == ".mp4" or path.name.endswith(("-wal", "-journal"))
    ]
    assert {path: path.read_bytes() for path in folder.iterdir()} == files

    add(archive, folder)
    assert len(archive.catalogue) == 1
    add(archive, folder / "zanzibar.vtt")
    assert find(archive, "quokka")
