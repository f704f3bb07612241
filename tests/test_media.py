"""Subtitles and recordings, with FFmpeg to say what they hold."""

from fractions import Fraction

import av
import numpy as np
import pytest

from meetscope.meeting.audio import sound_blocks
from meetscope.meeting.playable import write_playable
from meetscope.meeting.recording import probe
from meetscope.meeting.writers.captions import as_srt, as_vtt
from meetscope.sharing.clips import cut
from tests.helpers import add, meeting_of, pitch_of, vtt, write, write_recording

RATE = 16_000


@pytest.mark.parametrize(("writer", "name"), [(as_srt, "a.srt"), (as_vtt, "a.vtt")])
def test_ffmpeg_shows_what_was_said_when_it_was_said(writer, name, tmp_path):
    said = [
        "R&D and Q&A",
        "if a < b use <b> or <tab>",
        "write &amp; there",
        "7",
        "a --> b",
        "No time.",
    ]
    lines = [(2.0 * n, 2.0 * n + (text != "No time."), None, text) for n, text in enumerate(said)]
    with av.open(write(tmp_path / name, writer(meeting_of(lines)))) as subtitles:
        packets = [packet for packet in subtitles.demux() if packet.size]
        times = [(float(p.pts * p.time_base), float(p.duration * p.time_base)) for p in packets]
        shown = [cue.dialogue.decode().replace("\u2060", "") for p in packets for cue in p.decode()]
    assert shown == said
    assert times == [(0, 1), (2, 1), (4, 1), (6, 1), (8, 1), (10, 0.1)]


def write_tones(path, tracks, codec="flac", rate=RATE, rotation=0):
    """Each track is a list of one-second tones, as (start, pitch), with nothing between them."""
    with av.open(path, "w") as container:
        streams = [container.add_stream(codec, rate=rate, layout="mono") for _ in tracks]
        if rotation:
            picture = container.add_stream("mpeg4" if rotation < 0 else "libx264", rate=5)
            picture.codec_context.width, picture.codec_context.height = 160, 90
            picture.set_display_rotation(rotation)
            container.mux([*picture.encode(av.VideoFrame(160, 90)), *picture.encode(None)])
        for stream, tones in zip(streams, tracks, strict=True):
            for start, pitch in tones:
                tone = 0.3 * np.sin(2 * np.pi * pitch * np.arange(rate) / rate, dtype=np.float32)
                frame = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
                frame.sample_rate, frame.pts, frame.time_base = (
                    rate,
                    start * rate,
                    Fraction(1, rate),
                )
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    return path


