"""Folders as people have them: names, versions, and what belongs with what."""

import shutil
import zipfile
from pathlib import Path, PurePath

import pytest

from meetscope.importing.naming import name_file
from meetscope.importing.watching import Watcher
from meetscope.meeting import readers
from meetscope.meeting.audio import sound_blocks
from meetscope.meeting.recording import probe
from meetscope.meeting.writers.captions import as_srt
from tests.helpers import (
    ORCHARD,
    add,
    find,
    inside,
    meeting_of,
    pitch_of,
    talk_about,
    vtt,
    write,
    write_recording,
)

BULK = "2024.01.18 - 03.26 PM UTC - Frost plan - {} - 0000000{}-aaaa-bbbb-cccc-0123456789ab"


@pytest.mark.parametrize(
    ("path", "title", "date"),
    [
        ("planning/2026-05-07_36/transcript.vtt", "planning 36", "2026-05-07"),
        ("planning/2026-05-07/transcript_corrected.vtt", "planning", "2026-05-07"),
        (
            "Downloads/GMT20241127-075200_Recording.transcript.vtt",
            "Zoom meeting",
            "2024-11-27T07:52:00+00:00",
        ),
        ("Board/GMT20241127-075200_Recording.cc.vtt.txt", "Board", "2024-11-27T07:52:00+00:00"),
        (
            "Zoom/2024-01-18 09.26.48 Frost plan 81234567890/closed_caption.txt",
            "Frost plan",
            "2024-01-18T09:26:48",
        ),
        ("x/Frost plan-20240118_092648-Meeting Recording.mp4", "Frost plan", "2024-01-18T09:26:48"),
        (
            "x/Frost plan (2024-01-18 09_26 GMT-5) - Transcript.docx",
            "Frost plan",
            "2024-01-18T09:26:00-05:00",
        ),
        (
            "x/Frost plan - 2024_01_18 09_26 EST - Notes by Gemini.md",
            "Frost plan",
            "2024-01-18T09:26:00",
        ),
        ("x/Frost plan_otter.ai (1).txt", "Frost plan", None),
        ("x/frost_plan.wav.json", "frost plan", None),
        ("x/Review 7 May 2026.en.vtt", "Review", "2026-05-07"),
        ("x/Review 25-03-2026.srt", "Review", "2026-03-25"),
        ("x/Review 01-02-2026.srt", "Review 01-02-2026", None),
        ("x/Executive summary.vtt", "Executive summary", None),
        ("x/Product video.vtt", "Product video", None),
        (
            "pruning/meetings/20240730/GMT20240730-150000_Recording.cc.vtt",
            "pruning",
            "2024-07-30T15:00:00+00:00",
        ),
        (
            "pruning/calls/2024/GMT20240730-150000_Recording.cc.vtt",
            "pruning",
            "2024-07-30T15:00:00+00:00",
        ),
        (
            "/home/ines/meetings/20240730/GMT20240730-150000_Recording.vtt",
            "Zoom meeting",
            "2024-07-30T15:00:00+00:00",
        ),
        ("planning/2026-05-07_36/transcript_cl.vtt", "planning 36 cl", "2026-05-07"),
        ("x/transcript_Frost plan.txt", "Frost plan", None),
        ("x/Gel-20240118_092648-Enregistrement de la réunion.mp4", "Gel", "2024-01-18T09:26:48"),
        ("x/Helada - 2024_01_18 09_26 CET - Transcripción.docx", "Helada", "2024-01-18T09:26:00"),
        (f"x/{BULK.format('Audio Transcript', 1)}.vtt", "Frost plan", "2024-01-18T15:26:00+00:00"),
    ],
)
def test_titles_and_dates_from_names(path, title, date):
    naming = name_file(PurePath(path))
    assert (naming.title, naming.date) == (title, date)


