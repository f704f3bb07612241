"""Small invented meetings and recordings, and ways to run the product."""

import contextlib
import itertools
import json
import os
import random
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zlib
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from meetscope.meeting.assemble import Cue, assemble
from meetscope.meeting.readers import read
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Timing
from meetscope.meeting.writers.captions import stamp

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "meetscope"]
ORCHARD = [
    (2, 6, "Ines Moreau", "The frost took half of the apricots."),
    (7, 11, "Karl Brandt", "Then we need heaters before next spring."),
    (70, 75, "Ines Moreau", "The quote for twelve heaters came in yesterday."),
    (140, 145, "Karl Brandt", "I will order the irrigation pump on Monday."),
]


def require(condition, reason):
    """Skip, except in CI, where everything must run."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def vtt(lines=ORCHARD):
    cues = (
        f"{stamp(a)} --> {stamp(b)}\n{f'<v {who}>' if who else ''}{text}"
        for a, b, who, text in lines
    )
    return "WEBVTT\n\n" + "\n\n".join(cues) + "\n"


def talk_about(subject):
    return [
        (a, b, who, f"{subject} {n} and the {subject} again, {subject}.")
        for n, (a, b, who, _) in enumerate(ORCHARD)
    ]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_text(text, name="file.txt", encoding="utf-8"):
    content = read([Source(Path(name), text.encode(encoding))])
    return content[0] if isinstance(content, list) else content


def meeting_of(lines, **options):
    return assemble([Cue(*line) for line in lines], Timing.CUES, **options)


def lines_of(meeting):
    rows = zip(meeting.utterances.rows(), meeting.texts, strict=True)
    return [(start, end, meeting.name(who), text) for (start, end, who), text in rows]


def add(archive, *paths):
    return archive.add(*paths, analyse=False)


def meeting_with(archive, folder, *texts, name="call", chat=()):
    """A text a minute, Ines's unless it comes with a speaker; and chat as seconds, author and text."""
    turns = (("Ines", text) if isinstance(text, str) else text for text in texts)
    lines = [(60 * n + 1, 60 * n + 5, *turn) for n, turn in enumerate(turns)]
    files = [write(folder / name / f"{name}.vtt", vtt(lines))]
    if chat:
        typed = "".join(f"{stamp(time)[:8]}\t{author}:\t{text}\n" for time, author, text in chat)
        files.append(write(folder / name / f"{name}.chat.txt", typed))
    add(archive, *files)
    return archive


def upload(archive, files, **options):
    pairs = files.items() if isinstance(files, dict) else files
    dropped = [(name, data if isinstance(data, bytes) else data.encode()) for name, data in pairs]
    with archive.receiving(dropped) as folder:
        return archive.add_upload(folder, analyse=False, **options)


def find(archive, text, mode="keyword", **options):
    return archive.search(text, mode=mode, **options)


def said(archive, meeting):
    return [(line.start, line.end, line.speaker, line.text) for line in archive.read(meeting)]


def inside(archive):
    """What lies behind the public API, for tests of its parts."""
    return archive._indexed


def record_of(archive, meeting):
    return inside(archive).meeting(inside(archive).catalogue.find(getattr(meeting, "id", meeting)))


def hot_spots_of(archive, meeting):
    return inside(archive).analyses.hot_spots(
        inside(archive).catalogue.find(getattr(meeting, "id", meeting))
    )


def recap_of(archive, meeting):
    return inside(archive).analyses.recap(
        inside(archive).catalogue.find(getattr(meeting, "id", meeting))
    )


def holding(folder, word):
    """The files under a folder that hold a word: as it is, or within a compressed value of SQLite's."""
    found = []
    for path in filter(Path.is_file, folder.rglob("*")):
        contents = [path.read_bytes()]
        if path.suffix == ".sqlite":
            with contextlib.closing(sqlite3.connect(path)) as database:
                for (table,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type = 'table'"
                ).fetchall():
                    for cell in itertools.chain(*database.execute(f"SELECT * FROM {table}")):
                        with contextlib.suppress(zlib.error, TypeError):
                            contents.append(zlib.decompress(cell))
        if any(word.lower().encode() in content.lower() for content in contents):
            found.append(path.name)
    return found


def long_talk(seed, lines, people=("Ines Moreau", "Karl Brandt", "Noor Haddad")):
    """Invented lines of ten words, one every six seconds."""
    chance = random.Random(seed)
    words = " ".join(text for *_, text in ORCHARD).lower().replace(".", "").split()
    return [
        (6 * n, 6 * n + 5, chance.choice(people), " ".join(chance.choices(words, k=10)) + ".")
        for n in range(lines)
    ]


def write_recording(path, seconds=3, codec="libopus", video=None, options=None):
    """A tone whose pitch tells the time: 300 Hz in the first second, 310 in the next, and so on."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pitch = 300 + 10 * (np.arange(16_000 * seconds) // 16_000)
    tone = (0.3 * np.sin(2 * np.pi * np.cumsum(pitch) / 16_000)).astype(np.float32)
    with av.open(path, "w", options=options) as container:
        sound = container.add_stream(codec, rate=16_000, layout="mono")
        if video:
            picture = container.add_stream(video, rate=5)
            picture.codec_context.width, picture.codec_context.height = 160, 90
            for number in range(5 * seconds):
                frame = av.VideoFrame.from_ndarray(
                    np.full((90, 160, 3), number % 256, np.uint8), "rgb24"
                )
                frame.pts, frame.time_base = number, Fraction(1, 5)
                container.mux(picture.encode(frame))
            container.mux(picture.encode(None))
        frame = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
        frame.sample_rate, frame.pts = 16_000, 0
        container.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def pitch_of(samples, rate):
    return np.abs(np.fft.rfft(samples, 8 * rate)).argmax() / 8


def run(*arguments, archive, env=None, check=True, **options):
    environment = os.environ | {"MEETSCOPE_ARCHIVE": str(archive)} | (env or {})
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)], env=environment, capture_output=True, text=True, **options
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result


def run_json(*arguments, archive, **options):
    return json.loads(run(*arguments, archive=archive, **options).stdout)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def get(url, headers=None, data=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return opener.open(urllib.request.Request(url, data, headers or {}), timeout=20)
    except urllib.error.HTTPError as refusal:
        return refusal


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, env, port_option="--port", port=None, **options):
    port = port or free_port()
    environment = (
        os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | {k: str(v) for k, v in env.items()}
    )
    process = subprocess.Popen([*command, port_option, str(port)], env=environment, **options)

    def is_up():
        assert process.poll() is None, "the server stopped"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(is_up)
        yield f"http://localhost:{port}"
    finally:
        process.terminate()
        process.wait(30)
