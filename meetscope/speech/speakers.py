"""From the voices in each window to who speaks when."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from meetscope.meeting.activity import join
from meetscope.meeting.record import Spans
from meetscope.speech import calibration
from meetscope.speech.clustering import people_of
from meetscope.speech.voices import Voice


@dataclass(frozen=True)
class Speakers:
    turns: Spans
    names: list[str]
    prints: dict[str, list[float]] = field(default_factory=dict)
    """Unit vectors; none without a voice model."""
    same_voice: float = 1.0
    """The cosine halfway between that of two people's prints and that of one person's."""


def speakers_among(voices: Sequence[Voice], count: int | None, *, are_prints: bool) -> Speakers:
    space = (calibration.of_prints if are_prints else calibration.of_spectra)(voices)
    found = people_of(space, count).tolist()
    number = {person: n for n, person in enumerate(dict.fromkeys(found))}
    people = [number[person] for person in found]
    spans = [
        (*span, who) for voice, who in zip(voices, people, strict=True) for span in voice.spans
    ]
    speakers = Speakers(join(Spans.of(spans), 0.4), [f"Speaker {n + 1}" for n in number.values()])
    if not are_prints:
        return speakers
    weights = space.seconds * np.equal.outer(list(number.values()), people)
    centres = weights @ space.points / weights.sum(axis=1, keepdims=True)
    lengths = np.linalg.norm(centres, axis=1, keepdims=True)
    prints = dict(zip(speakers.names, (centres / lengths).round(4).tolist(), strict=True))
    # Points of this length that lie 1 apart have a cosine of 1 - 1 / (2 × length²).
    return replace(speakers, prints=prints, same_voice=float(1 - 1 / (4 * np.median(lengths) ** 2)))
