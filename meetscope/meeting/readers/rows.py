"""A document's lines as speaker, times and talk, less those that only the service wrote."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from meetscope.meeting.readers.labels import (
    ALONE,
    DECORATION,
    TIME,
    looks_like_a_name,
    without_shared_words,
)
from meetscope.meeting.readers.layout import Line, labels_of
from meetscope.meeting.readers.markup import SetOff
from meetscope.meeting.readers.sense import is_a_sentence
from meetscope.meeting.readers.stamps import Stamp

_NOTICE = re.compile(
    r".+ (?:(?:joined|left) the \w+|(?:started|stopped) (?:transcription|recording))"
)
_BOOKMARK = re.compile(r"(?P<label>[^:]{1,40}): .{0,300}?https?://\S+")


@dataclass(frozen=True, slots=True)
class Row:
    plain: str
    speaker: str | None
    stamps: Sequence[Stamp]
    talk: str
    """With TIME in place of each of `stamps`."""

    @property
    def said(self) -> str:
        return self.talk.strip(DECORATION)

    @property
    def opens_a_turn(self) -> bool:
        return bool(self.speaker or self.stamps)

    @property
    def is_a_heading(self) -> bool:
        return self.opens_a_turn and not self.said


def rows_of(lines: Sequence[Line]) -> list[Row]:
    labels = labels_of(lines)
    split = [labels.split(line.text) for line in lines]
    names = without_shared_words(Counter(label for label, _ in split if label))
    rows: list[Row] = []
    for line, (label, rest) in zip(lines, split, strict=True):
        speaker, talk = label and names[label], rest
        if speaker and labels.style is ALONE and line.text.startswith(TIME):
            # `0:04 - Ana Ruiz (Depot)`: services that put the time first add the company.
            speaker = re.sub(r" \([^()]*\)$", "", speaker)
        elif not speaker and not line.stamps and rows and not rows[-1].is_a_heading:
            talk = _after_a_bookmark(talk)
        rows.append(row := Row(line.plain, speaker, line.stamps, talk))
        if row.is_a_heading and row.plain.startswith("—") and len(rows) > 1 and rows[-2].said:
            # `— Ana, 0:04` signs the line above it, as it would a quotation.
            rows[-2:] = row, rows[-2]
    return rows


def _after_a_bookmark(talk: str) -> str:
    """`ACTION ITEM: Ring Lyon https://…` under someone's talk: nobody says a link."""
    bookmark = _BOOKMARK.match(talk)
    return talk[bookmark.end() :].lstrip() if bookmark and bookmark["label"].isupper() else talk


def without_titles(rows: Sequence[Row], set_off: SetOff) -> list[Row]:
    """Less the titles of sections, which stand between one turn's last sentence and the next turn."""
    said = [row.said for row in rows if row.said]
    if sum(map(is_a_sentence, said)) < 0.6 * len(said):
        return list(rows)
    # Where turns have several paragraphs, a short one may be a sentence that was cut off.
    runs_on = any(
        above.said and not row.opens_a_turn and is_a_sentence(row.said)
        for above, row in pairwise(rows)
    )
    headings, paragraphs = set_off.headings, () if runs_on else set_off.paragraphs
    return [
        row
        for above, row, below in zip([None, *rows], rows, [*rows[1:], None], strict=False)
        if not (
            (row.plain in headings or (row.plain in paragraphs and not row.stamps))
            and _reads_as_a_title(row)
            and (not above or is_a_sentence(above.said))
            and below
            and (below.speaker or below.is_a_heading)
        )
    ]


def _reads_as_a_title(row: Row) -> bool:
    opening, is_cut_off = row.said[:1], row.plain.endswith((",", "-", "–", "—"))
    is_a_phrase = opening.isalnum() and not opening.islower() and not is_a_sentence(row.said)
    return is_a_phrase and not is_cut_off and not row.speaker


def without_notices(rows: Sequence[Row]) -> list[Row]:
    """Less "Ana joined the meeting" in any language, and the initials or number above a turn."""
    first_names = {row.speaker.split()[0] for row in rows if row.speaker}
    said = [row.said for row in rows if row.said]
    is_punctuated = sum(map(is_a_sentence, said)) >= 0.5 * len(said)
    kept: list[Row] = []
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        previous = kept[-1] if kept else None
        if not row.speaker and not (previous and previous.is_a_heading) and len(row.said) < 120:
            stands_apart = (row.stamps or not previous or is_a_sentence(previous.said)) and (
                not following or following.opens_a_turn or _is_about(following.said, first_names)
            )
            is_a_notice = is_punctuated and stands_apart and _is_about(row.said, first_names)
            if first_names and (is_a_notice or _NOTICE.fullmatch(row.said)):
                continue
            if following and not row.stamps and _heralds(row.said, following):
                continue
        kept.append(row)
    return kept


def _is_about(text: str, first_names: Collection[str]) -> bool:
    """It opens with someone's name, and is no sentence."""
    words = text.split()
    if len(words) < 2 or is_a_sentence(text):
        return False
    name = " ".join(words[:2])
    return words[0] in first_names or (
        len(words) > 2 and name.istitle() and looks_like_a_name(name)
    )


def _heralds(text: str, following: Row) -> bool:
    if text.isdecimal():
        return bool(following.stamps)
    initials = {word[0].upper() for word in (following.speaker or "").split()}
    return 0 < len(text) <= 3 and initials.issuperset(text)
