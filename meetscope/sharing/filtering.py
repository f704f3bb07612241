"""What is typed into the filter of a list of meetings: words of a title, and a date or part of one."""

import re
from datetime import date

from meetscope.meeting.names import folded
from meetscope.times import find_date, local_time

_MONTH_OR_DAY = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?")


def is_match(typed: str, title: str, day: date) -> bool:
    """Every word must fit. `2026-03` is a month, and `3` a whole number of the title or the date."""
    whole_date, rest = find_date(typed)
    if whole_date and local_time(whole_date).date() == day:
        typed = rest
    return all(_fits(word.strip(","), title, day) for word in typed.split())


def _fits(word: str, title: str, day: date) -> bool:
    if word.isdecimal():
        numbers = [*re.findall(r"\d+", title), str(day.day), str(day.year)]
        return word.lstrip("0") in [number.lstrip("0") for number in numbers]
    if parts := _MONTH_OR_DAY.fullmatch(word):
        asked = [int(part) for part in parts.groups() if part]
        return asked == [day.year, day.month, day.day][: len(asked)] or word in title
    return folded(word) in folded(title) or (len(word) > 2 and _is_month(word, day))


def _is_month(word: str, day: date) -> bool:
    return f"{day:%B}".casefold().startswith(word.casefold())
