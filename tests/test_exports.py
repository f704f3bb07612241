import csv
import io
import json
import re

import numpy as np
import pytest

from meetscope import Archive, MeetscopeError
from meetscope.choices import Format
from meetscope.hotspot.spots import HotSpots, Moment
from meetscope.learning.sentences import Quote
from meetscope.meeting.audio import sound_blocks
from meetscope.meeting.record import Timing
from meetscope.meeting.recording import probe
from meetscope.sharing.clips import cut, padded, reel_spans
from tests.helpers import (
    ORCHARD,
    add,
    hot_spots_of,
    pitch_of,
    record_of,
    said,
    vtt,
    write,
    write_recording,
)


@pytest.mark.parametrize("format_", [Format.JSON, Format.VTT, Format.SRT, Format.CSV, Format.RTTM])
def test_an_export_imports_again(sample, tmp_path, format_):
    entry, other = sample.meeting("Rider privacy"), Archive(tmp_path / "other")
    add(other, write(tmp_path / f"again.{format_}", sample.export(entry, format_)))
    [copy] = other.meetings()
    expected = said(sample, entry)
    if format_ is Format.RTTM:
        expected = [(start, end, who.replace(" ", "_"), "") for start, end, who, _ in expected]
    assert said(other, copy) == expected
    if format_ is Format.JSON:
        assert (copy.title, copy.date) == (entry.title, entry.date)
        assert record_of(other, copy).words.rows() == record_of(sample, entry).words.rows()
        assert record_of(other, copy).laughs.rows() == record_of(sample, entry).laughs.rows()


def test_peoples_text_stays_text(archive, tmp_path):
    said = (
        "=cmd() [x](http://example.org) &lt;/script&gt;&lt;img src=x&gt; is what the form was sent."
    )
    add(archive, write(tmp_path / "a.vtt", vtt([(1, 9, "@Ines", said)])))
    archive.edit("a", title="</title><b>x ../..")
    [entry] = archive.meetings()

    def exported(format_):
        return archive.export(entry, format_).decode("utf-8-sig")

    assert [cell[:2] for cell in list(csv.reader(io.StringIO(exported(Format.CSV))))[1][2:]] == [
        "'@",
        "'=",
    ]
    assert r"\[x\](http" in exported(Format.NOTES)
    assert not re.search(r"(?<!\\)<(img|b\\?>)", exported(Format.NOTES) + exported(Format.PAGE))


def test_a_highlights_page_holds_nothing_else(sample):
    entry = sample.meeting("Launch planning")
    page = sample.export(entry, Format.PAGE, highlights=2).decode()
    spans = hot_spots_of(sample, entry).highlights(2)
    for start, end, _, text in said(sample, entry):
        if len(text) > 25:
            assert (json.dumps(text)[1:-1] in page) == any(
                a <= start and end <= b for a, b in spans
            ), text
    assert "Northgate" not in page
    assert len(page) < 1_500_000


@pytest.mark.parametrize("with_video", [False, True])
def test_a_reel_holds_exactly_its_stretches(tmp_path, with_video):
    recording = write_recording(tmp_path / "call.mkv", 40, video="libx264")
    cut(recording, [(5, 7), (30, 31)], tmp_path / "reel.mp4", with_video=with_video)
    reel = probe(tmp_path / "reel.mp4")
    assert (reel.duration, reel.has_video) == (pytest.approx(3, abs=0.15), with_video)
    sound = np.concatenate(list(sound_blocks(tmp_path / "reel.mp4", 8000)), axis=1)[0]
    pitches = [
        pitch_of(sound[8000 * second + 800 : 8000 * second + 7200], 8000) for second in range(3)
    ]
    assert pitches == pytest.approx([350, 360, 600], abs=2)


def test_approximate_times_are_padded_within_the_meeting():
    spans = [(5, 20), (35, 50), (90, 95)]
    assert padded(spans, Timing.CUES, (0, 100)) == spans
    assert padded(spans, Timing.APPROXIMATE, (0, 100)) == [(0, 60), (80, 100)]


@pytest.mark.parametrize(("timing", "count"), [(Timing.CUES, 4), (Timing.APPROXIMATE, 2)])
def test_padding_counts_towards_a_reels_length(timing, count):
    moments = [
        Moment(t, t + 30, (t, t + 30), Quote(t, t + 5, 0, "Yes."), 0.9, 0, (0,), ())
        for t in range(100, 700, 100)
    ]
    spans = reel_spans(HotSpots([], [], [], 0.25, moments), 2, timing, (0, 900))
    assert len(spans) == count
    assert sum(end - start for start, end in spans) <= 120


