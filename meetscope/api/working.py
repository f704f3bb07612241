"""Carries out one job of the app's queue, in a process of its own. Its arguments: archive, id."""

import os
import sys
import threading
import time
from contextlib import suppress

from meetscope.api.adding import Importing
from meetscope.api.archive import Archive
from meetscope.errors import MeetscopeError
from meetscope.importing.job_folder import JobFolder, Order, Standing
from meetscope.results import Progress


def carry_out(archive: Archive, job: JobFolder) -> None:
    # Another server's process may be at it, or one that has outlived its server.
    with job.lock:
        if not (job.is_due and (order := job.order)):
            return
        job.begin()
        try:
            _fulfil(archive, order, job)
        except (MeetscopeError, OSError) as error:
            job.end("failed", str(error))
        except Exception as error:
            # Its own message may quote the talk.
            job.end("failed", f"It went wrong ({type(error).__name__}).")
        else:
            job.end("done")


def _fulfil(archive: Archive, order: Order, job: JobFolder) -> None:
    show = _Forecast(job)
    how = Importing(
        language=order.language,
        speakers=order.speakers,
        saved_in=job.saved_parts,
        analyse=False,
        on_file=job.report,
        on_progress=show,
    )
    if order.is_upload:
        archive.add_upload(job.uploads, **how)
    elif order.path:
        archive.add(order.path, **how)
    # Before the analyses, or a restart during them would bring back a meeting removed meanwhile.
    if all(report.status != "failed" for report in job.reports):
        job.discard_talk()
    archive.analyse(show)


class _Forecast:
    """Writes each step down, with the time left at the pace of the later half of the steps."""

    def __init__(self, job: JobFolder) -> None:
        self._job, self._problems = job, list[str]()
        self._steps: list[tuple[float, Progress]] = []

    def __call__(self, step: Progress) -> None:
        if self._steps and self._steps[0][1].task != step.task:
            self._steps = []
        self._steps.append((now := time.monotonic(), step))
        then, earlier = self._steps[(len(self._steps) - 1) // 2]
        gained = step.done - earlier.done
        is_telling = gained > 0 and now - then > 2
        left = (now - then) / gained * (step.total - step.done) if is_telling else None
        self._problems += [step.problem] if step.problem else []
        # Windows refuses to replace a file that is being read, and the next step will do.
        with suppress(PermissionError):
            self._job.write("standing", Standing(step, left, self._problems))


def _stop_when_cancelled(job: JobFolder) -> None:
    """At once, even within a long sum: an archive is made to survive that."""
    while job.order and job.ending != "cancelled":
        time.sleep(0.2)
    os._exit(0)


if __name__ == "__main__":
    opened = Archive(sys.argv[1])
    own = opened.jobs.folder(sys.argv[2])
    threading.Thread(target=_stop_when_cancelled, args=[own], daemon=True).start()
    carry_out(opened, own)
