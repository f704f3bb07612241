"""When an action is due, in its speaker's own words."""

import re

from meetscope.language.patterns import deferred
from meetscope.structure.acts import TOLD

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    "(?-i:January|February|March|April|May|June|July|August|September|October|November|December)"
)
_PERIOD = rf"(?:{_DAY}|week|month|quarter|year|sprint|meeting|call)"
_NTH = r"(?:\d\d?(?:st|nd|rd|th)|(?:twenty.)?(?:first|second|third|[a-z]+(?:[nfrxh]|ie|ven)th))"
_ORDINAL = rf"(?:the )?(?:{_NTH}|\d\d?)"
_DATE = rf"(?:{_MONTH} {_ORDINAL}|{_ORDINAL} (?:of )?{_MONTH})"
_COUNT = r"(?:an?|one|two|three|four|\d\d?|(?:a )?(?:few|couple(?: of)?))"
_FORMS = (
    rf"(?:by|before|until) (?:the )?end of (?:the |this |next )?(?:day|{_PERIOD}|{_MONTH})",
    rf"(?:by|before|until) (?:(?:the )?next {_PERIOD}|(?:this )?{_DAY}|today|tomorrow|{_DATE}|{_MONTH})",
    rf"by the {_NTH}(?=[,.]|$)",
    r"(?:later )?today(?: or tomorrow)?|tonight|tomorrow(?: morning| afternoon)?",
    rf"(?:early |later )?(?:this (?:week|month|afternoon|evening|{_DAY})|next {_PERIOD})",
    rf"on (?:{_DAY}|{_DATE})|after (?:the|this) (?:call|meeting)",
    rf"(?:(?:with)?in|over) (?:the next )?(?:{_COUNT} )?(?:day|week|month)s?(?: or two)?",
)
DUE = deferred(rf"\b(?:{'|'.join(_FORMS)})\b", re.IGNORECASE)
_RULED_OUT = deferred(rf"\b(?:not|rather than|instead of) {DUE.pattern}", re.IGNORECASE)
LOOKS_AHEAD = deferred(
    r"'ll\b|\b(?:will|gonna|going to|should|can|could|would|must|please|let's|need|hope|hopefully|plan"
    r"|planning|aim|aiming|try|want|by|before|next|tomorrow)\b"
    rf"|(?-i:^[A-Z]\w+{TOLD})",
    re.IGNORECASE,
)


def due_in(text: str) -> str | None:
    """`We spoke on Monday` names none. Of several, a deadline beats a mere day, and then the last."""
    future = LOOKS_AHEAD.search(text)
    found: list[str] = DUE.findall(_RULED_OUT.sub("", text[future.start() :])) if future else []
    deadlines = [words for words in found if words.lower().startswith(("by ", "before "))]
    return next(reversed(deadlines or found), None)
