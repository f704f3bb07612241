"""People's text and moments in Markdown."""

import re

from meetscope.times import clock_text


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~&$]", r"\\\g<0>", text)


def said(name: str | None, text: str) -> str:
    return (f"{escaped(name)}: " if name else "") + f"“{escaped(text)}”"


def moment(time: float, address: str | None) -> str:
    if not address:
        return f"`{clock_text(time)}`"
    return f"[{clock_text(time)}](<{address.replace('<', '%3C').replace('>', '%3E')}>)"
