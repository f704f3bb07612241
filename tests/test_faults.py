"""Kills, full disks, damage and other versions. Real processes, where that is the point."""

import os
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from meetscope.errors import MeetscopeError
from meetscope.indexing.archive import Archive
from tests.helpers import COMMAND, add, find, lines_of, run, vtt, wait_until, write

MEETINGS = 30


@pytest.fixture
def folder(tmp_path):
    for n in range(MEETINGS):
        write(
            tmp_path / f"in/call {n}.vtt",
            vtt(
                [
                    (6 * k, 6 * k + 5, f"P{k % 3}", f"Item marker{n} number {k * n}.")
                    for k in range(60)
                ]
            ),
        )
    return tmp_path / "in"


def start_import(folder, archive, *options):
    return subprocess.Popen(
        [*COMMAND, "import", folder, "--json", "--archive", archive, *options],
        stdout=subprocess.PIPE,
        text=True,
    )


def assert_whole(folder, count=None):
    archive = Archive(folder)
    assert count is None or len(archive.catalogue) == count
    for entry in archive.catalogue:
        assert len(archive.meeting(entry).texts) == 60
        assert [
            hit.entry.id
            for hit in find(archive, entry.title.replace("call ", "marker"), by_meeting=True)
        ] == [entry.id]


def test_killed_at_any_point_the_archive_is_whole_and_importing_again_finishes(folder, tmp_path):
    archive = tmp_path / "archive"
    for events, delay in (
        (1, 0),
        (20, 0.002),
        (2 * MEETINGS, 0.03),
        (2 * MEETINGS, 0.1),
        (2 * MEETINGS + 3, 0),
    ):
        with start_import(folder, archive) as process:
            for _ in range(events):
                process.stdout.readline()
            time.sleep(delay)
            process.kill()
        assert_whole(shutil.copytree(archive, tmp_path / f"as left {events} {delay}"))
    run("import", folder, archive=archive)
    assert_whole(archive, MEETINGS)
    assert Archive(archive).unfinished() == 0
    assert not list((archive / "incoming").iterdir())


@pytest.mark.parametrize("kilobytes", [100, 400])
def test_a_full_disk_loses_nothing(folder, tmp_path, kilobytes):
    resource = pytest.importorskip("resource")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)

    result = run(
        "import",
        folder,
        archive=tmp_path / "archive",
        check=False,
        preexec_fn=limit_file_size,
        restore_signals=False,
    )
    assert result.returncode == 1
    assert "The archive is intact" in result.stderr
    assert_whole(tmp_path / "archive")
    run("import", folder, archive=tmp_path / "archive")
    assert_whole(tmp_path / "archive", MEETINGS)


def test_two_imports_at_once_while_a_reader_searches(folder, archive):
    processes = [start_import(folder, archive.folder) for _ in range(2)]
    while any(process.poll() is None for process in processes):
        assert len(find(archive, "marker7", by_meeting=True)) <= 1
    assert [(process.returncode, bool(process.communicate())) for process in processes] == [
        (0, True)
    ] * 2
    assert find(archive, "marker29")
    assert_whole(archive.folder, MEETINGS)


def test_watching_imports_what_appears(tmp_path, archive):
    (tmp_path / "in").mkdir()
    with start_import(tmp_path / "in", archive.folder, "--watch") as process:
        try:
            write(tmp_path / "in/call.vtt", vtt())
            assert wait_until(lambda: find(archive, "apricots"))
        finally:
            process.kill()


def overwrite(paths, content):
    for path in filter(Path.is_file, list(paths)):
        path.unlink()
        path.write_bytes(content)


DAMAGE = {
    "all deleted": shutil.rmtree,
    "index deleted": lambda derived: shutil.rmtree(next(derived.glob("*/index"))),
    "cache deleted": lambda derived: next(derived.glob("*/cache.sqlite")).unlink(),
    "postings deleted": lambda derived: [path.unlink() for path in derived.rglob("*.idx")],
    "terms emptied": lambda derived: overwrite(derived.rglob("*.term"), b""),
    "index garbled": lambda derived: overwrite(derived.glob("*/index/*"), os.urandom(300)),
    "all garbled": lambda derived: overwrite(derived.rglob("*"), os.urandom(5000)),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("is_reopened", [True, False])
def test_derived_data_is_rebuilt(archive, orchard, damage, is_reopened):
    assert find(archive, "apricots")
    DAMAGE[damage](archive.folder / "derived")
    archive = Archive(archive.folder) if is_reopened else archive
    assert [hit.start for hit in find(archive, "irrigation")] == [140]
    assert archive.hot_spots(orchard).starts


def test_a_newer_archive_is_refused_untouched(archive, orchard):
    with sqlite3.connect(archive.folder / "archive.sqlite") as database:
        database.execute("PRAGMA user_version = 999")

    def contents():
        return {path: path.read_bytes() for path in archive.folder.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(MeetscopeError, match="newer Meetscope"):
        Archive(archive.folder)
    assert contents() == before


def test_an_archive_of_format_1_opens_whole(tmp_path):
    """The fixture is never regenerated. Its meeting is invented."""
    write(
        tmp_path / "archive.sqlite",
        (Path(__file__).parent / "archives" / "format-1.sqlite").read_bytes(),
    )
    archive = Archive(tmp_path)
    [entry] = archive.catalogue
    assert (entry.title, entry.date, entry.series, entry.url) == (
        "Frost",
        "2026-03-02",
        "Farm",
        "https://example.org/a.mp4",
    )
    assert lines_of(archive.meeting(entry)) == [
        (8, 12, "Karl", "Then we need braziers."),
        (71, 76, "Ines Moreau", "The quote for twelve heaters came in yesterday."),
    ]
    assert [
        find(archive, word)[0].kind for word in ("braziers", "windmill", "tarpaulin", "cooperative")
    ] == ["talk", "chat", "notes", "bookmark"]
    assert (len(archive.store.versions(entry.number)), archive.glossary) == (2, [("SQL", "sequel")])
    assert archive.recap(entry).chapters[0].title == "Heating"


def test_twelve_hours_of_three_hundred_people(archive, tmp_path):
    lines = [
        (10 * n, 10 * n + 8, f"Person {n * 7 % 300}", f"Point {n} about the harvest.")
        for n in range(4320)
    ]
    add(archive, write(tmp_path / "long.vtt", vtt(lines)))
    [entry] = archive.catalogue
    assert len(entry.speakers) == 300
    assert find(archive, '"point 4319"')[0].start == 43_190
    assert len(archive.hot_spots(entry).starts) == 2877
