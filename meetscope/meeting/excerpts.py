"""Overlapping 30 s excerpts, the unit that is searched and encoded (Renals and Ellis §3.1).

slots     |  0  |  1  |  2  |  3  |     15 s each
excerpts  |     0     |     2     |
                |     1     |
"""

import numpy as np

from meetscope.language.detection import ENGLISH
from meetscope.language.fillers import without_fillers
from meetscope.meeting.record import Meeting

SLOT = 15
_FEWEST_WORDS = 3


def slot_count(meeting: Meeting) -> int:
    return int(meeting.duration // SLOT) + 1


def excerpt_texts(meeting: Meeting) -> list[str]:
    """What the encoder reads: no English fillers, and nothing where next to nothing is said."""
    words = np.array(meeting.word_texts, object)
    slots = (meeting.words.start // SLOT).astype(np.int64)
    order = np.argsort(slots, kind="stable")
    edges = np.searchsorted(slots[order], np.arange(slot_count(meeting) + 2))
    tidy = without_fillers if meeting.language == ENGLISH else list
    excerpts = (
        tidy(words[np.sort(order[first:last])])
        for first, last in zip(edges, edges[2:], strict=False)
    )
    return [" ".join(kept) if len(kept) >= _FEWEST_WORDS else "" for kept in excerpts]
