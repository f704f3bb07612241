"""How likely each window is to lie in a debate: people weighing one another's positions."""

import re
from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.hotspot.windows import Windows
from meetscope.language.patterns import deferred
from meetscope.learning.linear import Columns, Groups, Variants, blur, sigmoid
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Sentences
from meetscope.meeting.record import Floats, Message, Spans

DEBATE_WEIGHTS = WEIGHTS / "debate.json"
_REACHES = (1, 4, 12)
"""Windows on either side over which each measure is blurred: up to three minutes."""
_TELLING_TAGS = ("opens topic", "small talk", "involved", "highlight", "outcome")
_STANCES = {
    name: deferred(pattern, re.IGNORECASE)
    for name, pattern in {
        "objects": r"\b(?:but|(?:dis)?agree|don't (?:think|see)|not sure|rather|prefer|why|concern)",
        "denies": r"n't\b|\b(?:not|never)\b",
        "addresses": r"\byou(?! know)\b",
        "concedes": r"agree|\b(?:fair|good point)\b",
        "refers to a view": r"\b(?:point|saying|said|argu\w+|respond|comment|push back|opinions?|view)\b",
        "takes questions": r"\bquestions?\b",
    }.items()
}
_WORDS_THAT_CONTRIBUTE = 6
"""Fewer are an "mm-hm", which some sources keep and others drop."""


class DebateModel(msgspec.Struct, frozen=True):
    credit: str
    scorer: Variants


@cache
def debate_model() -> DebateModel:
    return msgspec.json.decode(DEBATE_WEIGHTS.read_bytes(), type=DebateModel)


def debate_features(reading: Reading, windows: Windows) -> Groups:
    sentences = reading.sentences
    words = windows.total(sentences.spans, sentences.lengths * 1.0)
    groups = {"pace": _blurred({"words": np.minimum(words, 150)})}
    if reading.chat:  # a quiet chat tells of a quiet call, but a missing one tells nothing
        groups["chat"] = _unusual(_chat(reading.chat, windows))
    if reading.tags is None:
        return groups | {"turns": _turns(sentences, windows)}
    wording = _wording(sentences, reading.tags.of_sentences, windows)
    return groups | {"wording": _unusual(wording | _evenness(sentences, windows))}


def _unusual(measures: Columns) -> Columns:
    """Some groups always sound as if they argued, so half of a meeting's usual level is set aside."""
    return {name: own - np.median(own) / 2 for name, own in measures.items()}


def _wording(sentences: Sentences, tags: Columns, windows: Windows) -> Columns:
    said, words = sentences.spans, sentences.lengths * 1.0
    spoken = windows.total(said, words)

    def mean(values: Floats) -> Floats:
        return windows.total(said, values * words) / (spoken + 20)

    argues = sigmoid(tags["debate"])
    by_voice = [
        blur(mean(np.where(said.speaker == who, argues, 0)), 6) for who in np.unique(said.speaker)
    ]
    *others, second, first = np.sort([np.zeros(len(windows)), *by_voice], axis=0)
    measures = {tag: mean(sigmoid(tags[tag])) for tag in _TELLING_TAGS}
    measures["debate"] = mean(tags["debate"] + 3)
    for name, pattern in _STANCES.items():
        measures[name] = np.sqrt(windows.total(said, _counts(pattern, sentences.texts)))
    voices = {"first voice": first, "second voice": second, "other voices": second + sum(others)}
    return _blurred(measures) | {name: np.log(own + 0.003) for name, own in voices.items()}


def _evenness(sentences: Sentences, windows: Windows) -> Columns:
    """In questions after a talk, one voice still has most of the words."""
    said = sentences.spans
    words = [
        windows.total(said, np.where(said.speaker == who, sentences.lengths, 0.0))
        for who in np.unique(said.speaker)
    ]
    columns = {}
    for reach in _REACHES[1:]:
        near = np.array([np.zeros(len(windows)), *(blur(own, reach) for own in words)]) + 1e-6
        shares = np.sort(near / near.sum(axis=0), axis=0)
        columns[f"entropy {reach}"] = -(shares * np.log(shares)).sum(axis=0)
        columns[f"second share {reach}"] = shares[-2]
    return columns


def _chat(chat: Sequence[Message], windows: Windows) -> Columns:
    times, texts = np.array([m.time for m in chat], np.float64), [m.text for m in chat]
    posted = Spans(times, times + 0.01, np.zeros(len(times), np.int64))
    counts = {
        "messages": np.ones(len(texts)),
        "objections": _counts(_STANCES["objects"], texts) + _counts(_STANCES["denies"], texts),
    }
    return _blurred({name: np.log1p(windows.total(posted, own)) for name, own in counts.items()})


def _counts(pattern: re.Pattern[str], texts: Sequence[str]) -> Floats:
    return np.array([len(pattern.findall(text)) for text in texts], np.float64)


def _turns(sentences: Sentences, windows: Windows) -> Columns:
    """A chair who calls on each in turn makes no debate; coming back to answer someone does."""
    points = sentences.spans[sentences.lengths >= _WORDS_THAT_CONTRIBUTE]
    replies = points[np.flatnonzero(np.diff(points.speaker)) + 1]
    returns = replies[np.flatnonzero(replies.speaker[2:] == replies.speaker[:-2]) + 2]
    returned = windows.starts_within(returns[returns.speaker != sentences.chair])
    speakers = windows.speakers(points)
    return _blurred({"returns": np.minimum(returned, 1), "speakers": np.minimum(speakers, 3)})


def _blurred(measures: Columns) -> Columns:
    return {f"{name} {r}": blur(own, r) for name, own in measures.items() for r in _REACHES}
