import base64
import io
import json
import re

import docx
import numpy as np
import pytest

from meetscope import MeetscopeError
from meetscope.meeting.audio import sound_blocks
from meetscope.results import Stretch
from tests.helpers import add, find, meeting_with, pitch_of, vtt, write, write_recording

BARN = [
    (2, 6, "Ines Moreau", "The barn roof leaks over the hay."),
    (40, 44, "Karl Brandt", "My salary is a secret."),
    (50, 54, "Karl Brandt", "New slates cost *nine* hundred [euros]."),
]


@pytest.fixture
def picks(archive, orchard, tmp_path):
    """The later meeting's first, and one of them twice."""
    write(tmp_path / "b" / "Barn 2026-04-01.vtt", vtt(BARN))
    write_recording(tmp_path / "b" / "Barn 2026-04-01.ogg", 56)
    add(archive, tmp_path / "b")
    archive.edit(orchard, url="https://example.org/call.mp4")
    archive.edit("Barn", url="http://localhost:8000/barn.mp4")
    archive.add_bookmark(orchard, 70, "Ask for a discount")
    hits = [*find(archive, "slates"), *find(archive, "roof"), *find(archive, "roof")]
    return [*hits, *archive.bookmarks(orchard)]


def test_markdown_is_in_order_and_links_only_to_the_web(archive, picks):
    assert archive.briefing(picks, title="Costs #1").decode().split("\n\n") == [
        r"# Costs \#1",
        "Quotations from 2 meetings, 2 Mar 2026 to 1 Apr 2026. An ellipsis stands where words were cut.",
        "## Orchard, 2 Mar 2026",
        "- [1:10](<https://example.org/call.mp4#t=70>) *Ask for a discount* "
        "Ines Moreau: “The quote for twelve heaters came in yesterday.”",
        "## Barn, 1 Apr 2026",
        "- `0:02` Ines Moreau: “The barn roof leaks over the hay.”\n"
        "- `0:50` Karl Brandt: “New slates cost \\*nine\\* hundred \\[euros\\].”\n",
    ]


def test_word_has_the_same_and_is_not_imported_as_a_meeting(archive, picks, tmp_path):
    data = archive.briefing(picks, title="Costs", output=tmp_path / "b" / "costs.docx")
    paragraphs = docx.Document(io.BytesIO(data)).paragraphs
    assert [p.text for p in paragraphs if p.style.name in ("Title", "Heading 1")] == [
        "Costs", "Orchard, 2 Mar 2026", "Barn, 1 Apr 2026",
    ]  # fmt: skip
    assert paragraphs[-1].text == "0:50  Karl Brandt: “New slates cost *nine* hundred [euros].”"
    links = [(link.text, link.url) for paragraph in paragraphs for link in paragraph.hyperlinks]
    assert links == [("1:10", "https://example.org/call.mp4#t=70")]
    archive.briefing(picks, output=tmp_path / "b" / "costs.md")
    add(archive, tmp_path / "b")
    assert (len(archive), len(archive.files("Barn"))) == (2, 2)


def test_the_page_plays_those_moments_and_holds_no_other(archive, picks, tmp_path):
    page = archive.briefing(picks, "html").decode()
    assert "salary" not in page and "apricots" not in page and "localhost" not in page
    data = json.loads(re.search(r'type="application/json">(.*)</script>', page)[1])
    silent, sound = re.search(r'type="text/plain">(.*)</script>', page)[1].split(" ")
    path = write(tmp_path / "sound.m4a", base64.b64decode(sound))
    samples = np.concatenate(list(sound_blocks(path, 8000)), axis=1)[0]
    assert (silent, len(samples) / 8000) == ("", pytest.approx(9.2, abs=0.2))
    for item in data["sections"][1]["items"]:
        first = int(8000 * (item["sound"][0] + 0.45))
        heard = pitch_of(samples[first : first + 5000], 8000)
        assert heard == pytest.approx(300 + 10 * item["start"], abs=3)


