"""Meetings that come in pieces, and what an import says of files that are not quite right."""

import shutil
from pathlib import Path

import pytest

from tests.helpers import ORCHARD, add, vtt, write, write_recording
from tests.test_media import pitches, write_tones

SHORT = [(0, 1, "Ines", "The frost came."), (4, 5, "Karl", "We need heaters.")]


@pytest.mark.parametrize(
    ("transcript", "parts"),
    [
        ("closed_caption.vtt", ["video1111222333.mp4", "video2111222333.mp4", "audio1111222333.m4a", "audio2111222333.m4a"]),
        ("Frost.vtt", ["Frost (part 9).m4a", "Frost (part 10).m4a"]),
        ("Frost.vtt", ["Frost_01.m4a", "Frost_02.m4a"]),
        ("Frost - Transcript.vtt", ["Frost - Recording.m4a", "Frost - Recording 2.m4a"]),
    ],
)  # fmt: skip
def test_a_call_recorded_in_parts_plays_as_one(archive, tmp_path, transcript, parts):
    folder = write(tmp_path / "Frost" / transcript, vtt(SHORT)).parent
    for number, name in enumerate(parts):
        write_recording(
            folder / name, 2 + number % 2, "aac", "libx264" if "video" in name else None
        )
    assert "2 parts, joined as the recording of “Frost”" in [r.detail for r in add(archive, folder)]
    [meeting] = archive.meetings()
    assert pitches(Path(meeting.recording)) == [300, 310, 300, 310, 320]
    assert {report.status for report in add(archive, folder)} == {"unchanged"}
    assert [file.kind for file in archive.files(meeting)] == ["transcript", "recording"]


@pytest.mark.parametrize("names", [("Frost.ogg", "Frost 2.ogg"), ("Frost.ogg", "Frost 3.ogg")])
def test_a_numbered_recording_that_the_talk_does_not_need_is_no_part(
    archive, tmp_path, monkeypatch, names
):
    monkeypatch.setattr("meetscope.importing.transcribing.can_transcribe", lambda: False)
    write(tmp_path / "in" / "Frost.vtt", vtt(SHORT))
    for name, seconds in zip(names, (6, 2), strict=True):
        write_recording(tmp_path / "in" / name, seconds)
    add(archive, tmp_path / "in")
    assert [Path(m.recording).name for m in archive.meetings()] == ["Frost.ogg"]


def test_peoples_tracks_in_parts_follow_each_other(archive, tmp_path):
    folder = write(tmp_path / "Frost" / "closed_caption.vtt", vtt(SHORT)).parent
    (folder / "Audio Record").mkdir()
    tones = {"Ines11": [300, 0], "Karl21": [0, 400], "Ines12": [0, 0, 700], "Karl22": [500, 600]}
    for name, own in tones.items():
        write_tones(folder / "Audio Record" / f"audio{name}111222333.flac", [list(enumerate(own))])
    add(archive, folder)
    assert pitches(Path(archive.meetings()[0].recording)) == [300, 400, 500, 600, 700]
    assert {report.status for report in add(archive, folder)} == {"unchanged"}


def test_parts_with_transcripts_of_their_own_stay_apart(archive, tmp_path):
    for number, lines in enumerate([SHORT, [(1, 2, "Karl", "The pump is late.")]], 1):
        write(tmp_path / "in" / f"Frost part {number}.vtt", vtt(lines))
        write_recording(tmp_path / "in" / f"Frost part {number}.ogg", 4 + number)
    add(archive, tmp_path / "in")
    assert [Path(m.recording).stem for m in archive.meetings()] == ["Frost part 1", "Frost part 2"]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_craigs_tracks_are_one_meeting(archive, tmp_path, is_zipped):
    folder = tmp_path / "call"
    write(folder / "info.txt", "Recording A1\n\nGuild:\tFarm (1)\nChannel:\tfrost (2)\nStart time:\t2026-03-04T15:02:00.000Z\n")  # fmt: skip
    for number, (start, end, who, text) in enumerate(SHORT, 1):
        write(folder / f"{number}-{who}.vtt", vtt([(start, end, None, text)]))
        write(folder / f"{number}-{who}.txt", text)
        write_tones(
            folder / f"{number}-{who}.flac", [[(n, 300 * number * (n == start)) for n in range(5)]]
        )
    write(folder / "3-Lurker.vtt", "WEBVTT\n")
    reports = add(
        archive, Path(shutil.make_archive(folder, "zip", folder)) if is_zipped else folder
    )
    assert [report.status for report in reports] == ["added", "updated"]
    [meeting] = archive.meetings()
    assert (meeting.title, meeting.date[:10], set(meeting.speakers)) == (
        "frost",
        "2026-03-04",
        {"Ines", "Karl"},
    )
    assert pitches(Path(meeting.recording)) == [300, 0, 0, 0, 600]


def test_numbered_files_are_not_tracks(archive, tmp_path):
    write(tmp_path / "in" / "1-frost.vtt", vtt())
    write(tmp_path / "in" / "2-pump.vtt", vtt(SHORT))
    add(archive, tmp_path / "in")
    assert len(archive) == 2


def test_warnings_come_with_files_that_were_used(archive, tmp_path):
    write(tmp_path / "in" / "Frost.vtt", vtt(ORCHARD[:2]))
    write_recording(tmp_path / "in" / "Frost.ogg", 3)
    add(archive, write(tmp_path / "elsewhere" / "Frost.vtt", vtt(SHORT)))
    write(tmp_path / "in" / "Pump.vtt", vtt([(0, 1, "Karl", "The pump is late. " * 99)]))
    write(
        tmp_path / "in" / "details.csv",
        "file,title,offset\nFrost.vtt,Late frost,n/a\nGone.vtt,Gone,",
    )
    warnings = {Path(report.file).name: report.warning for report in add(archive, tmp_path / "in")}
    assert warnings == {
        "Frost.vtt": "",
        "Frost.ogg": "The transcript runs to 0:11, past the end of the recording at 0:03.",
        "Pump.vtt": "The transcript's times leave no room for its words, so they are estimated.",
        "details.csv": "Not used: line 2, offset: 'n/a' is not a time; write it as 95 or 1:35.\n"
        "Not used: the row for 'Gone.vtt', which fits 0 meetings.",
    }
    assert warnings["Frost.ogg"] in archive.views.player("Late frost")["notices"]


def test_in_a_folder_only_what_looks_like_a_transcript_fails(archive, tmp_path):
    statuses = {
        "Frost.vtt": "added",
        "Frost - Transcript.pdf": "skipped",
        "Pump - Transcript.pdf": "failed",
        "Heaters transcript.txt": "failed",
        "Heaters.ttml": "failed",
        "Frost transcript.json": "skipped",
        "Pears transcript.json": "failed",
        "Transcription guidelines.pdf": "skipped",
        "Shopping.txt": "skipped",
    }
    for name in statuses:
        write(tmp_path / "in" / name, vtt() if name == "Frost.vtt" else f"So much for {name}")
    assert {Path(r.file).name: r.status for r in add(archive, tmp_path / "in")} == statuses
