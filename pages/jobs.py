"""Runs the queue's jobs, each in a process of its own, so that no page waits."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from meetscope import Archive

EVERYONE = ""
"""The visitor whose jobs the analyses are."""
_MOST_AT_ONCE = 4
_DIED = "It stopped unexpectedly, perhaps for lack of memory. What was finished is kept."


class Runner:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._queue = archive, archive.jobs
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._lock, self._is_stopping = threading.Lock(), False

    @property
    def running(self) -> bool:
        return bool(self._processes)

    def start_due(self) -> None:
        """Call this after each change to the queue, and at the start for what a restart interrupted."""
        with self._lock:
            # An edit's analysis does not wait behind hours of transcription.
            analyses = [job.id for job in self._queue.of(EVERYONE) if not job.ending]
            imports = [id_ for id_ in self._queue.due() if id_ not in analyses]
            for id_ in (*analyses, *imports[:_MOST_AT_ONCE]):
                if id_ not in self._processes and not self._is_stopping:
                    self._processes[id_] = self._start(id_)
                    threading.Thread(target=self._follow, args=[id_], daemon=True).start()

    def start_analysis(self) -> None:
        """One may be running and one waiting behind it, which will see every edit made until then."""
        earlier = self._queue.of(EVERYONE)
        for job in earlier:
            if job.ending:
                self._queue.dismiss(job.id)
        if sum(not job.ending for job in earlier) < 2:
            self._queue.add(EVERYONE, None)
        self.start_due()

    def stop_all(self) -> None:
        """The jobs stay due, and go on when the server is next started."""
        with self._lock:
            self._is_stopping = True
            for process in self._processes.values():
                process.terminate()

    def _start(self, id_: str) -> "subprocess.Popen[bytes]":
        command = [
            sys.executable,
            "-P",
            "-m",
            "meetscope.api.working",
            str(self._archive.folder),
            id_,
        ]
        quiet = subprocess.DEVNULL  # a traceback may quote the talk
        process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
        # Windows has no such call, and a server that is nicer already may not raise its jobs.
        with suppress(AttributeError, PermissionError):
            os.setpriority(os.PRIO_PROCESS, process.pid, 10)
        return process

    def _follow(self, id_: str) -> None:
        # A system that shuts down may reach the job before it reaches the server.
        has_died = self._processes[id_].wait() not in (0, -signal.SIGTERM, -signal.SIGINT)
        if has_died and not self._is_stopping:
            self._queue.folder(id_).end("failed", _DIED)
        self._queue.sweep()
        with self._lock:
            del self._processes[id_]
        self.start_due()
