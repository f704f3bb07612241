"""A meeting, or only its highlights, as one HTML file that plays offline."""

import base64
import html
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from meetscope.assets import bundle
from meetscope.indexing.archive import Archive
from meetscope.meeting.assemble import assemble, cues_of
from meetscope.meeting.record import Meeting
from meetscope.sharing import View
from meetscope.sharing.clips import Span, cut, padded
from meetscope.sharing.view import facts, meeting_view, moment_view, talk_view
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text

_TEMPLATE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
  style-src 'unsafe-inline'; media-src blob:">
<style>{styles}</style></head>
<body><main><div id="heading"></div><div id="player"></div></main>
<script id="meeting" type="application/json">{data}</script>
<script id="sound" type="text/plain">{sound}</script>
<script type="module">{script}</script></body></html>
"""


def meeting_page(archive: Archive, entry: Entry) -> str:
    """Bookmarks, chat and notes are the user's own, and stay behind."""
    view: View = meeting_view(archive, entry) | {"bookmarks": [], "chat": [], "notes": []}
    meeting = archive.meeting(entry)
    # A trimmed meeting's sound starts later than its clock does.
    view["soundStart"] = meeting.begin
    return _page(
        facts(archive, entry), view, _sound(archive, entry, [(meeting.begin, entry.duration)])
    )


def highlights_page(archive: Archive, entry: Entry, minutes: float) -> str:
    """Built from a meeting that consists of the highlights alone, so nothing else can leak."""
    meeting, hot_spots = archive.meeting(entry), archive.hot_spots(entry)
    spans = padded(hot_spots.highlights(minutes), meeting.timing, (meeting.begin, entry.duration))
    offsets = np.cumsum([0, *(end - start for start, end in spans)]).tolist()
    reel = _reel(meeting, spans, offsets)
    view: View = talk_view(reel, archive.catalogue.colours(entry)) | {
        "id": entry.id,
        "firstTime": 0,
    }
    for (start, end), offset in zip(spans, offsets, strict=False):
        moment = next(
            m for m in hot_spots.moments if start <= meeting.utterances.start[m.key_line] <= end
        )
        shown = moment_view(meeting, moment) | {"start": offset, "end": offset + end - start}
        name = meeting.name(shown["keyLine"]["speaker"])
        shown["keyLine"]["speaker"] = reel.speakers.index(name) if name in reel.speakers else -1
        view["moments"].append(shown)
        title = f"From {clock_text(start)}"
        view["chapters"].append(
            {
                "start": offset,
                "end": shown["end"],
                "title": title,
                "returnsTo": None,
                "keyLines": [],
            }
        )
    heading = facts(archive, entry) | {"duration": reel.duration, "speakers": view["speakers"]}
    heading["title"] = f"Highlights of {entry.title}"
    return _page(heading, view | {"isReel": True}, _sound(archive, entry, spans))


def _reel(meeting: Meeting, spans: list[Span], offsets: list[float]) -> Meeting:
    cues = []
    for (start, end), offset in zip(spans, offsets, strict=False):
        move = offset - start
        cues += [
            replace(
                cue,
                start=cue.start + move,
                end=(cue.end or 0) + move,
                word_times=[(a + move, b + move) for a, b in cue.word_times or ()],
            )
            for cue in cues_of(meeting)
            if start <= cue.start and (cue.end or 0) <= end
        ]
    return assemble(cues, meeting.timing, duration=offsets[-1], language=meeting.language)


def _sound(archive: Archive, entry: Entry, spans: list[Span]) -> bytes:
    if not (playable := archive.playable(entry)):
        return b""
    with tempfile.TemporaryDirectory(dir=archive.folder) as folder:
        cut(playable[0], spans, target := Path(folder, "sound.m4a"), with_video=False)
        return target.read_bytes()


def _page(heading: View, view: View, sound: bytes) -> str:
    return _TEMPLATE.format(
        title=html.escape(heading["title"]),
        styles=bundle.styles("base", "player", "standalone"),
        # With no `<`, nothing that was said can close the script element.
        data=json.dumps({"heading": heading, "player": view}, separators=(",", ":")).replace(
            "<", "\\u003c"
        ),
        sound=base64.b64encode(sound).decode(),
        script=bundle.script("standalone").replace("export default ", ""),
    )
