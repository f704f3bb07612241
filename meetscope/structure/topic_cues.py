"""Evidence that a topic starts, from what people say about it and what they post in the chat."""

import re
from collections.abc import Sequence

import numpy as np

from meetscope.language.patterns import deferred
from meetscope.learning.linear import Columns, shifted, sigmoid, total_near
from meetscope.learning.sentences import Sentences
from meetscope.learning.tagger import Tags
from meetscope.meeting.record import Floats, Message

_ANNOUNCEMENT = deferred(
    r"\b(?:mov(?:e|ing) on|next (?:item|topic|thing|point|up|one)|agenda|talk about|anything else"
    r"|(?:other|another|last|first|second|one more) (?:\w+ )?(?:item|topic|thing|point)"
    r"|let's (?:talk|turn|go|get|start|move|do)|(?:go|come|get) back to"
    r"|before we (?:go|finish|move)|sum up|wrap up)\b",
    re.IGNORECASE,
)


def wording_features(sentences: Sentences, read: Tags) -> Columns:
    tags = read.of_sentences
    names = (
        np.bincount(sentences.sentence_of_word, sigmoid(read.of_words["in title"]), len(sentences))
        * 1.0
    )
    start, opens = sentences.spans.start, sigmoid(tags["opens topic"])
    announces = np.array([bool(_ANNOUNCEMENT.search(text)) for text in sentences.texts]) * 1.0
    idle, settles = sigmoid(tags["small talk"]), sigmoid(tags["outcome"])

    def mean(values: Floats, begin: float, end: float) -> Floats:
        count = total_near(np.ones(len(start)), start, begin, end)
        return np.asarray(total_near(values, start, begin, end) / (count + 1))

    def total(values: Floats, begin: float, end: float) -> Floats:
        return np.asarray(np.log(total_near(values, start, begin, end) + 0.05))

    return {
        "opens": tags["opens topic"],
        "chance that it opens": opens,
        "the meeting's rate of openings": np.full(len(start), np.log(opens.mean())),
        "names a subject soon": np.log(total_near(names, start, 0, 30) + 0.2),
        "named one just now": np.log(total_near(names, start, -30, 0) + 0.2),
        "next opens": shifted(tags["opens topic"], 1),
        "last opens": shifted(tags["opens topic"], -1),
        "opens soon": total(opens, 0, 15),
        "opens later": total(opens, 15, 90),
        "opened just now": total(opens, -15, 0),
        "opened lately": total(opens, -90, -15),
        "announces": announces,
        "announces soon": mean(announces, 0, 15),
        "announced lately": mean(announces, -40, 0),
        "small talk before": mean(idle, -45, 0),
        "small talk after": mean(idle, 0, 45),
        "settled lately": mean(settles, -45, 0),
        "settled soon": mean(settles, 0, 45),
        "debate before": mean(sigmoid(tags["debate"]), -120, 0),
        "debate after": mean(sigmoid(tags["debate"]), 0, 60),
        "substance after": mean(sigmoid(tags["highlight"]), 0, 90),
    }


def chat_features(start: Floats, chat: Sequence[Message]) -> Columns:
    """Links are posted as an item opens."""
    links = np.sort([message.time for message in chat if "://" in message.text])
    return {
        f"links from {begin} to {end}": np.log1p(
            np.searchsorted(links, start + end) - np.searchsorted(links, start + begin)
        )
        for begin, end in ((-40, -5), (-5, 40))
    }
