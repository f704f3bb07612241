"""The one quotation that stands for a discussion."""

import re
from collections.abc import Collection, Sequence

from meetscope.indexing.answers import quoting
from meetscope.indexing.sentences import Sentence
from meetscope.language.tokens import content_terms
from meetscope.results import Quotation
from meetscope.storage.catalogue import Entry

_MOST_WORDS = 45
_ENOUGH_TERMS = 12
_TELLS_NOTHING = re.compile(
    r"\?|\b(?:agenda|screen|slides?|next (?:up|topic|item)|mov(?:e|ing) (?:on|to)|go ahead|thanks?"
    r"|talk about|discuss|start with|wants? to|let's (?:go|start|turn))\b",
    re.IGNORECASE,
)


def key_quotation(
    entry: Entry,
    sentences: Sequence[Sentence],
    notable: Sequence[Quotation],
    spellings: Collection[str],
    times: Sequence[float],
) -> Quotation | None:
    """One of the recap's own if that names the subject; else the sentence naming it that tells most."""
    names = [spelling.casefold() for spelling in spellings]

    def names_it(text: str, start: float, end: float) -> bool:
        return any(name in text.casefold() for name in names) or any(start <= t < end for t in times)

    def worth(sentence: Sentence) -> float:
        text = sentence.quoted
        terms = {term for word in text.split() for term in content_terms(word, entry.language)}
        flaws = (
            2 * bool(_TELLS_NOTHING.search(text))
            + text.count("…") / 2
            + sentence.written[:1].islower()
            + (not sentence.is_whole)
            + (len(text.split()) > _MOST_WORDS)
        )
        return min(len(terms), _ENOUGH_TERMS) * 0.7**flaws

    if chosen := [one for one in notable if names_it(one.text, one.start, one.end)]:
        return chosen[0]
    naming = [one for one in sentences if names_it(one.written, one.start, one.end)]
    best = max(naming or sentences, key=worth, default=None)
    if notable and spellings and (not best or worth(best) < _ENOUGH_TERMS / 2):
        return notable[0]
    if best is None:
        return None
    text = quoting.Quotation.of(entry, [best], _MOST_WORDS).text
    return Quotation(best.start, best.end, best.speaker, text)
