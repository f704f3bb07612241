"""How far an import is through all of its sound."""

from pathlib import Path

from meetscope.results import OnProgress, Progress


class Tally:
    def __init__(self, task: str, on_progress: OnProgress) -> None:
        self._task, self._on_progress = task, on_progress
        self._lengths: dict[Path, float] = {}
        self._heard: dict[Path, list[float]] = {}
        self._problem, self._shown = "", Progress(task, 0, 0)
        self._told = {""}

    def expect(self, recording: Path, seconds: float) -> None:
        self._lengths[recording] = seconds
        self._heard.setdefault(recording, [])

    def count(self, recording: Path, seconds: float, problem: str = "") -> None:
        self._heard[recording].append(seconds)
        self._problem = problem or self._problem

    def finish(self, recording: Path) -> None:
        self.count(recording, self._lengths[recording])

    def show_instead(self, task: str) -> None:
        self._shown = Progress(task, 0, 0)
        self._on_progress(self._shown)

    def show(self) -> None:
        done = sum(min(sum(self._heard[one]), length) for one, length in self._lengths.items())
        problem = "" if self._problem in self._told else self._problem
        step = Progress(self._task, round(done), round(sum(self._lengths.values())), problem)
        if step != self._shown:
            self._on_progress(step)
        self._shown = step
        self._told.add(problem)
