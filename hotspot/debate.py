"""How likely each window is to lie in a debate: people weighing one another's positions."""

import re
from functools import cache

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.hotspot.windows import Windows
from meetscope.learning.linear import Columns, Groups, Variants, blur, sigmoid
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Sentences
from meetscope.meeting.record import Floats, Spans

DEBATE_WEIGHTS = WEIGHTS / "debate.json"
_REACHES = (1, 4, 12)
"""Windows on either side over which each measure is blurred: up to three minutes."""
_TELLING_TAGS = ("opens topic", "small talk", "involved", "highlight", "outcome")
_OBJECTION = re.compile(
    r"\b(?:but|(?:dis)?agree|don't (?:think|see)|not sure|argu\w+|rather|prefer|why|concern\w*"
    r"|against|opinion|my point|no,)",
    re.IGNORECASE,
)
_WORDS_THAT_CONTRIBUTE = 6
"""Fewer are an "mm-hm", which some sources keep and others drop."""


class DebateModel(msgspec.Struct, frozen=True):
    credit: str
    scorer: Variants


@cache
def debate_model() -> DebateModel:
    return msgspec.json.decode(DEBATE_WEIGHTS.read_bytes(), type=DebateModel)


def debate_features(reading: Reading, windows: Windows) -> Groups:
    times = np.array([message.time for message in reading.chat], np.float64)
    burst = np.log1p(windows.starts_within(Spans(times, times, np.zeros(len(times), np.int64))))
    words = windows.total(reading.sentences.spans, reading.sentences.lengths * 1.0)
    groups = {"pace": _blurred({"words": np.minimum(words, 150), "messages": burst - burst.mean()})}
    if reading.tags is None:
        return groups | {"turns": _turns(reading.sentences, windows)}
    # Some groups always sound as if they argued, so half of a meeting's usual level is set aside.
    wording = _wording(reading.sentences, reading.tags.of_sentences, windows)
    return groups | {"wording": {name: own - np.median(own) / 2 for name, own in wording.items()}}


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
    objections = np.array([len(_OBJECTION.findall(text)) for text in sentences.texts]) * 1.0
    measures = {tag: mean(sigmoid(tags[tag])) for tag in _TELLING_TAGS} | {
        "debate": mean(tags["debate"] + 3),
        "objections": np.sqrt(windows.total(said, objections)),
    }
    voices = {"first voice": first, "second voice": second, "other voices": second + sum(others)}
    return _blurred(measures) | {name: np.log(own + 0.003) for name, own in voices.items()}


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
