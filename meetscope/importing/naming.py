"""What a file's name and folders say: a title, a date, a series, and which files belong together."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from meetscope.language.tokens import tokens
from meetscope.meeting.recording import SUFFIXES
from meetscope.times import find_date

_EXTENSIONS = "|".join(suffix[1:] for suffix in SUFFIXES) + "|vtt|srt|txt|json|docx|md|csv|tsv"
_INNER_EXTENSION = re.compile(
    rf"(?:\.(?:(?i:{_EXTENSIONS}|transcript|cc|seglst|interaction|mix-headset|mix-lapel)"
    r"|[A-Z]\.words|(?!ai)[a-z]{2}(?:-[A-Za-z]{2,4})?))+$"
)
_CORRECTED = re.compile(r"[-_. (]+(?:corrected|edited|fixed|revised|proofread)\b\)?", re.IGNORECASE)
_COPY = re.compile(r"(?: ?\(\d\d?\)|(?: -)? copy(?: \d+)?)$|^copy of ", re.IGNORECASE)
_SERVICE_WORDS = (
    r"(?:meeting[ _])?recording(?:_\w+|newchat)?|transcript(?:ion)?|captions|subtitles|otter[._]ai"
    r"|(?:meeting_saved_)?(?:closed_caption|new_?chat)|meeting_saved_chat|notes by gemini"
    r"|audio_only|(?:audio|video)\d{6,}|zoom_\d|\d{3,4}x\d{3,4}"
)
_KIND_WORDS = r"chat|(?:meeting[ _])?(?:notes|minutes)|summary|agenda|audio|video|playback"
_KIND = re.compile(rf"(?:^|[-_. ]+)(?:{_SERVICE_WORDS}|{_KIND_WORDS})$", re.IGNORECASE)
# "Executive summary" goes with "Executive notes", but is a title as it stands.
_NOT_IN_A_TITLE = re.compile(
    rf"(?:^|[-_. ]+)(?:{_SERVICE_WORDS})$|^(?:{_KIND_WORDS})$", re.IGNORECASE
)
_PLAIN_FOLDERS = frozenset(
    """
    downloads documents desktop zoom teams meet meetings recordings transcripts captions audio
    video exports export files data tmp temp home users uploads
    """.split()
)


@dataclass(frozen=True)
class Naming:
    title: str
    date: str | None
    folder_series: str
    key: str
    """What the files of one meeting share. Empty for names such as `transcript.vtt`."""
    key_date: str | None
    """The date in the file's own name."""
    is_corrected: bool


def name_file(path: PurePath, depth: int = 0) -> Naming:
    """`depth` counts the folders between the file and the folder that the user named."""
    stem, corrections = _CORRECTED.subn("", _INNER_EXTENSION.sub("", _COPY.sub("", path.stem)))
    stem = _COPY.sub("", stem)
    key_date, title = _date_and_title(stem, _NOT_IN_A_TITLE)
    key = " ".join(tokens(_date_and_title(stem, _KIND)[1]))
    folders = [_folder(name) for name in reversed(path.parent.parts[-3:])]
    folders += [(None, "")] * 2
    date = key_date or folders[0][0] or folders[1][0]

    (parent_date, parent), (_, grandparent) = folders[:2]
    series = parent if depth > 0 else ""
    if parent_date and not _has_letters(parent):
        # planning/2026-05-07_36/transcript.vtt
        series = grandparent
        title = title or f"{grandparent} {parent}".strip()
    elif not _has_letters(title):
        series = grandparent if depth > 1 else ""
        title = f"{parent} {title}".strip()
    elif parent_date:
        series = grandparent if depth > 1 else ""
    fallback = "Zoom meeting" if stem.startswith("GMT") else "Meeting" if date else stem
    title = title if _has_letters(title) else f"{fallback} {title}".strip() if date else fallback
    return Naming(title, date, series, key, key_date, corrections > 0)


def _folder(name: str) -> tuple[str | None, str]:
    is_plain = name.casefold() in _PLAIN_FOLDERS or name in ("/", "\\")
    return (None, "") if is_plain else _date_and_title(name, None)


def _date_and_title(name: str, ending: re.Pattern[str] | None) -> tuple[str | None, str]:
    while ending and (shorter := ending.sub("", name)) != name:
        name = shorter
    date, rest = find_date(name)
    if date:
        # What is left of the date's brackets and zone, and the meeting id that Zoom appends.
        rest = re.sub(r"\(\s*(?:[A-Z]{3,4})?\)|\s[A-Z]{1,3}T$|\s\d{9,11}$", "", rest)
    rest = " ".join(rest.replace("_", " ").split()).strip(" -–.,")
    return date, ending.sub("", rest) if ending else rest


def _has_letters(text: str) -> bool:
    return any(character.isalpha() for character in text)
