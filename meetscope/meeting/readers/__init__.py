"""Reading a file: its content tells the layout, and each layout has one reader."""

import mimetypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.readers import (
    ami,
    captions,
    chat,
    craig,
    details,
    documents,
    icsi,
    json_text,
    json_transcripts,
    nist,
    spreadsheet,
    tiers,
)
from meetscope.meeting.readers.details import DetailsSheet
from meetscope.meeting.readers.source import WEB_SUFFIXES, Source
from meetscope.meeting.record import Chat, Meeting


@dataclass(frozen=True)
class Notes:
    """Prose that is no transcript. It matters only beside a meeting."""

    text: str


Content = list[Meeting] | Chat | Notes | DetailsSheet

# The strictest layouts come first. Each reader returns None for a layout that is not its own.
_READERS: tuple[Callable[[Source], Content | None], ...] = (
    tiers.read,
    json_transcripts.read,
    chat.read,
    captions.read,
    nist.read,
    spreadsheet.read,
    details.read,
    documents.read,
)
_TRANSCRIPT_SUFFIXES = frozenset(
    {".vtt", ".srt", ".sbv", ".rttm", ".stm", ".ctm", *tiers.SUFFIXES, *icsi.SUFFIXES}
)
_PROSE_SUFFIXES = frozenset({".txt", ".md", ".markdown", ".docx"})
_DATA_SUFFIXES = frozenset({*json_text.SUFFIXES, *WEB_SUFFIXES, ".csv", ".tsv"})


def may_be_transcript(path: Path) -> bool:
    """False for what plainly is something else, such as a picture, so that it is never opened."""
    suffix = path.suffix.lower()
    if suffix in _TRANSCRIPT_SUFFIXES | _PROSE_SUFFIXES | _DATA_SUFFIXES:
        return True
    is_unknown = mimetypes.guess_type(path.name)[0] is None and suffix != ".log"
    return is_unknown or bool(ami.WORDS_FILE.fullmatch(path.name))


def parts_of(path: Path) -> list[Path]:
    """The files to read together with this one. Each of them gives the same list."""
    if path.suffix in icsi.SUFFIXES:
        return icsi.parts(path)
    return ami.parts(path) if ami.WORDS_FILE.fullmatch(path.name) else craig.parts(path) or [path]


def read_file(path: Path) -> Content:
    return read([Source.load(part) for part in parts_of(path)])


def read_meeting(path: Path) -> Meeting:
    """The meeting in a file that is known to hold one."""
    content = read_file(path)
    if not isinstance(content, list):
        raise BadFileError(f"{path.name} is not a transcript")
    return content[0]


def read(sources: Sequence[Source]) -> Content:
    try:
        return _read(sources)
    except KeyError as error:
        raise BadFileError(f"an entry lacks its {error} field") from error
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise BadFileError(f"a value is not what its layout calls for ({error})") from error


def _read(sources: Sequence[Source]) -> Content:
    source = sources[0]
    if source.suffix in icsi.SUFFIXES:
        return [icsi.read(sources)]
    if ami.WORDS_FILE.fullmatch(source.path.name):
        return [ami.read(sources)]
    if len(sources) > 1:
        return [craig.read(sources, lambda track: read([track]))]
    for reader in _READERS:
        if (content := reader(source)) is not None:
            return content

    is_empty = not source.data.strip()
    if source.suffix in _TRANSCRIPT_SUFFIXES or source.text.startswith("WEBVTT"):
        cause = "it has no timed cues" if source.text else "it is not text"
        raise BadFileError("it is empty" if is_empty else cause)
    if source.suffix in _PROSE_SUFFIXES and source.text.strip():
        return Notes(source.text.strip())
    if source.suffix in (".csv", ".tsv") and not is_empty:
        raise UnknownLayoutError("no header names a start column and a text column")
    raise UnknownLayoutError("empty" if is_empty else "not a transcript in a known layout")
