"""Archives outlive releases. The stored ones are never made again, and their meetings are invented."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from meetscope import Archive, MeetscopeError
from meetscope.errors import BadFileError
from meetscope.language import encoder as encoding
from meetscope.meeting import readers
from meetscope.storage import upgrading
from tests.helpers import ORCHARD, add, find, holding, inside, said, talk_about, vtt, write

ARCHIVES = Path(__file__).parent / "archives"


@pytest.fixture
def old(tmp_path):
    """Every kind of edit, an uploaded recording, a direct message and two removed meetings."""
    return shutil.copytree(ARCHIVES / "format-1", tmp_path / "restored")


def assert_whole(archive):
    frost = archive.meeting("Frost")
    assert sorted(meeting.title for meeting in archive.meetings()) == ["Frost", "Pears", "kept"]
    assert (frost.date, frost.series, frost.url, frost.url_offset) == (
        "2026-03-03",
        "Farm",
        "https://example.org/a.mp4",
        30,
    )
    assert (frost.bots, frost.rooms, frost.trim, frost.shift) == (
        ("Notetaker",),
        ("Barn",),
        (3, 182),
        2,
    )
    assert said(archive, frost) == [
        (4, 8, "Ines", "The frost took half of the apricots."),
        (9, 13, "Lena Voss", "Then we need braziers."),
        (142, 147, "Karl", "I will order the irrigation pump on Monday."),
        (152, 155, "Notetaker", "Recording in progress, says the robot."),
        (156, 160, "Barn", "Hello from everyone in the barn."),
    ]
    assert [
        find(archive, word)[0].kind for word in ("braziers", "windmill", "tarpaulin", "cooperative")
    ] == ["talk", "chat", "notes", "bookmark"]
    assert find(archive, "zeppelin walrus narwhal quokka") == []
    assert (archive.glossary(), archive.chapters(frost)[0].title) == (
        [("SQL", "sequel")],
        "Heating",
    )
    assert Path(frost.recording) == next(archive.folder.glob("recordings/*/*.ogg"))
    assert [file.remark for file in archive.files(frost) if file.kind == "chat"] == [
        "1 direct message was left out"
    ]


def test_an_archive_of_format_1_opens_whole_at_another_path(old, tmp_path):
    mine = write(old / "derived/1/results.csv", "mine")
    write(old / "derived/1/cache.sqlite", "zeppelin")
    write(old / f"incoming/{'a' * 32}/x/call.vtt", "quokka")
    archive = Archive(old)
    assert_whole(archive)
    assert [holding(old, word) for word in ("zeppelin", "narwhal", "quokka")] == [[], [], []]
    assert mine.exists()

    write(tmp_path / "in/Gone.vtt", vtt(talk_about("quokka")))
    write(tmp_path / "in/plums.vtt", vtt(talk_about("plums")))
    add(archive, tmp_path / "in")
    assert (find(archive, "quokka"), sorted(archive.meeting("plums").speakers)) == (
        [],
        ["Ines Moreau", "Karl"],
    )
    for edit in archive.history():
        archive.undo(edit)
    assert said(archive, "Orchard")[1:4] == ORCHARD[1:]
    archive.remove("Orchard")
    assert not list(old.glob("recordings/*"))


def test_the_first_archive_of_format_1_opens_whole(tmp_path):
    write(tmp_path / "archive.sqlite", (ARCHIVES / "format-1.sqlite").read_bytes())
    archive = Archive(tmp_path)
    [meeting] = archive.meetings()
    assert (meeting.title, meeting.date, meeting.series, meeting.url) == (
        "Frost",
        "2026-03-02",
        "Farm",
        "https://example.org/a.mp4",
    )
    assert said(archive, meeting) == [
        (8, 12, "Karl", "Then we need braziers."),
        (71, 76, "Ines Moreau", "The quote for twelve heaters came in yesterday."),
    ]
    assert [
        find(archive, word)[0].kind for word in ("braziers", "windmill", "tarpaulin", "cooperative")
    ] == ["talk", "chat", "notes", "bookmark"]
    assert [file.kind for file in archive.files(meeting)].count("transcript") == 2
    assert (archive.glossary(), archive.chapters(meeting)[0].title) == (
        [("SQL", "sequel")],
        "Heating",
    )


@pytest.mark.parametrize(
    ("statement", "format_left"),
    [("INSERT INTO edits", 1), ("DROP TABLE old_meetings", 1), ("VACUUM", 2)],
)
def test_killed_in_the_middle_of_the_migration(old, statement, format_left):
    script = f"""