@pytest.mark.parametrize(
    ("transcript", "recording"),
    [
        ("call.vtt", "call.ogg"),
        ("Call.en.vtt", "call.OGG"),
        ("call.ogg.vtt", "call.ogg"),
        (
            "GMT20241127-075200_Recording.transcript.vtt",
            "GMT20241127-075200_Recording_1920x1080.mp4",
        ),
        ("Frost plan.vtt", "Frost plan-20240118_092648-Meeting Recording.mp4"),
        (
            "2024-01-18 09.26.48 Frost/closed_caption.vtt",
            "2024-01-18 09.26.48 Frost/audio1234567890.mkv",
        ),
        (
            f"{BULK.format('Audio Transcript', 1)}.vtt",
            f"{BULK.format('Shared Screen With Speaker View', 2)}.mp4",
        ),
        (
            "Frost_2024-01-18_audio_transcript.vtt",
            "Frost_2024-01-18_shared_screen_with_gallery_view.mp4",
        ),
        (
            "Frost-20240118_092648-Besprechungstranskript.vtt",
            "Frost-20240118_092648-Besprechungsaufzeichnung.mp4",
        ),
        ("transcripts/Bmr005.vtt", "signals/Bmr005.interaction.mkv"),
        ("words/ES2004a.vtt", "audio/ES2004a.Mix-Headset.mkv"),
    ],
)
def test_recordings_pair_with_their_own_transcript(archive, tmp_path, transcript, recording):
    folder = tmp_path / "in"
    write(folder / transcript, vtt())
    for other in ("other.vtt", "GMT20241127-091500_Recording.transcript.vtt"):
        write(folder / other, vtt(talk_about(other[:3])))
    write_recording(folder / recording)
    add(archive, folder)
    assert [entry.recording for entry in archive.meetings() if entry.recording] == [
        str(folder / recording)
    ]
    assert archive.meeting(find(archive, "apricots")[0].meeting).recording


def test_a_named_file_brings_its_recording_and_nothing_else(archive, tmp_path):
    write_recording(tmp_path / "call.ogg")
    write_recording(tmp_path / "other.ogg")
    write_recording(tmp_path / "GMT20241127-075200_Recording.ogg", 9)
    write(tmp_path / "other.vtt", vtt(talk_about("pears")))
    outcomes = add(archive, write(tmp_path / "call.vtt", vtt()))
    assert [Path(outcome.file).name for outcome in outcomes] == ["call.vtt", "call.ogg"]


def test_a_named_recording_brings_its_transcript(archive, tmp_path):
    write(tmp_path / "call.vtt", vtt())
    write(tmp_path / "other.vtt", vtt(talk_about("pears")))
    add(archive, write_recording(tmp_path / "call.ogg"))
    assert [(entry.title, bool(entry.recording)) for entry in archive.meetings()] == [
        ("call", True)
    ]


def test_importing_again_changes_nothing(archive, tmp_path):
    write(tmp_path / "in/call.vtt", vtt())
    write(tmp_path / "in/call.md", "Buy heaters.")
    write(tmp_path / "in/details.csv", "file,title\ncall.vtt,Frost")
    write_recording(tmp_path / "in/call.ogg")
    add(archive, tmp_path / "in")
    before = (archive.folder / "archive.sqlite").read_bytes()
    assert [outcome.status for outcome in add(archive, tmp_path / "in")] == ["unchanged"] * 4
    assert (archive.folder / "archive.sqlite").read_bytes() == before


def test_a_bad_file_stops_no_other(archive, tmp_path):
    files = {
        "a.vtt": "nonsense",
        "b.vtt": vtt(),
        "b.mp3": "junk",
        "c.png": "x",
        "d.txt": "Shopping list",
        "README.md": "Hello",
    }
    for name, content in files.items():
        write(tmp_path / "in" / name, content)
    outcomes = {
        Path(outcome.file).name: outcome.status
        for outcome in add(archive, tmp_path / "in", tmp_path / "gone.vtt")
    }
    assert outcomes == {
        "a.vtt": "failed",
        "b.vtt": "added",
        "b.mp3": "failed",
        "gone.vtt": "failed",
    } | dict.fromkeys(["c.png", "d.txt", "README.md"], "skipped")


def test_versions_make_one_meeting_and_the_corrected_one_is_used(archive, tmp_path):
    day = tmp_path / "in/orchard/2026-05-07_36"
    write(day / "transcript.vtt", vtt())
    write(day / "transcript_corrected.vtt", vtt().replace("apricots", "peaches"))
    write(
        day / "transcript.srt",
        as_srt(meeting_of([(a, b, None, text) for a, b, _, text in ORCHARD])),
    )
    write(tmp_path / "in/zcopies/whatever.vtt", vtt().replace("\n", "\r\n"))
    add(archive, tmp_path / "in")
    [entry] = archive.meetings()
    assert (entry.title, entry.series, entry.date_is_guess) == ("orchard 36", "orchard", False)
    assert find(archive, "peaches")
    assert not find(archive, "apricots")
    original = next(file for file in archive.files(entry) if file.name == "transcript.vtt")
    archive.edit(entry, version=original.id)
    assert find(archive, "apricots")


