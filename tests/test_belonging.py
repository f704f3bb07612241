"""Which files belong together: guessed only on evidence, and put right by hand."""

import pytest

from meetscope import MeetscopeError
from meetscope.meeting.audio import sound_blocks
from tests.helpers import (
    ORCHARD,
    add,
    find,
    long_talk,
    pitch_of,
    said,
    talk_about,
    upload,
    vtt,
    write,
    write_recording,
)

GREETING = "Okay, can everyone hear me? Can you see my screen?"
CHAT = "00:00:20\tInes Moreau:\tSee the {}\n"


def file_of(archive, meeting, kind):
    return next(file for file in archive.files(meeting) if file.kind == kind)


def stand_up(yesterday):
    lines = [
        GREETING,
        "Let us go round the table as usual.",
        yesterday,
        "Nothing is blocking me today.",
        "Thanks all, see you tomorrow.",
    ]
    return vtt([(6 * n, 6 * n + 5, "Ines", text) for n, text in enumerate(lines)])


@pytest.mark.parametrize(
    "files",
    [
        {
            "GMT20260504-090000_Recording.transcript.vtt": vtt(
                [(0, 4, "Ines", GREETING), *long_talk(1, 100)[1:]]
            ),
            "GMT20260504-150000_Recording.transcript.vtt": vtt([(0, 4, "Karl", GREETING)]),
        },
        {
            "Board.vtt": vtt([(0, 4, "Ines", GREETING), *long_talk(1, 100)[1:]]),
            "Board (1).vtt": vtt([(2, 6, "Karl", f"{GREETING} No? Restarting.")]),
        },
        {
            "GMT20260504-093000_Recording.transcript.vtt": stand_up(
                "Yesterday I pruned the pears."
            ),
            "GMT20260505-080000_Recording.transcript.vtt": stand_up(
                "Yesterday I pruned the plums."
            ),
        },
        {
            "Standup.vtt": stand_up("I mended the fence by the river."),
            "Standup (1).vtt": stand_up("The tractor has a flat tyre again."),
        },
    ],
    ids=["sound check", "undated sound check", "two days", "two undated days"],
)
def test_meetings_that_open_alike_stay_apart(archive, tmp_path, files):
    add(archive, *(write(tmp_path / name, text) for name, text in files.items()))
    assert len(archive) == 2


WHOLE = long_talk(1, 100)


@pytest.mark.parametrize(
    "versions",
    [
        {"Board.vtt": WHOLE, "Board (1).vtt": WHOLE[:10]},
        {"Board.vtt": WHOLE[:10], "Board (1).vtt": WHOLE},
        {"Board.vtt": WHOLE, "Board_corrected.vtt": WHOLE[:-1]},
        {"Board.vtt": WHOLE, "Board_corrected.vtt": WHOLE[:40] + WHOLE[45:]},
        {"Board.vtt": WHOLE[:80], "Board (1).vtt": WHOLE[20:]},
        {"Board.vtt": WHOLE, "other/download.vtt": WHOLE[:40]},
    ],
    ids=[
        "partial last",
        "partial first",
        "lacks the end",
        "lacks the middle",
        "two halves",
        "elsewhere",
    ],
)
def test_a_version_hides_no_talk_that_another_has(archive, tmp_path, versions):
    for name, lines in versions.items():
        add(archive, write(tmp_path / name, vtt(lines)))
    [meeting] = archive.meetings()
    assert said(archive, meeting) == WHOLE
    for file in archive.files(meeting):
        archive.edit(meeting, version=file.id)
        assert said(archive, meeting) == WHOLE


def test_a_long_transcript_with_one_line_rewritten_is_a_version(archive, tmp_path):
    lines = long_talk(1, 300)
    rewritten = [
        *lines[:50],
        (*lines[50][:3], "Nothing like what the recogniser heard here at all."),
        *lines[51:],
    ]
    for folder, version in (("calls", lines), ("checked", rewritten)):
        add(archive, write(tmp_path / folder / "2026-03-02" / "transcript.vtt", vtt(version)))
    assert len(archive) == 1


