"""The words to quote so that a decision or an action makes sense alone."""

from collections.abc import Set

from meetscope.language.patterns import deferred
from meetscope.learning.sentences import Sentences
from meetscope.structure.acts import ACCEPTS, DECLINES, Act, acts_of
from meetscope.structure.clauses import faults, flaws, runs, text_of
from meetscope.structure.quotes import Quotable

_MOST_WORDS = 48
_SENTENCES_BEFORE, _SENTENCES_AFTER = 4, 2
_FADING = 0.9
"""What a term keeps of its worth for each sentence further away."""
# Costs, in terms that the minutes would use.
_WORD, _FLAW, _LEAVING_OUT_ITS_SENTENCE = 0.02, 0.4, 1.5
_SECOND_STATEMENT, _GAP, _BARENESS = 0.15, 0.4, 0.8
_ENOUGH_TERMS = 4
"""With fewer, even a plain statement gains by context, and "I will do it today" needs it."""
_POINTS_BACK = deferred(r"\b(?:it|them|that|those|both|this(?! (?:week|month|afternoon)))\b")


def clauses_around(
    quotable: Quotable, sentence: int, taken: Set[int], *, is_plain: bool
) -> list[int]:
    """The words that settle it, the one statement nearby that adds most to them, and any answer."""
    clauses, sentences, business = (
        quotable.clauses,
        quotable.reading.sentences,
        quotable.reading.business,
    )
    first = max(sentence - _SENTENCES_BEFORE, business.start)
    near = range(first, min(sentence + _SENTENCES_AFTER + 1, business.stop))
    worth: dict[str, float] = {}
    for other in near:
        for term, chance in quotable.worth[other].items():
            worth[term] = max(worth.get(term, 0), chance * _FADING ** abs(other - sentence))
    options = [r for r in runs(clauses, quotable.among(near), _MOST_WORDS) if taken.isdisjoint(r)]

    def gain(run: range) -> float:
        told = sum(worth.get(term, 0) for term in quotable.terms_of(run))
        return told - _WORD * quotable.length(run) - _FLAW * flaws(clauses, run)

    own = set(quotable.of_sentence(sentence))

    def left_out(run: range) -> float:
        return quotable.length(own.difference(run)) / max(quotable.length(own), 1)

    settling = max(
        (run for run in options if own.intersection(run)),
        key=lambda run: gain(run) - _LEAVING_OUT_ITS_SENTENCE * left_out(run),
    )

    points_back = bool(_POINTS_BACK.search(text_of(clauses, settling)))
    named = len(quotable.terms_of(settling)) - 2 * points_back
    is_bare = named < _ENOUGH_TERMS

    def may_join(run: range) -> bool:
        """What comes before may be the proposal. What someone else says next is another matter."""
        if run.stop <= settling.start:
            return is_bare or not is_plain
        is_own = (
            sentences.spans.speaker[clauses[run.start].sentence]
            == sentences.spans.speaker[sentence]
        )
        return run.start >= settling.stop and is_own and (is_bare or not is_plain)

    def distraction(run: range) -> float:
        text, adjoins = (
            text_of(clauses, run),
            run.stop == settling.start or run.start == settling.stop,
        )
        trouble = faults(text) + 2 * (Act.RUNS_THE_MEETING in acts_of(text))
        return _FLAW * trouble + (0 if adjoins else _GAP)

    worth |= dict.fromkeys(quotable.terms_of(settling), 0.0)
    room = _MOST_WORDS - quotable.length(settling)
    additions = {range(0): -_BARENESS if named < 2 else _SECOND_STATEMENT} | {
        run: gain(run) - distraction(run)
        for run in options
        if quotable.length(run) <= room and may_join(run)
    }
    chosen = {*settling, *max(additions, key=additions.__getitem__)}
    reply = clauses[max(chosen)].sentence + 1
    if reply in near and _is_an_answer(sentences, reply):
        chosen |= set(quotable.of_sentence(reply)) - taken
    return sorted(chosen)


def _is_an_answer(sentences: Sentences, sentence: int) -> bool:
    """A brief assent, or the refusal of a request."""
    before, text = sentences.texts[sentence - 1 : sentence + 1]
    assents = len(sentences.terms[sentence]) < 2 and ACCEPTS.search(text)
    refuses = Act.REQUEST in acts_of(before) and DECLINES.search(text)
    return bool(sentences.takes_floor[sentence] and (assents or refuses))
