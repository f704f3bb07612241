"""Times and dates as people and services write them."""

import re
from datetime import datetime
from functools import cache

from meetscope.errors import BadFileError, MeetscopeError

DAY = 86_400
MONTH = r"[^\W\d_]{3,12}\.?"
_LANGUAGES = "ca cs da de el es et fi fr hu id it lt lv nb nl pl pt ro ru sk sl sv tr uk".split()
_SPELLED_DATE = re.compile(
    rf"(?<![^\W_])(?:(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ _-](?:de |of )?(?P<month>{MONTH}),?"
    rf"|(?P<month_first>{MONTH})[ _-](?P<day_second>\d\d?)(?:st|nd|rd|th)?,?)"
    r"[ _-](?:de )?(?P<year>[12]\d{3})(?!\d)"
    r"(?:(?: г\.)?,?\s(?:[^\W\d]{1,3}\.? |a las )?(?P<clock>\d\d?:\d\d(?::\d\d)?)\s?(?P<half>[ap](?=\.? ?m))?"
    r"(?(half)\.? ?m\.?))?",
    re.IGNORECASE,
)
_BY_CHARACTERS = re.compile(r"((?:19|20)\d\d) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_YEAR_FIRST = re.compile(
    r"(?P<utc>GMT)?(?<!\d)(?P<year>(?:19|20)\d\d)(?P<sep>[-_./ ]?)(?P<month>\d\d)(?P=sep)(?P<day>\d\d)"
    r"(?:(?:[-_T ]| at | - )(?P<hour>[01]\d|2[0-3])[-:._h]?(?P<minute>[0-5]\d)"
    r"(?:[-:._]?(?P<second>[0-5]\d))?"
    r"(?:\.\d+)?(?: ?(?P<half>[AP])M\b)?"
    r"(?P<zone>Z\b|[+-]\d\d:\d\d| ?(?:GMT|UTC)(?:[+-]\d\d?(?:[:_]?\d\d)?)?)?)?(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d{1,2})([-./_])(\d{1,2})\2((?:19|20)\d\d)(?!\d)")


def seconds(clock: str) -> float:
    """`1:02:05`, `02:05,5` or `125.5`."""
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return total


def hour_of_day(hour: str, half: str | None) -> int:
    """`half` is the "AM" or "PM" of a twelve-hour clock."""
    return int(hour) % 12 + (12 if "p" in half.lower() else 0) if half else int(hour)


def parse_time(text: str) -> float:
    """A time in a meeting that someone typed."""
    if not re.fullmatch(r"\d+(?::\d\d?){0,2}(?:[.,]\d+)?", text.strip()):
        raise MeetscopeError(f"{text!r} is not a time; write it as 12:30 or 1:02:05.")
    return seconds(text)


def parse_clock(text: str) -> float:
    """As `parse_time`, for a form that shows times as 3:00. There 3.00 is three minutes."""
    is_dotted = re.fullmatch(r"\d+(?:[.,]\d\d){1,2}", text.strip())
    return parse_time(re.sub("[.,]", ":", text) if is_dotted else text)


def clock_text(time: float) -> str:
    """`1:02:05`, or `2:05` within the first hour."""
    hours, rest = divmod(int(time), 3600)
    minutes, secs = divmod(rest, 60)
    return f"{hours}:{minutes:02}:{secs:02}" if hours else f"{minutes}:{secs:02}"


def length_text(seconds: float) -> str:
    """`40 s`, `12 min` or `1 h 5 min`."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 59.5:
        return f"{round(seconds)} s"
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)


def find_date(text: str) -> tuple[str | None, str]:
    """The first unambiguous date in a name or heading, as ISO 8601, and the text without it."""
    for pattern, parse in (
        (_YEAR_FIRST, _year_first),
        (_SPELLED_DATE, _spelled),
        (_BY_CHARACTERS, _by_characters),
        (_YEAR_LAST, _year_last),
    ):
        for match in pattern.finditer(text):
            try:
                return parse(match), f"{text[: match.start()]} {text[match.end() :]}"
            except ValueError:
                continue
    return None, text


def is_a_month(name: str) -> bool:
    return bool(name) and name.casefold().rstrip(".") in _months()


def parse_date(text: str) -> str:
    """A date that someone typed, as ISO 8601."""
    date, _ = find_date(re.sub(r"(?<=\d[-/.])(\d)(?!\d)", r"0\1", text))
    if date is None:
        cause = "could be day first or month first" if _YEAR_LAST.search(text) else "is not a date"
        raise BadFileError(f"{text!r} {cause}; write it as 2026-05-07")
    return date


def wall_clock_step(earlier: float, later: float, dial: float = DAY) -> float:
    """From one time of day to another, the shorter way round."""
    return (later - earlier + dial / 2) % dial - dial / 2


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
    time = f"{hour_of_day(match['hour'], match['half']):02}:{match['minute']}:{match['second'] or '00'}"
    return datetime.fromisoformat(f"{date}T{time}{zone}").isoformat()


def _spelled(match: re.Match[str]) -> str:
    name = (match["month"] or match["month_first"]).casefold().rstrip(".")
    month = _months().get(name, 0)
    day = datetime(int(match["year"]), month, int(match["day"] or match["day_second"]))
    if not match["clock"]:
        return day.date().isoformat()
    hour, minute, second = f"{match['clock']}:0".split(":")[:3]
    hours = hour_of_day(hour, match["half"])
    return day.replace(hour=hours, minute=int(minute), second=int(second)).isoformat()


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().removeprefix("de ").rstrip("."): number
        for language in [*_LANGUAGES, "en_GB", "en"]
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    }


def _by_characters(match: re.Match[str]) -> str:
    return datetime(int(match[1]), int(match[2]), int(match[3])).date().isoformat()


def _year_last(match: re.Match[str]) -> str:
    day, month, year = int(match[1]), int(match[3]), int(match[4])
    # Dots mean day first wherever they are used. Otherwise only a number over 12 can tell.
    if match[2] != "." and day != month and max(day, month) <= 12:
        raise ValueError("ambiguous")
    if month > 12:
        day, month = month, day
    return datetime(year, month, day).date().isoformat()