def test_another_recognisers_hearing_adds_no_lines(archive, tmp_path):
    misheard = [
        (a + 0.3, b, None, text.replace("frost", "first").replace(" the ", " a "))
        for a, b, _, text in WHOLE
    ]
    add(
        archive,
        write(tmp_path / "Board.vtt", vtt(WHOLE)),
        write(tmp_path / "Board.en.vtt", vtt(misheard)),
    )
    assert [said(archive, meeting) for meeting in archive.meetings()] == [WHOLE]


@pytest.mark.parametrize("format_", ["vtt", "srt", "csv", "json", "md", "rttm", "m4a"])
def test_meetscopes_own_exports_are_known_as_such(archive, tmp_path, format_):
    write_recording(tmp_path / "in/Orchard.ogg", 9)
    add(archive, write(tmp_path / "in/Orchard.vtt", vtt()))
    trim = archive.edit("Orchard", trim=(None, 100), shift=1)
    archive.export("Orchard", output=tmp_path / f"in/Orchard (1).{format_}")
    archive.undo(trim)
    [skipped] = [report for report in add(archive, tmp_path / "in") if report.status != "unchanged"]
    assert (skipped.status, skipped.detail) == ("skipped", "Meetscope's own export")
    assert (len(archive.files("Orchard")), said(archive, "Orchard")) == (2, ORCHARD)


def test_each_drop_is_a_group_of_its_own(archive, tmp_path):
    def drop(subject, seconds):
        sound = write_recording(tmp_path / f"{subject}.ogg", seconds).read_bytes()
        files = {
            "transcript.vtt": vtt(talk_about(subject)),
            "chat.txt": CHAT.format(f"{subject}mill"),
        }
        return upload(
            archive, files | {"notes.md": f"Buy {subject}crates.", "audio_only.ogg": sound}
        )

    first, second = drop("pears", 3)[0].meeting, drop("plums", 4)[0].meeting
    stray = upload(archive, {"notes.md": "Whose?", "chat.txt": CHAT.format("stray")})
    assert [report.status for report in stray] == ["skipped", "skipped"]
    for meeting, subject in ((first, "pears"), (second, "plums")):
        assert {
            hit.meeting
            for hit in find(archive, f"{subject}mill") + find(archive, f"{subject}crates")
        } == {meeting}
        recording = archive.views.playable(meeting).path
        assert recording.read_bytes() == (tmp_path / f"{subject}.ogg").read_bytes()
        assert recording.is_relative_to(archive.folder)
        assert len(archive.files(meeting)) == 4


def test_a_drop_keeps_its_folders_and_guesses_nothing_about_namesakes(archive):
    upload(archive, {"Zoom/2026-03-02 09.00.00 Harvest/closed_caption.vtt": vtt()})
    assert [(one.title, one.date) for one in archive.meetings()] == [
        ("Harvest", "2026-03-02T09:00:00")
    ]
    twins = [("transcript.vtt", vtt(talk_about(subject))) for subject in ("pears", "plums")]
    reports = upload(archive, [*twins, ("chat.txt", CHAT.format("windmill"))])
    assert sorted(report.status for report in reports) == ["added", "added", "skipped"]


def test_a_second_upload_of_a_name_overwrites_nothing(archive, orchard, tmp_path):
    for seconds, word in ((3, "tarpaulins"), (4, "ladders")):
        sound = write_recording(tmp_path / f"{seconds}.ogg", seconds).read_bytes()
        upload(archive, {"notes.md": f"Buy {word}.", "audio_only.ogg": sound}, into=orchard)
    assert find(archive, "tarpaulins")
    assert find(archive, "ladders")
    kept = {path.read_bytes() for path in archive.folder.glob("recordings/*/*")}
    assert kept == {(tmp_path / f"{seconds}.ogg").read_bytes() for seconds in (3, 4)}


