"""Training the default model on ICSI, degraded to each kind of source that Meetscope reads.

Each stage learns from scores that the stage below gave to meetings it had not seen.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from sklearn.linear_model import Ridge

from meetscope.hotspot.corpus import Labelled
from meetscope.hotspot.features import has_own
from meetscope.hotspot.inputs import VOICED, Inputs, Signals, Turns
from meetscope.hotspot.model import Model, Variant
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Linear, Rows
from meetscope.learning.reading import Reading
from meetscope.learning.wording import everyday_grams, fit_wording, wording_scores
from meetscope.meeting import degrade
from meetscope.meeting.activity import count_touching
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.meeting.prosody import Prosody
from meetscope.meeting.record import UNKNOWN, Flags, Floats, Ints, Meeting, Spans

CREDIT = (
    "Trained on the ICSI Meeting Corpus (Janin et al. 2003) and its hot-spot labels "
    "(Wrede et al. 2005), CC BY 4.0."
)
_INNER_FOLDS = 4
_DEGRADED: dict[Turns, Callable[[Meeting], Meeting]] = {
    Turns.OVERLAPPING: lambda meeting: meeting,
    Turns.CAPTIONS: degrade.as_captions,
    Turns.STARTS: degrade.as_turns,
    Turns.UNATTRIBUTED: degrade.as_unattributed,
}
ALL_SIGNALS = [
    Signals(turns, laughter=laughter, wording=wording, topic=topic, voice=voice)
    for turns in Turns
    for laughter, wording, topic, voice in product((True, False), repeat=4)
    if (wording or not topic) and not (voice and (laughter or turns not in VOICED))
]
"""Every kind of source that `Signals.of` can describe."""


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled meeting, as one kind of source would show it."""

    labelled: Labelled
    inputs: Inputs

    @cached_property
    def is_proper(self) -> Flags:
        said = self.inputs.meeting.utterances
        return count_touching(self.labelled.proper, said.start, said.end) > 0

    @cached_property
    def is_involved(self) -> Flags:
        return self._holds(self.labelled.involved)

    @cached_property
    def liveliness(self) -> Floats:
        """Involved lines are few, so the words also learn from what surrounds them and from laughs."""
        said, labelled = self.inputs.meeting.utterances, self.labelled
        laughs = count_touching(labelled.meeting.laughs, said.end - 1, said.end + 2)
        near = count_touching(labelled.involved, said.start - 10, said.end + 10) > 0
        return (
            2 * self.is_involved
            + self._holds(labelled.in_hot_spot)
            + np.minimum(laughs, 3) / 2
            + near / 2
        ) / 5

    def _holds(self, spans: Spans) -> Flags:
        """Whether the middle of one of these spans falls in each line, and is its speaker's."""
        meeting = self.inputs.meeting
        speaker = _renumbered(spans.speaker, self.labelled.meeting, meeting)
        middle = (spans.start + spans.end) / 2
        return has_own(Spans(middle, middle + 0.01, speaker), meeting.utterances, 0) > 0


Examples = dict[Turns, Example]


def examples_of(
    labelled: Labelled,
    encode: Callable[[list[str]], Vectors],
    read: Callable[[Meeting], Reading] = Reading.of,
) -> Examples:
    meetings = {turns: degraded(labelled.meeting) for turns, degraded in _DEGRADED.items()}
    verbatim, tidied = (
        encode(excerpt_texts(meetings[t])) for t in (Turns.OVERLAPPING, Turns.CAPTIONS)
    )
    return {
        turns: Example(
            labelled,
            Inputs(
                read(meeting),
                labelled.windows,
                verbatim if turns is Turns.OVERLAPPING else tidied,
                _prosody_for(meeting, labelled),
            ),
        )
        for turns, meeting in meetings.items()
    }


def _prosody_for(meeting: Meeting, labelled: Labelled) -> Prosody | None:
    """A degraded meeting numbers its speakers afresh."""
    if (prosody := labelled.prosody) is None:
        return None
    numbers = _renumbered(prosody.words.speaker, labelled.meeting, meeting)
    return replace(prosody, words=replace(prosody.words, speaker=numbers))


