"""From the paths that someone named, or the files that they dropped, to the files to read."""

import os
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath

from meetscope.importing.naming import Naming, name_file
from meetscope.storage.files import Place
from meetscope.storage.folder import STORE, has_own_name, is_visible
from meetscope.storage.store import Store

# Signs that it refuses, a last dot or space that it drops, and the end of a device's name.
_NOT_ON_WINDOWS = re.compile(
    r'[\x00-\x1f:*?"<>|]|[. ]$|(?:(?<=^(?:CON|PRN|AUX|NUL))|(?<=^(?:COM|LPT)\d))(?=\.|$)',
    re.IGNORECASE,
)
_GROUP = re.compile(r"upload [\da-f]+")
"""A folder that only keeps files apart, and says nothing about them."""
_LONGEST_NAME = 200
"""Bytes. File systems take 255."""


@dataclass(frozen=True)
class Found:
    path: Path
    """Where its bytes are."""
    shown: PurePath
    """Where the user sees it: inside `calls.zip`, not in a scratch folder."""
    _: KW_ONLY
    depth: int = 0
    was_named: bool = False
    is_asked_for: bool = False
    """It was named or dropped on its own, and so brings back a meeting that was removed."""
    is_temporary: bool = False
    is_bystander: bool = False
    """It only lies beside a file that was named, and is of interest if it belongs to that one."""

    @cached_property
    def naming(self) -> Naming:
        folders = (folder.removesuffix(".zip") for folder in self.as_seen.parts[:-1])
        return name_file(PurePath(*folders, self.shown.name), self.depth)

    @cached_property
    def place(self) -> Place:
        return Place(self.folder, self.name, self.naming.key, self.naming.key_date)

    @property
    def group(self) -> Place:
        """What it shares with the files that its name puts with it."""
        return replace(self.place, name="")

    @property
    def as_seen(self) -> PurePath:
        return PurePath(*(part for part in self.shown.parts if not _GROUP.fullmatch(part)))

    @property
    def folder(self) -> str:
        return printable(self.shown.parent)

    @property
    def name(self) -> str:
        return printable(self.shown.name)


class Walker:
    """Passes over what archives keep for themselves, since one may lie among people's files."""

    def __init__(self, store: Store) -> None:
        self._archive, self._made = store.folder.path, set(store.recordings.made())

    def walk(self, root: Path) -> Iterator[Path]:
        """Every visible file under a folder, in a fixed order."""
        for parent, folders, files in os.walk(root):
            is_another = STORE in files and Path(parent) != self._archive
            if is_another and _is_only_an_archive(Path(parent), [*folders, *files]):
                folders.clear()
                continue
            folders[:] = sorted(name for name in folders if self._is_the_users(Path(parent, name)))
            paths = (Path(parent, name) for name in sorted(files))
            yield from (path for path in paths if self._is_the_users(path) and os.path.isfile(path))  # noqa: PTH113

    def files_under(self, root: Path) -> Iterator[Found]:
        root = Path(os.path.realpath(root.expanduser()))
        if not os.path.isdir(root):  # noqa: PTH112
            yield Found(root, root, was_named=True)
        for path in self.walk(root):
            yield Found(path, path, depth=len(path.relative_to(root).parts) - 1)

    def bystanders(self, files: Iterable[Found], singles: Iterable[Found]) -> Iterator[Found]:
        """Files that may be the recording, chat or notes of one that comes without its folder."""
        known = {found.path for found in files}
        keys: dict[Path, set[str]] = {}
        for found in singles:
            keys.setdefault(found.path.parent, {""}).add(found.naming.key)
        for folder, wanted in keys.items():
            for name in sorted(next(os.walk(folder), ("", [], []))[2]):
                found = Found(folder / name, folder / name, is_bystander=True)
                is_new = found.path not in known and self._is_the_users(found.path)
                if is_new and found.naming.key in wanted and found.path.is_file():
                    yield found

    def _is_the_users(self, path: Path) -> bool:
        return (
            is_visible(path.name)
            and path not in self._made
            and not has_own_name(path, self._archive)
        )


def asked_for_if_one_meeting(files: list[Found]) -> list[Found]:
    """Names that say nothing, such as `chat.txt`, make no second meeting within a folder."""
    folders, names = (
        {f.folder for f in files},
        {f.group for f in files if f.place.key or f.place.date},
    )
    if len(folders) > 1 or len(names) > 1:
        return files
    return [replace(found, is_asked_for=True) for found in files]


def dropped(folder: Path) -> list[Found]:
    """The files of one upload. They pair with each other as a folder's do, and keep their folders."""
    group, files = _new_group(), []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        within = path.relative_to(folder)
        folders = sum(not _GROUP.fullmatch(part) for part in within.parts[:-1])
        if all(map(is_visible, within.parts)):
            shown, depth = PurePath(group, within), max(folders - 1, 0)
            files.append(
                Found(path, shown, depth=depth, is_asked_for=not folders, is_temporary=True)
            )
    return asked_for_if_one_meeting(files)


def save_drop(files: Sequence[tuple[str, bytes | memoryview]], folder: Path) -> None:
    """Two files called `transcript.vtt` may well be two meetings, and nothing tells whose is whose."""
    names = Counter(safe_parts(name) for name, _ in files)
    for name, data in files:
        parts = safe_parts(name) or ("file",)
        apart = (_new_group(),) if names[parts] > 1 else ()
        free_path(folder, (*apart, *parts)).write_bytes(data)


def printable(path: PurePath | str) -> str:
    return os.fsencode(path).decode(errors="replace")


def safe_parts(name: str) -> tuple[str, ...]:
    """Whatever a zip member's or an upload's name says, these parts stay inside a folder."""
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return tuple(_NOT_ON_WINDOWS.sub("_", part) for part in parts if part.strip("/."))


def free_path(folder: Path, parts: Sequence[str]) -> Path:
    """A path with these parts, shortened as need be, in a folder that exists and has no such file."""
    path = folder.joinpath(*map(_shortened, parts[-20:]))
    if path.exists() or any(parent.is_file() for parent in path.parents):
        return free_path(folder / _new_group(), parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _shortened(name: str) -> str:
    ending = PurePath(name).suffix[:10]
    opening = name.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore")
    return name if opening == name else opening + ending


def _new_group() -> str:
    return f"upload {uuid.uuid4().hex}"


def _is_only_an_archive(folder: Path, names: list[str]) -> bool:
    """As a backup is. Its recordings are copies, and no meetings of their own."""
    others = (
        name for name in names if is_visible(name) and not has_own_name(folder / name, folder)
    )
    return {"derived", "recordings", "models", "incoming", "unfinished"}.issuperset(others)