import os, signal, meetscope
from meetscope.storage.database import Database
run = Database.run
def run_or_die(self, sql, *parameters):
    if sql.strip().startswith({statement!r}):
        os.kill(os.getpid(), signal.SIGKILL)
    run(self, "PRAGMA cache_size = 1")  # so that the file itself is half changed
    return run(self, sql, *parameters)
Database.run = run_or_die
meetscope.Archive({str(old)!r}).search("frost", mode="keyword")
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with closing(sqlite3.connect(old / "archive.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (format_left,)
    assert_whole(Archive(old))
    assert holding(old, "zeppelin") == []


def test_a_newer_reader_reads_the_stored_bytes_again_and_edits_stay(
    archive, orchard, tmp_path, monkeypatch
):
    archive.correct(orchard, archive.read(orchard)[1], text="Braziers.")
    add(archive, write(tmp_path / "pears.vtt", vtt(talk_about("pears"))))
    shutil.rmtree(tmp_path / "calls")
    read = readers.read

    def newer(sources):
        if b"pears" in sources[0].data:
            raise BadFileError("it is a shopping list")
        return read(
            [type(sources[0])(sources[0].path, sources[0].data.replace(b"apricots", b"peaches"))]
        )

    monkeypatch.setattr(readers, "read", newer)
    assert find(Archive(archive.folder), "apricots")
    monkeypatch.setattr(upgrading, "READER_VERSION", upgrading.READER_VERSION + 1)
    reopened = Archive(archive.folder)
    assert [line[3] for line in said(reopened, orchard)[:2]] == [
        "The frost took half of the peaches.",
        "Braziers.",
    ]
    assert (len(find(reopened, "peaches")), find(reopened, "apricots")) == (1, [])
    assert said(reopened, "pears") == talk_about("pears")
    assert "shopping list" in reopened.files("pears")[0].remark


def test_another_encoder_encodes_again(archive, orchard, encoder, monkeypatch):
    archive.analyse()
    vectors, [entry] = inside(archive).search.caches.vectors, inside(archive).catalogue
    before, encode = vectors.of(entry), encoder.encode
    monkeypatch.setattr(encoding, "_MAX_TOKENS", 128)
    monkeypatch.setattr(encoder, "encode", lambda texts: -encode(texts))
    assert (vectors.of(entry), vectors.signs(), archive.unfinished()) == (None, {}, [orchard.id])
    archive.analyse()
    assert before.any()
    assert (vectors.of(entry) == -before).all()


def test_a_newer_archive_is_refused_untouched(archive, orchard):
    with closing(sqlite3.connect(archive.folder / "archive.sqlite")) as database:
        database.execute("PRAGMA user_version = 999")

    def contents():
        return {path: path.read_bytes() for path in archive.folder.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(MeetscopeError, match="newer Meetscope"):
        Archive(archive.folder)
    assert contents() == before


def test_a_trim_of_format_1_that_holds_no_whole_word_is_widened(old):
    with closing(sqlite3.connect(old / "archive.sqlite")) as database, database:
        database.execute(
            """UPDATE meetings SET edits = '{"trim": [69, 70]}' WHERE entry LIKE '%Pears%'"""
        )
    assert said(Archive(old), "Pears")[0][3].startswith("pears 2")


def test_a_reader_that_crashes_locks_nobody_out(old, monkeypatch):
    monkeypatch.setattr(readers, "read", lambda _: 1 / 0)
    assert len(Archive(old).read("Pears")) == 4
