"""Chapter titles: the noun phrases that a chapter dwells on and the rest of the meeting does not."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.encoder import Vectors
from meetscope.language.tokens import NUMBER_WORDS, content_terms, is_unspaced, tokens

# With no tagger, a noun phrase is a run of content words that is heard after one of these.
_BEFORE_A_NOUN = frozenset(
    """
    the a an our your their my its this these those some any each every of about for with on in
    """.split()
)
_VAGUE = frozenset(
    """
    able bad best better big bunch case certain couple course dash day different end example fact
    first general half hard idea important interesting issue kind last least long main minute
    moment new next nice number part particular people person place point possible problem
    question real reason rest right second sense side small someplace start step time today
    tomorrow top type use week whole word work wrong year yesterday
    """.split()
)
_LONGEST_PHRASE = 3
_SHORTLIST = 14
Phrase = tuple[str, ...]


def chapter_titles(
    chapters: Sequence[Sequence[list[str]]],
    language: str,
    gists: Vectors | None,
    encode: Callable[[list[str]], Vectors] | None,
) -> list[str]:
    """`chapters` holds each one's sentences, as words; `gists` each one's direction in meaning."""
    spellings: defaultdict[Phrase, Counter[str]] = defaultdict(Counter)
    as_noun: Counter[Phrase] = Counter()
    counts: list[Counter[Phrase]] = []
    for sentences in chapters:
        counts.append(Counter())
        for words in sentences:
            for phrase, spelling, follows_article in _phrases(words, language):
                counts[-1][phrase] += 1
                spellings[phrase][spelling] += 1
                as_noun[phrase] += follows_article
    totals = sum(counts, Counter[Phrase]())

    def weight(phrase: Phrase, count: int) -> float:
        nounness = (
            (as_noun[phrase] / totals[phrase] + 0.02) ** 0.5
            if language == ENGLISH
            else len(phrase[0]) / 8
        )
        length = (1, 2.2, 2.2)[len(phrase) - 1] if totals[phrase] > 1 else 0.7
        return float(
            math.log1p(count) * (count / totals[phrase]) ** 0.6 * min(nounness, 0.75) * length
        )

    titles: list[str] = []
    for number, own in enumerate(counts):
        weights = {phrase: weight(phrase, count) for phrase, count in own.items()}
        shortlist = sorted(weights, key=lambda phrase: -weights[phrase])[:_SHORTLIST]
        names = {phrase: spellings[phrase].most_common(1)[0][0] for phrase in shortlist}
        if shortlist and gists is not None and encode:
            aptness = np.maximum(encode(list(names.values())) @ gists[number], 0) + 0.08
            weights = {
                phrase: weights[phrase] * apt
                for phrase, apt in zip(shortlist, aptness, strict=True)
            }
            shortlist.sort(key=lambda phrase: -weights[phrase])
        chosen = shortlist[:1]
        chosen += [
            p
            for p in shortlist
            if not set(p) & set(chosen[0]) and weights[p] > 0.45 * weights[chosen[0]]
        ][:1]
        title = (" and " if language == ENGLISH else ", ").join(names[phrase] for phrase in chosen)
        titles.append(title[:1].upper() + title[1:] or f"Part {number + 1}")
    return titles


def _phrases(words: list[str], language: str) -> Iterator[tuple[Phrase, str, bool]]:
    """Each phrase's terms, its spelling, and whether an article or the like comes before it."""
    run: list[tuple[str, str]] = []
    after_article = False
    for place, word in enumerate([*words, ""]):
        terms, bare = content_terms(word, language), word.strip("\"'“”‘’.,;:?!()[]¿¡。，")
        if terms and is_unspaced(terms[0]):
            pairs = (bare[at : at + 2] for at in range(len(bare) - 1))
            yield from (((pair,), pair, False) for pair in pairs if pair.isalpha())
            continue
        is_content = bool(terms) and not bare.isdigit() and "'" not in bare and len(bare) > 1
        if is_content:
            # A capital that only opens the sentence is no part of the word.
            run.append(("".join(terms), bare.lower() if place == 0 and bare.istitle() else bare))
        if not is_content or bare != word.lstrip("\"'“‘("):
            for first in range(len(run)):
                for last in range(first + 1, min(first + _LONGEST_PHRASE, len(run)) + 1):
                    stems, spelled = zip(*run[first:last], strict=True)
                    is_vague = all(map(_is_vague, spelled)) or spelled[-1].lower() in NUMBER_WORDS
                    if not is_vague and len(set(stems)) == len(stems):
                        yield stems, " ".join(spelled), after_article and last == len(run)
            run, after_article = [], _BEFORE_A_NOUN.issuperset(tokens(word)) and word == bare


def _is_vague(word: str) -> bool:
    return word.lower() in _VAGUE or word.lower().removesuffix("s") in _VAGUE
