"""Meetings and hits as the JSON that scripts read."""

from dataclasses import asdict
from typing import Any

from meetscope.hotspot.windows import LENGTH
from meetscope.indexing.archive import Archive
from meetscope.indexing.hits import Hit
from meetscope.meeting.assemble import cues_of, laughs_of
from meetscope.meeting.record import Timing
from meetscope.sharing.links import timed_link
from meetscope.storage.catalogue import Entry
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.turns import transitions

Json = dict[str, Any]


def entry_record(entry: Entry) -> Json:
    return {
        "id": entry.id,
        "title": entry.title,
        "date": entry.date,
        "date_is_guess": entry.date_is_guess,
        "series": entry.series or None,
        "duration": entry.duration,
        "speakers": entry.speakers,
        "timing": entry.timing,
        "language": entry.language,
        "recording": entry.recording and entry.recording.path,
        "url": entry.url or None,
    }


def hit_record(hit: Hit) -> Json:
    link = timed_link(hit.entry)
    return {
        "meeting": hit.entry.id,
        "title": hit.entry.title,
        "date": hit.entry.date,
        "start": hit.start,
        "end": hit.end,
        "score": round(hit.score, 4),
        "text": hit.text,
        "speaker": next((line.speaker for line in hit.lines if line.marks), hit.lines[0].speaker),
        "kind": hit.kind,
        "by_meaning": not hit.coverage,
        "url": link and link.at(hit.start),
    }


def meeting_record(archive: Archive, entry: Entry) -> Json:
    meeting, hot_spots, recap = (
        archive.meeting(entry),
        archive.hot_spots(entry),
        archive.recap(entry),
    )
    has_word_times = meeting.timing is Timing.WORDS
    return entry_record(entry) | {
        "knows_overlap": meeting.knows_overlap,
        "utterances": [
            {"speaker": cue.speaker, "start": cue.start, "end": cue.end, "text": cue.text}
            | ({"word_times": cue.word_times} if has_word_times else {})
            for cue in cues_of(meeting)
        ],
        "laughs": [asdict(laugh) for laugh in laughs_of(meeting)]
        if meeting.knows_laughter
        else None,
        "turn_boundaries": turn_boundaries(transitions(meeting), default_penalty(meeting)),
        "chapters": [
            {"start": c.start, "end": c.end, "title": c.title, "returns_to": c.returns_to}
            for c in recap.chapters
        ],
        "outcomes": [
            {
                "kind": q.kind.lower(),
                "start": q.start,
                "end": q.end,
                "speaker": meeting.name(q.speaker),
                "text": q.text,
            }
            for q in recap.outcomes
        ],
        "hot_spots": {
            "threshold": hot_spots.threshold,
            "windows": [
                {"start": start, "end": start + LENGTH, "probability": probability}
                for start, probability in zip(
                    hot_spots.starts, hot_spots.probabilities, strict=True
                )
            ],
            "moments": [
                {"start": m.start, "end": m.end, "probability": m.probability, "reasons": m.reasons}
                for m in hot_spots.hot_moments
            ],
        },
        "asides": [
            {"kind": a.kind, "time": a.time, "author": a.author, "text": a.text}
            for a in archive.asides(entry, meeting)
            if a.kind != "title"
        ],
    }
