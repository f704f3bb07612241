"""Who speaks in a cue: a voice tag says, or its identifier, or a label in its text."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from meetscope.meeting.readers.labels import (
    ALONE,
    BAR,
    BRACKETS,
    COLON,
    DASH,
    Labels,
    bare,
    likeliest,
    looks_like_a_name,
    names_among,
    split_label,
)
from meetscope.meeting.readers.stamps import moment

WORD_STAMP = re.compile(r"<(\d+(?::\d+){1,2}\.\d+)>")
WEBEX = re.compile(r'\d+ "(.*)" \(\d+\)')
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_MARKUP = re.compile(
    r"</?(?:[biuvc]|ruby|rt)(?:\.[^\s<>]*)?>|</?(?:font|lang)\b[^<>]*>|\{\\[^{}]*\}|^\*\*|(?<=:)\*\*|\*\*(?=:)",
    re.IGNORECASE,
)
_MAY_BE_MARKUP = re.compile("[<{*&\u2060]")

Turns = list[tuple[str | None, str]]


@dataclass(slots=True)
class Block:
    start: float
    end: float
    identifier: str = ""
    lines: list[str] = field(default_factory=list)


def plain(line: str) -> str:
    if not _MAY_BE_MARKUP.search(line):
        return line.strip()
    text = html.unescape(_MARKUP.sub("", WORD_STAMP.sub("", line)))
    return " ".join(text.replace("\u2060", "").split())


def turns_in(blocks: Sequence[Block], text: str) -> list[Turns]:
    """For each block, who says what. It has several turns when several people speak."""
    if _VOICE.search(text):
        return _without_stage_cues(blocks, [_by_voice_tags(block) for block in blocks])
    if (names := _identifiers_as_names(blocks)) is not None:
        return [[(name, " ".join(block.lines))] for name, block in zip(names, blocks, strict=True)]
    return _by_labels(blocks, is_webvtt=text.lstrip().startswith("WEBVTT"))


def _by_voice_tags(block: Block) -> Turns:
    untagged, *tagged = _VOICE.split(" ".join(block.lines))
    turns: Turns = [(None, untagged)] if plain(untagged) else []
    for name, text in zip(tagged[::2], tagged[1::2], strict=True):
        # noScribe puts overlapping talk, with its speaker's name, between double slashes.
        said = text.rstrip().removesuffix("//") if name.startswith("//") else text
        turns.append((html.unescape(name).removeprefix("//").strip(), said))
    return turns


def _without_stage_cues(blocks: Sequence[Block], voices: list[Turns]) -> list[Turns]:
    """Some tools give a cue of its own to each name, time and pause that they show."""
    kept: list[Turns] = []
    names: dict[str | None, str] = {}
    for n, (block, turns) in enumerate(zip(blocks, voices, strict=True)):
        voice, said = (turns[0][0], plain(turns[0][1])) if len(turns) == 1 else (None, "")
        shares_its_time = n + 1 < len(blocks) and blocks[n + 1].start == block.start
        if is_a_name := shares_its_time and said.endswith(":") and looks_like_a_name(said[:-1]):
            names[voice] = said[:-1]
        is_a_time = shares_its_time and said.startswith("[") and moment(bare(said))
        is_a_pause = voice == "" and said.startswith("(")
        is_talk = not (is_a_name or is_a_time or is_a_pause)
        kept.append([(names.get(who, who), text) for who, text in turns if is_talk])
    return kept


def _identifiers_as_names(blocks: Sequence[Block]) -> list[str | None] | None:
    if any(WEBEX.fullmatch(block.identifier) for block in blocks):
        return [match[1] if (match := WEBEX.fullmatch(b.identifier)) else None for b in blocks]
    # `3 - Ana Ruiz` has a number to keep it unique, as identifiers are meant to be.
    labels = [bare(re.sub(r"^\d+(?:[-.:_) ]+|$)", "", block.identifier)) for block in blocks]
    # So has `Ana Ruiz-3`, unlike `Cue-3`, or a `Speaker-3` who comes back.
    stems = [re.sub(r"(?<=[^\W\d])(?:-| #)\d+$", "", label) for label in labels]
    if 1 < len(set(stems)) < len(set(labels)) == len(labels) and not any(map(str.islower, stems)):
        labels = stems
    names = names_among(labels)
    named = names.total()
    are_people = named > len(names) or all(" " in name and name.istitle() for name in names)
    if named < 0.8 * len(blocks) or not are_people or (len(names) == named > 3):
        return None
    return [label or None for label in labels]


def _labels(blocks: Sequence[Block]) -> Labels:
    spoken = [block.lines for block in blocks if block.lines]
    openings = [plain(lines[0]) for lines in spoken]
    headings = [
        line if len(lines) > 1 else "" for line, lines in zip(openings, spoken, strict=True)
    ]
    return likeliest(
        (style, [split_label(line, style)[0] for line in lines])
        for style, lines in (
            (COLON, openings),
            (BRACKETS, openings),
            (ALONE, headings),
            (DASH, openings),
            (BAR, openings),
        )
    )


def _by_labels(blocks: Sequence[Block], *, is_webvtt: bool) -> list[Turns]:
    labels = _labels(blocks)
    voices = [[_labelled(line, labels) for line in block.lines if line != "-"] for block in blocks]
    given = [lines[0][0] for lines in voices if lines and lines[0][0]]
    # Subtitles name a speaker only at a change. Zoom names every cue, so there no name is nobody.
    repeated = sum(a == b for a, b in pairwise(given)) > 0.2 * len(given)
    carries_over = not repeated and not (is_webvtt and len(given) > 0.7 * len(blocks))

    speaker = None
    for n, lines in enumerate(voices):
        turns: list[tuple[str | None, list[str]]] = []
        for label, text in lines:
            speaker = label or speaker
            if label or not turns:
                turns.append((speaker if label or carries_over else None, []))
            turns[-1][1].append(text)
        voices[n] = [(who, " ".join(texts)) for who, texts in turns]
    return voices


def _labelled(line: str, labels: Labels) -> tuple[str | None, str]:
    """The line's speaker, and its talk, which is still markup."""
    if not labels.names:
        return None, line
    label, talk = split_label(plain(line), labels.style)
    is_newcomer = labels.style in (COLON, BRACKETS) and label and " " in label
    if label in labels.names or (is_newcomer and looks_like_a_name(label or "")):
        return label, line.partition(":")[2] if WORD_STAMP.search(line) else html.escape(
            talk, quote=False
        )
    return None, line
