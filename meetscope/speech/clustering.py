"""Which of the voices in different windows are one person's."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment

from meetscope.language.encoder import Vectors
from meetscope.meeting.record import Flags, Floats, Ints
from meetscope.speech.segmentation import RATE, voice_probabilities

SAME_VOICE = 0.5
"""The least mean cosine between the prints of one person."""
_ENOUGH_TO_TELL = 1.2
"""Seconds of a voice alone. Shorter ones are assigned to a person, but never found one."""
_MOST_ROUGH_SPEAKERS = 10


def likeness_by_print(prints: Vectors, seconds: Floats, count: int | None) -> Floats:
    """Voices × people, by agglomerative clustering."""
    clear = np.flatnonzero(seconds >= min(_ENOUGH_TO_TELL, seconds.max()))
    labels = np.ones(len(clear), int)
    if len(clear) > 1:
        tree = linkage(prints[clear], "average", "cosine")
        labels = fcluster(tree, 1 - SAME_VOICE, "distance")
        # Stray voices form small clusters of their own, so ask for more until enough are large.
        for asked in range(count, len(clear) + 1) if count else ():
            labels = fcluster(tree, asked, "maxclust")
            if count and _is_large(labels, seconds[clear]).sum() >= count:
                break
    sizes = np.bincount(labels, seconds[clear])
    kept = [label for label in np.argsort(-sizes) if _is_large(labels, seconds[clear])[label]][
        :count
    ]
    centres = np.array(
        [seconds[clear][labels == label] @ prints[clear][labels == label] for label in kept]
    )
    return np.asarray(prints @ (centres / np.linalg.norm(centres, axis=1, keepdims=True)).T)


def likeness_by_ear(sounds: Sequence[Floats], seconds: Floats, count: int | None) -> Floats:
    """Voices × people, with no embedding model.

    The segmentation model hears whether the speaker changes. So each voice is played to it
    after an example of each person, and the clearest voice that matches nobody is a new person.
    """
    columns: list[Floats] = []
    example = int(seconds.argmax())
    while True:
        columns.append(_same_speaker(sounds[example], sounds))
        columns[-1][example] = 1
        best = np.max(columns, axis=0)
        novelty = (1 - best) * np.minimum(seconds, 4) * (seconds >= _ENOUGH_TO_TELL)
        example = int(novelty.argmax())
        strangers = seconds[(best < 0.4) & (seconds >= _ENOUGH_TO_TELL)].sum()
        has_more = len(columns) < count if count else strangers >= max(2, 0.03 * seconds.sum())
        if not has_more or not novelty[example] or len(columns) >= (count or _MOST_ROUGH_SPEAKERS):
            return np.column_stack(columns)


def assign(likeness: Floats, windows: Ints, seconds: Floats) -> Ints:
    """A person for each voice. Voices in one window are different people where that is credible."""
    people = likeness.argmax(axis=1)
    for window in np.unique(windows):
        own = np.flatnonzero(windows == window)
        rows, columns = linear_sum_assignment(
            likeness[own] * np.minimum(seconds[own, None], 3), maximize=True
        )
        is_credible = likeness[own[rows], columns] > likeness[own[rows]].max(axis=1) - 0.3
        people[own[rows][is_credible]] = columns[is_credible]
    return np.asarray(people)


def _is_large(labels: Ints, seconds: Floats) -> Flags:
    sizes = np.bincount(labels, seconds)
    return np.asarray(sizes >= min(np.clip(0.02 * sizes.sum(), 1.5, 15), sizes.max()))


def _same_speaker(example: Floats, sounds: Sequence[Floats]) -> Floats:
    """The example stands on both sides, since the model readily takes a later voice for a new one."""
    pause = np.zeros(RATE // 8, np.float32)
    half = len(example) // 2
    scores = []
    for first in range(0, len(sounds), 64):
        batch = sounds[first : first + 64]
        played = [
            np.concatenate([example[:half], pause, sound, pause, example[half:]]) for sound in batch
        ]
        for sound, whole, voices in zip(batch, played, voice_probabilities(played), strict=True):
            begin, end = (
                round(at * len(voices) / len(whole))
                for at in (half + len(pause), half + len(pause) + len(sound))
            )
            inner, outer = (
                voices[begin:end].sum(axis=0),
                voices[:begin].sum(axis=0) + voices[end:].sum(axis=0),
            )
            scores.append(inner @ outer / (np.linalg.norm(inner) * np.linalg.norm(outer) + 1e-6))
    return np.array(scores)
