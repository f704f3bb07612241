"""The fixed choices that the API and the commands offer."""

from enum import StrEnum
from typing import NoReturn

from meetscope.errors import MeetscopeError


class _Choice(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise UnknownChoiceError(f"{value!r} is none of {', '.join(cls)}.")


class UnknownChoiceError(MeetscopeError, ValueError):
    pass


class Mode(_Choice):
    HYBRID = "hybrid"
    KEYWORD = "keyword"


class Grouping(_Choice):
    MOMENT = "moment"
    MEETING = "meeting"


class Order(_Choice):
    BEST = "best"
    NEWEST = "newest"
    OLDEST = "oldest"


class Kind(_Choice):
    DECISION = "decision"
    ACTION = "action"


class State(_Choice):
    """An action is open until it is ticked off. A decision is `decided`. Either can be dismissed."""

    OPEN = "open"
    DONE = "done"
    DECIDED = "decided"
    DISMISSED = "dismissed"


class Format(_Choice):
    JSON = "json"
    VTT = "vtt"
    SRT = "srt"
    RTTM = "rttm"
    CSV = "csv"
    NOTES = "md"
    PAGE = "html"
    AUDIO = "m4a"
    VIDEO = "mp4"


class BriefingFormat(_Choice):
    MARKDOWN = "md"
    WORD = "docx"
    PAGE = "html"


class CorpusName(_Choice):
    ICSI = "icsi"
    AMI = "ami"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
