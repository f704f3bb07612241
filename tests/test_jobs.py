"""The app's queue, with real processes but no browser."""

import os
import time
import zipfile

import pytest

from meetscope import Archive
from meetscope.api.working import carry_out
from meetscope.pages.jobs import Runner
from tests.helpers import add, inside, require, talk_about, vtt, wait_until, write
from tests.test_speech import RATE, SOUND, write_sound


@pytest.fixture
def runner(archive, encoder):
    yield (own := Runner(archive))
    own.stop_all()


def upload(subject):
    return [(f"{subject}.vtt", vtt(talk_about(subject)).encode())]


def ended(runner, archive, visitor):
    runner.start_due()
    wait_until(lambda: not runner.running)
    return archive.jobs.of(visitor)


def test_an_upload_outlasts_its_server_and_only_its_visitor_sees_it(archive, runner):
    archive.jobs.add("ann", upload("pears"))
    with inside_the_analysis_lock(archive):
        runner.start_due()
        wait_until(lambda: archive.jobs.of("ann")[0].reports)
        runner.stop_all()
        wait_until(lambda: not runner.running)
    restarted = Archive(archive.folder)
    assert [job.ending for job in restarted.jobs.of("ann")] == [None]
    [job] = ended(Runner(restarted), restarted, "ann")
    assert (job.ending, [r.status for r in job.reports], job.can_retry) == (
        "done",
        ["added"],
        False,
    )
    assert (len(archive), archive.unfinished(), archive.jobs.of("bob")) == (1, [], [])
    assert not list(archive.folder.rglob("pears.vtt"))

    archive.remove("pears")
    assert not list(archive.folder.glob("derived/meetscope-jobs/*"))


def test_a_job_that_is_cancelled_or_dies_can_be_tried_again(archive, runner, tmp_path):
    archive.jobs.add("ann", write(tmp_path / "in/call.vtt", vtt()).parent)
    [id_] = archive.jobs.due()
    with inside_the_analysis_lock(archive):
        for stop, ending in (
            (lambda: archive.jobs.cancel(id_), "cancelled"),
            (lambda: runner._processes[id_].kill(), "failed"),
        ):
            runner.start_due()
            wait_until(lambda: archive.jobs.of("ann")[0].progress)
            stop()
            [job] = ended(runner, archive, "ann")
            assert (job.ending, job.can_retry) == (ending, True)
            archive.jobs.retry(id_)
    assert "unexpectedly" in job.problems[0]
    [job] = archive.jobs.of("ann")
    assert (job.ending, job.problems, archive.jobs.due()) == (None, [], [id_])


def test_a_removal_takes_the_copies_that_were_kept_for_another_try(archive, tmp_path):
    archive.jobs.add("ann", upload("pears"))
    archive.jobs.add("bob", upload("plums"))
    archive.jobs.cancel(archive.jobs.due()[0])
    add(archive, write(tmp_path / "pears.vtt", vtt(talk_about("pears"))))
    archive.remove("pears")
    assert [path.name for path in archive.folder.rglob("*.vtt")] == ["plums.vtt"]
    assert not archive.jobs.of("ann")[0].can_retry


def test_a_week_after_its_end_a_job_goes(archive):
    for subject in ("pears", "plums"):
        archive.jobs.add("ann", upload(subject))
    ended, waiting = archive.jobs.due()
    archive.jobs.cancel(ended)
    for days, left in ((6, [waiting, ended]), (8, [waiting])):
        for id_ in (ended, waiting):
            os.utime(archive.jobs.folder(id_).path, (time.time() - days * 86_400,) * 2)
        archive.jobs.sweep()
        assert [job.id for job in archive.jobs.of("ann")] == left


def test_a_restart_brings_no_removed_meeting_back(archive, encoder, monkeypatch):
    archive.jobs.add("ann", upload("pears"))
    job = archive.jobs.folder(archive.jobs.due()[0])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Archive, "analyse", interrupt)
        carry_out(archive, job)
    archive.remove("pears")
    assert not list(archive.folder.rglob("*.vtt"))
    carry_out(archive, job)
    assert (job.ending, len(archive)) == ("done", 0)


def test_a_job_says_that_it_waits_and_once_cancelled_leaves_nothing_unpacked(
    archive, runner, tmp_path
):
    require(archive.can_transcribe(), "needs the speech extra")
    with zipfile.ZipFile(tmp_path / "calls.zip", "w") as packed:
        packed.write(write_sound(tmp_path / "call.flac", SOUND[: 2 * RATE]), "call.flac")
    archive.jobs.add("ann", tmp_path / "calls.zip")
    job = archive.jobs.folder(id_ := archive.jobs.due()[0])
    with inside(archive).folder.lock("speech"):
        runner.start_due()
        wait_until(lambda: (step := job.standing.progress) and step.task.startswith("Waiting"))
        assert list(archive.folder.rglob("call.flac"))
        archive.jobs.cancel(id_)
        ended(runner, archive, "ann")
    assert not list(archive.folder.rglob("call.flac"))


def test_saved_parts_go_with_their_job_or_else_after_a_week(archive, tmp_path, monkeypatch):
    def hear_a_part_and_stop(_, tracks, saved, on_heard):
        write(saved / "settings/mix-0", "talk")
        interrupt()

    def parts():
        return len(list(archive.folder.rglob("mix-0")))

    require(archive.can_transcribe(), "needs the speech extra")
    monkeypatch.setattr("meetscope.speech.pipeline.Transcriber.transcribe", hear_a_part_and_stop)
    archive.jobs.add("ann", path := write_sound(tmp_path / "call.flac", SOUND[: 2 * RATE]))
    [id_] = archive.jobs.due()
    with pytest.raises(KeyboardInterrupt):
        carry_out(archive, archive.jobs.folder(id_))
    assert parts() == 1
    archive.jobs.dismiss(id_)
    assert parts() == 0

    with pytest.raises(KeyboardInterrupt):
        archive.add(path)
    for days, left in ((6, 1), (8, 0)):
        for saved in archive.folder.glob("derived/meetscope-unfinished/**/"):
            os.utime(saved, (time.time() - days * 86_400,) * 2)
        add(archive, write(tmp_path / "other/typed.vtt", vtt()))
        assert parts() == left


def interrupt(*_):
    raise KeyboardInterrupt


def inside_the_analysis_lock(archive):
    """So that a job cannot end."""
    return inside(archive).folder.lock("analysis")