@pytest.mark.parametrize("recording", ["voicemail.ogg", "audio_only.ogg", "transcript.ogg"])
def test_a_strangers_files_in_the_folder_are_left_alone(archive, tmp_path, monkeypatch, recording):
    monkeypatch.setattr("meetscope.importing.transcribing.can_transcribe", lambda: False)
    write(tmp_path / "in/transcript.vtt", vtt(WHOLE))
    write(tmp_path / "in/bank details.txt", "My PIN is zeppelin.")
    write(tmp_path / "in/standup chat.txt", "00:00:20\tA Stranger:\tA narwhal\n")
    write_recording(tmp_path / "in" / recording, 20)
    add(archive, tmp_path / "in")
    assert [file.name for file in archive.files(*archive.meetings())] == ["transcript.vtt"]


def test_a_recording_that_was_overwritten_is_not_played(archive, tmp_path, monkeypatch):
    monkeypatch.setattr("meetscope.importing.transcribing.can_transcribe", lambda: False)
    recording = write_recording(tmp_path / "in/audio_only.wav", 12, "pcm_s16le")
    [old, _] = add(archive, write(tmp_path / "in/transcript.vtt", vtt(ORCHARD[:2])))
    recording.touch()
    assert archive.meeting(old.meeting).recording == str(recording)
    write(recording, recording.read_bytes()[:-4000] + bytes(4000))
    add(archive, tmp_path / "in")
    assert (archive.views.playable(old.meeting), archive.meeting(old.meeting).recording) == (
        None,
        None,
    )
    [new, _] = add(archive, write(tmp_path / "in/transcript.vtt", vtt(talk_about("pears")[:2])))
    assert [one.id for one in archive.meetings() if one.recording] == [new.meeting]


def test_changed_notes_on_disk_take_the_place_of_the_old(archive, orchard, tmp_path):
    for word in ("tarpaulins", "ladders"):
        add(archive, write(tmp_path / "calls/Orchard 2026-03-02.md", f"Buy {word}."))
    assert (len(find(archive, "tarpaulins")), len(find(archive, "ladders"))) == (0, 1)


def test_files_are_detached_and_moved_and_stay_so(archive, tmp_path):
    write(tmp_path / "in/pears.vtt", vtt(talk_about("pears")))
    write(tmp_path / "in/orchard.vtt", vtt())
    write(tmp_path / "in/orchard chat.txt", CHAT.format("windmill"))
    write_recording(tmp_path / "in/orchard.ogg")
    add(archive, tmp_path / "in")
    detached = archive.detach(file_of(archive, "orchard", "chat").id)
    moved = archive.move(file_of(archive, "orchard", "recording").id, "pears")
    assert {report.status for report in add(archive, tmp_path / "in")} == {"unchanged"}
    assert (find(archive, "windmill"), archive.meeting("orchard").recording) == ([], None)
    assert pitch_of(
        next(sound_blocks(archive.views.playable("pears").path, 8000, 0, 1))[0], 8000
    ) == pytest.approx(300, abs=2)
    archive.undo(detached)
    archive.undo(moved)
    assert (len(find(archive, "windmill")), archive.meeting("pears").recording) == (1, None)
    with pytest.raises(MeetscopeError, match="only transcript"):
        archive.detach(file_of(archive, "pears", "transcript").id)


def test_versions_are_split_and_joined(archive, tmp_path):
    add(
        archive,
        write(tmp_path / "Board.vtt", vtt(WHOLE)),
        write(tmp_path / "Board (1).vtt", vtt(WHOLE[:60])),
    )
    [whole] = archive.meetings()
    archive.split(archive.files(whole)[1].id)
    add(archive, tmp_path / "Board.vtt", tmp_path / "Board (1).vtt")
    [part] = [meeting for meeting in archive.meetings() if meeting.id != whole.id]
    archive.add_bookmark(part, 30, "A windmill")
    archive.correct(part, archive.read(part)[1], text="")
    join = archive.join(whole, part)
    assert [hit.meeting for hit in find(archive, "windmill")] == [whole.id]
    assert [said(archive, meeting) for meeting in archive.meetings()] == [[WHOLE[0], *WHOLE[2:]]]
    archive.undo(join)
    assert (said(archive, whole), len(archive.read(part))) == (WHOLE, 59)
    [other] = add(archive, write(tmp_path / "pears.vtt", vtt(talk_about("pears"))))
    with pytest.raises(MeetscopeError, match="hardly share"):
        archive.join(whole, other.meeting)


