"""Whole numbers in English, as digits and as they are said."""

from collections.abc import Iterator
from functools import cache

Words = tuple[str, ...]
SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = dict(enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2))
_LONGEST = 6
"""Digits."""


def other_spellings(words: Words) -> Iterator[Words]:
    """`60` → sixty; `devnet five` → devnet 5; `1500` and `1,500` → each other, and in words."""
    # The number is the longest run at the end that spells one.
    for first in range(len(words)):
        if (value := _value_of(words[first:])) is not None:
            written = [(str(value),), tuple(f"{value:,}".split(",")), *_spoken(value)]
            yield from (
                words[:first] + way for way in dict.fromkeys(written) if way != words[first:]
            )
            return


def _value_of(words: Words) -> int | None:
    digits = "".join(words)
    if not digits.isdecimal():
        return _values().get(words)
    is_grouped = all(len(group) == 3 for group in words[1:])
    is_plain = is_grouped and len(digits) <= _LONGEST and str(int(digits)) == digits
    return int(digits) if is_plain else None


def _spoken(value: int) -> list[Words]:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if value >= size:
            count, rest = divmod(value, size)
            head = (*_spoken(count)[0], name)
            if not rest:
                return [head, ("a", name)] if count == 1 else [head]
            return [(*head, *link, *_spoken(rest)[0]) for link in ((), ("and",))]
    if value < len(SMALL_NUMBERS):
        return [(SMALL_NUMBERS[value],)]
    tens, units = divmod(value, 10)
    return [(_TENS[tens], SMALL_NUMBERS[units]) if units else (_TENS[tens],)]


@cache
def _values() -> dict[Words, int]:
    usual = (*range(1000), *range(1000, 100_001, 500))
    return {words: value for value in usual for words in _spoken(value)}
