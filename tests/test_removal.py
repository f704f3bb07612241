"""A removed meeting leaves no trace and stays out, and nothing of the user's is ever deleted."""

import shutil
import zipfile

import pytest
import tantivy

from meetscope import Archive, MeetscopeError
from meetscope.indexing import parts
from tests.helpers import (
    add,
    find,
    holding,
    inside,
    long_talk,
    talk_about,
    upload,
    vtt,
    write,
    write_recording,
)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_removal_leaves_no_word_behind_and_no_file_touched(archive, tmp_path):
    folder = tmp_path / "in"
    write(folder / "zanzibar.vtt", vtt(talk_about("quokka")).replace("Karl Brandt", "Wolfram"))
    write(folder / "zanzibar.md", "Notes on a narwhal.")
    write_recording(folder / "zanzibar.m4a", codec="alac")
    write(folder / "orchard.vtt", vtt())
    archive.add(folder)
    archive.correct("zanzibar", archive.read("zanzibar")[0], text="An axolotl.")
    archive.rename("Wolfram", "Wendelin")
    archive.move(archive.files("zanzibar")[1].id, "orchard")
    archive.undo()
    write(inside(archive).folder.derived("scratch") / "left by a kill/call.vtt", "quokka")
    assert find(archive, "axolotl")
    assert holding(archive.folder, "quokka")
    files = contents(folder)

    archive.remove("zanzibar")
    for word in ("quokka", "narwhal", "axolotl", "zanzibar", "wolfram", "wendelin"):
        assert holding(archive.folder, word) == []
    searcher = tantivy.Index.open(str(next(archive.folder.glob("derived/*/index")))).searcher()
    for field, gone, there in (
        ("talk", "quokka", "frost"),
        ("aside", "narwhal", "orchard"),
        ("said", "=axolotl", "=frost"),
    ):
        assert (searcher.doc_freq(field, gone), searcher.doc_freq(field, there) > 0) == (0, True)
    assert not [
        path
        for path in contents(archive.folder)
        if path.name.endswith((".mp4", "-wal", "-journal"))
    ]
    assert contents(folder) == files

    add(archive, folder)
    assert len(archive) == 1
    add(archive, folder / "zanzibar.vtt")
    assert [len(find(archive, word)) > 0 for word in ("quokka", "narwhal")] == [True, True]


