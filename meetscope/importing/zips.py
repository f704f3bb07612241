"""Unpacking a zip, within limits, and only ever into the folder given."""

import lzma
import os
import shutil
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from meetscope.errors import MAX_UNPACKED_BYTES, MAX_UNPACKED_FILES, BadFileError
from meetscope.importing.discovery import Found, asked_for_if_one_meeting, free_path, safe_parts
from meetscope.storage.folder import is_visible

_MAX_COMPRESSION = 200


def unpack(package: Found, scratch: Path) -> tuple[list[Found], list[tuple[Found, str]]]:
    """The members that could be unpacked; and the others, each with its cause."""
    members, failures = [], []
    try:
        with zipfile.ZipFile(package.path) as packed:
            infos = [info for info in packed.infolist() if not info.is_dir()]
            _check_limits(infos, package.path.stat().st_size, scratch)
            for info in infos:
                parts = safe_parts(info.filename)
                if parts and all(map(is_visible, parts)):
                    path, shown = free_path(scratch, parts), package.shown.joinpath(*parts)
                    member = Found(path, shown, depth=len(parts) - 1, is_temporary=True)
                    if cause := _extract(packed, info, path):
                        failures.append((member, cause))
                    else:
                        members.append(member)
    except (zipfile.BadZipFile, EOFError, ValueError) as error:
        raise BadFileError("it is not a whole zip file") from error
    members = asked_for_if_one_meeting(members) if package.is_asked_for else members
    return sorted(members, key=lambda member: member.shown), failures


def _extract(packed: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> str:
    """What went wrong, if anything did."""
    try:
        with packed.open(info) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError):
        return "it is damaged within its zip"
    except RuntimeError:
        return "it is encrypted, or packed in a way that cannot be read; unpack it first"
    with suppress(OverflowError, OSError):
        modified = time.mktime((*info.date_time, 0, 0, -1))
        os.utime(path, (modified, modified))
    return ""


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
