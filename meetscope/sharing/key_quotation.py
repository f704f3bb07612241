"""The one quotation that stands for a discussion."""

import re
from collections.abc import Iterable, Sequence

from meetscope.indexing.answers import quoting
from meetscope.indexing.sentences import Sentence
from meetscope.language.patterns import deferred
from meetscope.language.tokens import content_terms
from meetscope.results import Quotation
from meetscope.storage.catalogue import Entry
from meetscope.structure.subjects import Notable

_MOST_WORDS = 45
_ENOUGH_TERMS = 10
_ANY_SENTENCE = 0.02
_TELLS_NOTHING = deferred(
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

    def promise(sentence: Sentence) -> float:
        """Its worth if it has enough to tell, and nothing has to be cut."""
        chances = (one.chance for one in notable if sentence.start <= one.time < sentence.end)
        flaws = (
            3 * (not is_telling(sentence))
            + sentence.written[:1].islower()
            + (not sentence.is_whole)
        )
        return float((max(chances, default=0) + _ANY_SENTENCE) ** 0.5 * 0.7**flaws)

    def fluency(sentence: Sentence) -> float:
        """From 0 to 1."""
        text = sentence.quoted
        terms = {term for word in text.split() for term in content_terms(word, entry.language)}
        flaws = text.count("…") / 2 + (len(text.split()) > _MOST_WORDS)
        return float(min(len(terms) / _ENOUGH_TERMS, 1) * 0.7**flaws)

    # Tidying a sentence is slow, so those that could not beat the best so far are left alone.
    best, worth = None, -1.0
    for most, sentence in sorted(((promise(x), x) for x in sentences), key=lambda pair: -pair[0]):
        if most > worth and (own := most * fluency(sentence)) > worth:
            best, worth = sentence, own
    if not best or not best.quoted:
        return None
    text = quoting.Quotation.of(entry, [best], _MOST_WORDS).text
    return Quotation(best.start, best.end, best.speaker, text)
