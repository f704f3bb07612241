"""Who is to do an action: its speaker, someone who is asked or who accepts, or the room."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from meetscope.language.tokens import STOP_WORDS, tokens
from meetscope.learning.linear import Groups, Linear, sigmoid
from meetscope.learning.reading import Reading

EVERYONE = "Everyone"
PROMISES = re.compile(
    r"\b(?:i(?:'ll| will| can| need to| plan| have to|(?:'m| am) (?:gonna|going to|happy to|planning))"
    r"|let me(?! know))\b(?!')",
    re.IGNORECASE,
)
ACCEPTS = re.compile(
    r"^(?:\w+, ){0,2}(?:sure|will do|of course|no problem|can do|happy to|(?:i|we)(?:'ll| will| can))\b",
    re.IGNORECASE,
)
REQUESTS = re.compile(
    r"\b(?:please|(?:can|could|would|will) you|if you|you (?:can|could|should)|let (?:me|us) know"
    r"|feel free|would be (?:\w+ )?(?:good|great|nice))\b",
    re.IGNORECASE,
)
_TO_THE_ROOM = re.compile(
    r"\b(?:any|every|some)(?:one|body)|\b(?:people|folks|you all)\b", re.IGNORECASE
)
_WE = re.compile(r"\bwe(?:'ll| will|'re| are| plan| hope)\b", re.IGNORECASE)
_NAME = re.compile(r"\b[A-Z][a-z]\w+")
_ASKED = (
    r"(?:, (?:can|could|would|will|do|if|please|you|maybe)\b"
    r"| (?:will|can|is|should|to|and)\b|'ll\b|'s\b|\?)"
)
_GROUP = re.compile(
    r"\b[\w-]+ (?:teams?|authors|developers|devs|reviewers|maintainers|members|leads|managers)\b"
)
_TOLD = re.compile(
    r"\b(?:all|other|for|if|ask|think) ([a-z]{4,}s),? (?:should|could|can|please|to)\b"
)
_NEARBY = 3
_SAME_NAME = 75
"""Per cent alike. Recognisers mishear names."""


@dataclass(frozen=True)
class Candidates:
    names: list[str | None]
    features: Groups


def owner_of(reading: Reading, sentence: int, model: Linear) -> str | None:
    """None if it is a speaker whom the source does not name."""
    who = candidates(reading, sentence)
    return who.names[int(model.log_odds(who.features).argmax())]


def candidates(reading: Reading, sentence: int) -> Candidates:
    """The speaker comes first, then others who speak or are named nearby, and last the room."""
    assert reading.tags
    sentences, meeting, tags = reading.sentences, reading.meeting, reading.tags.of_sentences
    near = range(max(sentence - _NEARBY, 0), min(sentence + _NEARBY + 1, len(sentences)))
    said_by = {n: int(sentences.spans.speaker[n]) for n in near}
    texts, speaker, text = sentences.texts, said_by[sentence], sentences.texts[sentence]
    named = {n: _named(texts[n], meeting.speakers) for n in near}
    people = list(dict.fromkeys([speaker, *said_by.values(), *(p for n in near for p in named[n])]))
    answerer = next((said_by[n] for n in near if n > sentence and said_by[n] != speaker), None)
    asker = next((said_by[n] for n in near[::-1] if n < sentence and said_by[n] != speaker), None)
    takes_it_on = sigmoid(tags["outcome"][near]) * sigmoid(tags["own task"][near])

    def of_person(person: int) -> dict[str, float]:
        own = [n for n in near if said_by[n] == person]
        return {
            "speaks": person == speaker,
            "chairs": person == sentences.chair,
            "answers": person == answerer,
            "spoke before": person == asker,
            "accepts": any(ACCEPTS.search(texts[n]) for n in own if n > sentence)
            and person != speaker,
            "promises": any(PROMISES.search(texts[n]) for n in own),
            "takes it on": max((takes_it_on[n - near.start] for n in own), default=0),
            "is named": person in named[sentence],
            "is named nearby": any(person in named[n] for n in near),
            "is asked": any(named[n].get(person) for n in near if abs(n - sentence) < 2),
        }

    rows = [of_person(person) for person in people]
    columns = {name: np.array([*(row[name] for row in rows), 0], float) for name in rows[0]}
    columns["the room"] = np.array([0.0] * len(people) + [1.0])
    form = {
        "own task": tags["own task"][sentence],
        "a promise": bool(PROMISES.search(text)),
        "a request": bool(REQUESTS.search(text)),
        "a question": text.endswith("?"),
        "we": bool(_WE.search(text)),
        "to a group": bool(_TO_THE_ROOM.search(text) or _groups(text) or _TOLD.search(text)),
        "by the chair": speaker == sentences.chair,
    }
    around = " ".join(texts[max(sentence - 1, 0) : sentence + 2])
    form["no one is addressed"] = not any(
        p.search(around) for p in (REQUESTS, _TO_THE_ROOM, _TOLD, _GROUP)
    )
    crossed = {
        f"{role}, {name}": columns[role] * value
        for role in ("speaks", "answers", "the room")
        for name, value in form.items()
    }
    names = [meeting.name(person) for person in people]
    return Candidates([*names, _audience(texts, sentence)], {"roles": columns | crossed})


def _named(text: str, speakers: tuple[str, ...]) -> dict[int, bool]:
    """Those present whose first names are said, and whether as someone who is to act."""
    found = {}
    for word in _NAME.finditer(text):
        if word[0].lower() not in STOP_WORDS:
            likeness = [
                fuzz.ratio(*("".join(tokens(n)[:1]) for n in (name, word[0]))) for name in speakers
            ]
            if max(likeness, default=0) >= _SAME_NAME:
                found[int(np.argmax(likeness))] = bool(re.match(_ASKED, text[word.end() :]))
    return found


def _audience(texts: list[str], sentence: int) -> str:
    """The group that is named here, or else the one that the meeting keeps addressing."""
    everywhere = _groups(" ".join(texts))
    usual = [
        name for name, count in everywhere.most_common() if count > 2 and name.endswith(" teams")
    ]
    names = [*_groups(texts[sentence]), *_TOLD.findall(texts[sentence]), *usual, EVERYONE]
    return names[0][0].upper() + names[0][1:]


def _groups(text: str) -> Counter[str]:
    return Counter(
        name for name in _GROUP.findall(text) if name.split()[0].lower() not in STOP_WORDS
    )