def _renumbered(speakers: Ints, old: Meeting, new: Meeting) -> Ints:
    numbers = [
        new.speakers.index(name) if name in new.speakers else UNKNOWN for name in old.speakers
    ]
    return np.array([*numbers, UNKNOWN], np.int64)[speakers]


def train(corpus: Sequence[Examples], signal_sets: Iterable[Signals] = ALL_SIGNALS) -> Model:
    folds = [
        [m for n, m in enumerate(corpus) if n % _INNER_FOLDS != k] for k in range(_INNER_FOLDS)
    ]
    vocabulary = everyday_grams([meeting[Turns.OVERLAPPING].inputs.meeting for meeting in corpus])
    styles = {"verbatim": Turns.OVERLAPPING, "tidied": Turns.CAPTIONS}

    def fit_words(meetings: Sequence[Examples]) -> dict[str, dict[str, float]]:
        return {
            style: _fit_wording([m[turns] for m in meetings], vocabulary)
            for style, turns in styles.items()
        }

    fold_words, fold_topics = list(map(fit_words, folds)), list(map(_fit_topic, folds))
    variants = {}
    for signals in signal_sets:
        usable = [
            (meeting[signals.turns], n % _INNER_FOLDS)
            for n, meeting in enumerate(corpus)
            if not signals.voice or meeting[signals.turns].inputs.prosody
        ]
        if not usable:
            continue
        examples = [example for example, _ in usable]
        wording = [
            wording_scores(e.inputs.grams, fold_words[fold][signals.style]) for e, fold in usable
        ]
        topic = [example.inputs.topics @ fold_topics[fold] for example, fold in usable]
        variants[signals.name] = _fit_variant(signals, examples, wording, topic)
    return Model(CREDIT, fit_words(corpus), _fit_topic(corpus), variants)


def _fit_wording(examples: Sequence[Example], vocabulary: list[str]) -> dict[str, float]:
    lines = [
        g for e in examples for g, proper in zip(e.inputs.grams, e.is_proper, strict=True) if proper
    ]
    target = np.concatenate([example.liveliness[example.is_proper] for example in examples])
    return fit_wording(lines, target, vocabulary)


def _fit_topic(meetings: Sequence[Examples]) -> list[float]:
    rows, target = [], []
    for example in (meeting[Turns.OVERLAPPING] for meeting in meetings):
        labelled = example.labelled
        laughers = np.minimum(labelled.windows.speakers(labelled.meeting.laughs), 5) / 5
        rows.append(example.inputs.topics[labelled.is_scored])
        target.append((labelled.is_hot + laughers)[labelled.is_scored] / 2)
    return list(
        Ridge(alpha=30)
        .fit(np.concatenate(rows), np.concatenate(target))
        .coef_.astype(float)
        .round(4)
        .tolist()
    )


def _fit_variant(
    signals: Signals, examples: Sequence[Example], wording: list[Floats], topic: list[Floats]
) -> Variant:
    lines = [e.inputs.for_utterances(scores) for e, scores in zip(examples, wording, strict=True)]

    def fit_lines(chosen: Iterable[int]) -> Linear:
        return Linear.fit(
            [Rows(lines[n], examples[n].is_involved, examples[n].is_proper) for n in chosen],
            signals.groups,
            inverse_penalty=0.1,
        )

    everyone = range(len(examples))
    fold_lines = [
        fit_lines(n for n in everyone if n % _INNER_FOLDS != k) for k in range(_INNER_FOLDS)
    ]
    windows = [
        Rows(
            example.inputs.for_windows(
                fold_lines[n % _INNER_FOLDS].log_odds(lines[n]), wording[n], topic[n]
            ),
            example.labelled.is_hot,
            example.labelled.is_scored,
        )
        for n, example in enumerate(examples)
    ]
    # For calibrated probabilities, the threshold that maximises UAR is the share of hot windows.
    threshold = np.concatenate([own.truth[own.counted] for own in windows]).mean()
    return Variant(
        fit_lines(everyone),
        Linear.fit(windows, signals.groups, inverse_penalty=0.02),
        round(float(threshold), 4),
    )
