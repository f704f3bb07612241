"""Evidence, for each sentence, that it settles a decision or an action."""

import re
from collections.abc import Sequence

import numpy as np

from meetscope.language.patterns import deferred
from meetscope.language.tokens import STOP_WORDS, tokens
from meetscope.learning.linear import Columns, Groups, blur, shifted, sigmoid, total_near
from meetscope.learning.sentences import Sentences
from meetscope.meeting.record import Flags, Floats
from meetscope.structure.acts import ACCEPTS, DECLINES, Act, acts_of
from meetscope.structure.deadlines import DUE, LOOKS_AHEAD, due_in
from meetscope.structure.quotes import Quotable

_CUES = {
    "looks ahead": LOOKS_AHEAD.pattern,
    "looks back": r"\b(?:was|were|had|did|last (?:week|time|call)|yesterday|already)\b",
    "doubts": r"\b(?:maybe|might|if|perhaps|don't know|whether|not sure)\b",
    "questions": r"\?",
    "dates": DUE.pattern,
    "accepts": ACCEPTS.pattern,
}
_PATTERNS = {name: deferred(pattern, re.IGNORECASE) for name, pattern in _CUES.items()}
_DECIDED = deferred(
    r"\b(?:we(?:'ve| have)? (?:decided|agreed? (?:on|to|that)|choose|settled on)|our decision is"
    r"|(?:it's|that's|is) (?:decided|agreed|settled)|(?:we'll|we will|let's|then we) (?:go|stick) with)\b",
    re.IGNORECASE,
)
_UNSETTLES = deferred(
    r"(?:n't|\b(?:not|never|nobody|until|unless|once|when|before))\b[^,]*$|\b(?:last|past|ago)\b",
    re.IGNORECASE,
)
"""Ahead of `we agreed`: its own clause denies it or puts it off, or it is old."""


def outcome_features(quotable: Quotable, chapters: Sequence[range]) -> Groups:
    reading = quotable.reading
    assert reading.tags
    sentences, tags = reading.sentences, reading.tags.of_sentences
    start, tagged = sentences.spans.start, tags["outcome"]
    chance = sigmoid(tagged)
    place = (start - start[0]) / (np.ptp(start) + 1)
    cues = {
        name: np.array([bool(pattern.search(text)) for text in sentences.texts]) * 1.0
        for name, pattern in _PATTERNS.items()
    } | {act.value: np.array([act in acts_of(t) for t in sentences.texts]) * 1.0 for act in Act}
    worth = np.array([sum(own.values()) for own in quotable.worth])
    answer = sentences.takes_floor * cues["accepts"]
    return {
        "tags": {
            "outcome": tagged,
            "chance": chance,
            "before": shifted(chance, -1),
            "after": shifted(chance, 1),
            "nearby": np.log(blur(chance, 3)),
            "around": np.log(blur(chance, 15)),
            **{
                tag: tags[tag]
                for tag in ("highlight", "small talk", "decision", "own task", "opens topic")
            },
            "debate": tags["debate"],
            "debate before": shifted(blur(tags["debate"], 10), -15),
            "topic ends": np.log(total_near(sigmoid(tags["opens topic"]), start, 1, 45) + 0.1),
            "topic began": np.log(total_near(sigmoid(tags["opens topic"]), start, -45, 0) + 0.1),
            "worth": np.log(worth + 0.1),
        },
        "cues": cues | {"is accepted": np.minimum(total_near(answer, start, 0.1, 20), 1)},
        "chapter": _within_chapters(sentences, tagged, chapters),
        "form": {
            "length": np.log1p(sentences.lengths),
            "by the chair": (sentences.spans.speaker == sentences.chair) * 1.0,
            "changes before": np.log1p(total_near(sentences.takes_floor, start, -45, 0.1)),
            "changes after": np.log1p(total_near(sentences.takes_floor, start, 0.1, 30)),
            "place": place,
            "near the end": np.exp((place - 1) / 0.1),
        },
    }


def _within_chapters(sentences: Sentences, tagged: Floats, chapters: Sequence[range]) -> Columns:
    """An item ends with its outcome, and most items have one."""
    start, firsts = sentences.spans.start, [own.start for own in chapters]
    chapter = np.repeat(np.arange(len(chapters)), [len(own) for own in chapters])
    edges = np.append(start[firsts], sentences.spans.end.max())
    since, until = start - edges[chapter], edges[chapter + 1] - start
    return {
        "begins": np.exp(-since / 40),
        "ends": np.exp(-until / 60),
        "ends soon": np.exp(-until / 200),
        "length": np.log(since + until + 30),
        "its outcomes": np.log(np.bincount(chapter, sigmoid(tagged)) + 0.3)[chapter],
        "below its best": tagged - np.maximum.reduceat(tagged, firsts)[chapter],
    }


def plain_statements(sentences: Sentences, cues: Columns) -> tuple[Flags, Flags]:
    """Decisions, and promises or requests with a date, that name something and have no hedge."""
    names_something = np.array([bool(terms) for terms in sentences.terms])
    is_firm = names_something & (cues["doubts"] == 0) & (sentences.lengths <= 30)
    is_stated = is_firm & (cues["questions"] == 0)
    is_decided = is_stated & np.array([_is_decided(text) for text in sentences.texts])
    is_dated = np.array([due_in(text) is not None for text in sentences.texts])
    present = {word for name in sentences.meeting.speakers for word in tokens(name)[:1]}
    present -= STOP_WORDS  # someone called Will is not named by every `will`
    names_someone = [not present.isdisjoint(tokens(text)) for text in sentences.texts]
    is_task = is_stated & (cues[Act.PROMISE] + cues[Act.ASSIGNMENT] * names_someone > 0)
    is_task |= is_firm & (cues[Act.REQUEST] > 0)
    return is_decided, is_task & is_dated & ~is_decided


def _is_decided(text: str) -> bool:
    found = _DECIDED.search(text)
    return found is not None and not _UNSETTLES.search(text[: found.start()])


def are_disowned(sentences: Sentences) -> Flags:
    """What only sounds like an outcome: `I will not`, `nobody said we agreed`, a refused request."""
    texts = sentences.texts
    declines = np.array([bool(DECLINES.search(text)) for text in texts])
    asks = np.array([Act.REQUEST in acts_of(text) for text in texts])
    is_refused = asks & np.append((declines & sentences.takes_floor)[1:], False)
    is_unsettled = [bool(_DECIDED.search(text)) and not _is_decided(text) for text in texts]
    return np.asarray(declines & ~asks | is_refused | is_unsettled)
