"""A meeting, or only its highlights, as one HTML file that plays offline."""

import base64
import html
import json
from dataclasses import asdict
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from meetscope.assets import bundle
from meetscope.hotspot.spots import Moment
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting.assemble import assemble, cues_of
from meetscope.meeting.cutting import cut_cues, moved
from meetscope.meeting.record import UNKNOWN, Meeting
from meetscope.sharing import View
from meetscope.sharing.clips import Span, cut, reel_spans
from meetscope.sharing.links import public_link
from meetscope.sharing.portion import Portion, titles_within
from meetscope.sharing.view import facts, meeting_view, moment_view, talk_view
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text, date_text

_TEMPLATE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
  style-src 'unsafe-inline'; media-src blob:">
<style>{styles}</style></head>
<body><main><div id="heading"></div><div id="player"></div></main>
<script id="meeting" type="application/json">{data}</script>
<script id="sound" type="text/plain">{sounds}</script>
<script type="module">{script}</script></body></html>
"""


def meeting_page(indexed: IndexedStore, portion: Portion) -> str:
    """Bookmarks, chat and notes are the user's own, and stay behind."""
    entry, (start, end), link = portion.entry, portion.bounds, public_link(portion.entry)
    view: View = meeting_view(indexed, portion) | {"bookmarks": [], "chat": [], "notes": []}
    # The sound of a stretch, or of a trimmed meeting, starts later than its clock does.
    view |= {"soundStart": start, "isStretch": bool(portion.span), "link": link and asdict(link)}
    heading = facts(indexed, entry) | {"title": portion.title}
    if portion.span:
        heading |= {"duration": end - start, "speakers": view["speakers"]}
    return _player_page(heading, view, sound_of(indexed, entry, [(start, end)]))


def highlights_page(indexed: IndexedStore, entry: Entry, minutes: float) -> str:
    """Built from a meeting that consists of the highlights alone, so nothing else can leak."""
    meeting, hot_spots = indexed.meeting(entry), indexed.analyses.hot_spots(entry)
    spans = reel_spans(hot_spots, minutes, meeting.timing, (meeting.begin, entry.duration))
    offsets = np.cumsum([0, *(end - start for start, end in spans)]).tolist()
    reel = _reel(meeting, spans, offsets)
    view: View = talk_view(reel, indexed.catalogue.colours(entry)) | {
        "id": entry.id,
        "title": entry.title,
        "date": date_text(entry.date),
        "firstTime": 0,
    }
    recap = indexed.analyses.recap(entry)
    moments = [
        max(hot_spots.moments, key=lambda m: min(m.end, end) - max(m.start, start))
        for start, end in spans
    ]
    subjects = [recap.subject_at(moment.key_line.start) for moment in moments]
    subjects = titles_within(reel, list(pairwise(offsets)), subjects)
    for (start, end), offset, moment, subject in zip(
        spans, offsets, moments, subjects, strict=False
    ):
        shown = _in_reel(moment, meeting, reel, (start, end), offset)
        view["moments"].append(moment_view(shown, subject))
        title = " · ".join(filter(None, [subject, f"from {clock_text(start)}"]))
        view["chapters"].append({"start": offset, "end": shown.end, "title": title})
    heading = facts(indexed, entry) | {"duration": reel.duration, "speakers": view["speakers"]}
    heading["title"] = f"Highlights of {entry.title}"
    return _player_page(heading, view | {"isReel": True}, sound_of(indexed, entry, spans))


def _in_reel(moment: Moment, meeting: Meeting, reel: Meeting, span: Span, offset: float) -> Moment:
    """With only the people who are heard in the cut, and the key line only if all of it is."""
    number = {name: n for n, name in enumerate(reel.speakers)}
    key, (start, end), said = moment.key_line, span, reel.utterances
    heard = said.speaker[(said.end > offset) & (said.start < offset + end - start)].tolist()
    speakers = (number.get(meeting.speakers[who]) for who in moment.speakers)
    return replace(
        moment,
        start=offset,
        end=offset + end - start,
        speakers=tuple(who for who in speakers if who is not None and who in heard),
        key_line=replace(
            key,
            speaker=number.get(meeting.name(key.speaker) or "", UNKNOWN),
            text=key.text if start <= key.start and key.end <= end else "",
        ),
    )


def _reel(meeting: Meeting, spans: list[Span], offsets: list[float]) -> Meeting:
    cues = [
        moved(cue, offset - start)
        for (start, end), offset in zip(spans, offsets, strict=False)
        for cue in cut_cues(cues_of(meeting), meeting.timing, start, end)
        if cue
    ]
    return assemble(cues, meeting.timing, duration=offsets[-1], language=meeting.language)


def sound_of(indexed: IndexedStore, entry: Entry, spans: list[Span]) -> bytes:
    if not (playable := indexed.playback.of(entry)):
        return b""
    with indexed.folder.scratch_anywhere() as folder:
        cut(playable.path, spans, target := folder / "sound.m4a", with_video=False)
        return target.read_bytes()


def offline_page(title: str, script: str, styles: str, data: View, sounds: list[bytes]) -> str:
    """`script` and `styles` name files of assets/web. The script reads the rest by offline.js."""
    return _TEMPLATE.format(
        title=html.escape(title),
        styles=bundle.styles("base", styles, "standalone"),
        # With no `<`, nothing that was said can close the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        sounds=" ".join(base64.b64encode(sound).decode() for sound in sounds),
        script=bundle.script(script).replace("export default ", ""),
    )


def _player_page(heading: View, view: View, sound: bytes) -> str:
    notices = view["notices"] if sound else ["This page has no sound.", *view["notices"]]
    data = {"heading": heading, "player": view | {"notices": notices}}
    return offline_page(heading["title"], "standalone", "player", data, [sound])
