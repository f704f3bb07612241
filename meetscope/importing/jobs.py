"""The queue of work that the app has been asked for. It lies on disk, and so outlasts the server.

A job stays in the queue until its `ending` is written. So whatever stops the process that carries it
out, it is simply carried out again, and an import goes on from where it was.
"""

import shutil
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from meetscope.importing.discovery import save_drop
from meetscope.importing.job_folder import JobFolder, Order, Standing
from meetscope.results import Job
from meetscope.storage.folder import KEPT_FOR, ArchiveFolder


class JobQueue:
    def __init__(self, archive: ArchiveFolder, has_meeting: Callable[[str], bool]) -> None:
        self._archive, self._home, self._has_meeting = archive, archive.derived("jobs"), has_meeting

    def add(
        self,
        visitor: str,
        source: Path | Sequence[tuple[str, bytes | memoryview]] | None,
        *,
        language: str | None = None,
        speakers: int | None = None,
    ) -> None:
        """Import a path, or names with their contents. With neither, finish the analyses."""
        order = Order(visitor=visitor, title="Catching up", language=language, speakers=speakers)
        with self._archive.scratch() as scratch:
            (job := JobFolder(scratch / "job")).path.mkdir()
            if isinstance(source, Path):
                order = msgspec.structs.replace(order, title=str(source), path=str(source))
            elif source:
                save_drop(source, job.uploads)
                title = source[0][0] + (f" and {len(source) - 1} more" if source[1:] else "")
                order = msgspec.structs.replace(order, title=title, is_upload=True)
            job.write("order", order)
            self._home.mkdir(exist_ok=True)
            job.path.rename(self._home / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}")

    def of(self, visitor: str) -> list[Job]:
        """The latest first."""
        return [
            _described(job, order)
            for job in self._all()[::-1]
            if (order := job.order) and order.visitor == visitor
        ]

    def due(self) -> list[str]:
        """Everyone's that are running or waiting, the oldest first."""
        return [job.path.name for job in self._all() if job.is_due]

    def folder(self, id_: str) -> JobFolder:
        return JobFolder(self._home / id_)

    def cancel(self, id_: str) -> None:
        self.folder(id_).end("cancelled")

    def retry(self, id_: str) -> None:
        if (job := self.folder(id_)).ending:
            job.write("standing", Standing())
            (job.path / "ending").unlink(missing_ok=True)

    def dismiss(self, id_: str) -> None:
        (self._home / id_ / "order").unlink(missing_ok=True)
        shutil.rmtree(self._home / id_, ignore_errors=True)

    def sweep(self, *, with_talk: bool = False) -> None:
        """Of the jobs that have ended, the old ones go, and those that tell of a removed meeting."""
        for job in self._all():
            if job.is_due:
                continue
            is_old = time.time() - job.last_change > KEPT_FOR
            meetings = {report.meeting for report in job.reports if report.meeting}
            if is_old or not job.order or not all(map(self._has_meeting, meetings)):
                self.dismiss(job.path.name)
            elif with_talk:
                job.discard_talk()
        # A cancelled job stops at once, and leaves what it had unpacked.
        self._archive.sweep_scratch()

    def _all(self) -> list[JobFolder]:
        return [JobFolder(path) for path in sorted(self._home.glob("[0-9]*-*"))]


def _described(job: JobFolder, order: Order) -> Job:
    ending, standing, reports = job.ending, job.standing, job.reports
    is_whole = ending == "done" and all(report.status != "failed" for report in reports)
    return Job(
        id=job.path.name,
        title=order.title,
        ending=ending,
        progress=standing.progress,
        seconds_left=standing.seconds_left,
        reports=reports,
        problems=standing.problems,
        can_retry=bool(ending) and not is_whole and (job.uploads.exists() or not order.is_upload),
    )