def pitches(path, start=0):
    """For each second, its pitch to the nearest ten, or 0 if it is silent."""
    middles = [b[0, RATE // 4 : -RATE // 4] for b in sound_blocks(path, RATE, start, block=1)]
    return [round(pitch_of(m, RATE), -1) if abs(m).max() > 0.05 else 0 for m in middles if len(m)]


def converted(*paths):
    target = paths[0].with_name("playable.mp4")
    write_playable([probe(path) for path in paths], target)
    assert probe(target).media_type == "video/mp4"
    return target


def test_tracks_are_mixed_and_gaps_stay_silent(tmp_path):
    path = write_tones(tmp_path / "a.mkv", [[(0, 300), (4, 500)], [(2, 400)]], "pcm_s16le")
    assert not probe(path).media_type
    assert pitches(path) == pitches(converted(path)) == [300, 0, 400, 0, 500]
    assert pitches(path, start=2) == [400, 0, 500]


def test_a_change_of_sample_rate(tmp_path):
    parts = [write_tones(tmp_path / f"{rate}.aac", [[(0, pitch), (1, pitch)]], "aac", rate) for rate, pitch in ((44_100, 300), (22_050, 500))]  # fmt: skip
    path = write(tmp_path / "a.aac", b"".join(part.read_bytes() for part in parts))
    assert pitches(path) == pitches(converted(path)) == [300, 300, 500, 500]


@pytest.mark.parametrize("rotation", [90, -90])
def test_a_phones_video_stays_upright(rotation, tmp_path):
    path = write_tones(tmp_path / "a.mov", [[(0, 300)]], "alac", rotation=rotation)
    with av.open(converted(path)) as container:
        assert next(container.decode(video=0)).rotation == rotation


@pytest.mark.parametrize(
    "codecs", [("libx264", "libx264"), ("libx264", "mpeg4"), (None, "libx264")]
)
def test_parts_play_in_a_row(codecs, tmp_path):
    paths = [
        write_recording(tmp_path / f"{n}.mp4", 2, "aac", video) for n, video in enumerate(codecs)
    ]
    whole = converted(*paths)
    assert pitches(whole) == [300, 310, 300, 310]
    with av.open(whole) as container:
        times = [frame.time for frame in container.decode(video=0)] if all(codecs) else []
    assert times == pytest.approx([n / 5 for n in range(len(times))], abs=0.15)
    assert len(times) == 20 * all(codecs)


def write_slides(path, times, codec="aac", colours="yuv420p"):
    """Thirty seconds, with a frame at each of these times alone, each lighter than the last."""
    with av.open(path, "w") as container:
        sound = container.add_stream(codec, rate=RATE, layout="mono")
        picture = container.add_stream("libx264", rate=5)
        picture.codec_context.width, picture.codec_context.height, picture.codec_context.pix_fmt = (
            160,
            90,
            colours,
        )
        for number, time in enumerate(times, 1):
            frame = av.VideoFrame.from_ndarray(
                np.full((90, 160, 3), 60 * number, np.uint8), "rgb24"
            )
            frame.pts, frame.time_base = 5 * time, Fraction(1, 5)
            container.mux(picture.encode(frame))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 30 * RATE), np.float32), "flt", "mono")
        silence.sample_rate, silence.pts = RATE, 0
        container.mux([*picture.encode(None), *sound.encode(silence), *sound.encode(None)])
    return path


@pytest.mark.parametrize(
    ("span", "slides"), [((5, 8), [1, 1, 1]), ((8, 12), [1, 1, 2, 2]), ((25, 27), [3, 3])]
)
def test_a_clip_shows_the_slide_that_stands_still(span, slides, tmp_path):
    recording = write_slides(tmp_path / "a.mp4", [0, 10, 20])
    cut(recording, [span], tmp_path / "clip.mp4", with_video=True)
    with av.open(tmp_path / "clip.mp4") as clip:
        shown = [
            (f.time, round(f.to_ndarray(format="rgb24").mean() / 60)) for f in clip.decode(video=0)
        ]
    assert shown == list(enumerate(slides))


@pytest.mark.parametrize(
    ("name", "codec", "colours"),
    [
        ("a.mkv", "aac", "yuv420p"),
        ("a.mov", "pcm_s16le", "yuv420p"),
        ("a.mp4", "aac", "yuv444p"),
        ("a.mp4", "libopus", "yuv420p"),
    ],
)
def test_what_only_chromium_plays_is_converted(name, codec, colours, tmp_path):
    path = write_slides(tmp_path / name, [0, 1], codec, colours)
    assert not probe(path).media_type
    with av.open(converted(path)) as copy:
        assert [stream.codec_context.name for stream in copy.streams] == ["aac", "h264"]
        assert copy.streams.video[0].codec_context.pix_fmt == "yuv420p"


def test_ogg_is_converted_only_for_a_browser_that_needs_it(archive, tmp_path):
    original = write_recording(tmp_path / "in/call.ogg")
    add(archive, write(tmp_path / "in/call.vtt", vtt()))
    path, media_type = archive.views.playable("call", takes_ogg=False)
    assert (media_type, pitches(path)) == ("video/mp4", [300, 310, 320])
    assert archive.views.playable("call", takes_ogg=True) == (original, "audio/ogg")
