"""Times as transcripts write them, and where in a line they stand."""

import re
from dataclasses import dataclass
from datetime import date

from meetscope.times import MONTH, find_date, hour_of_day, seconds

_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?(?:{MONTH} \d\d?|\d\d?\.? {MONTH}),? \d{{4}}"
)
_HOURS = r"h(?:rs?|ours?|eures?|oras?)?|stunden?|or[ae]|uur|час\w{0,2}|時間|小[时時]|시간"
_MINUTES = r"m(?:in\w{0,5})?|мин\w{0,3}|分[钟鐘]?|분"
_SECONDS = r"s(?:e[ckg]\w{0,5})?|сек\w{0,4}|秒|초"
_SPELLED = (
    rf"(?=\d)(?:(\d\d?) ?(?:{_HOURS}) ?)?(?:(\d{{1,3}}) ?(?:{_MINUTES}) ?)?"
    rf"(?:(\d{{1,5}}(?:\.\d{{1,6}})?) ?(?:{_SECONDS}))?(?:(\d{{1,3}})ms)?(?<=[^\W\d])(?![^\W\d])"
)
_CLOCK = (
    r"(?:\d{1,4}(?:[:;：]\d\d){1,3}|\d\d?:\d\d?:\d\d?|\d\d\.\d\d\.\d\d)"
    r"(?:[.,]\d{1,9}(?!:?\d)|-\d(?![\d:.]))?"
)
_HALF_DAY = r"[ \u202f]?[ap]\.? ?m\b\.?"
_ZONE = r"Z\b| (?-i:Uhr|UTC|GMT|[ECMP][SD]?T|CES?T)\b"
_MORNING, _AFTERNOON = "上午|午前|오전", "下午|午後|오후"
"""These stand in front of the clock."""
_OFFSET = r"[+-]\d\d:?\d\d(?!:?\d)"
_THEN = r"(?:,?[ \t]{1,4}(?:at |- )?|T)"
_TIME = (
    rf"(?:{_DATE}){_THEN}{_CLOCK}(?:{_HALF_DAY})?(?:{_ZONE}|{_OFFSET})?"
    rf"|(?:(?:{_MORNING}|{_AFTERNOON}) ?)?{_CLOCK}(?:{_HALF_DAY})?(?:{_ZONE})?|{_SPELLED}"
)
_NUMBER = r"\d{1,5}\.\d{1,6}"
_DASH = r" {0,2}(?:--?>|=>|[-–—~→,/\t]|to|bis|à) {0,2}"
_UNTIL = rf"(?:{_DASH}|[\])](?:{_DASH}| ?)[\[(]| {{1,4}}(?=\d+[:.]\d)|(?<=[^\W\d]))"
_STAMP = re.compile(
    r"(?=[\d(\[<{#（【上下午오]|\b\w{3,10}[.,]? (?:\w{3,10} )?\d)(?P<open>[(\[<{#（【] ?)?(?<![\d:./])"
    rf"(?P<start>{_TIME}|{_NUMBER}(?={_UNTIL}{_NUMBER})|(?<=\[)(?:{_NUMBER}(?=\])|\d{{1,5}}(?= - \d)))"
    rf"(?:{_UNTIL}(?P<end>{_TIME}|{_NUMBER}|\d{{1,5}}(?=\])))?(?!\d)(?(open)(?: ?[)\]>}}#）】]))",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    rf"(?:(?P<date>{_DATE}){_THEN})?(?:(?:(?P<am>{_MORNING})|(?P<pm>{_AFTERNOON})) ?)?"
    rf"(?P<clock>{_CLOCK})(?P<half>{_HALF_DAY})?"
    rf"(?:{_ZONE}|{_OFFSET})?",
    re.IGNORECASE,
)
_DURATION = re.compile(rf"(?:PT)?{_SPELLED}", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_FRAMES_PER_SECOND = 30


@dataclass(frozen=True, slots=True)
class Moment:
    seconds: float
    is_time_of_day: bool = False
    """Its date or its "PM" says so. `14:10:00` may be one all the same."""


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time, or a range of times, in a line."""

    start: float
    end: float | None
    is_time_of_day: bool
    written: str
    """Its start, as the file has it."""
    bracket: str
    span: tuple[int, int]

    @property
    def is_spelled(self) -> bool:
        return self.written[-1].isalpha() and not self.is_time_of_day

    @property
    def is_short(self) -> bool:
        """`10:30` is minutes and seconds, or hours and minutes, and turns up in talk too."""
        return re.fullmatch(r"\d+:\d\d", self.written) is not None

    @property
    def shape(self) -> tuple[str, bool, int]:
        return self.bracket, self.is_time_of_day, self.written.count(":")


def moment(text: str) -> Moment | None:
    """`75.5`, `1:15`, `1 min 15 s`, `3:01:15 PM`, `2026-03-04T15:01:15Z` and the like."""
    text = text.strip(" []()")
    if match := _MOMENT.fullmatch(text):
        return _on_the_clock(match)
    if match := _DURATION.fullmatch(text):
        *clock, milliseconds = match.groups("0")
        return Moment(seconds(":".join(clock)) + int(milliseconds) / 1000)
    return Moment(seconds(text)) if re.fullmatch(r"-?\d+(?:[.,]\d*)?(?:e-?\d+)?", text) else None


def stamps_in(line: str) -> list[Stamp]:
    if not _DIGIT.search(line):
        return []
    return list(filter(None, map(_stamp, _STAMP.finditer(line))))


def days_apart(first: str, last: str) -> bool:
    """Whether two times have dates, further apart than those of one meeting can be."""
    days = [date.fromisoformat(day[:10]) for time in (first, last) if (day := find_date(time)[0])]
    return bool(days) and abs(days[-1] - days[0]).days > 1


def opening_stamp(line: str) -> Stamp | None:
    return _stamp(match) if (match := _STAMP.match(line)) else None


def _stamp(match: re.Match[str]) -> Stamp | None:
    start, end = moment(match["start"]), moment(match["end"] or "")
    if start is None:
        return None
    return Stamp(
        start=start.seconds,
        # Teams spells a time out for screen readers, and then gives it again.
        end=end.seconds if end and end.seconds != start.seconds else None,
        is_time_of_day=start.is_time_of_day,
        written=match["start"],
        bracket=(match["open"] or "").strip(),
        span=match.span(),
    )


def _on_the_clock(match: re.Match[str]) -> Moment:
    clock = re.sub(r"[;：]|\.(?=\d\d\.)|(?<=^\d\d\.\d\d)\.", ":", match["clock"]).replace("-", ".")
    parts = clock.split(":")
    frames = seconds(parts.pop()) / _FRAMES_PER_SECOND if len(parts) == 4 else 0.0
    half = "am" if match["am"] else "pm" if match["pm"] else match["half"]
    is_time_of_day = bool(match["date"] or half or match[0].endswith("Uhr"))
    if is_time_of_day and len(parts) == 2:
        parts.append("0")
    parts[0] = str(hour_of_day(parts[0], half))
    return Moment(seconds(":".join(parts)) + frames, is_time_of_day)
