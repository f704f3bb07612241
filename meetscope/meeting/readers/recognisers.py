"""JSON from speech recognisers (Whisper's family, AWS, Deepgram, AssemblyAI), SegLST, and ours."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from meetscope.errors import MAX_JSON_DEPTH, BadFileError
from meetscope.meeting.assemble import Cue, Laugh, assemble
from meetscope.meeting.readers.nist import named_if_several
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.words import Word, cue_of, utterances_of
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import parse_date, seconds

Json = dict[str, Any]


def read(source: Source) -> list[Meeting] | None:
    if not re.match(r'\s*(?:\{\s*["}]|\[\s*[\[\]{])', source.text):
        return None
    match _parse(source.text):
        case {"results": {"items": [*_]} as results}:
            return [_from_words(_aws_words(results))]
        case {"results": {"channels": [*channels]}}:
            return [_from_words(_deepgram_words(channels))]
        case {"words": [{"text": _, "start": _, "confidence": _}, *_] as words}:
            return [_from_words([_word(word, scale=0.001) for word in words])]
        case {"transcription": [{"offsets": _}, *_] as segments}:
            return [_from_segments(list(map(_whisper_cpp_segment, segments)), scale=0.001)]
        case {"utterances": [{"confidence": _, "text": _}, *_] as segments}:
            return [_from_segments(segments, scale=0.001)]
        case {"utterances": [{"start": _, "text": _}, *_]} as export:
            return [_from_export(export)]
        case [{"session_id": _, "words": _}, *_] as segments:
            return _from_seglst(segments)
        case {"segments": [*segments]} | [*segments] if _are_segments(segments):
            return [_from_segments(segments)]
        case {"chunks": [{"timestamp": _}, *_] as chunks}:
            times = (dict(zip(("start", "end"), c["timestamp"], strict=True)) for c in chunks)
            return [_from_segments([c | t for c, t in zip(chunks, times, strict=True)])]
        case {"words": [{"start": _, "word": _}, *_] as words}:
            return [_from_words([_word(word) for word in words])]
        case {"segments": [], "text": _}:
            raise BadFileError("it holds no speech")
    return None


def _parse(text: str) -> Any:
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text).encode()
    characters = np.frombuffer(outside_strings, np.uint8)
    steps = np.isin(characters, list(b"[{")).astype(np.int8) - np.isin(characters, list(b"]}"))
    if np.cumsum(steps[steps != 0]).max() > MAX_JSON_DEPTH:
        raise BadFileError(f"its JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadFileError(f"its JSON is broken at line {error.lineno}: {error.msg}") from error


def _time(value: object, scale: float = 1.0) -> float | None:
    return None if value in (None, "") else seconds(str(value)) * scale


def _speaker(label: object) -> str | None:
    """Deepgram's 0 and AssemblyAI's A are speakers, and need a word in front to read as such."""
    if label in (None, ""):
        return None
    return f"Speaker {label}" if re.fullmatch(r"\d+|[A-Z]", str(label)) else str(label)


def _word(entry: Json, scale: float = 1.0) -> Word:
    text = entry.get("punctuated_word") or entry.get("word") or entry.get("text") or ""
    start, end = _time(entry.get("start"), scale), _time(entry.get("end"), scale)
    return Word(str(text).strip(), start, end, _speaker(entry.get("speaker")))


def _from_words(words: list[Word]) -> Meeting:
    return assemble(utterances_of(words), Timing.WORDS)


def _aws_words(results: Json) -> list[Word]:
    speaker_at = {
        item["start_time"]: item["speaker_label"]
        for segment in (results.get("speaker_labels") or {}).get("segments", [])
        for item in segment.get("items", [])
    }
    channels = (results.get("channel_labels") or {}).get("channels") or [results]
    words: list[Word] = []
    for channel in channels:
        for item in channel["items"]:
            text, start = item["alternatives"][0]["content"], item.get("start_time")
            if start is not None:
                speaker = item.get("speaker_label") or speaker_at.get(start)
                speaker = speaker or channel.get("channel_label")
                words.append(Word(text, _time(start), _time(item["end_time"]), speaker))
            elif words:
                words[-1].text += text
    return words


def _deepgram_words(channels: list[Json]) -> list[Word]:
    words = []
    for number, channel in enumerate(channels):
        for word in map(_word, channel["alternatives"][0]["words"]):
            if len(channels) > 1:
                word.speaker = f"Channel {number} {word.speaker or ''}"
            words.append(word)
    return words


def _whisper_cpp_segment(segment: Json) -> Json:
    offsets = segment["offsets"]
    return segment | {"start": offsets["from"], "end": offsets["to"]}


def _are_segments(segments: list[Any]) -> bool:
    return bool(segments) and all(
        isinstance(segment, dict) and "start" in segment and "text" in segment
        for segment in segments[:3]
    )


def _from_segments(segments: list[Json], scale: float = 1.0) -> Meeting:
    cues: list[Cue] = []
    for segment in segments:
        start, end = _time(segment.get("start"), scale), _time(segment.get("end"), scale)
        if start is None:
            start = (cues[-1].end or cues[-1].start) if cues else 0.0
        speaker = _speaker(segment.get("speaker"))
        words = [_word(word, scale) for word in segment.get("words") or ()]
        if not words:
            cues.append(Cue(start, end, speaker, str(segment.get("text") or "")))
            continue
        # A word's own speaker beats the segment's, and a word without one follows its neighbour.
        speaker = next((word.speaker for word in words if word.speaker), speaker)
        for word in words:
            word.speaker = speaker = word.speaker or speaker
        cues += [cue_of(list(run), start, end) for _, run in groupby(words, lambda w: w.speaker)]
    return assemble(cues, Timing.WORDS if any(cue.word_times for cue in cues) else Timing.CUES)


def _from_seglst(segments: list[Json]) -> list[Meeting]:
    recordings: defaultdict[str, list[Cue]] = defaultdict(list)
    for segment in segments:
        start, end = _time(segment["start_time"]) or 0.0, _time(segment.get("end_time"))
        cue = Cue(start, end, _speaker(segment.get("speaker")), segment["words"])
        recordings[str(segment["session_id"])].append(cue)
    return named_if_several({name: assemble(c, Timing.CUES) for name, c in recordings.items()})


def _from_export(export: Json) -> Meeting:
    """Meetscope's own JSON. Only its utterances are required."""
    cues = [
        Cue(
            float(u["start"]), _time(u.get("end")), u.get("speaker"), u["text"], u.get("word_times")
        )
        for u in export["utterances"]
    ]
    laughs = export.get("laughs")
    meeting = assemble(
        cues,
        Timing(export.get("timing", Timing.CUES)),
        laughs=None if laughs is None else [Laugh(**laugh) for laugh in laughs],
        knows_overlap=export.get("knows_overlap"),
        duration=float(export.get("duration") or 0),
    )
    date = export.get("date") if not export.get("date_is_guess") else None
    return replace(meeting, title=str(export.get("title") or ""), date=date and parse_date(date))
