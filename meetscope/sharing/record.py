"""A meeting as the JSON that scripts read. It is made to be passed on, and names no local path."""

from typing import Any

from meetscope.hotspot.windows import LENGTH
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting.assemble import cues_of, laughs_of
from meetscope.meeting.record import Timing
from meetscope.sharing import describing, recap_results
from meetscope.storage.catalogue import Entry
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.turns import transitions


def meeting_record(indexed: IndexedStore, entry: Entry, *, with_bookmarks: bool) -> dict[str, Any]:
    edited = indexed.store.edited(entry.number)
    meeting, hot_spots = edited.meeting, indexed.analyses.hot_spots(entry)
    recap, facts = (
        indexed.analyses.recap(entry),
        dict(vars(describing.meeting(indexed.store, entry))),
    )
    del facts["recording"]
    outcomes = recap_results.outcomes(entry, meeting, recap)
    has_word_times = meeting.timing is Timing.WORDS
    asides = {"chat", "notes", "bookmark"} if with_bookmarks else {"chat", "notes"}
    return facts | {
        "knows_overlap": meeting.knows_overlap,
        "utterances": [
            vars(line) | ({"word_times": cue.word_times} if has_word_times else {})
            for line, cue in zip(describing.lines(edited), cues_of(meeting), strict=True)
        ],
        "laughs": laughs_of(meeting) if meeting.knows_laughter else None,
        "turn_boundaries": turn_boundaries(transitions(meeting), default_penalty(meeting)),
        "chapters": recap_results.chapters(entry, recap),
        "summary": recap_results.summary(meeting, recap),
        "outcomes": [outcome for outcome in outcomes if outcome.is_sure],
        "possible_outcomes": [outcome for outcome in outcomes if not outcome.is_sure],
        "hot_spots": {
            "threshold": hot_spots.threshold,
            "windows": [
                {
                    "start": start,
                    "end": start + LENGTH,
                    "probability": probability,
                    "debate": debate,
                }
                for start, probability, debate in zip(
                    hot_spots.starts, hot_spots.probabilities, hot_spots.debates, strict=True
                )
            ],
            "moments": [
                {
                    "start": m.start,
                    "end": m.end,
                    "probability": m.probability,
                    "debate": m.debate,
                    "subject": recap.subject_at(m.key_line.start),
                    "speakers": [meeting.name(who) for who in m.speakers],
                    "reasons": m.reasons,
                }
                for m in hot_spots.hot_moments
            ],
        },
        "asides": [
            {"kind": a.kind, "time": a.time, "author": a.author, "text": a.text}
            for a in indexed.asides(entry, meeting)
            if a.kind in asides
        ],
    }
