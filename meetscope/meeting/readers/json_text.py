"""Telling JSON from other text, and parsing it within limits."""

import json
import re
from typing import Any

import numpy as np

from meetscope.errors import MAX_JSON_DEPTH, BadFileError, UnknownLayoutError
from meetscope.meeting.readers.source import Source

SUFFIXES = frozenset({".json", ".jsonl", ".ndjson", ".json3", ".whisper"})
_OPENING = re.compile(r'\s*+(?:```\w*\s*+)?(?=\{\s*+["}]|\[\s*+[\[\]{])')
_SIGNS_OF_A_TRANSCRIPT = re.compile(
    r'"(?:segments|utterances|transcri\w+|words|speaker\w*|start_?time)"\s*:', re.IGNORECASE
)


def document_in(source: Source) -> Any:
    """The file's JSON; a list, if it has one value a line; None if it is other text."""
    opening = _OPENING.match(source.text)
    if not opening:
        return None
    text = source.text[opening.end() :].rstrip().removesuffix("```").rstrip()
    _check_depth(text)
    decoder, values, place = json.JSONDecoder(strict=False), [], 0
    try:
        while place < len(text):
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            place = _after_space(text, place)
    except json.JSONDecodeError as error:
        line = error.lineno + source.text.count("\n", 0, opening.end())
        cause = f"its JSON is broken at line {line}: {error.msg}"
        if _SIGNS_OF_A_TRANSCRIPT.search(text):
            raise BadFileError(cause) from error
        if source.suffix in SUFFIXES or text.startswith("{"):
            raise UnknownLayoutError(cause) from error
        return None
    return values[0] if len(values) == 1 else values


def _after_space(text: str, place: int) -> int:
    following = re.compile(r"\S").search(text, place)
    return following.start() if following else len(text)


def _check_depth(text: str) -> None:
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text).encode(errors="replace")
    characters = np.frombuffer(outside_strings, np.uint8)
    steps = np.isin(characters, list(b"[{")).astype(np.int8) - np.isin(characters, list(b"]}"))
    if np.cumsum(steps[steps != 0]).max() > MAX_JSON_DEPTH:
        raise BadFileError(f"its JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels")