def test_removal_rewrites_only_its_own_part_of_the_index(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_PART_SECONDS", 4 * 600)
    for n in range(30):
        add(archive, write(tmp_path / f"call {n}.vtt", vtt(talk_about(f"marker{n}x"))))
    before = set(archive.folder.glob("derived/*/index/*.term"))
    archive.remove("call 3")
    assert len(before - set(archive.folder.glob("derived/*/index/*.term"))) == 1 < len(before) < 15
    assert [n for n in range(30) if not find(archive, f"marker{n}x")] == [3]
    assert holding(archive.folder, "marker3x") == []


def test_one_of_a_files_meetings_is_removed_and_brought_back(archive, tmp_path):
    rows = (
        f"{name} 1 Ines {a} {b} {text}\n"
        for name in ("pears", "quokka")
        for a, b, _, text in talk_about(name)
    )
    path = write(tmp_path / "in/calls.stm", "".join(rows))
    add(archive, path.parent)
    archive.remove("quokka")
    add(archive, path.parent)
    assert (
        [meeting.title for meeting in archive.meetings()],
        holding(archive.folder, "quokka"),
    ) == (["pears"], [])
    assert sorted(report.status for report in add(archive, path)) == ["added", "unchanged"]


def test_a_removed_meeting_stays_out_when_its_files_change(archive, tmp_path):
    folder, talk = tmp_path / "in", long_talk(1, 40)
    write(folder / "Interview.vtt", vtt(talk[:20]))
    write(folder / "Interview.txt", "00:00:20\tInes Moreau:\tHe asks for a zeppelin\n")
    write(folder / "Interview (1).vtt", vtt(talk_about("pears")))
    add(archive, folder)
    archive.remove(find(archive, "zeppelin")[0].meeting)
    write(folder / "Interview.vtt", vtt(talk).replace("\n", "\r\n"))
    write(
        folder / "Interview.txt",
        "00:00:20\tInes Moreau:\tHe asks for a zeppelin\n00:00:30\tKarl:\tTwo\n",
    )
    write_recording(folder / "Interview.ogg")
    write(folder / "renamed/copy.vtt", vtt(talk[:20]) + "\n")
    assert sorted(report.status for report in add(archive, folder)) == ["skipped"] * 4 + [
        "unchanged"
    ]
    write(folder / "Interview.vtt", vtt(talk_about("plums")))
    add(archive, folder)
    assert (len(archive), find(archive, "apricots")) == (2, [])


@pytest.mark.parametrize("is_zipped", [False, True])
def test_dropping_its_file_brings_a_meeting_back(archive, tmp_path, is_zipped):
    files = {"call.vtt": vtt(), "call.ogg": write_recording(tmp_path / "call.ogg").read_bytes()}
    if is_zipped:
        with zipfile.ZipFile(tmp_path / "call.zip", "w") as package:
            for name, content in files.items():
                package.writestr(name, content)
        files = {"call.zip": (tmp_path / "call.zip").read_bytes()}
    upload(archive, files)
    archive.remove("call")
    assert not list(archive.folder.glob("recordings/*"))
    upload(archive, files)
    assert archive.views.playable("call")


def test_removing_a_joined_meeting_takes_both_and_spares_what_was_moved_away(
    archive, orchard, tmp_path
):
    talk = [(a, b, who, f"quokka {text}") for a, b, who, text in long_talk(1, 40)]
    write(tmp_path / "in/Board.md", "Buy ladders.")
    add(archive, write(tmp_path / "in/Board.vtt", vtt(talk)))
    [other] = add(archive, write(tmp_path / "Copy 2020-01-01.vtt", vtt(talk[:8])))
    archive.add_bookmark(other.meeting, 5, "narwhal")
    archive.join("Board", other.meeting)
    archive.move(next(file.id for file in archive.files("Board") if file.kind == "notes"), orchard)
    archive.remove("Board")
    assert holding(archive.folder, "quokka") == holding(archive.folder, "narwhal") == []
    assert ([hit.meeting for hit in find(archive, "ladders")], archive.history()) == (
        [orchard.id],
        [],
    )


def test_no_archive_is_made_among_other_peoples_files(tmp_path):
    write(tmp_path / "empty/.DS_Store", "x")
    assert len(Archive(tmp_path / "empty")) == 0
    write(tmp_path / "Meetings/derived/data.csv", "mine")
    with pytest.raises(MeetscopeError, match="holds other files"):
        Archive(tmp_path / "Meetings")
    assert [path.name for path in (tmp_path / "Meetings").iterdir()] == ["derived"]


def test_an_archive_among_peoples_files_spares_them_and_never_imports_itself(archive, tmp_path):
    home = archive.folder
    upload(
        archive, {"call.vtt": vtt(), "call.ogg": write_recording(tmp_path / "a.ogg").read_bytes()}
    )
    [copy] = home.glob("recordings/*/*")
    names = [
        "derived/1/data.bin",
        "derived/meetscope-notes/a.bin",
        "incoming/x.lock",
        "incoming/x/a.bin",
        "models/mine.bin",
        "recordings/.DS_Store",
    ]
    own = [
        *(write(home / name, "mine") for name in names),
        write(copy.with_name("beside.bin"), "mine"),
    ]
    own.append(write(home / "recordings/2025 board/pears.vtt", vtt(talk_about("pears"))))
    archive.backup(home / "backup")
    reports = add(Archive(home), home)
    assert {report.file for report in reports} == {
        str(path) for path in own if path.name != ".DS_Store"
    }
    for meeting in archive.meetings():
        archive.remove(meeting)
    assert (copy.exists(), all(path.exists() for path in own)) == (False, True)


@pytest.mark.parametrize(
    "name",
    [
        "in/Board.md",
        "in/pears.vtt",
        "in/Board.ogg",
        "in/details.csv",
        "link.md",
        "in/more.zip",
        "archive/archive.sqlite",
        "archive/archive.sqlite-journal",
    ],
)
def test_an_export_overwrites_nothing_that_was_imported(archive, tmp_path, name):
    write(tmp_path / "in/Board.vtt", vtt())
    write(tmp_path / "in/pears.vtt", vtt(talk_about("pears")))
    write(tmp_path / "in/details.csv", "file,series\nBoard.vtt,Farm")
    (tmp_path / "link.md").hardlink_to(write(tmp_path / "in/Board.md", "My own notes."))
    write_recording(tmp_path / "in/Board.ogg")
    shutil.make_archive(
        tmp_path / "in/more",
        "zip",
        write(tmp_path / "z/plums.vtt", vtt(talk_about("plums"))).parent,
    )
    add(archive, tmp_path / "in")
    before = contents(tmp_path / "in")
    with pytest.raises(MeetscopeError, match="Choose another name"):
        archive.export("Board", "md", output=tmp_path / name)
    assert contents(tmp_path / "in") == before
    assert (
        archive.export("Board", output=write(tmp_path / "in/new.md", "old"))
        == (tmp_path / "in/new.md").read_bytes()
    )


def test_only_its_own_transcript_brings_a_meeting_back(archive, orchard, tmp_path):
    january, february = tmp_path / "in/2026-01-05 Board", tmp_path / "in/2026-02-05 Board"
    write(january / "agenda.md", "The standing agenda: ladders.")
    recording = write_recording(january / "audio_only.ogg")
    [report, *_] = add(archive, write(january / "transcript.vtt", vtt(talk_about("quokka"))))
    archive.remove(report.meeting)
    archive.add(recording, into=orchard, analyse=False)
    shutil.copy(
        january / "agenda.md", write(february / "transcript.vtt", vtt(talk_about("pears"))).parent
    )
    add(archive, tmp_path / "in")
    add(
        archive, january / "transcript.vtt", february / "transcript.vtt"
    )  # as a shell's * names them
    assert (find(archive, "quokka"), [hit.date[:7] for hit in find(archive, "ladders")]) == (
        [],
        ["2026-02"],
    )


def test_an_undone_join_keeps_nothing_of_a_removed_meeting(archive, tmp_path):
    talk = long_talk(1, 40)
    add(archive, write(tmp_path / "Board 2026-05-04.vtt", vtt(talk)))
    [copy] = add(archive, write(tmp_path / "Copy 2020-01-01.vtt", vtt(talk[:30])))
    archive.add_bookmark(copy.meeting, 5, "narwhal")
    archive.undo(archive.join("Board", copy.meeting))
    archive.remove(copy.meeting)
    assert holding(archive.folder, "narwhal") == []


def test_a_copy_that_another_meeting_has_linked_outlives_its_first(archive, orchard, tmp_path):
    sound = write_recording(tmp_path / "a.ogg").read_bytes()
    upload(
        archive,
        {
            "pears.vtt": vtt(talk_about("pears")),
            "pears.ogg": sound,
            "plums.vtt": vtt(talk_about("plums")),
        },
    )
    archive.edit(orchard, recording=archive.meeting("pears").recording)
    archive.remove("pears")
    archive.close()
    moved = Archive(archive.folder.rename(tmp_path / "moved"))
    moved.remove("plums")
    assert moved.views.playable(orchard).path.read_bytes() == sound


def test_an_export_spares_a_source_whose_folder_was_renamed(archive, orchard, tmp_path):
    (tmp_path / "calls").rename(tmp_path / "renamed")
    with pytest.raises(MeetscopeError, match="was imported"):
        archive.export(orchard, output=tmp_path / "renamed/Orchard 2026-03-02.vtt")
