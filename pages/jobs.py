"""Imports and analyses run as the ordinary commands, in processes of their own, so that no page waits."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from meetscope.results import ImportedFile, Progress


@dataclass
class Job:
    process: "subprocess.Popen[str]"
    reports: list[ImportedFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    progress: Progress = field(default=Progress("Starting", 0, 0))
    task_began: float = field(default_factory=time.monotonic)
    is_running: bool = True

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self.task_began
        done, total = self.progress.done, self.progress.total
        return elapsed / done * (total - done) if done and elapsed > 3 else None

    def follow(self, when_done: Callable[[], object]) -> None:
        last_message = ""
        for line in self.process.stdout or ():
            if not line.startswith('{"'):
                last_message = line.strip() or last_message
            elif "file" in (event := json.loads(line)):
                self.reports.append(ImportedFile(**event))
            elif "problem" in event:
                self.problems.append(event["problem"])
            else:
                if event["task"] != self.progress.task:
                    self.task_began = time.monotonic()
                self.progress = Progress(**event)
        if self.process.wait() > 0 and last_message:
            self.problems.append(last_message)
        when_done()
        self.is_running = False


class Jobs:
    def __init__(self, archive_folder: Path) -> None:
        self._folder = archive_folder
        self.imports: list[Job] = []
        self.analyses: list[Job] = []

    @property
    def running(self) -> list[Job]:
        return [job for job in (*self.imports, *self.analyses) if job.is_running]

    def start_import(
        self, path: Path, *options: str, when_done: Callable[[], object] = lambda: None
    ) -> None:
        self.imports = [
            *(job for job in self.imports if job.is_running),
            self._start(["import", *options, str(path.absolute())], when_done),
        ]

    def start_analysis(self) -> None:
        """One may be running and one waiting behind it, which will see every edit made until then."""
        running = [job for job in self.analyses if job.is_running]
        if len(running) < 2:
            self.analyses = [*running, self._start(["analyse"], lambda: None)]

    def stop_all(self) -> None:
        for job in self.running:
            job.process.terminate()

    def _start(self, arguments: list[str], when_done: Callable[[], object]) -> Job:
        process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "meetscope",
                *arguments,
                "--json",
                "--archive",
                self._folder,
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, process.pid, 10)
        job = Job(process)
        threading.Thread(target=job.follow, args=[when_done], daemon=True).start()
        return job
