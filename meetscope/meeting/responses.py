"""Zoom logs a reaction or a reply as a message that quotes the one it answers."""

import re
import unicodedata
from dataclasses import dataclass

from meetscope.language.patterns import deferred

_FORMS = [
    deferred(pattern, re.DOTALL)
    for pattern in (
        r'(?P<before>Replying to )"(?P<quoted>.*?)"(?P<after>)\n(?P<body>.*)',
        r'(?P<before>Reacted to )"?(?P<quoted>.*?)"?(?P<after> with \S{1,16})(?P<body>)',
        r'(?P<before>[^\n"“„«「]{1,40})["“„«「](?P<quoted>.*?)["”“»」]'
        r'(?P<after>[^\n"“”»」]{0,30})(?:\n(?P<body>.*))?',
    )
]
_EMOJI = deferred(
    r"[#*0-9]\ufe0f?\u20e3|[\u200d\u203c-\u2bff\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f]"
)
REMOVAL = "Removed a reaction from"
IN_ENGLISH = {"Reacted to with", "Replying to", REMOVAL}


@dataclass(frozen=True)
class Response:
    frame: str
    """The words around the quotation, which are in the language of the writer's own Zoom."""
    quoted: str
    is_shortened: bool
    emoji: str
    body: str

    @classmethod
    def of(cls, text: str) -> "Response | None":
        if not (parts := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
            return None
        around, quoted = f"{parts['before']} {parts['after']}", as_quoted(parts["quoted"])
        emoji, body = "".join(_EMOJI.findall(around)), parts["body"] or ""
        if bool(emoji) == bool(body):
            return None
        frame = " ".join(_EMOJI.sub(" ", around).replace('"', "").split())
        return cls(frame, quoted.removesuffix("...").strip(), quoted.endswith("..."), emoji, body)


def is_reaction(text: str) -> bool:
    """As far as one message can tell: its words are someone else's."""
    found = Response.of(text)
    return bool(found and found.emoji and (found.is_shortened or found.frame in IN_ENGLISH))


def as_quoted(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())
