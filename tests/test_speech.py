"""Recordings, through the real path with the smallest model, on stretches of the sample archive."""

import hashlib
import json
import os
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

import av
import numpy as np
import pytest

from benchmarks.speech_scoring import speaker_errors, word_errors
from meetscope.assets import SAMPLE
from meetscope.meeting.audio import Track, sound_blocks
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.readers.words import Word
from meetscope.meeting.record import Spans, Timing
from meetscope.meeting.recording import probe
from meetscope.speech import listening, parts
from meetscope.speech.chunks import packed
from meetscope.speech.loops import sound_pieces
from meetscope.speech.pipeline import Transcriber
from meetscope.speech.recognition import without_words
from meetscope.speech.segmentation import FRAME_SECONDS
from meetscope.speech.whisper import Piece, Whisper
from tests.helpers import (
    COMMAND,
    add,
    find,
    lines_of,
    meeting_of,
    record_of,
    require,
    said,
    vtt,
    write,
    write_recording,
)

RATE, SECONDS = 16_000, 42
KICKOFF = SAMPLE / "2026-01-13 Pilot kickoff"
SCRIPT = [line for line in lines_of(read_meeting(KICKOFF.with_suffix(".vtt"))) if line[1] < SECONDS]
SOUND = np.concatenate(
    list(sound_blocks(KICKOFF.with_suffix(".opus"), RATE, 0, SCRIPT[-1][1] + 0.2)), axis=1
)[0]


@pytest.fixture
def models():
    require(find_spec("faster_whisper"), "needs the speech extra")


