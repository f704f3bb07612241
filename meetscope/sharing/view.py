"""What the player draws, as plain data. The app and the exported page both start from this."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import pairwise

import msgspec
import numpy as np

from meetscope.hotspot.spots import HotSpots, Moment
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.language.detection import ENGLISH
from meetscope.meeting.activity import join, spurts
from meetscope.meeting.record import Meeting, Timing
from meetscope.sharing import View, recap_results
from meetscope.sharing.chat_view import chat_view
from meetscope.sharing.links import public_link, timed_link
from meetscope.sharing.matrix_view import topic_view, turn_view
from meetscope.sharing.portion import Portion
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry
from meetscope.structure.boundaries import default_penalty, graded_boundaries
from meetscope.structure.habits import habits_of
from meetscope.structure.recap import Recap
from meetscope.structure.topic_matrix import term_weights, terms_by_minute
from meetscope.structure.turns import transitions
from meetscope.times import date_text

HIGHLIGHT_MINUTES = (2, 5, 10)
_PENALTY_STEPS = (5, 3, 2, 1.4, 1, 0.7, 0.5, 0.3, 0.15)
"""Of the default λ, for each sensitivity from 1 to 9."""
_TIMING_NOTICES = {
    Timing.STARTS: "This transcript has only the start of each turn, so talk time is approximate.",
    Timing.APPROXIMATE: "This transcript has only occasional time marks, so all times are approximate.",
}


def facts(indexed: IndexedStore, entry: Entry) -> View:
    """What lists and headings say about a meeting."""
    speakers = [name for name in entry.talk if entry.roles.get(name) != "bot"]
    return {
        "id": entry.id,
        "title": entry.title,
        "date": date_text(entry.date),
        "dateIsGuess": entry.date_is_guess,
        "series": entry.series,
        "duration": entry.duration,
        "speakers": indexed.catalogue.badges(speakers, entry),
    }


def meeting_view(indexed: IndexedStore, portion: Portion) -> View:
    entry, meeting, recap = portion.entry, portion.meeting, portion.recap
    minutes = terms_by_minute(meeting)
    rarity = indexed.search.caches.wordings.rarity(set().union(*minutes))
    turns, link = transitions(meeting), timed_link(entry)
    penalties = [round(step * default_penalty(meeting), 2) for step in _PENALTY_STEPS]
    return (
        talk_view(meeting, indexed.catalogue.colours(entry))
        | _hot_spot_view(meeting, portion.hot_spots, recap)
        | _recap_view(entry, meeting, recap)
        | _aside_view(portion.asides)
        | {
            "id": entry.id,
            "speakers": indexed.catalogue.badges(meeting.speakers, entry),
            "title": entry.title,
            "date": date_text(entry.date),
            "lineIds": portion.line_ids,
            "duration": portion.bounds[1],
            "link": link and asdict(link),
            "isLinkPublic": bool(public_link(entry)),
            "topics": topic_view(meeting, term_weights(minutes, rarity)),
            "turns": turn_view(meeting, turns),
            "turnBoundaries": graded_boundaries(turns, min(penalties)),
            "penalties": penalties,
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
        "highlights": {},
    } | {
        part: []
        for part in (
            "chapters",
            "summary",
            "outcomes",
            "moments",
            "turnBoundaries",
            "penalties",
            "habits",
            "bookmarks",
            "chat",
            "notes",
        )
    }


def _hot_spot_view(meeting: Meeting, hot_spots: HotSpots, recap: Recap) -> View:
    length = meeting.duration - meeting.begin
    return {
        "hotSpots": {
            "starts": hot_spots.starts,
            "probabilities": hot_spots.probabilities,
            "debates": hot_spots.debates,
        },
        "moments": [
            moment_view(moment, recap.subject_at(moment.key_line.start))
            for moment in hot_spots.hot_moments
        ],
        "highlights": {
            str(m): hot_spots.highlights(m) for m in HIGHLIGHT_MINUTES if 90 * m <= length
        },
    }


def moment_view(moment: Moment, subject: str) -> View:
    return {
        "start": moment.start,
        "end": moment.end,
        "subject": subject,
        "speakers": moment.speakers,
        "reasons": moment.reasons,
        "keyLine": {"speaker": moment.key_line.speaker, "text": moment.key_line.text},
    }


def _recap_view(entry: Entry, meeting: Meeting, recap: Recap) -> View:
    chapters = zip(recap.chapters, recap_results.chapters(entry, recap), strict=True)
    business = next((c.start for c in recap.chapters if not c.is_small_talk), 0)
    return {
        "firstTime": max(business, meeting.first_speech),
        "chapters": [
            {
                "id": named.id,
                "start": chapter.start,
                "end": chapter.end,
                "title": chapter.title,
                "isSmallTalk": chapter.is_small_talk,
                "returnsTo": chapter.returns_to,
                "keyLines": msgspec.to_builtins(chapter.key_lines),
            }
            for chapter, named in chapters
        ],
        "summary": msgspec.to_builtins(recap_results.summary(meeting, recap)),
        "outcomes": msgspec.to_builtins(recap_results.outcomes(entry, meeting.speakers, recap)),
        "noOutcomes": without_outcomes(meeting),
    }


def without_outcomes(meeting: Meeting) -> str:
    """What to say where there is none."""
    if meeting.language == ENGLISH:
        return "No clear decision or action was found."
    return "Decisions and actions are found only in English."


def _aside_view(asides: list[Aside]) -> View:
    bookmarks = (aside for aside in asides if aside.kind == "bookmark")
    return {
        "bookmarks": [{"id": one.id, "start": one.time, "text": one.text} for one in bookmarks],
        "chat": chat_view([aside for aside in asides if aside.kind == "chat"]),
        "notes": [aside.text for aside in asides if aside.kind == "notes"],
    }