def test_equal_names_with_different_talk_are_two_meetings(archive, tmp_path):
    add(archive, write(tmp_path / "transcript.vtt", vtt()))
    add(archive, write(tmp_path / "transcript.vtt", vtt(talk_about("pears"))))
    add(archive, write(tmp_path / "b/transcript.vtt", vtt().replace("apricots", "plums")))
    assert len(archive.meetings()) == 3
    assert all(entry.date_is_guess for entry in archive.meetings())


def test_series_and_neighbours(archive, tmp_path):
    names = [
        "Standup 2026-01-05",
        "Standup 2026-01-06",
        "Offsite",
        "board/2026-02-01 Budget",
        "board/2026-03-01 Hiring",
    ]
    for number, name in enumerate(names):
        write(tmp_path / f"in/{name}.vtt", vtt(talk_about(f"subject{number}")))
    add(archive, tmp_path / "in")
    catalogue = inside(archive).catalogue
    assert [entry.series for entry in catalogue] == ["Standup", "Standup", "board", "board", ""]
    assert catalogue.neighbours(catalogue.find("Hiring")) == (catalogue.find("Budget"), None)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_chat_and_notes_are_searched_but_are_not_talk(archive, tmp_path, is_zipped):
    folder = tmp_path / "2026-03-02 09.00.00 Orchard"
    write(
        folder / "closed_caption.txt", "[Ines] 09:00:10\nThe frost came.\n\n[Karl] 09:03:00\nYes."
    )
    write(
        folder / "meeting_saved_chat.txt", "09:01:15 From Lurker to Everyone:\n\tSee the windmill"
    )
    write(folder / "notes.md", "# Notes\nAsk about tarpaulins.")
    write_recording(folder / "audio_only.ogg")
    add(archive, Path(shutil.make_archive(folder, "zip", folder)) if is_zipped else folder)
    [entry] = archive.meetings()
    assert (entry.title, entry.speakers) == ("Orchard", ("Ines", "Karl"))
    assert [(hit.kind, hit.start) for hit in find(archive, "windmill")] == [("chat", 65)]
    assert [hit.kind for hit in find(archive, "tarpaulin")] == ["notes"]
    assert archive.views.playable(entry)[0].is_relative_to(archive.folder) == is_zipped


def test_a_bad_member_stops_neither_its_zip_nor_the_import(archive, tmp_path):
    names = ["会議" * 45 + ".vtt", "what? *.vtt", "a", "a/b.vtt", "damaged.vtt", "z.vtt"]
    with zipfile.ZipFile(write(tmp_path / "in/a.zip", ""), "w") as package:
        for number, name in enumerate(names):
            package.writestr(name, vtt(talk_about(f"marker{number}x")))
    write(
        tmp_path / "in/a.zip",
        (tmp_path / "in/a.zip").read_bytes().replace(b"marker4x", b"MARKER4X"),
    )
    write(tmp_path / "in/b.vtt", "WEBVTT\n\nNOTE\n" + '{"t":"10:00:00"},' * 20_000 + vtt()[6:])
    [failed] = [report for report in add(archive, tmp_path / "in") if report.status != "added"]
    assert (Path(failed.file).name, failed.status, len(archive)) == ("damaged.vtt", "failed", 6)


def test_a_fault_in_a_reader_stops_no_other_file(archive, tmp_path, monkeypatch):
    read = readers.read

    def faulty(sources):
        if sources[0].path.stem == "a":
            raise RecursionError
        return read(sources)

    monkeypatch.setattr(readers, "read", faulty)
    write(tmp_path / "in/a.vtt", vtt())
    write(tmp_path / "in/ab.vtt", vtt(talk_about("pears")))
    assert [report.status for report in add(archive, tmp_path / "in")] == ["failed", "added"]


def test_a_zips_members_are_unpacked_under_names_that_windows_takes(archive, tmp_path):
    names = {
        "Why? *draft*.vtt": "Why_ _draft_.vtt",
        "Q1./aux.vtt": "Q1_/aux_.vtt",
        "Auxin.vtt": "Auxin.vtt",
    }
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as package:
        for name, subject in zip(names, ("pears", "plums", "figs"), strict=True):
            package.writestr(name, vtt(talk_about(subject)))
    reports = add(archive, tmp_path / "a.zip")
    assert {(r.file.partition(".zip/")[2], r.status) for r in reports} == {
        (n, "added") for n in names.values()
    }