@pytest.mark.parametrize("format_", ["json", "vtt", "srt", "csv", "md", "html"])
def test_a_stretch_holds_nothing_from_outside(sample, format_):
    lines = sample.read("Launch planning")
    start, end = lines[60].start, lines[110].end
    exported = sample.export("Launch planning", format_, start=start, end=end).decode("utf-8-sig")
    if format_ == "html":
        exported = re.search(r'type="application/json">(.*)</script>', exported)[1]

    def words(lines):
        return set(re.findall("[a-z]{6,}", " ".join(line.text for line in lines).lower()))

    inside = words(line for line in lines if line.end > start and line.start < end)
    own = sample.export("Rider privacy", format_).decode().lower()
    outside = {word for word in words(lines) - inside if word not in own}
    found = set(re.findall("[a-z]{6,}", exported.lower()))
    assert len(outside) > 100
    assert not found & outside - {"launch", "planning"}
    assert found & inside if format_ == "md" else found >= words(lines[60:110])


def test_an_outcome_that_a_stretch_cuts_keeps_only_the_words_inside(archive, tmp_path):
    lines = [
        (2, 6, "Ines Moreau", "Karl, can you order the irrigation pump by Friday?"),
        (7, 9, "Karl Brandt", "Yes, I will do that."),
    ]
    add(archive, write(tmp_path / "Pump 2026-03-02.vtt", vtt(lines)))
    (outcome,) = archive.outcomes()
    archive.edit_outcome("Pump", outcome, text="Karl agreed")
    assert b"Karl agreed" in archive.export("Pump", "md", start=1, end=9)
    notes = archive.export("Pump", "md", start=1, end=6).decode()
    assert "2026 · 0:05 · Ines Moreau" in notes
    assert "order the irrigation pump" in notes
    assert "agreed" not in notes
    assert "Brandt" not in notes


def test_a_stretch_with_approximate_times_has_the_lines_that_were_picked(archive, tmp_path):
    untimed = "".join(f"{who}: {text}\n" for *_, who, text in ORCHARD * 3)
    add(archive, write(tmp_path / "Untimed.txt", untimed))
    [meeting] = archive.meetings()
    picked = archive.read(meeting)[4:7]
    assert meeting.timing == "approximate"
    span = {"start": picked[0].start, "end": picked[-1].end}
    assert json.loads(archive.export(meeting, **span))["utterances"] == list(map(vars, picked))
    assert archive.export(meeting, "vtt", **span).count(b"-->") == 3


def test_a_stretch_keeps_its_times_and_speakers(archive, orchard):
    record = json.loads(archive.export(orchard, start=100))
    assert record["utterances"] == [vars(line) for line in archive.read(orchard, 100)]
    assert (record["stretch"], record["speakers"]) == ([100, 145], ["Karl Brandt"])
    assert [(one["owner"], one["speaker"]) for one in record["outcomes"]] == [("Karl Brandt",) * 2]
    assert archive.export(orchard, "rttm", start=60, end=100).split()[3:5] == [b"70.000", b"5.000"]
    for start, end, problem in ((20, 60, "Nothing is said"), (50, 40, "end after it starts")):
        with pytest.raises(MeetscopeError, match=problem):
            archive.export(orchard, "vtt", start=start, end=end)


@pytest.mark.parametrize("format_", ["md", "html", "json"])
@pytest.mark.parametrize(
    ("url", "hosts"),
    [
        ("", set()),
        ("http://localhost:9000/call.mp4", set()),
        ("http://127.0.0.2/call.mp4", set()),
        ("http://0.0.0.0/call.mp4", set()),
        ("http://127.1/call.mp4", set()),
        ("http://2130706433/call.mp4", set()),
        ("https://127.example.org/call.mp4", {"127.example.org"}),
        ("https://example.org/call.mp4", {"example.org"}),
    ],
)
def test_exports_link_only_where_others_can_follow(archive, orchard, format_, url, hosts):
    archive.edit(orchard, url=url)
    exported = archive.export(orchard, format_).decode()
    assert set(re.findall(r"https?://([^/\s]+)/", exported)) - {"www.w3.org"} == hosts
