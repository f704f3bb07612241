"""Who wrote a chat message, and whether it was for everyone: `From Ana to Everyone`.

A message is public only if it plainly is. In a language that is missing here, every addressed
message counts as a direct one.
"""

import re
from collections import Counter
from collections.abc import Sequence

from meetscope.meeting.readers.labels import PARTICLES

_FROM = (
    "from|de|von|da|van|från|fra|od|от|від|从|来自|發件人|開始|送信者|시작|발신자|dari|từ|kimden"
)
_TO = frozenset(
    """
    to To a à an aan naar para till til do pro для кому Кому до 到 至 对 對 给 發給 に から 終了 宛先
    수신자 ke kepada đến tới kime Kime -> → >
    """.split()
)
_EVERYONE = (
    r"every(?:one|body)(?: in (?:the )?meeting)?|all(?: panelists and attendees| participants)?"
    r"|tod[oa]s|tout le monde|tous|allen?|alla|jede[nr]|tutti|iedereen|wszyscy|wszystkich"
    r"|všichni|kaikki|herkes|semua orang|mọi người|все[мх]?|усі[мх]?|所有人|全員|모두"
)
_PRIVATE = re.compile(
    r"[(（][^()（）]*(?:\bdirect[eo]?\b|direkt(?!or)|diret+[ao]\b|priv[aéeä](?!cy)|pryw|bezpoś|přím"
    r"|soukrom|özel|doğrudan|личн|прям|приват|私|直接|ダイレクト|プライベート|개인|비공개|다이렉트"
    r"|\bDM\b|langsung|pribadi|riêng|trực tiếp)[^()（）]*[)）]",
    re.IGNORECASE,
)
_TO_EVERYONE = re.compile(
    rf"(?P<author>.*?\S)\s++(?P<to>\S++)\s++(?i:{_EVERYONE})(?:\s++(?:に|说|說|에게))?\s*+"
)
_ASIDE = re.compile(r"\([^()]*\)")


class Addressing:
    """How one log's headings name authors and recipients."""

    def __init__(self, headings: Sequence[str]) -> None:
        self._from, to = _own_words(headings)
        public = filter(None, map(_TO_EVERYONE.fullmatch, set(headings)))
        to |= {match["to"] for match in public if _is_a_small_word(match["to"])}
        self._to = _TO | to
        self.says_from = bool(self._from)
        self.is_used = self.says_from or any(
            self._to_everyone(heading) or (_PRIVATE.search(heading) and self._is_addressed(heading))
            for heading in headings[:5]
        )
        """Whether the headings address anyone, as no transcript's do."""

    def public_author(self, heading: str) -> str | None:
        """None for a direct message."""
        if _PRIVATE.search(heading):
            return None
        heading = heading.removeprefix(self._from).strip()
        return self._to_everyone(heading) if self._is_addressed(heading) else heading

    def _is_addressed(self, heading: str) -> bool:
        inner = _ASIDE.sub("", heading).split()[1:-1]
        return not self._to.isdisjoint(inner) or bool(self._from and "  " in heading)

    def _to_everyone(self, heading: str) -> str | None:
        match = _TO_EVERYONE.fullmatch(heading)
        return match["author"] if match and match["to"] in self._to else None


def _own_words(headings: Sequence[str]) -> tuple[str, set[str]]:
    """The log's words for "from" and "to", if it has such: `De Vries` and `Speaker 1` are names."""
    words = [heading.split() for heading in headings if heading.strip()]
    opening, count = Counter(own[0] for own in words).most_common(1)[0] if words else ("", 0)
    if count < 0.7 * len(headings) or not opening.isalpha():
        return "", set()
    inner = Counter(word for own in words for word in set(own[2:-1]) if word.isalpha())
    to = {word for word, times in inner.items() if times >= count and _is_a_small_word(word)}
    if re.fullmatch(_FROM, opening, re.IGNORECASE):
        is_spaced = any("  " in heading or heading.endswith(" ") for heading in headings)
        has_to = any(not _TO.isdisjoint(own[2:-1]) for own in words)
        is_from = opening.lower() == "from" or is_spaced or has_to or bool(to)
    else:
        is_from = bool(to) and len({own[1] for own in words if len(own) > 1}) > 1
    return (opening, to) if is_from else ("", set())


def _is_a_small_word(word: str) -> bool:
    return not word[0].isupper() and word not in PARTICLES
