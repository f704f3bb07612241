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
_TRANSCRIPT_WORDS = r"trans[ck]ri[pcç]\w{0,6}|trascrizione|文字起こし|расшифровка"
_RECORDING_WORDS = (
    r"recording|enregistrement|aufzeichnung|aufnahme|grabaci[oó]n|grava[cç][aã]o|registrazione"
    r"|opname|録画|запись"
)
_SERVICE_WORDS = (
    rf"(?:meeting[ _])?recording(?:_\w+|newchat)|(?:meeting[ _]|audio[ _])?(?:{_RECORDING_WORDS}"
    rf"|{_TRANSCRIPT_WORDS})|captions|subtitles|otter[._]ai|(?:notes|notas|notizen) \w+ gemini"
    r"|(?:meeting_saved_)?(?:closed[ _]caption|new_?chat)|meeting_saved_chat"
    r"|(?:audio|video)\d{6,}|zoom_\d|audio_only_\d|\d{3,4}x\d{3,4}"
    # What bulk downloaders take from Zoom's API: each file's type, and its id.
    r"|(?:shared[ _]screen[ _]with[ _])?(?:speaker|gallery)[ _]view(?: ?\(cc\))?|shared[ _]screen"
    r"|active[ _]speaker|audio[ _]only|chat[ _]file|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
)
# Teams follows its stamp with "Meeting Recording", in the user's language.
_AFTER_TEAMS_STAMP = re.compile(r"(?<=-\d{8}_\d{6})(UTC)?-\D+$")
_OPENING = re.compile(rf"^(?:{_TRANSCRIPT_WORDS}|{_RECORDING_WORDS}|chat)(?:_| - )+", re.IGNORECASE)
_KIND_WORDS = r"chat|(?:meeting[ _])?(?:notes|minutes)|summary|agenda|audio|video|playback"
_KIND = re.compile(rf"(?:^|[-_. ]+)(?:{_SERVICE_WORDS}|{_KIND_WORDS})$", re.IGNORECASE)
# "Executive summary" goes with "Executive notes", but is a title as it stands.
_NOT_IN_A_TITLE = re.compile(
    rf"(?:^|[-_. ]+)(?:{_SERVICE_WORDS})$|^(?:{_KIND_WORDS})$", re.IGNORECASE
)
_PERSONAL_FOLDERS = frozenset(
    "downloads documents desktop tmp temp home users uploads zoom teams meet / \\".split()
)
"""Neither these nor anything above them names a meeting."""
_PLAIN_FOLDER = re.compile(
    r"meetings|calls|recordings|transcripts|captions|audio|video|exports?|files|data|\d{4}|\d\d",
    re.IGNORECASE,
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
    stem = _AFTER_TEAMS_STAMP.sub(r"\1", _COPY.sub("", stem))
    stem, openings = _OPENING.subn("", stem)
    key_date, title = _date_and_title(stem, _NOT_IN_A_TITLE)
    key = " ".join(tokens(_date_and_title(stem, _KIND)[1]))
    # `transcript_cl.vtt` says only which of its folder's transcripts it is.
    title, tag = ("", title) if openings and len(title) <= 3 else (title, "")
    folders = _folders(path)
    (parent_date, parent), (grandparent_date, grandparent) = folders[:2]
    date = key_date or parent_date or grandparent_date
    grandparent = grandparent or next((name for _, name in folders[2:] if name), "")

    series = parent if depth > 0 else ""
    if parent_date and not _has_letters(parent):
        # planning/2026-05-07_36/transcript.vtt
        series = grandparent
        title = title or f"{grandparent} {parent}".strip()
    elif not _has_letters(title):
        series = grandparent if depth > 1 else ""
        title = f"{parent or grandparent} {title}".strip()
    elif parent_date:
        series = grandparent if depth > 1 else ""
    fallback = (
        "Zoom meeting"
        if stem.startswith("GMT")
        else "Meeting"
        if date or tag
        else stem or path.stem
    )
    title = title if _has_letters(title) else f"{fallback} {title}".strip() if date else fallback
    return Naming(f"{title} {tag}".strip(), date, series, key, key_date, corrections > 0)


def _folders(path: PurePath) -> list[tuple[str | None, str]]:
    """The date and title in each of the four nearest folders' names, where they have any."""
    names = path.parent.parts[::-1]
    folders: list[tuple[str | None, str]] = []
    for name, above in zip(names[:4], [*names[1:], ""], strict=False):
        if name.casefold() in _PERSONAL_FOLDERS or above.casefold() in ("home", "users"):
            break
        folders.append((None, "") if _PLAIN_FOLDER.fullmatch(name) else _date_and_title(name, None))
    return [*folders, (None, ""), (None, "")]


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
