"""What the player draws, as plain data. The app and the exported page both start from this."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import pairwise

import msgspec
import numpy as np

from meetscope.hotspot.moments import HotSpots, Moment
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.language.fillers import without_fillers
from meetscope.meeting.activity import join, spurts
from meetscope.meeting.record import Meeting, Timing
from meetscope.sharing import View, describing
from meetscope.sharing.links import timed_link
from meetscope.sharing.matrix_view import topic_view, turn_view
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.habits import habits_of
from meetscope.structure.recap import Recap
from meetscope.structure.topic_matrix import term_weights, terms_by_minute
from meetscope.structure.turns import transitions
from meetscope.times import date_text

HIGHLIGHT_MINUTES = (2, 5, 10)
_KEY_LINE_WORDS = 40
_TIMING_NOTICES = {
    Timing.STARTS: "This transcript has only the start of each turn, so talk time is approximate.",
    Timing.APPROXIMATE: "This transcript has only occasional time marks, so all times are approximate.",
}


def facts(indexed: IndexedStore, entry: Entry) -> View:
    """What lists and headings say about a meeting."""
    colours = indexed.catalogue.colours(entry)
    return {
        "id": entry.id,
        "title": entry.title,
        "date": date_text(entry.date),
        "dateIsGuess": entry.date_is_guess,
        "series": entry.series,
        "duration": entry.duration,
        "speakers": [
            (name, colours[name]) for name in entry.talk if entry.roles.get(name) != "bot"
        ],
    }


def meeting_view(indexed: IndexedStore, entry: Entry, penalty: float | None = None) -> View:
    edited = indexed.store.edited(entry.number)
    meeting, minutes = edited.meeting, terms_by_minute(edited.meeting)
    rarity = indexed.search.caches.wordings.rarity(set().union(*minutes))
    turns, link = transitions(meeting), timed_link(entry)
    return (
        talk_view(meeting, indexed.catalogue.colours(entry))
        | hot_spot_view(meeting, indexed.analyses.hot_spots(entry))
        | _recap_view(entry, indexed.analyses.recap(entry))
        | _aside_view(indexed.asides(entry, meeting))
        | {
            "id": entry.id,
            "lineIds": edited.line_ids,
            "duration": entry.duration,
            "link": link and asdict(link),
            "topics": topic_view(meeting, term_weights(minutes, rarity)),
            "turns": turn_view(meeting, turns),
            "turnBoundaries": turn_boundaries(turns, penalty or default_penalty(meeting)),
            "penalty": default_penalty(meeting),
            "habits": [asdict(habits) for habits in habits_of(meeting)],
        }
    )


def talk_view(meeting: Meeting, colours: Mapping[str, int]) -> View:
    """The transcript and the speakers' lanes, with every other part of the player empty."""
    said, talk = meeting.utterances, join(spurts(meeting), 1.0)
    lags = (
        np.rint(100 * (meeting.words.start - said.start[meeting.word_utterance]))
        .astype(int)
        .tolist()
    )
    seconds = np.bincount(talk.speaker + 1, talk.end - talk.start, len(meeting.speakers) + 1)[1:]
    return {
        "begin": meeting.begin,
        "duration": meeting.duration,
        "firstTime": meeting.first_speech,
        "isApproximate": not meeting.timing.has_ends,
        "hasWordTimes": meeting.timing is Timing.WORDS,
        "notices": list(filter(None, [_TIMING_NOTICES.get(meeting.timing), meeting.remark])),
        "speakers": [(name, colours[name]) for name in meeting.speakers],
        "talkOrder": [who for who in np.argsort(-seconds, kind="stable").tolist() if seconds[who]],
        "talk": talk.rows(),
        "lines": {
            "start": said.start.tolist(),
            "end": said.end.tolist(),
            "speaker": said.speaker.tolist(),
            "text": meeting.texts,
            "wordStarts": [
                lags[first:last] for first, last in pairwise(meeting.word_offsets.tolist())
            ],
        },
        "marks": {},
        "highlights": {},
    } | {
        part: []
        for part in (
            "matches",
            "chapters",
            "outcomes",
            "moments",
            "turnBoundaries",
            "habits",
            "bookmarks",
            "chat",
            "notes",
        )
    }


def hot_spot_view(meeting: Meeting, hot_spots: HotSpots) -> View:
    length = meeting.duration - meeting.begin
    return {
        "hotSpots": {"starts": hot_spots.starts, "probabilities": hot_spots.probabilities},
        "moments": [moment_view(meeting, moment) for moment in hot_spots.hot_moments],
        "highlights": {
            str(m): hot_spots.highlights(m) for m in HIGHLIGHT_MINUTES if 90 * m <= length
        },
    }


def moment_view(meeting: Meeting, moment: Moment) -> View:
    words = without_fillers(meeting.texts[moment.key_line].split())
    text = " ".join(words[:_KEY_LINE_WORDS]) + (" …" if len(words) > _KEY_LINE_WORDS else "")
    return {
        "start": moment.start,
        "end": moment.end,
        "probability": moment.probability,
        "reasons": moment.reasons,
        "keyLine": {"speaker": int(meeting.utterances.speaker[moment.key_line]), "text": text},
    }


def _recap_view(entry: Entry, recap: Recap) -> View:
    return {
        "chapters": [
            {
                "id": named.id,
                "start": c.start,
                "end": c.end,
                "title": c.title,
                "returnsTo": c.returns_to,
                "keyLines": msgspec.to_builtins(c.key_lines),
            }
            for c, named in zip(recap.chapters, describing.chapters(entry, recap), strict=True)
        ],
        "outcomes": msgspec.to_builtins(recap.outcomes),
    }


def _aside_view(asides: list[Aside]) -> View:
    def timed(kind: str) -> list[View]:
        return [
            {"id": a.id, "start": a.time, "author": a.author, "text": a.text}
            for a in asides
            if a.kind == kind
        ]

    notes = [aside.text for aside in asides if aside.kind == "notes"]
    return {"bookmarks": timed("bookmark"), "chat": timed("chat"), "notes": notes}
