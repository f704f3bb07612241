"""Who is to do an action: its speaker, someone who is asked or who accepts, or the room."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz

from meetscope.language.fillers import capitalised
from meetscope.language.patterns import deferred
from meetscope.language.tokens import STOP_WORDS, content_terms, tokens
from meetscope.learning.linear import Columns, Groups, Linear, sigmoid
from meetscope.learning.reading import Reading, once_for_each
from meetscope.structure.acts import ACCEPTS, EVERYONE, TOLD, Act, acts_of, addressee, assignee

_NAME = deferred(r"\b[A-Z][a-z]\w+")
_ASKED = deferred(
    r", (?:can|could|would|will|do|if|please|you|maybe)\b|(?: (?:will|can|is|should|to|and)|'ll|'s)\b"
    rf"|\?|{TOLD}"
)
_I, _WE, _YOU = (
    deferred(rf"\b(?:{words})\b", re.IGNORECASE) for words in ("i|my", "we|our", "your?")
)
_TEAMS = deferred(r"\b\w+ teams\b")
_A_CROWD = 7
_NEARBY = 3
_SAME_NAME = 75
"""Per cent alike. Recognisers mishear names."""
_OFTEN = 8
"""Times that a group is mentioned in a meeting whose room it is."""


@dataclass(frozen=True, eq=False)
class Settlement:
    """The sentence that settles something, and all that are quoted for it."""

    reading: Reading
    sentence: int
    quoted: Sequence[int]

    def owner(self, model: Linear) -> str | None:
        """None if it is a speaker whom the source does not name."""
        asked = [person for person, is_asked in self._named[self.sentence].items() if is_asked]
        text = self.reading.sentences.texts[self.sentence]
        acts = acts_of(text)
        if len(asked) == 1 and acts and acts <= {Act.REQUEST, Act.ASSIGNMENT}:
            return self.reading.meeting.name(asked[0])
        name = None if asked else assignee(text)
        # `Delivery will take a week` names no one, if the word is also said without its capital.
        if name and name.lower() not in self.reading.meeting.word_texts:
            return name
        return self.candidates[int(model.log_odds(self.roles).argmax())]

    @cached_property
    def candidates(self) -> list[str | None]:
        """The speaker comes first, then others who speak or are named nearby, and last the room."""
        return [*map(self.reading.meeting.name, self._people), self._room]

    @cached_property
    def form(self) -> Columns:
        """How it is put, which tells a decision from an action, and one's own task from a request."""
        texts, tags, own = self.reading.sentences.texts, self._tags, list(self.quoted)
        text, weights = texts[self.sentence], sigmoid(tags["outcome"][own])
        acts = {act for n in own for act in acts_of(texts[n])}
        form = {
            **{tag: tags[tag][self.sentence] for tag in ("decision", "own task")},
            **{
                f"quoted {tag}": np.average(tags[tag][own], weights=weights)
                for tag in ("decision", "own task")
            },
            **{act.value: act in acts_of(text) for act in Act},
            **{f"quotation {act}": act in acts for act in Act},
            **{word.pattern: bool(word.search(text)) for word in (_I, _WE, _YOU)},
            "a question": text.endswith("?"),
            "to a group": any(addressee(texts[n]) for n in own),
            "names the room": any(self._room.lower()[:-1] in texts[n].lower() for n in own),
            "by the chair": self._people[0] == self.reading.sentences.chair,
        }
        return {name: np.array([value], float) for name, value in form.items()}

    @cached_property
    def roles(self) -> Groups:
        """A row for each candidate."""
        rows = [self._role_of(person) for person in self._people]
        columns = {name: np.array([*(row[name] for row in rows), 0], float) for name in rows[0]}
        columns["the room"] = np.array([0.0] * len(rows) + [1.0])
        crossed = {
            f"{role}, {name}": columns[role] * value
            for role in ("speaks", "the room")
            for name, value in self.form.items()
        }
        return {"roles": columns | crossed}

    def _role_of(self, person: int) -> dict[str, float]:
        sentences, said_by, at = self.reading.sentences, self._said_by, self.sentence
        own, texts = [n for n in said_by if said_by[n] == person], sentences.texts
        others = [n for n in said_by if said_by[n] != said_by[at]]
        answerer = next((said_by[n] for n in others if n > at), None)
        asker = next((said_by[n] for n in reversed(others) if n < at), None)
        takes_it_on = sigmoid(self._tags["outcome"][own]) * sigmoid(self._tags["own task"][own])
        is_requested = Act.REQUEST in acts_of(texts[at]) and not addressee(texts[at])
        return {
            "speaks": person == said_by[at],
            "chairs": person == sentences.chair,
            "answers": person == answerer,
            "answers a request": person == answerer and is_requested,
            "spoke before": person == asker,
            "is quoted": not set(own).isdisjoint(self.quoted),
            "accepts": any(ACCEPTS.search(texts[n]) for n in own if n > at and n in others),
            "promises": any(Act.PROMISE in acts_of(texts[n]) for n in own),
            "takes it on": takes_it_on.max(initial=0),
            "is named": any(person in self._named[n] for n in self.quoted),
            "is named nearby": any(person in named for named in self._named.values()),
            "is asked": any(self._named[n].get(person) for n in said_by if abs(n - at) < 2),
        }

    @cached_property
    def _tags(self) -> Columns:
        assert self.reading.tags
        return self.reading.tags.of_sentences

    @cached_property
    def _said_by(self) -> dict[int, int]:
        speakers, at = self.reading.sentences.spans.speaker, self.sentence
        near = range(len(speakers))[max(at - _NEARBY, 0) : at + _NEARBY + 1]
        return {n: int(speakers[n]) for n in sorted({*near, *self.quoted})}

    @cached_property
    def _named(self) -> dict[int, dict[int, bool]]:
        texts, speakers = self.reading.sentences.texts, self.reading.meeting.speakers
        return {n: _named_in(texts[n], speakers) for n in self._said_by}

    @cached_property
    def _people(self) -> list[int]:
        named = (person for own in self._named.values() for person in own)
        return list(dict.fromkeys([self._said_by[self.sentence], *self._said_by.values(), *named]))

    @cached_property
    def _room(self) -> str:
        """Whoever the quotation asks, or else the group that the meeting keeps turning to."""
        texts = self.reading.sentences.texts
        asked = (addressee(texts[n]) for n in self.quoted)
        name = next((own for own in asked if own and own != EVERYONE), None)
        # What is said only once before `teams` was as likely misheard.
        if name and _talk(self.reading).count(name.lower()) < 2:
            name = name.split()[-1].capitalize()
        return name or _usual_group(self.reading)