def write_sound(path, *channels):
    layout = "mono" if len(channels) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), "fltp", layout)
    frame.sample_rate = RATE
    with av.open(write(path, ""), "w") as container:
        stream = container.add_stream("flac", rate=RATE, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def track_of(name):
    """One person's microphone, which hears the others 20 dB down."""
    gain = np.full(len(SOUND), 0.1)
    for start, end, who, _ in SCRIPT:
        gain[int(start * RATE) : int(end * RATE)] = 1 if who == name else 0.1
    return SOUND * gain


def assert_follows_the_script(meeting):
    errors, words = word_errors(" ".join(line[3] for line in SCRIPT), " ".join(meeting.texts))
    wrong, seconds = speaker_errors(meeting_of(SCRIPT).utterances, meeting.utterances)
    assert errors / words < 0.2
    assert wrong / seconds < 0.15


def test_a_bare_recording_becomes_a_meeting_and_a_transcript_replaces_ours(
    models, archive, tmp_path, monkeypatch
):
    recording = write_sound(tmp_path / "call.flac", SOUND)
    assert [outcome.status for outcome in add(archive, recording) + add(archive, recording)] == [
        "added",
        "unchanged",
    ]
    [entry] = archive.meetings()
    assert (entry.timing, entry.language, archive.views.playable(entry)[0]) == (
        Timing.WORDS,
        "en",
        recording,
    )
    assert_follows_the_script(record_of(archive, entry))
    assert "rough" in record_of(archive, entry).remark
    script = read_meeting(KICKOFF.with_suffix(".vtt"))
    spoken = script.words.start[script.word_texts.index("clipboard,")]
    assert find(archive, "clipboard")[0].start == pytest.approx(spoken - 0.5, abs=1)
    add(archive, write(tmp_path / "call.vtt", vtt(SCRIPT)))
    assert [said(archive, entry) for entry in archive.meetings()] == [SCRIPT]
    archive.remove(entry)
    monkeypatch.setattr(Transcriber, "transcribe", lambda *_: pytest.fail("transcribed again"))
    assert [report.status for report in add(archive, tmp_path)] == ["skipped", "skipped"]


@pytest.mark.parametrize("layout", ["zoom", "stereo"])
def test_each_track_is_a_speaker(models, archive, tmp_path, layout):
    maya, tom = track_of("Maya Okafor"), track_of("Tom Lindqvist")
    folder = tmp_path / "2026-01-13 09.00.00 Kickoff"
    if layout == "zoom":
        write_sound(folder / "Audio Record/audioMayaOkafor11234567890.flac", maya)
        write_sound(folder / "Audio Record/audioTomLindqvist21234567890.flac", tom)
    else:
        write_sound(folder / "audio.flac", maya, tom)
    add(archive, folder)
    [entry] = archive.meetings()
    assert (entry.title, sorted(entry.speakers)) == (
        "Kickoff",
        ["Maya Okafor", "Tom Lindqvist"] if layout == "zoom" else ["Speaker 1", "Speaker 2"],
    )
    assert_follows_the_script(record_of(archive, entry))
    assert probe(Path(entry.recording)).duration == pytest.approx(len(SOUND) / RATE, abs=0.2)


@pytest.mark.parametrize(
    "transcript",
    [
        vtt([(a, b, None, text) for a, b, _, text in SCRIPT]),
        "00:00:00\n" + "".join(f"{who}: {text}\n" for _, _, who, text in SCRIPT),
    ],
    ids=["no speakers", "no times"],
)
def test_a_transcript_gains_what_it_lacks_and_keeps_its_words(
    models, archive, tmp_path, transcript
):
    write_sound(tmp_path / "in/call.flac", SOUND)
    add(archive, write(tmp_path / "in/call.txt", transcript))
    meeting = record_of(archive, archive.meetings()[0])
    assert list(meeting.texts) == [line[3] for line in SCRIPT]
    assert meeting.utterances.start.tolist() == pytest.approx([line[0] for line in SCRIPT], abs=0.7)
    assert_follows_the_script(meeting)
    assert {outcome.status for outcome in add(archive, tmp_path / "in")} == {"unchanged"}


def test_silence_music_and_damage_yield_no_text(models, archive, tmp_path):
    time = np.arange(20 * RATE) / RATE
    melody = sum(
        0.1 * np.sin(2 * np.pi * 220 * ratio * 2 ** (time // 0.5 % 5 / 6) * time)
        for ratio in (1, 1.25, 1.5)
    )
    write_sound(tmp_path / "in/silence.flac", 0 * time)
    write_sound(tmp_path / "in/music.flac", melody)
    write(
        tmp_path / "in/cut.mp4",
        write_recording(tmp_path / "whole.mp4", 9, "aac").read_bytes()[:9000],
    )
    with av.open(tmp_path / "in/mute.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=5)
        container.mux([*stream.encode(av.VideoFrame(64, 64, "yuv420p")), *stream.encode(None)])
    causes = [outcome.detail for outcome in add(archive, tmp_path / "in")]
    assert [cause[:14] for cause in causes] == [
        "it is damaged,",
        "it has no soun",
        "no speech was ",
        "no speech was ",
    ]
    assert not len(archive.meetings())


def test_finished_parts_are_not_heard_again(models, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_SECONDS", 20)
    track, heard = Track(write_sound(tmp_path / "call.flac", SOUND)), []
    original = listening.local_activity
    monkeypatch.setattr(
        listening, "local_activity", lambda samples: heard.append(len(samples)) or original(samples)
    )

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Transcriber().transcribe([track], tmp_path / "saved", interrupt)
    assert len(heard) == 1
    assert_follows_the_script(
        Transcriber().transcribe([track], tmp_path / "saved", lambda *_: None).meeting
    )
    assert len(heard) > 1
    assert sum(heard) == len(SOUND)


def test_without_the_extra_the_recording_is_reported_and_the_rest_imports(tmp_path):
    write_recording(tmp_path / "in/bare.ogg")
    write(tmp_path / "in/call.vtt", vtt())
    hide = "import sys; sys.modules['faster_whisper'] = None; import meetscope.__main__"
    command = [
        COMMAND[0],
        "-c",
        hide,
        "import",
        tmp_path / "in",
        "--json",
        "--archive",
        tmp_path / "archive",
    ]
    events = map(
        json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    )
    added, skipped = (event for event in events if "file" in event)
    assert (added["status"], skipped["status"]) == ("added", "skipped")
    assert "pip install '.[speech]'" in skipped["detail"]


def transcribed(tmp_path, sound=SOUND):
    track = Track(write_sound(tmp_path / "call.flac", sound))
    return Transcriber().transcribe([track], tmp_path, lambda *_: None).meeting


@pytest.mark.parametrize("fault", ["stops early", "loops in a word", "runs out of tokens"])
def test_speech_that_whisper_fails_on_is_heard_again(models, tmp_path, monkeypatch, fault):
    generate, tries = Whisper._generate, []

    def faulty(self, *arguments):
        written = generate(self, *arguments)
        tries.append(written)
        if fault == "runs out of tokens":
            return [ids[:44] for ids in written]
        stutter = self._whisper.hf_tokenizer.encode(" wa" + "-a" * 90, add_special_tokens=False).ids
        first = written[0][:20] + (stutter if fault == "loops in a word" else [])
        return written if tries[1:] else [first, *written[1:]]

    monkeypatch.setattr(Whisper, "_generate", faulty)
    if fault == "runs out of tokens":
        monkeypatch.setattr("meetscope.speech.whisper._MOST_TOKENS", 44)
    meeting = transcribed(tmp_path)
    assert_follows_the_script(meeting)
    assert not re.search(r"-a-a|inaudible", " ".join(meeting.texts))


def test_a_skip_of_a_few_words_is_filled_once(models, tmp_path, monkeypatch):
    hear, skipped = Whisper.hear, []

    def skipping(*arguments):
        [pieces], language = hear(*arguments)
        if not skipped:
            at = [piece.text for piece in pieces].index(" cargo")
            skipped.extend(pieces[at - 2 : at + 3])
            del pieces[at - 2 : at + 3]
        return [pieces], language

    monkeypatch.setattr(Whisper, "hear", skipping)
    text = " ".join(transcribed(tmp_path, SOUND[: 20 * RATE]).texts)
    assert skipped[-1].end - skipped[0].start < 2
    assert text.count("cargo") == 1


def test_speech_that_never_gets_words_is_marked(models, tmp_path, monkeypatch):
    tries = iter([[[Piece(" Morning.", 0, 1, 0.9)]]])
    monkeypatch.setattr(
        Whisper, "hear", lambda _, sounds, __: (next(tries, [[] for _ in sounds]), "en")
    )
    meeting = transcribed(tmp_path, SOUND[: 9 * RATE])
    assert meeting.word_texts[0] == "Morning."
    assert set(meeting.word_texts[1:]) == {"[inaudible]"}
    assert meeting.duration > 8


@pytest.mark.parametrize("device", [None, "cuda"])
def test_a_card_without_its_libraries(models, archive, tmp_path, monkeypatch, device):
    """As on such a machine, the model loads, and its first sum fails."""
    import faster_whisper

    class OnTheCard(faster_whisper.WhisperModel):
        def __init__(self, *arguments, device, **options):
            super().__init__(*arguments, device="cpu", **options)

        def encode(self, _):
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(faster_whisper, "WhisperModel", OnTheCard)
    monkeypatch.setattr(listening, "_whisper", Whisper)
    recording, steps = write_sound(tmp_path / "call.flac", SOUND[: 6 * RATE]), []
    [report] = archive.add(recording, device=device, analyse=False, on_progress=steps.append)
    problems = [step.problem for step in steps if step.problem]
    if device:
        assert (report.status, problems) == ("failed", [])
        assert "libcublas" in report.detail and "--device cpu" in report.detail
    else:
        assert report.status == "added"
        assert ["libcublas" in one and "processor is used" in one for one in problems] == [True]


def test_the_conversion_needs_no_torch_and_equals_ctranslate2s_own(models, tmp_path):
    """The digest is that of the file that `ct2-transformers-converter` writes, with torch."""
    script = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None;"
        "from meetscope.speech import conversion;"
        "conversion.user_cache_path = lambda *_, **__: conversion.Path(sys.argv[1]);"
        "print(conversion.converted('tiny'), end='')"
    )
    made = subprocess.check_output([COMMAND[0], "-c", script, tmp_path], text=True)
    digest = hashlib.sha256(Path(made, "model.bin").read_bytes()).hexdigest()
    assert digest.startswith("4db7f7aa3b50951377de932d9ad80a59")


def test_a_models_name_and_a_folders_are_not_confused(models, tmp_path, monkeypatch):
    from meetscope.speech import conversion

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(conversion, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(conversion, "_fill", lambda *_: None)
    write(tmp_path / "small/call.vtt", vtt())
    assert conversion.full_name("small") == "openai/whisper-small"

    weights = write(tmp_path / "tuned/model.safetensors", "")
    first = conversion.converted("tuned")
    assert conversion.converted("tuned") == first
    os.utime(weights, (0, 0))
    assert conversion.converted("tuned") != first


def test_stretches_without_words_by_hand():
    times = np.arange(0, 22, FRAME_SECONDS)
    is_speech = (times < 9) | ((times > 12) & (times < 13)) | (times > 20)
    words = [Word("one", 0, 2), Word("two", 2.5, 4.85), Word("three", 20, 21.5)]
    assert np.round(without_words(is_speech, words, 2), 1).tolist() == [[5, 9]]
    assert np.round(without_words(is_speech, words, 0.8), 1).tolist() == [[5, 9], [12, 13]]


@pytest.mark.parametrize("seed", range(10))
def test_chunks_hold_all_of_the_speech_once(seed):
    random = np.random.default_rng(seed)
    edges = np.cumsum(random.exponential(12, 20) + 0.8)
    samples = random.random(int(edges[-1] + 2) * RATE, np.float32)
    chunks = packed(edges.reshape(-1, 2).tolist(), samples)
    held = np.ravel([stretch for chunk in chunks for stretch in chunk.stretches])
    assert max(chunk.seconds for chunk in chunks) <= 30.1
    assert (np.diff(held) >= 0).all()
    assert sum(chunk.seconds for chunk in chunks) == pytest.approx(np.diff(edges)[::2].sum() + 5)


def test_half_a_minute_of_speech_is_one_chunk():
    assert len(packed([(0, 30.01)], np.zeros(30 * RATE + 1, np.float32))) == 1


TAMIL = "இன்று நாம் புதிய திட்டத்தைப் பற்றி பேசுவோம் அடுத்த வாரம் அனைவரும் அறிக்கையை அனுப்ப வேண்டும் என்று முடிவு செய்தோம் நன்றி வணக்கம்"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("no no no no so " + "thank you all. " * 9 + "bye", "no no no no so thank you all."),
        ("and then wa" + "-a" * 100, "and then"),
        ("it is " + "very " * 30, "it is very"),
        (" ".join(f"thank you number {n}" for n in range(40)), ""),
        ("it costs 1000000000 yen, ha ha ha ha", None),
        (TAMIL, None),
    ],
)
def test_what_comes_before_a_loop_is_kept(written, kept):
    pieces = [f" {word}" for word in written.split()]
    count = sound_pieces(pieces, is_cut_off=False)
    assert "".join(pieces[:count]).strip() == (written if kept is None else kept)


def test_diarization_error_by_hand():
    reference, found = Spans.of([(0, 10, 0), (10, 20, 1)]), Spans.of([(0, 12, 1), (12, 18, 0)])
    assert speaker_errors(reference, found) == pytest.approx((1.75 + 1.75, 19))
