"""The formats in which a meeting leaves the archive."""

from enum import StrEnum


class Format(StrEnum):
    JSON = "json"
    VTT = "vtt"
    SRT = "srt"
    RTTM = "rttm"
    CSV = "csv"
    NOTES = "md"
    PAGE = "html"
    AUDIO = "m4a"
    VIDEO = "mp4"