@once_for_each
def _talk(reading: Reading) -> str:
    return " ".join(reading.sentences.texts).lower()


@once_for_each
def _usual_group(reading: Reading) -> str:
    """A few people are no groups; and `the clients` are in the room only if it asks them things."""
    texts = reading.sentences.texts
    asked = [name.split()[-1] for name in map(addressee, texts) if name and name != EVERYONE]
    teams = [name for name in _TEAMS.findall(" ".join(texts)) if content_terms(name.split()[0])]
    usual = (
        name
        for name, _ in Counter(map(capitalised, asked + teams)).most_common()
        if _talk(reading).count(name.lower().replace(" teams", "s")) >= _OFTEN
    )
    return next(usual, EVERYONE) if len(reading.meeting.speakers) >= _A_CROWD else EVERYONE


def _named_in(text: str, speakers: tuple[str, ...]) -> dict[int, bool]:
    """Those present whose first names are said, and whether as someone who is to act."""
    found = {}
    for word in _NAME.finditer(text):
        if word[0].lower() not in STOP_WORDS:
            likeness = [
                fuzz.ratio(*("".join(tokens(n)[:1]) for n in (name, word[0]))) for name in speakers
            ]
            if max(likeness, default=0) >= _SAME_NAME:
                found[int(np.argmax(likeness))] = bool(_ASKED.match(text, word.end()))
    return found
