"""A meeting as the JSON that scripts read. It is made to be passed on, and names no local path."""

from typing import Any

from meetscope.hotspot.windows import LENGTH
from meetscope.meeting.assemble import cues_of, laughs_of
from meetscope.meeting.record import Timing
from meetscope.sharing import describing, recap_results
from meetscope.sharing.links import public_link
from meetscope.sharing.portion import Portion
from meetscope.storage.store import Store
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.turns import transitions


def meeting_record(store: Store, portion: Portion, *, with_bookmarks: bool) -> dict[str, Any]:
    entry, meeting = portion.entry, portion.meeting
    recap, hot_spots = portion.recap, portion.hot_spots
    facts = dict(vars(describing.meeting(store, entry)))
    del facts["recording"]
    facts["url"] = public_link(entry) and entry.url
    for names in ("speakers", "rooms", "bots"):
        facts[names] = [name for name in facts[names] if name in meeting.speakers]
    outcomes = recap_results.outcomes(entry, meeting.speakers, recap)
    has_word_times = meeting.timing is Timing.WORDS
    asides = {"chat", "notes", "bookmark"} if with_bookmarks else {"chat", "notes"}
    return facts | {
        "stretch": portion.span,
        "knows_overlap": meeting.knows_overlap,
        "utterances": [
            vars(line) | ({"word_times": cue.word_times} if has_word_times else {})
            for line, cue in zip(
                describing.lines(meeting, portion.line_ids), cues_of(meeting), strict=True
            )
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
            for a in portion.asides
            if a.kind in asides
        ],
    }
