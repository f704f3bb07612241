"""The one quotation that stands for a discussion."""

import re
from collections.abc import Iterable, Sequence

from meetscope.indexing.answers import quoting
from meetscope.indexing.sentences import Sentence
from meetscope.language.tokens import content_terms
from meetscope.results import Quotation
from meetscope.storage.catalogue import Entry
from meetscope.structure.subjects import Notable

_MOST_WORDS = 45
_ENOUGH_TERMS = 10
_ANY_SENTENCE = 0.02
_TELLS_NOTHING = re.compile(
    r"\?|\b(?:agenda|screen|slides?|(?:first|next|last) (?:up|topic|item)|mov(?:e|ing) (?:on|to)"
    r"|go ahead|thanks?|talk about|discuss|start with|wants? to|let's (?:go|start|turn))\b",
    re.IGNORECASE,
)


def is_telling(sentence: Sentence) -> bool:
    """It neither asks nor runs the meeting."""
    return not _TELLS_NOTHING.search(sentence.written)


def key_quotation(
    entry: Entry, sentences: Iterable[Sentence], notable: Sequence[Notable]
) -> Quotation | None:
    """The one that is likeliest to be in the minutes, and reads well alone."""

    def worth(sentence: Sentence) -> float:
        text = sentence.quoted
        terms = {term for word in text.split() for term in content_terms(word, entry.language)}
        chances = (one.chance for one in notable if sentence.start <= one.time < sentence.end)
        flaws = (
            3 * (not is_telling(sentence))
            + text.count("…") / 2
            + sentence.written[:1].islower()
            + (not sentence.is_whole)
            + (len(text.split()) > _MOST_WORDS)
        )
        chance = max(chances, default=0) + _ANY_SENTENCE
        return float(min(len(terms), _ENOUGH_TERMS) * chance**0.5 * 0.7**flaws)

    if not (best := max(sentences, key=worth, default=None)) or not best.quoted:
        return None
    text = quoting.Quotation.of(entry, [best], _MOST_WORDS).text
    return Quotation(best.start, best.end, best.speaker, text)
