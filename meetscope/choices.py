"""The fixed choices that the API and the commands offer."""

from enum import StrEnum


class Mode(StrEnum):
    HYBRID = "hybrid"
    KEYWORD = "keyword"


class Grouping(StrEnum):
    MOMENT = "moment"
    MEETING = "meeting"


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


class CorpusName(StrEnum):
    ICSI = "icsi"
    AMI = "ami"
