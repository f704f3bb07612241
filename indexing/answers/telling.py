"""The few whole sentences of a passage that say the most that the question does not."""

from collections.abc import Collection
from typing import NamedTuple

from meetscope.indexing.answers.surroundings import Surroundings
from meetscope.indexing.sentences import Sentence
from meetscope.meeting.record import Floats

_WORTH_OF_A_PART = 0.85
_COST_OF_A_CUT = 10
"""In words."""
_WORTH_ADDING = 0.2
"""For its length, beside the sentence that tells the most."""


def most_telling(
    around: Surroundings,
    chances: Floats,
    most_words: int,
    *,
    among: Collection[int],
    leads: Collection[int],
) -> list[Sentence]:
    """One speaker's, in order, with one of `leads`. `chances` are that a term is the answer's."""
    sentences = around.sentences
    by_speaker: dict[str | None, dict[int, _Option]] = {}
    for place in among:
        length = len(sentences[place].quoted.split())
        by_speaker.setdefault(sentences[place].speaker, {})[place] = _Option(length, {})
    for (place, term), chance in zip(around.terms, chances.tolist(), strict=True):
        if option := by_speaker.get(sentences[place].speaker, {}).get(place):
            option.worths[term] = chance * _readability(sentences[place])
    choices = (_choose(options, most_words, leads) for options in by_speaker.values())
    _, best = max(choices, default=(0, []))
    return [sentences[place] for place in best]


class _Option(NamedTuple):
    length: int
    worths: dict[str, float]


def _choose(
    options: dict[int, _Option], most_words: int, leads: Collection[int]
) -> tuple[float, list[int]]:
    """Each time the sentence that adds the most for its length. Gives their worth, and their places."""
    chosen: list[int] = []
    told: dict[str, float] = {}
    left, enough = most_words, 0.0

    def gain(place: int) -> float:
        length, worths = options[place]
        added = sum(max(worth - told.get(term, 0), 0) for term, worth in worths.items())
        stands_alone = place - 1 not in chosen and place + 1 not in chosen
        return added * min(most_words / length, 1) / (length + _COST_OF_A_CUT * stands_alone)

    fitting = [place for place in options if place in leads]
    while fitting and (gain(best := max(fitting, key=gain)) > enough or not chosen):
        enough = enough or _WORTH_ADDING * gain(best)
        told |= {t: max(worth, told.get(t, 0)) for t, worth in options[best].worths.items()}
        chosen.append(best)
        left -= options[best].length + 1
        fitting = [n for n, one in options.items() if n not in chosen and one.length <= left]
    shown = most_words / max(most_words - left - 1, most_words)
    return sum(told.values()) * shown, sorted(chosen)


def _readability(sentence: Sentence) -> float:
    """It reads better if it starts and ends as a sentence does."""
    return _WORTH_OF_A_PART ** (sentence.text[:1].islower() + (not sentence.is_whole))
