"""A file that nothing reads is skipped in a folder, unless it looks like a transcript."""

from meetscope.errors import BadFileError, MeetscopeError, UnknownLayoutError
from meetscope.importing.discovery import Found
from meetscope.meeting.readers.front_matter import ABOUT_TRANSCRIBING

_SUBTITLES = (".ttml", ".dfxp", ".smi", ".scc", ".itt")
_DOCUMENTS = (".pdf", ".doc", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".ods", ".gdoc")


def is_in_another_format(found: Found) -> bool:
    """Whether it is a transcript by its name, in a format that has no reader."""
    suffix = found.path.suffix.lower()
    return suffix in _SUBTITLES or (suffix in _DOCUMENTS and is_called_a_transcript(found))


def lone_prose(found: Found) -> MeetscopeError:
    if is_called_a_transcript(found):
        return BadFileError("it is called a transcript, but has no times or speakers to go by")
    return UnknownLayoutError(
        "text with no times or speakers, and no meeting of its name beside it"
    )


def is_called_a_transcript(found: Found) -> bool:
    """`Budget - Transcript` is, and `Transcription guidelines` is not."""
    is_in_the_title = ABOUT_TRANSCRIBING.search(found.naming.key)
    return bool(ABOUT_TRANSCRIBING.search(found.shown.stem)) and not is_in_the_title
