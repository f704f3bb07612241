"""From the paths that someone named to the files under them, zips included."""

import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from meetscope.errors import MAX_UNPACKED_BYTES, MAX_UNPACKED_FILES, BadFileError
from meetscope.importing.naming import Naming, name_file
from meetscope.storage.scratch import safe_parts

_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_MAX_COMPRESSION = 200


@dataclass(frozen=True)
class Found:
    path: Path
    """Where its bytes are."""
    shown: PurePath
    """Where the user sees it: inside `calls.zip`, not in a scratch folder."""
    depth: int = 0
    was_named: bool = False
    is_temporary: bool = False
    is_bystander: bool = False
    """It only lies beside a file that was named, and is of interest if it belongs to that one."""

    @cached_property
    def naming(self) -> Naming:
        folders = (folder.removesuffix(".zip") for folder in self.shown.parts[:-1])
        return name_file(PurePath(*folders, self.shown.name), self.depth)

    @property
    def folder(self) -> str:
        return printable(self.shown.parent)

    @property
    def name(self) -> str:
        return printable(self.shown.name)


def printable(path: PurePath | str) -> str:
    return os.fsencode(path).decode(errors="replace")


def walk(folder: Path, leave_out: Path) -> Iterator[Path]:
    """Every visible file under a folder, in a fixed order. `leave_out` is the archive's own."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(n for n in folders if _is_visible(n) and Path(parent, n) != leave_out)
        paths = (Path(parent, name) for name in sorted(files) if _is_visible(name))
        yield from filter(Path.is_file, paths)


def files_under(root: Path, leave_out: Path) -> Iterator[Found]:
    if not root.is_dir():
        yield Found(root, root, was_named=True)
    for path in walk(root, leave_out):
        yield Found(path, path, len(path.relative_to(root).parts) - 1)


def bystanders(files: Iterable[Found], singles: Iterable[Found]) -> Iterator[Found]:
    """Files that may be the recording, chat or notes of one that comes without its folder."""
    known = {found.path for found in files}
    keys: dict[Path, set[str]] = {}
    for found in singles:
        if found.path.is_file():
            keys.setdefault(found.path.parent, {""}).add(found.naming.key)
    for folder, wanted in keys.items():
        for path in sorted(folder.iterdir()):
            found = Found(path, path, is_bystander=True)
            if (
                path not in known
                and _is_visible(path.name)
                and found.naming.key in wanted
                and path.is_file()
            ):
                yield found


def unpack(archive: Found, scratch: Path) -> list[Found]:
    try:
        with zipfile.ZipFile(archive.path) as package:
            members = [member for member in package.infolist() if not member.is_dir()]
            _check_limits(members, archive.path.stat().st_size, scratch)
            found = []
            for member in members:
                parts = safe_parts(member.filename)
                if not parts or not all(map(_is_visible, parts)):
                    continue
                path = scratch.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                with package.open(member) as packed, path.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                modified = time.mktime((*member.date_time, 0, 0, -1))
                os.utime(path, (modified, modified))
                found.append(
                    Found(path, archive.shown.joinpath(*parts), len(parts) - 1, is_temporary=True)
                )
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise BadFileError("it is not a whole zip file") from error
    except RuntimeError as error:
        raise BadFileError(
            "it is encrypted, or packed in a way that cannot be read; unpack it first"
        ) from error
    return sorted(found, key=lambda member: member.shown)


def _check_limits(members: list[zipfile.ZipInfo], packed_size: int, scratch: Path) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MAX_UNPACKED_FILES:
        raise BadFileError(
            f"it holds {len(members):,} files, and the limit is {MAX_UNPACKED_FILES:,}"
        )
    limit = min(MAX_UNPACKED_BYTES, max(_MAX_COMPRESSION * packed_size, 2**28))
    if size > limit:
        raise BadFileError(
            f"it unpacks to {size / 2**20:,.0f} MB, and the limit for a zip of its size is "
            f"{limit / 2**20:,.0f} MB"
        )
    if size > shutil.disk_usage(scratch).free:
        raise BadFileError(f"it unpacks to {size / 2**20:,.0f} MB, more than the disk has free")


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _LITTER