def test_a_zip_writes_nothing_outside_and_a_bomb_is_refused(archive, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as package:
        package.writestr("../../../../escaped.vtt", vtt())
        package.writestr(f"{tmp_path}/absolute.txt", "x")
    with (
        zipfile.ZipFile(
            tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as package,
        package.open("a.vtt", "w") as member,
    ):
        for _ in range(400):
            member.write(bytes(2**20))
    outcomes = add(archive, tmp_path / "a.zip", tmp_path / "bomb.zip")
    assert [entry.title for entry in archive.meetings()] == ["escaped"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "archive", "bomb.zip"]
    assert any(outcome.status == "failed" and "limit" in outcome.detail for outcome in outcomes)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("call.m4a", {"codec": "alac"}),
        ("call.avi", {"codec": "mp2", "video": "mpeg4"}),
        ("call.mkv", {"codec": "alac", "video": "libx264"}),
        ("call.webm", {"video": "libvpx", "options": {"live": "1"}}),
    ],
)
def test_what_browsers_cannot_play_or_seek_is_converted_once(archive, tmp_path, name, options):
    recording = write_recording(tmp_path / name, **options)
    original = recording.read_bytes()
    add(archive, write(tmp_path / "call.vtt", vtt()))
    steps = []
    archive.analyse(steps.append)
    assert not [step.problem for step in steps if "recording" in step.problem]
    path, _ = archive.views.playable(archive.meetings()[0])
    converted = probe(path)
    assert (converted.media_type, converted.has_video) == ("video/mp4", "video" in options)
    assert converted.duration == pytest.approx(3, abs=0.3)
    assert pitch_of(next(sound_blocks(path, 16_000, 2.1, 2.9))[0], 16_000) == pytest.approx(
        320, abs=2
    )
    assert recording.read_bytes() == original


def test_a_moved_recording_is_missed_and_found_again(archive, tmp_path):
    write_recording(tmp_path / "old/call.ogg")
    add(archive, write(tmp_path / "old/call.vtt", vtt()))
    (tmp_path / "old").rename(tmp_path / "new")
    assert archive.views.playable(archive.meetings()[0]) is None
    add(archive, tmp_path / "new")
    assert archive.views.playable(archive.meetings()[0])[0] == tmp_path / "new/call.ogg"


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://www.youtube.com/watch?v=abc&t=5s", "https://www.youtube.com/watch?v=abc&t=100s"),
        ("https://youtu.be/abc", "https://youtu.be/abc?t=100s"),
        ("https://vimeo.com/123", "https://vimeo.com/123#t=100s"),
        ("https://example.org/a.mp4", "https://example.org/a.mp4#t=100"),
    ],
)
def test_a_sheet_of_details_gives_a_link(archive, orchard, tmp_path, url, link):
    sheet = f"Our calls;;;;\nFile name;Title;Date;Series;URL;Offset\norchard 2026-03-02.vtt;Frost;7.5.2026;Farm;{url};0:30"
    add(archive, write(tmp_path / "details.csv", sheet))
    [entry] = archive.meetings()
    assert (entry.title, entry.date, entry.series, find(archive, "twelve")[0].url) == (
        "Frost",
        "2026-05-07",
        "Farm",
        link,
    )


def test_a_link_in_the_transcripts_own_header(archive, tmp_path):
    add(
        archive,
        write(
            tmp_path / "a.vtt",
            vtt().replace("WEBVTT\n", "WEBVTT\n\nNOTE Recording: https://youtu.be/abc\n"),
        ),
    )
    assert archive.meetings()[0].url == "https://youtu.be/abc"


def test_the_watcher_waits_for_a_file_to_be_finished(archive, tmp_path):
    watcher, path = Watcher([tmp_path], inside(archive).store), tmp_path / "call.vtt"
    for length in (10, 20, 30, 40):
        write(path, vtt()[:length])
        assert watcher.look() == set()
    assert [watcher.look() for _ in range(3)] == [set(), {path}, set()]


def test_a_recording_whose_tags_are_not_utf_8_is_read(tmp_path):
    path = write_recording(tmp_path / "call.wav", codec="pcm_s16le")
    tagged = path.read_bytes().replace(b"Lavf", "Café".encode("latin-1"))
    assert tagged != path.read_bytes()
    assert probe(write(path, tagged)).duration == pytest.approx(3)
