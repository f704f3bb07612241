"""The app's queue, with real processes but no browser."""

import os
import time

import pytest

from meetscope import Archive
from meetscope.pages.jobs import Runner
from tests.helpers import add, inside, talk_about, vtt, wait_until, write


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


def inside_the_analysis_lock(archive):
    """So that a job cannot end."""
    return inside(archive).folder.lock("analysis")