def test_a_quotation_brings_nothing_that_it_left_out(archive, picks):
    ticks = [{"meeting": picks[0].meeting, "kind": "talk", "start": 2, "sentences": [2, 50]}]
    page = archive.briefing(archive.views.picks(ticks), "html").decode()
    data = json.loads(re.search(r'type="application/json">(.*)</script>', page)[1])
    [item] = data["sections"][0]["items"]
    assert item["quotes"][0][1] == f"{BARN[0][3]} … {BARN[2][3]}"
    assert item["sound"] == pytest.approx([0, 9.2], abs=0.1)
    archive.edit("Barn", trim=(0, 45))
    assert archive.views.picks(ticks) == [None]


def test_a_row_brings_its_quotation_and_what_came_of_it(sample):
    [row] = sample.timeline("monthly counts", among="Rider privacy")
    text = sample.briefing([row]).decode()
    assert "on monthly counts" in text
    assert row.outcomes and all(quote.text in text for one in row.outcomes for quote in one.quotes)
    assert text.count(row.quote.text) <= 1


def test_chat_and_bookmarks_come_whole_from_hits_and_from_ticks(archive, tmp_path):
    typed = "The slates are in the quote: see https://example.org/quote for all of it"
    meeting_with(archive, tmp_path, "We need a roof.", "And gutters.", chat=[(20, "Noor", typed)])
    archive.add_bookmark("call", 61, "Slates first")
    [call], hits = archive.meetings(), find(archive, "slates")
    text = archive.briefing(hits).decode()
    assert text.splitlines()[-2:] == [
        f"- `0:20` **In the chat:** Noor: “{typed}”",
        "- `1:01` *Slates first* Ines: “And gutters.”",
    ]
    ticks = [{"meeting": call.id, "kind": hit.kind, "start": hit.start} for hit in hits]
    assert archive.briefing(archive.views.picks(ticks)).decode() == text
    archive.edit(call, shift=40.1)
    moved = archive.briefing(archive.views.picks(ticks)).decode()
    assert moved == text.replace("0:20", "1:00").replace("1:01", "1:41")
    archive.edit(call, shift=0)
    archive.edit(call, trim=(30, None))
    archive.remove_bookmark(call, archive.bookmarks(call)[0].id)
    ticks += [
        {"meeting": call.id, "kind": "talk", "start": 1},
        {"meeting": "gone", "about": "roof"},
    ]
    assert archive.views.picks(ticks) == [None] * 4


def test_a_ticked_action_comes_as_it_now_stands(archive, orchard):
    archive.mark_outcome(orchard, archive.read(orchard)[2], "action")
    archive.add_outcome(orchard, "Oil the gate", owner="Noor", due="by May")
    said, added = [x for x in archive.outcomes() if x.start == 70 or not x.quotes]
    ticks = [{"meeting": orchard.id, "outcome": one.id} for one in (said, added)]
    archive.tick_off(said)
    assert archive.briefing(archive.views.picks(ticks)).decode().splitlines()[-2:] == [
        "- **Action for Noor, by May:** *Oil the gate*",
        "- `1:10` **Action for Ines Moreau, done:** "
        "“The quote for twelve heaters came in yesterday.”",
    ]
    archive.dismiss_outcome(orchard, added)
    assert archive.views.picks(ticks)[1] is None


def test_no_login_and_no_control_character_reaches_the_file(archive, orchard):
    archive.edit(orchard, url="https://ines:secret@example.org/call.mp4")
    rows = archive.timeline("heaters\x01\n\uffff")
    assert docx.Document(io.BytesIO(archive.briefing(rows, "docx"))).paragraphs[0].text == "heaters"
    assert b"secret" not in archive.briefing(rows) + archive.export(orchard, "json")


def test_what_cannot_be_written_is_refused(archive, orchard, tmp_path):
    some = [Stretch(orchard.id, 0, 10)]
    for picks, options, cause in (
        ([], {}, "nothing to put"),
        ([Stretch(orchard.id, n, n + 1) for n in range(201)], {}, "200 things at most"),
        (some, {"output": tmp_path / "a.pdf"}, "none of md, docx, html"),
        (some, {"format": "md", "output": next((tmp_path / "calls").iterdir())}, "was imported"),
    ):
        with pytest.raises(MeetscopeError, match=cause):
            archive.briefing(picks, **options)
