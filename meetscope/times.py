"""Times and dates as people and services write them."""

import re
from collections.abc import Sequence
from datetime import datetime

from meetscope.errors import BadFileError, MeetscopeError

DAY = 86_400
CLOCK = r"\d{1,4}:\d{2}(?::\d{2})?(?:[.,]\d{1,6})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME_OF_DAY = r"(?:,?\s+(?:at\s+)?\d{1,2}:\d{2}(?::\d{2})?\s*(?:[ap]m)?)?"
_SPELLED_DATE = re.compile(
    rf"(?<![^\W_])(?:{_MONTH}[ _-]\d{{1,2}}(?:st|nd|rd|th)?,?"
    rf"|\d{{1,2}}(?:st|nd|rd|th|\.)?[ _-]{_MONTH},?)[ _-]\d{{4}}(?!\d){_TIME_OF_DAY}",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(
    r"(?P<utc>GMT)?(?<!\d)(?P<year>(?:19|20)\d\d)(?P<sep>[-_./ ]?)(?P<month>\d\d)(?P=sep)(?P<day>\d\d)"
    r"(?:(?:[-_T ]| at )(?P<hour>[01]\d|2[0-3])[-:._h]?(?P<minute>[0-5]\d)(?:[-:._]?(?P<second>[0-5]\d))?"
    r"(?:\.\d+)?(?P<zone>Z\b|[+-]\d\d:\d\d| ?(?:GMT|UTC)(?:[+-]\d\d?(?:[:_]?\d\d)?)?)?)?(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d{1,2})([-./_])(\d{1,2})\2((?:19|20)\d\d)(?!\d)")


def seconds(clock: str) -> float:
    """`1:02:05`, `02:05,5` or `125.5`."""
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return total


def parse_time(text: str) -> float:
    """A time in a meeting that someone typed."""
    if not re.fullmatch(r"\d+(?::\d\d?){0,2}(?:[.,]\d+)?", text.strip()):
        raise MeetscopeError(f"{text!r} is not a time; write it as 12:30 or 1:02:05.")
    return seconds(text)


def clock_text(time: float) -> str:
    """`1:02:05`, or `2:05` within the first hour."""
    hours, rest = divmod(int(time), 3600)
    minutes, secs = divmod(rest, 60)
    return f"{hours}:{minutes:02}:{secs:02}" if hours else f"{minutes}:{secs:02}"


def since_first(times_of_day: Sequence[float]) -> list[float]:
    """Wall-clock times as seconds from the first. They may cross midnight, or step back a little."""
    elapsed = [0.0]
    for time in times_of_day[1:]:
        step = (time - times_of_day[0] - elapsed[-1] + DAY / 2) % DAY - DAY / 2
        elapsed.append(elapsed[-1] + max(step, 0))
    return elapsed


def find_date(text: str) -> tuple[str | None, str]:
    """The first unambiguous date in a name or heading, as ISO 8601, and the text without it."""
    for pattern, parse in (
        (_YEAR_FIRST, _year_first),
        (_SPELLED_DATE, _spelled),
        (_YEAR_LAST, _year_last),
    ):
        for match in pattern.finditer(text):
            try:
                return parse(match), f"{text[: match.start()]} {text[match.end() :]}"
            except ValueError:
                continue
    return None, text


def parse_date(text: str) -> str:
    """A date that someone typed, as ISO 8601."""
    date, _ = find_date(re.sub(r"(?<=\d[-/.])(\d)(?!\d)", r"0\1", text))
    if date is None:
        cause = "could be day first or month first" if _YEAR_LAST.search(text) else "is not a date"
        raise BadFileError(f"{text!r} {cause}; write it as 2026-05-07")
    return date


def local_time(date: str) -> datetime:
    moment = datetime.fromisoformat(date)
    return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


def date_text(date: str) -> str:
    """`7 May 2026`."""
    moment = local_time(date)
    return f"{moment.day} {moment:%b %Y}"


def _year_first(match: re.Match[str]) -> str:
    date = f"{match['year']}-{match['month']}-{match['day']}"
    if match["hour"] is None:
        return datetime.fromisoformat(date).date().isoformat()
    zone = "+00:00" if match["utc"] or match["zone"] else ""
    if offset := re.search(r"([+-])(\d\d?)[:_]?(\d\d)?$", match["zone"] or ""):
        zone = f"{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    time = f"{match['hour']}:{match['minute']}:{match['second'] or '00'}"
    return datetime.fromisoformat(f"{date}T{time}{zone}").isoformat()


def _spelled(match: re.Match[str]) -> str:
    from dateutil import parser

    moment = parser.parse(match[0].replace("_", " "))
    return moment.isoformat() if ":" in match[0] else moment.date().isoformat()


def _year_last(match: re.Match[str]) -> str:
    day, month, year = int(match[1]), int(match[3]), int(match[4])
    # Dots mean day first wherever they are used. Otherwise only a number over 12 can tell.
    if match[2] != "." and day != month and max(day, month) <= 12:
        raise ValueError("ambiguous")
    if month > 12:
        day, month = month, day
    return datetime(year, month, day).date().isoformat()
