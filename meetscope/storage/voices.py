"""Suggesting a name for a voice that someone has named in another meeting."""

import numpy as np

from meetscope.storage.catalogue import is_anonymous
from meetscope.storage.store import Store

_SAME_PERSON = 0.55


def suggested_names(store: Store, number: int) -> dict[str, str]:
    """For each of the meeting's anonymous speakers whose voice is known."""
    everyone = [
        (meeting, store.edits(meeting).names.get(label, label), np.array(vector))
        for meeting, prints in store.voice_prints()
        for label, vector in prints.items()
    ]
    suggestions = {}
    for _, label, own in (
        voice for voice in everyone if voice[0] == number and is_anonymous(voice[1])
    ):
        known = [
            (float(own @ vector), name)
            for meeting, name, vector in everyone
            if meeting != number and not is_anonymous(name) and vector.shape == own.shape
        ]
        if known and max(known)[0] >= _SAME_PERSON:
            suggestions[label] = max(known)[1]
    return suggestions


def has_voice_print(store: Store, name: str) -> bool:
    return any(_labels_of(store, meeting, prints, name) for meeting, prints in store.voice_prints())


def forget_voice(store: Store, name: str) -> None:
    """Erase a person's voice prints from every meeting."""
    with store.transaction():
        for meeting, prints in store.voice_prints():
            store.drop_voice_prints(meeting, _labels_of(store, meeting, prints, name))


def _labels_of(store: Store, meeting: int, prints: dict[str, list[float]], name: str) -> set[str]:
    names = store.edits(meeting).names
    return {label for label in prints if names.get(label, label) == name and not is_anonymous(name)}
