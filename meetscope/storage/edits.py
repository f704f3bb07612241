"""What people change about a meeting. Edits are kept apart from the source, and laid over it."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import msgspec

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.meeting.assemble import Cue, assemble, cues_of, laughs_of
from meetscope.meeting.record import Meeting

Role = Literal["bot", "room"]


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str | None = None
    speaker: str | None = None


class Bookmark(msgspec.Struct, frozen=True):
    time: float
    note: str


class Edits(msgspec.Struct, frozen=True, omit_defaults=True):
    """Times are the transcript's own, before `shift`. None leaves what the import found."""

    title: str | None = None
    date: str | None = None
    series: str | None = None
    url: str | None = None
    url_offset: float = 0.0
    version: str | None = None
    names: dict[str, str] = {}
    """From the source's label to the name shown. Two labels with one name are merged."""
    roles: dict[str, Role] = {}
    corrections: dict[str, Correction] = {}
    trim: tuple[float, float] | None = None
    shift: float = 0.0
    bookmarks: tuple[Bookmark, ...] = ()
    chapter_titles: dict[int, str] = {}
    """By the second at which the chapter started when it was renamed."""


def utterance_keys(source: Meeting) -> list[str]:
    """Names for utterances that hold in any version of the transcript with the same cue times."""
    seen: Counter[float] = Counter()
    keys = []
    for start in source.utterances.start.tolist():
        keys.append(f"{start:.3f}/{seen[start]}")
        seen[start] += 1
    return keys


def edited_cues(source: Meeting, edits: Edits) -> dict[str, Cue]:
    """The utterances that remain, by key, in the order of the edited meeting."""
    begin, end = edits.trim or (0.0, source.duration)
    cues = {}
    for key, cue in zip(utterance_keys(source), cues_of(source), strict=True):
        correction = edits.corrections.get(key, Correction())
        text = cue.text if correction.text is None else correction.text
        if not max(begin, -edits.shift) <= cue.start <= end or (cue.text and not text):
            continue
        label = correction.speaker or cue.speaker
        cues[key] = Cue(
            cue.start + edits.shift,
            min(cue.end or 0, end) + edits.shift,
            label and edits.names.get(label, label),
            text,
            [(first + edits.shift, last + edits.shift) for first, last in cue.word_times or ()],
        )
    return cues


def apply_edits(source: Meeting, edits: Edits) -> Meeting:
    bots = frozenset(name for name, role in edits.roles.items() if role == "bot")
    if not (edits.names or edits.corrections or edits.trim or edits.shift):
        return replace(source, bots=bots)
    begin, end = edits.trim or (0.0, source.duration)
    laughs = [
        replace(
            laugh,
            start=laugh.start + edits.shift,
            end=min(laugh.end, end) + edits.shift,
            speaker=laugh.speaker and edits.names.get(laugh.speaker, laugh.speaker),
        )
        for laugh in laughs_of(source)
        if max(begin, -edits.shift) <= laugh.start <= end
    ]
    try:
        edited = assemble(
            edited_cues(source, edits).values(),
            source.timing,
            laughs=laughs if source.knows_laughter else None,
            knows_overlap=source.knows_overlap,
            duration=min(end, source.duration) + edits.shift,
            language=source.language,
        )
    except BadFileError as error:
        raise MeetscopeError(f"The meeting cannot be changed like that: then {error}.") from error
    begin = max(begin + edits.shift, 0) if edits.trim else 0.0
    return replace(
        edited, notes=source.notes, remark=source.remark, clock=source.clock, begin=begin, bots=bots
    )
