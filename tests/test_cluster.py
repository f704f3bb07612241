"""Imports on a real Dask cluster: a scheduler and two worker processes on loopback, with TLS."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

import numpy as np
import pytest

from benchmarks.local_cluster import LocalCluster
from meetscope import Archive, MeetscopeError
from meetscope.speech import parts
from tests.helpers import COMMAND, add, inside, require, said, vtt, wait_until, write
from tests.test_speech import RATE, SOUND, write_sound


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    require(find_spec("distributed") and find_spec("faster_whisper"), "needs the cluster extra")
    with LocalCluster(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster


@pytest.fixture
def cluster(running, monkeypatch):
    import dask

    for name, value in running.settings.items():
        monkeypatch.setenv(name, value)
    dask.config.refresh()
    return running


def contents(archive):
    archive.analyse()
    vectors = inside(archive).search.caches.vectors
    return {
        meeting.title: (said(archive, meeting), vectors.of(entry).tolist())
        for meeting, entry in (
            (m, inside(archive).catalogue.find(m.id)) for m in archive.meetings()
        )
    }


def recordings(folder):
    write_sound(folder / "first.flac", SOUND[: 21 * RATE])
    write_sound(folder / "second.flac", SOUND[21 * RATE : 30 * RATE])
    return folder


def test_work_in_flight_is_bounded_and_errors_come_back_without_their_words(cluster):
    from meetscope.cluster import connected

    with connected(cluster.address, print) as workers:
        begun, most = [], 0
        for _ in range(12):
            begun.append(workers.start(partial(time.sleep, 0.1), lambda _: "back"))
            most = max(most, sum(not future.done() for future in begun))
        assert most == 2 * cluster.alive()
        assert [future.result() for future in begun] == ["back"] * 12
        assert workers.run(os.getpid) != os.getpid()
        with pytest.raises(MeetscopeError, match=r"^it went wrong on a worker \(ValueError\)$"):
            workers.run(partial(int, "a secret"))
    assert "a secret" not in (cluster.folder / "log").read_text()


def test_the_result_is_a_local_imports_though_a_worker_is_killed(
    cluster, encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(parts, "PART_SECONDS", 10)
    folder = recordings(tmp_path / "in")
    write(folder / "typed.vtt", vtt())
    add(local := Archive(tmp_path / "local"), folder)
    expected = contents(local)

    monkeypatch.setattr("meetscope.speech.listening.local_activity", None)
    spread = Archive(tmp_path / "spread")
    with ThreadPoolExecutor(1) as aside:
        importing = aside.submit(spread.add, folder, scheduler=cluster.address, analyse=False)
        cluster.processes[wait_until(cluster.busy)[0]].kill()
        importing.result()
    assert cluster.alive() == 1
    assert not inside(spread).search.caches.vectors.lacking(inside(spread).catalogue)
    assert len(expected) == 3
    assert contents(spread) == expected
    assert not list(spread.folder.glob("derived/meetscope-unfinished/*"))

    wait_until(lambda: not cluster.tasks())
    kept = b"".join(path.read_bytes() for path in cluster.folder.rglob("*") if path.is_file())
    assert len(kept) < 100_000
    assert b"clipboard" not in kept and b"cargo" not in kept


def test_a_killed_client_goes_on_from_its_saved_parts(cluster, archive, tmp_path):
    silence = np.zeros(250 * RATE, np.float32)
    path = write_sound(
        tmp_path / "call.flac", np.r_[SOUND[: 8 * RATE], silence, SOUND[21 * RATE : 30 * RATE]]
    )
    arguments = ["import", path, "--scheduler", cluster.address]
    client = subprocess.Popen([*COMMAND, *arguments, "--archive", archive.folder])
    [saved] = wait_until(lambda: list(archive.folder.glob("derived/*-unfinished/*/*/mix-0")))
    client.kill()
    client.wait()
    assert not len(archive)
    # A word that can only come from the saved part.
    saved.write_bytes(saved.read_bytes().replace(b"morning", b"evening"))
    archive.add(path, scheduler=cluster.address, analyse=False)
    text = " ".join(line[3] for line in said(archive, archive.meetings()[0]))
    assert "evening" in text and "clipboard" in text


def test_without_a_certificate_there_is_a_message(running, archive, tmp_path):
    import dask

    dask.config.refresh()
    with pytest.raises(MeetscopeError, match="Are the certificates right"):
        archive.add(write(tmp_path / "a.vtt", vtt()), scheduler=running.address)
