"""Chat as threads, with reactions as counts."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from meetscope.meeting.responses import IN_ENGLISH, REMOVAL, Response, as_quoted
from meetscope.sharing import View
from meetscope.storage.asides import Aside

_FURTHEST_BACK = 2000
"""Messages among which the quoted one is looked for."""


def chat_view(chat: Sequence[Aside]) -> list[View]:
    """The messages in order, each with its reactions and the place of its thread's first."""
    chat = sorted(chat, key=lambda aside: aside.time or 0)
    answers = [Response.of(aside.text) for aside in chat]
    frames = _zooms_frames(chat, answers)
    messages: list[View] = []
    texts: list[str] = []
    for aside, answer in zip(chat, answers, strict=True):
        text, thread = aside.text, len(messages)
        if answer and answer.frame in frames:
            target = _quoted_among(texts, answer)
            if answer.emoji:
                # A reaction to a picture, or to a message from before the recording, says nothing.
                if target is not None:
                    _react(messages[target]["reactions"], answer, aside.author or "")
                continue
            if target is not None:
                text, thread = answer.body, messages[target]["thread"]
        message = {"start": aside.time, "author": aside.author, "text": text, "thread": thread}
        messages.append(message | {"reactions": {}})
        texts.append(as_quoted(text))
    return [one | {"reactions": list(one["reactions"].items())} for one in messages]


def asides_within(asides: Sequence[Aside], start: float, end: float) -> list[Aside]:
    """A reply to an earlier message loses its quotation of it, and a reaction to one is left out."""
    timed = sorted((one for one in asides if one.time is not None), key=lambda one: one.time or 0)
    answers = [Response.of(one.text) if one.kind == "chat" else None for one in timed]
    frames = _zooms_frames(timed, answers)
    kept: list[Aside] = []
    texts: list[str] = []
    for aside, answer in zip(timed, answers, strict=True):
        if not start <= (aside.time or 0) <= end:
            continue
        if not (answer and answer.frame in frames) or _quoted_among(texts, answer) is not None:
            kept.append(aside)
        elif answer.body:
            kept.append(replace(aside, text=answer.body))
        texts.append(as_quoted(answer.body if answer and answer.body else aside.text))
    return kept


def _zooms_frames(chat: Sequence[Aside], answers: Sequence[Response | None]) -> set[str]:
    """People quote each other too. Zoom shows itself by cutting a quotation short, or by repeating."""
    evidence: Counter[str] = Counter()
    texts: list[str] = []
    for aside, answer in zip(chat, answers, strict=True):
        is_new = answer and answer.frame not in IN_ENGLISH and evidence[answer.frame] < 2
        if answer and is_new and answer.quoted and _quoted_among(texts, answer) is not None:
            evidence[answer.frame] += 2 if answer.is_shortened else 1
        texts.append(as_quoted(answer.body if answer and answer.body else aside.text))
    return IN_ENGLISH | {frame for frame, weight in evidence.items() if weight >= 2}


def _quoted_among(texts: Sequence[str], answer: Response) -> int | None:
    for place in reversed(range(len(texts))[-_FURTHEST_BACK:]):
        beginning = texts[place][: len(answer.quoted)] if answer.is_shortened else texts[place]
        if answer.quoted and answer.quoted in (beginning, beginning.removesuffix("...").strip()):
            return place
    return None


def _react(reactions: dict[str, list[str]], answer: Response, person: str) -> None:
    people = [other for other in reactions.get(answer.emoji, []) if other != person]
    reactions[answer.emoji] = people if answer.frame == REMOVAL else [*people, person]
    if not reactions[answer.emoji]:
        del reactions[answer.emoji]