def later(lines, seconds):
    return [(a + seconds, b + seconds, *rest) for a, b, *rest in lines]


@pytest.mark.parametrize("verb", ["detach", "split"])
def test_a_trim_stays_with_its_words_whichever_version_leaves(archive, tmp_path, verb):
    write(
        tmp_path / "Board chat.txt",
        "00:00:10\tInes Moreau:\tA zeppelin\n00:01:10\tInes Moreau:\tA windmill\n",
    )
    [first, _] = add(archive, write(tmp_path / "Board.vtt", vtt(WHOLE[:80])))
    archive.edit("Board", trim=(59.5, None))
    archive.correct("Board", archive.read("Board")[0], text="")
    add(archive, write(tmp_path / "Board (1).vtt", vtt(later(WHOLE, 60))))
    getattr(archive, verb)(archive.files("Board")[0].id)
    expected = {True: later(WHOLE[11:], 60), False: WHOLE[11:80]}
    assert len(archive) == (2 if verb == "split" else 1)
    for meeting in archive.meetings():
        assert said(archive, meeting) == expected[meeting.id == first.meeting]
    assert (find(archive, "zeppelin"), [hit.start for hit in find(archive, "windmill")]) == (
        [],
        [130],
    )


def test_a_joined_meeting_keeps_its_address_and_is_itself_again_when_split_off(archive, tmp_path):
    write(tmp_path / "b/Copy 2020-01-01.md", "Buy ladders.")
    [whole] = add(archive, write(tmp_path / "Board 2026-05-04.vtt", vtt(WHOLE)))
    [copy, _] = add(archive, write(tmp_path / "b/Copy 2020-01-01.vtt", vtt(WHOLE[:60])))
    archive.edit(copy.meeting, title="The copy")
    detached = archive.detach(file_of(archive, copy.meeting, "notes").id)
    archive.join(whole.meeting, copy.meeting)
    assert archive.meeting(copy.meeting).id == whole.meeting
    add(archive, write(tmp_path / "b/Copy 2020-01-01.md", "Buy tarpaulins."))
    assert find(archive, "ladders tarpaulins") == []
    archive.undo(detached)
    archive.split(archive.files(whole.meeting)[1].id)
    assert [(hit.meeting, hit.title) for hit in find(archive, "tarpaulins")] == [
        (copy.meeting, "The copy")
    ]
    add(archive, write(tmp_path / "b/Copy 2020-01-01.vtt", vtt(WHOLE[:61])))
    assert len(archive.read(copy.meeting)) == 61


def test_a_detached_version_stays_so_when_its_file_changes(archive, tmp_path):
    add(
        archive,
        write(tmp_path / "a.vtt", vtt(WHOLE[:60])),
        write(tmp_path / "a.en.vtt", vtt(WHOLE)),
    )
    archive.detach(archive.files("a")[1].id)
    add(archive, write(tmp_path / "a.en.vtt", vtt(WHOLE) + "\n"))
    assert said(archive, "a") == WHOLE[:60]


def test_into_takes_the_named_file_alone_and_wins_it_back(archive, orchard, tmp_path):
    write(tmp_path / "in/Board.vtt", vtt(talk_about("pears")))
    write(tmp_path / "in/Board.md", "Buy ladders.")
    recording = write_recording(tmp_path / "in/Board.ogg")
    for _ in range(2):
        archive.add(recording, into=orchard, analyse=False)
        assert (len(archive), [(f.kind, f.state) for f in archive.files(orchard)][1:]) == (
            1,
            [("recording", "in use")],
        )
        archive.detach(file_of(archive, orchard, "recording").id)


def test_notes_that_meetscope_wrote_are_no_transcript_even_once_changed(archive, orchard, tmp_path):
    write(
        tmp_path / "calls/Orchard.md", archive.export(orchard, "md") + b"\nAnd a line of my own.\n"
    )
    assert sorted(report.status for report in add(archive, tmp_path / "calls")) == [
        "skipped",
        "unchanged",
    ]
