"""Decisions and actions: where they are settled, and the words that make each clear."""

import re
from enum import StrEnum

import msgspec
import numpy as np
from msgspec.structs import replace

from meetscope.learning.linear import Columns, Groups, Linear, blur, shifted, sigmoid, total_near
from meetscope.learning.sentences import Quote, Sentences
from meetscope.meeting.record import Flags
from meetscope.structure.context import clauses_around
from meetscope.structure.deadlines import DUE, LOOKS_AHEAD, due_in
from meetscope.structure.owners import ACCEPTS, owner_of
from meetscope.structure.quotes import Quotable

_APART = 45.0
"""Seconds within which two sentences are taken to settle the same thing."""
_CUES = {
    "decides": r"\b(?:we(?:'ve| have)? (?:decided|agreed?|chose|choose|settled)|decision is"
    r"|(?:it's|is|that's) (?:decided|agreed|settled)|let's do (?:that|it)|no objections?"
    r"|(?:we(?:'ll| will|'re| are)?|let's) (?:gonna |going to )?(?:go|going|stick) (?:with|for|ahead))\b",
    "promises": r"\bi(?:'ll| will| can|(?:'m| am) (?:gonna|going to)) ",
    "plans": r"\b(?:let's|we(?:'ll| will|(?:'re| are) (?:gonna|going to)| need to| should| plan))\b",
    "asks": r"\b(?:please|(?:can|could|would) you|if you c(?:an|ould)|action item)\b",
    "looks ahead": LOOKS_AHEAD.pattern,
    "looks back": r"\b(?:was|were|had|did|last (?:week|time|call)|yesterday|already)\b",
    "doubts": r"\b(?:maybe|might|if|perhaps|don't know|whether|not sure)\b",
    "questions": r"\?",
    "dates": DUE.pattern,
    "accepts": ACCEPTS.pattern,
    "runs the meeting": r"\b(?:share my screen|next (?:topic|item|slide)|agenda|move on|in the chat)\b",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _CUES.items()}
_DECIDED = re.compile(
    r"\b(?:we(?:'ve| have)? (?:decided|agreed? (?:on|to|that)|choose|settled on)|our decision is"
    r"|(?:it's|that's|is) (?:decided|agreed|settled)|(?:we'll|we will|let's) (?:go|stick) with)\b",
    re.IGNORECASE,
)


class Kind(StrEnum):
    DECISION = "decision"
    ACTION = "action"


class Outcome(msgspec.Struct, frozen=True):
    kind: Kind
    time: float
    """The start of the sentence that settles it."""
    quotes: list[Quote]
    is_sure: bool
    owner: str | None = None
    due: str | None = None
    wording: str | None = None
    """What someone has written in place of the quotations."""


class OutcomeModel(msgspec.Struct, frozen=True):
    scorer: Linear
    owner: Linear
    sure: float
    possible: float


def outcome_features(quotable: Quotable) -> Groups:
    reading = quotable.reading
    assert reading.tags
    sentences, tags = reading.sentences, reading.tags.of_sentences
    start, tagged = sentences.spans.start, tags["outcome"]
    chance = sigmoid(tagged)
    place = (start - start[0]) / (np.ptp(start) + 1)
    cues = {
        name: np.array([bool(pattern.search(text)) for text in sentences.texts]) * 1.0
        for name, pattern in _PATTERNS.items()
    }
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
            "debate before": shifted(blur(tags["debate"], 10), -15),
            "topic ends": np.log(total_near(sigmoid(tags["opens topic"]), start, 1, 45) + 0.1),
            "topic began": np.log(total_near(sigmoid(tags["opens topic"]), start, -45, 0) + 0.1),
            "worth": np.log(worth + 0.1),
        },
        "cues": cues | {"is accepted": np.minimum(total_near(answer, start, 0.1, 20), 1)},
        "form": {
            "length": np.log1p(sentences.lengths),
            "by the chair": (sentences.spans.speaker == sentences.chair) * 1.0,
            "changes before": np.log1p(total_near(sentences.takes_floor, start, -45, 0.1)),
            "changes after": np.log1p(total_near(sentences.takes_floor, start, 0.1, 30)),
            "place": place,
            "near the end": np.exp((place - 1) / 0.1),
        },
    }


def find_outcomes(quotable: Quotable, model: OutcomeModel) -> list[Outcome]:
    reading = quotable.reading
    sentences, features = reading.sentences, outcome_features(quotable)
    is_decided, is_promised = _plain_statements(sentences, features["cues"])
    is_plain = is_decided | is_promised
    # The calls seldom say "we have decided" or "I will by Friday", but other meetings do.
    chances = np.maximum(model.scorer.probabilities(features), model.sure * is_plain)
    chances[reading.is_small_talk] = 0
    # In doubt it is an action, which loses no owner.
    is_decision = is_decided | (features["tags"]["decision"] > 0.3) & (
        features["cues"]["promises"] == 0
    )

    settling: list[int] = []
    start, speaker = sentences.spans.start, sentences.spans.speaker
    for sentence in np.argsort(-chances, kind="stable")[
        : np.sum(chances >= model.possible)
    ].tolist():
        near = [other for other in settling if abs(start[other] - start[sentence]) < _APART]
        if is_plain[sentence]:  # it repeats only the like of itself
            near = [
                n
                for n in near
                if (speaker[n], is_decision[n]) == (speaker[sentence], is_decision[sentence])
            ]
        settling += [] if near else [sentence]

    taken = {clause for n in settling for clause in quotable.of_sentence(n)}
    found = []
    for n in settling:
        others = taken.difference(quotable.of_sentence(n))
        clauses = clauses_around(quotable, n, others, is_plain=is_plain[n])
        taken.update(clauses)
        if quotes := quotable.quotes(clauses):
            outcome = Outcome(
                Kind.DECISION, float(start[n]), quotes, is_sure=bool(chances[n] >= model.sure)
            )
            if not is_decision[n]:
                owner, due = owner_of(reading, n, model.owner), due_in(sentences.texts[n])
                outcome = replace(outcome, kind=Kind.ACTION, owner=owner, due=due)
            found.append(outcome)
    return sorted(found, key=lambda outcome: outcome.time)


def _plain_statements(sentences: Sentences, cues: Columns) -> tuple[Flags, Flags]:
    """Decisions, and promises with a date, that name something and are said without a hedge."""
    names_something = np.array([len(terms) >= 2 for terms in sentences.terms])
    is_firm = (
        names_something & (cues["doubts"] + cues["questions"] == 0) & (sentences.lengths <= 30)
    )
    is_decided = np.array([bool(_DECIDED.search(text)) for text in sentences.texts])
    is_dated = np.array([due_in(text) is not None for text in sentences.texts])
    return is_firm & is_decided, is_firm & is_dated & (cues["promises"] > 0) & ~is_decided
