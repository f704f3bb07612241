"""Decisions and actions: where they are settled, and the words that make each clear."""

from collections.abc import Sequence

import msgspec
import numpy as np

from meetscope.choices import Kind, State
from meetscope.language.fillers import CUT
from meetscope.learning.linear import Linear
from meetscope.learning.sentences import Quote, Sentences
from meetscope.meeting.record import Flags
from meetscope.structure.acts import Act, acts_of
from meetscope.structure.context import clauses_around
from meetscope.structure.deadlines import due_in
from meetscope.structure.outcome_cues import are_disowned, outcome_features, plain_statements
from meetscope.structure.owners import Settlement
from meetscope.structure.quotes import Quotable

_UNCLEAR, _A_STUMBLE = 0.6, 0.78
"""What a sentence keeps of its chance for each doubt, and each time that it breaks off."""
_A_DECISION = 0.6
"""In doubt it is an action, which loses no owner."""
_APART = 40.0
"""Seconds within which two sentences are taken to settle the same thing."""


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
    is_done: bool = False
    added_as: str | None = None
    """The id of one that someone typed in. It has no quotations."""
    is_dismissed: bool = False

    @property
    def state(self) -> State:
        if self.is_dismissed:
            return State.DISMISSED
        if self.kind is Kind.DECISION:
            return State.DECIDED
        return State.DONE if self.is_done else State.OPEN


class OutcomeModel(msgspec.Struct, frozen=True):
    scorer: Linear
    is_decision: Linear
    owner: Linear
    sure: float
    possible: float


def find_outcomes(
    quotable: Quotable, chapters: Sequence[range], model: OutcomeModel
) -> list[Outcome]:
    reading = quotable.reading
    sentences, features = reading.sentences, outcome_features(quotable, chapters)
    is_decided, is_task = plain_statements(sentences, features["cues"])
    is_plain = is_decided | is_task
    chances = model.scorer.probabilities(features) * [_clarity(text) for text in sentences.texts]
    # The calls seldom say "we have decided" or "I will by Friday", but other meetings do.
    is_plain &= np.isin(np.arange(len(sentences)), reading.business)
    chances[is_plain] = np.maximum(chances[is_plain], model.sure)
    chances[reading.is_small_talk & ~is_plain] = 0
    are_sure = (chances >= model.sure) & ~are_disowned(sentences)

    likeliest = np.argsort(-chances, kind="stable")[: np.sum(chances >= model.possible)]
    settling = _without_repeats(likeliest.tolist(), sentences, is_plain, is_task)
    taken = {clause for n in settling for clause in quotable.of_sentence(n)}
    found = []
    for n in settling:
        others = taken.difference(quotable.of_sentence(n))
        clauses = clauses_around(quotable, n, others, is_plain=is_plain[n])
        taken.update(clauses)
        if not (quotes := quotable.quotes(clauses)):
            continue
        time, is_sure = float(sentences.spans.start[n]), bool(are_sure[n])
        settlement = Settlement(reading, n, quotable.sentences_of(clauses))
        sounds_decided = model.is_decision.probabilities({"form": settlement.form}) > _A_DECISION
        if is_decided[n] or (sounds_decided and not is_task[n]):
            found.append(Outcome(Kind.DECISION, time, quotes, is_sure))
        else:
            owner, due = settlement.owner(model.owner), due_in(sentences.texts[n])
            found.append(Outcome(Kind.ACTION, time, quotes, is_sure, owner=owner, due=due))
    return sorted(found, key=lambda outcome: outcome.time)


def _clarity(text: str) -> float:
    """Minutes infer some outcomes from talk that states none, but a quotation has to state it."""
    acts = acts_of(text)
    is_a_question = text.endswith("?") and Act.REQUEST not in acts
    doubts = (acts <= {Act.RUNS_THE_MEETING}, Act.RUNS_THE_MEETING in acts, is_a_question)
    return float(_UNCLEAR ** sum(doubts) * _A_STUMBLE ** text.count(CUT))


def _without_repeats(
    ranked: list[int], sentences: Sentences, is_plain: Flags, is_task: Flags
) -> list[int]:
    """A sentence near a likelier one repeats it; a plain statement, only if half its terms do too."""
    said, terms = sentences.spans, sentences.terms

    def repeats(sentence: int, other: int) -> bool:
        is_near = abs(said.start[sentence] - said.start[other]) < _APART
        is_alike = all(own[sentence] == own[other] for own in (said.speaker, is_task))
        is_alike &= 2 * len(set(terms[sentence]) & set(terms[other])) >= len(set(terms[sentence]))
        return bool(is_near and (is_alike or not is_plain[sentence]))

    kept: list[int] = []
    for sentence in ranked:
        if not any(repeats(sentence, other) for other in kept):
            kept.append(sentence)
    return kept
