"""One job on disk: what was asked for, how far it is, and how it ended."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from meetscope.results import ImportedFile, JobEnding, Progress

T = TypeVar("T")


class Order(msgspec.Struct, frozen=True, kw_only=True):
    visitor: str
    title: str
    path: str | None = None
    """What to import. With neither this nor an upload, the job only analyses."""
    is_upload: bool = False
    language: str | None = None
    speakers: int | None = None


class Standing(msgspec.Struct):
    progress: Progress | None = None
    seconds_left: float | None = None
    problems: list[str] = []


class JobFolder:
    """Each file is replaced whole or added to, so anyone may read while the job runs."""

    def __init__(self, path: Path) -> None:
        self.path, self.uploads, self.saved_parts = path, path / "uploads", path / "parts"
        self.lock = FileLock(path / "lock")

    @property
    def order(self) -> Order | None:
        """None once the job has been dismissed."""
        return self._read("order", Order)

    @property
    def ending(self) -> JobEnding | None:
        return self._read("ending", JobEnding)  # type: ignore[arg-type]

    @property
    def is_due(self) -> bool:
        return self.order is not None and self.ending is None

    @property
    def last_change(self) -> float:
        with suppress(FileNotFoundError):
            return self.path.stat().st_mtime
        return 0.0

    @property
    def standing(self) -> Standing:
        return self._read("standing", Standing) or Standing()

    @property
    def reports(self) -> list[ImportedFile]:
        """What an earlier try brought in counts as brought in, and not as unchanged."""
        try:
            whole_lines = (self.path / "reports").read_bytes().rpartition(b"\n")[0]
            reports = msgspec.json.Decoder(ImportedFile).decode_lines(whole_lines)
        except (FileNotFoundError, msgspec.DecodeError):
            return []
        changed = {(r.file, r.meeting) for r in reports if r.status != "unchanged"}
        return [r for r in reports if r.status != "unchanged" or (r.file, r.meeting) not in changed]

    def begin(self) -> None:
        """What failed or was skipped before is about to be tried again."""
        gains = [report for report in self.reports if report.status in ("added", "updated")]
        self._replace("reports", msgspec.json.Encoder().encode_lines(gains))
        self.write("standing", Standing(Progress("Starting", 0, 0)))

    def report(self, report: ImportedFile) -> None:
        with (self.path / "reports").open("ab") as file:
            file.write(msgspec.json.encode(report) + b"\n")

    def end(self, ending: JobEnding, problem: str = "") -> None:
        if self.is_due:
            problems = [*self.standing.problems, problem] if problem else self.standing.problems
            self.write("standing", Standing(problems=problems))
            self.write("ending", ending)

    def discard_talk(self) -> None:
        for folder in (self.uploads, self.saved_parts):
            shutil.rmtree(folder, ignore_errors=True)

    def write(self, name: str, value: object) -> None:
        self._replace(name, msgspec.json.encode(value))

    def _replace(self, name: str, data: bytes) -> None:
        (draft := self.path / uuid.uuid4().hex).write_bytes(data)
        draft.replace(self.path / name)

    def _read(self, name: str, kind: type[T]) -> T | None:
        with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return msgspec.json.decode((self.path / name).read_bytes(), type=kind)
        return None
