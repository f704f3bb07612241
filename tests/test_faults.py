"""Kills, full disks, damage and other versions. Real processes, where that is the point."""

import errno
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from meetscope import Archive
from meetscope.errors import MeetscopeError
from meetscope.indexing.parts import Parts
from tests.helpers import (
    COMMAND,
    add,
    find,
    holding,
    hot_spots_of,
    record_of,
    require,
    run,
    talk_about,
    upload,
    vtt,
    wait_until,
    write,
    write_recording,
)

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
    assert count is None or len(archive.meetings()) == count
    for entry in archive.meetings():
        assert len(record_of(archive, entry).texts) == 60
        assert [
            hit.meeting
            for hit in find(archive, entry.title.replace("call ", "marker"), by="meeting")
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
    assert Archive(archive).unfinished() == []
    assert not list(archive.glob("derived/*scratch/*"))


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
        assert len(find(archive, "marker7", by="meeting")) <= 1
    events = [json.loads(line) for process in processes for line in process.stdout]
    assert [process.returncode for process in processes] == [0, 0]
    assert sorted(event["status"] for event in events if "file" in event) == [
        *["added"] * MEETINGS,
        *["unchanged"] * MEETINGS,
    ]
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
    "wordings garbled": lambda derived: overwrite(
        derived.glob("*/wordings.sqlite"), os.urandom(5000)
    ),
    "all garbled": lambda derived: overwrite(derived.rglob("*"), os.urandom(5000)),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("is_reopened", [True, False])
def test_derived_data_is_rebuilt(archive, orchard, damage, is_reopened, monkeypatch):
    assert find(archive, "apricots")
    DAMAGE[damage](archive.folder / "derived")

    def unlink_as_on_windows(path, missing_ok=False, unlink=Path.unlink):
        if str(path) in map(os.path.realpath, Path("/proc/self/fd").glob("*")):
            raise PermissionError(f"{path} is in use")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", unlink_as_on_windows)
    archive = Archive(archive.folder) if is_reopened else archive
    assert [hit.start for hit in find(archive, "irrigation")] == [140]
    assert archive.chapters(orchard)


@pytest.mark.parametrize("damage", ["emptied", "page zeroed", "cut short", "garbled", "deleted"])
def test_a_damaged_store_gets_a_plain_message_and_is_never_replaced(archive, orchard, damage):
    archive.close()
    path = archive.folder / "archive.sqlite"
    whole = path.read_bytes()
    damaged = {
        "emptied": b"",
        "page zeroed": whole[:4096] + bytes(4096) + whole[8192:],
        "cut short": whole[:5000],
        "garbled": b"x" * 9000,
    }.get(damage)
    path.unlink() if damaged is None else path.write_bytes(damaged)
    with pytest.raises(MeetscopeError, match="from a backup"):
        Archive(archive.folder).meetings()
    assert (path.read_bytes() if path.exists() else None) == damaged


def test_a_backup_made_during_an_import_restores_at_another_path(folder, archive, tmp_path):
    sound = write_recording(tmp_path / "a.ogg").read_bytes()
    upload(archive, {"Orchard.vtt": vtt(), "Orchard.ogg": sound})
    archive.edit("Orchard", title="Frost")
    with start_import(folder, archive.folder) as process:
        process.stdout.readline()
        run("backup", tmp_path / "backup", archive=archive.folder)
        process.kill()
    assert "already there" in run("backup", folder, archive=archive.folder, check=False).stderr
    shutil.rmtree(archive.folder)
    restored = Archive((tmp_path / "backup").rename(tmp_path / "restored"))
    assert restored.views.playable("Frost").path.read_bytes() == sound
    restored.remove("Frost")
    assert len(restored) > 0
    assert_whole(restored.folder)


@pytest.mark.parametrize("state", ["current", "no caches", "format 1"])
def test_a_read_only_archive_is_searched_and_exported(archive, orchard, state):
    archive.close()
    if state != "current":
        shutil.rmtree(archive.folder / "derived")
    if state == "format 1":
        shutil.copy(Path(__file__).parent / "archives/format-1/archive.sqlite", archive.folder)
    mount = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    mounted = ["unshare", "--mount", "--map-root-user", "sh", "-c", mount, archive.folder]
    can_mount = shutil.which("unshare") and subprocess.run([*mounted, "true"]).returncode == 0
    require(can_mount, "needs Linux's mount namespaces")

    def read_only(*arguments):
        command = [*mounted, *COMMAND, *arguments, "--archive", archive.folder]
        return subprocess.run(command, capture_output=True, text=True)

    [hit] = json.loads(read_only("search", "irrigation", "--json", "--mode", "keyword").stdout)
    assert "apricots" in read_only("export", hit["meeting"]).stdout
    assert "The archive is intact" in read_only("edit", hit["meeting"], "--title", "New").stderr


def test_on_a_full_disk_search_follows_a_removal_that_could_not_finish(
    archive, orchard, tmp_path, monkeypatch
):
    add(archive, write(tmp_path / "pears.vtt", vtt(talk_about("pears"))))

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(Parts, "rewrite", no_room)
        with pytest.raises(OSError, match="No space"):
            archive.remove("pears")
        assert (len(find(archive, "apricots")), find(archive, "pears")) == (1, [])
    assert (len(find(archive, "apricots")), holding(archive.folder, "pears")) == (1, [])


def test_twelve_hours_of_three_hundred_people(archive, tmp_path):
    lines = [
        (10 * n, 10 * n + 8, f"Person {n * 7 % 300}", f"Point {n} about the harvest.")
        for n in range(4320)
    ]
    add(archive, write(tmp_path / "long.vtt", vtt(lines)))
    [entry] = archive.meetings()
    assert len(entry.speakers) == 300
    assert find(archive, '"point 4319"')[0].start == 43_190
    assert len(hot_spots_of(archive, entry).starts) == 2877
