"""Suggesting a name for a voice that someone has named in another meeting."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from meetscope.storage import removal
from meetscope.storage.catalogue import is_anonymous
from meetscope.storage.files import Version
from meetscope.storage.store import Store


class _Voice(NamedTuple):
    meeting: int
    version: Version
    label: str
    name: str

    def likeness(self, other: "_Voice") -> float:
        ours, theirs = self.version.voices[self.label], other.version.voices[other.label]
        return float(np.dot(ours, theirs)) if len(ours) == len(theirs) else 0.0

    def is_like(self, other: "_Voice") -> bool:
        return self.likeness(other) >= (self.version.same_voice + other.version.same_voice) / 2


def suggested_names(store: Store, number: int) -> dict[str, str]:
    """For each of the meeting's anonymous speakers whose voice is known."""
    voices = list(_voices(store))
    named = [voice for voice in voices if voice.meeting != number and not is_anonymous(voice.name)]
    suggestions = {}
    for own in (voice for voice in voices if voice.meeting == number and is_anonymous(voice.name)):
        nearest = max(named, key=own.likeness, default=None)
        if nearest and own.is_like(nearest):
            suggestions[own.name] = nearest.name
    return suggestions


def known_voices(store: Store) -> set[str]:
    return {voice.name for voice in _voices(store) if not is_anonymous(voice.name)}


def forget_voice(store: Store, name: str) -> None:
    """Erase a person's voice prints from every meeting. That cannot be undone."""
    with store.transaction():
        while voice := next((voice for voice in _voices(store) if voice.name == name), None):
            kept = {label: v for label, v in voice.version.voices.items() if label != voice.label}
            store.files.save(replace(voice.version, voices=kept))
        removal.ask_for_sweep(store)


def _voices(store: Store) -> Iterator[_Voice]:
    for version in store.files.every(Version):
        if version.voices:
            meeting = store.files.placement(version).meeting
            names = store.log.edits(meeting).names
            yield from (_Voice(meeting, version, v, names.get(v, v)) for v in version.voices)
