"""How a title should spell what the recogniser heard. What people type in the chat is surer."""

from collections import Counter, defaultdict

from rapidfuzz import fuzz, process

from meetscope.language.frequency import commonness
from meetscope.language.patterns import deferred
from meetscope.language.tokens import tokens
from meetscope.learning.reading import Reading

_IDENTIFIER = deferred(r"\b([A-Z]{2,5}|(?<=/)[a-z]{2,5}(?=-))([- #]*)(\d{3,5})\b")
_BARE_NUMBER = deferred(r"(?<![$€£])\b(?!19|20)\d{3,4}[1-9]\b")
"""No sum, year or round figure."""
_NO_WORDS = deferred(r"(?<!\S)\S*(?:[/@…]|\.\.\.)\S*")
"""Links, handles, and the cut-off end of a message that a reply quotes."""
_WORD = deferred(r"\b[^\W\d_]{4,}\b")
_NAME = deferred(r"(?<=[\w,] )[A-Z][a-z]{3,}\b")
_ALIKE = 72
"""Per cent."""


def identifiers(reading: Reading) -> dict[str, str]:
    """Each number with the letters that go with it, such as `RFC 9110`."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    typed = [message.text for message in reading.chat]
    for texts, trust in ((reading.sentences.texts, 1), (typed, 3)):
        for letters, joint, number in _IDENTIFIER.findall("\n".join(texts)):
            spellings[number][letters.upper() + ("-" if "-" in joint else " ") + number] += trust
    known = {number: own.most_common(1)[0][0] for number, own in spellings.items()}
    # Where all the numbers of a length are of one series, people leave its letters out.
    series = Counter((spelling.removesuffix(n)[:-1], len(n)) for n, spelling in known.items())
    for number, times in Counter(_BARE_NUMBER.findall("\n".join(reading.sentences.texts))).items():
        alike = {letters: count for (letters, size), count in series.items() if size == len(number)}
        for letters, count in alike.items():
            if times > 1 and count > 2 and count > 0.8 * sum(alike.values()):
                known.setdefault(number, f"{letters}-{number}")
    return known


def misheard_names(reading: Reading) -> dict[str, str]:
    """Unusual names that nobody types, each with the unusual word like it that people do type."""
    language = [reading.meeting.language]
    chat = _NO_WORDS.sub(" ", "\n".join(message.text for message in reading.chat))
    typed = Counter(_WORD.findall(chat))
    known = {word.lower() for word in typed} | set(tokens(" ".join(reading.meeting.speakers)))
    usual = {word.lower(): word for word, _ in reversed(typed.most_common())}
    times = Counter(word.lower() for word in typed.elements())
    jargon = [word for word in usual if times[word] > 1 and not commonness(word, language)]
    found = {}
    for heard in set(_NAME.findall("\n".join(reading.sentences.texts))) if jargon else ():
        word = heard.lower()
        if word not in known and not commonness(word, language):
            alike = [
                own for own in jargon if own[0] == word[0] and word not in own and own not in word
            ]
            if best := process.extractOne(word, alike, scorer=fuzz.ratio, score_cutoff=_ALIKE):
                spelling = usual[best[0]]
                found[heard] = spelling.capitalize() if spelling.islower() else spelling
    return found
