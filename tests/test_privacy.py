"""Nothing leaves the machine, and nothing that was left out leaves the archive."""

import json
import os
import re
import socket
import threading
from importlib.util import find_spec
from itertools import accumulate

import numpy as np
import pytest
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st

from meetscope import Archive, MeetscopeError
from meetscope.assets import SAMPLE
from meetscope.meeting.assemble import Cue, assemble
from meetscope.meeting.cutting import stretch
from meetscope.meeting.record import Timing
from meetscope.sharing.clips import cut
from tests.helpers import (
    COMMAND,
    add,
    find,
    get,
    holding,
    require,
    run,
    serving,
    vtt,
    write,
    write_recording,
)

TEXT_FORMATS = ("html", "vtt", "srt", "csv", "json", "md")


@pytest.fixture
def listener():
    """A server on loopback that keeps what it is sent, and never answers."""
    server, heard = socket.create_server(("127.0.0.1", 0)), []

    def listen():
        while True:
            try:
                connection, _ = server.accept()
            except OSError:
                return
            heard.append((connection, connection.recv(200)))

    threading.Thread(target=listen, daemon=True).start()
    yield f"http://127.0.0.1:{server.getsockname()[1]}", heard
    server.close()


def test_importing_searching_serving_and_transcribing_ask_for_nothing(
    tmp_path, encoder, listener, monkeypatch
):
    require(find_spec("faster_whisper"), "needs the speech extra")
    from meetscope.speech.conversion import converted
    from meetscope.speech.segmentation import local_activity

    # The models are downloaded first, as they would have been long ago.
    whisper = converted(os.environ["MEETSCOPE_SPEECH_MODEL"])
    local_activity(np.zeros(16_000, np.float32))
    write(tmp_path / "in/call.vtt", vtt())
    cut(next(SAMPLE.glob("*kickoff.opus")), [(0, 8)], tmp_path / "in/bare.m4a", with_video=False)
    proxy, heard = listener
    for name in list(os.environ):
        # Libraries keep quiet of their own accord in CI.
        if "proxy" in name.lower() or name in ("CI", "HF_HUB_OFFLINE") or "TELEMETRY" in name:
            monkeypatch.delenv(name)
    env = dict.fromkeys(
        ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), proxy
    )
    env |= {"MEETSCOPE_ARCHIVE": str(tmp_path / "archive"), "MEETSCOPE_SPEECH_MODEL": str(whisper)}
    env |= {
        "HF_HOME": constants.HF_HOME,
        "HOME": str(tmp_path / "home"),
        "XDG_CACHE_HOME": str(tmp_path / "home/cache"),
    }

    add(Archive(tmp_path / "archive"), tmp_path / "in/call.vtt")
    with serving([*COMMAND, "serve"], env) as address:
        assert get(address).status == 200
        assert (
            "transcribed"
            in run("import", tmp_path / "in", archive=tmp_path / "archive", env=env).stderr
        )
        assert (
            "irrigation" in run("search", "watering", archive=tmp_path / "archive", env=env).stdout
        )
    assert [request for _, request in heard] == []
    assert [path for path in tmp_path.glob("home/**/*") if path.is_file()] == []


def test_a_silent_network_is_asked_once(tmp_path, listener):
    hub, heard = listener
    env = {
        "HF_HOME": str(tmp_path / "hub"),
        "HF_ENDPOINT": hub,
        "HF_HUB_ETAG_TIMEOUT": "1",
        "no_proxy": "127.0.0.1",
        "HF_HUB_OFFLINE": "0",
    }
    result = run(
        "import",
        write(tmp_path / "a.vtt", vtt()),
        archive=tmp_path / "archive",
        env=env,
        timeout=100,
    )
    assert "keyword alone" in result.stderr
    assert len([request for _, request in heard if b"/resolve/" in request]) == 1


DIGITS, LETTERS = "0123456789", "bcdfghjklm"


def numbered(first, last):
    """Words that spell their numbers in letters, since text full of digits is taken for a log."""
    words = " ".join(f"w{n:03}x" for n in range(first, last))
    return words.translate(str.maketrans(DIGITS, LETTERS))


def numbers_in(text):
    spelt = re.findall(f"w([{LETTERS}]{{3}})x", text)
    return [int(letters.translate(str.maketrans(LETTERS, DIGITS))) for letters in spelt]


@pytest.mark.parametrize(
    "transcript",
    [
        f"Ines Moreau  0:00\n{numbered(0, 400)}\n\nKarl Brandt  3:20\n{numbered(400, 800)}\n\nInes Moreau  6:40\nBye.\n",
        vtt([(0, 200, "Ines", numbered(0, 400)), (200, 400, "Karl", numbered(400, 800))]),
    ],
    ids=["starts", "cues"],
)
def test_a_trim_cuts_long_turns_at_the_word(archive, tmp_path, transcript):
    """Word n is said at second n / 2."""
    add(archive, write(tmp_path / "call.txt", transcript))
    archive.edit("call", trim=(100, 300))
    for format_ in TEXT_FORMATS:
        numbers = set(numbers_in(archive.export("call", format_).decode()))
        assert numbers <= set(range(200, 600))
        assert format_ == "md" or numbers >= set(range(225, 575))
    assert [bool(find(archive, numbered(n, n + 1))) for n in (199, 230, 570, 600)] == [
        False,
        True,
        True,
        False,
    ]


@given(
    lengths=st.lists(st.integers(1, 30), min_size=1, max_size=5),
    begin=st.floats(0, 60),
    length=st.floats(0, 90),
    timing=st.sampled_from(Timing),
)
def test_a_stretch_holds_no_word_from_outside_and_with_word_times_all_from_inside(
    lengths, begin, length, timing
):
    cues, end = [], begin + length
    for first, count in zip(accumulate([0, *lengths]), lengths, strict=False):
        cues.append(
            Cue(
                first,
                first + count,
                "Ines",
                numbered(first, first + count),
                [(n, n + 1) for n in range(first, first + count)],
            )
        )
    inside = [
        numbered(n, n + 1) for n in range(sum(lengths)) if begin <= n + 1e-6 and n + 1 - 1e-6 <= end
    ]
    try:
        kept = stretch(assemble(cues, timing), begin, end).word_texts
    except MeetscopeError:
        kept = []
    assert kept == inside if timing is Timing.WORDS else set(kept) <= set(inside)


def test_highlights_of_long_turns_are_as_long_as_asked(archive, tmp_path):
    turns = (
        f"{'Ines Moreau' if n % 2 else 'Karl Brandt'}  {10 * n}:00\n{numbered(0, 999)} {numbered(0, 200)}.\n\n"
        for n in range(4)
    )
    add(archive, write(tmp_path / "Otter.txt", "".join(turns)))
    page = archive.export("Otter", "html", highlights=1).decode()
    player = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["player"]
    assert 30 < player["duration"] <= 66
    assert 40 < len(numbers_in(" ".join(player["lines"]["text"]))) <= 135


def test_direct_messages_are_neither_searched_nor_kept(archive, orchard, tmp_path):
    chat = (
        "00:00:20 From Ines Moreau to Everyone:\n\tSee the windmill\n"
        "00:01:05 From Ines Moreau to Karl Brandt(Direct Message):\n\tI am buying\n\ta zeppelin\n"
        "00:01:15 From Karl Brandt to Ines Moreau (Privately) : And I a narwhal\n"
    )
    [report] = add(archive, write(tmp_path / "calls/Orchard 2026-03-02 chat.txt", chat))
    assert report.detail.endswith("2 direct messages were left out")
    assert (
        len(find(archive, "windmill")),
        holding(archive.folder, "zeppelin"),
        holding(archive.folder, "narwhal"),
    ) == (1, [], [])


def test_exports_hold_no_local_path_and_bookmarks_only_if_asked(archive, tmp_path):
    write_recording(tmp_path / "private folder/call.ogg")
    write(tmp_path / "private folder/call.md", "Buy ladders.")
    add(archive, write(tmp_path / "private folder/call.vtt", vtt()))
    archive.add_bookmark("call", 5, "Karl is a zeppelin")
    for format_ in (*TEXT_FORMATS, "rttm", "m4a"):
        assert not re.search(b"private folder|zeppelin", archive.export("call", format_))
    assert all(
        b"zeppelin" in archive.export("call", format_, bookmarks=True) for format_ in ("md", "json")
    )


def test_no_control_sequence_reaches_the_terminal_and_no_talk_the_log(tmp_path):
    name, archive = "Zanzibar \x1b]0;TITLE\x07\x9b", tmp_path / "archive"
    write(tmp_path / f"in/{name}.vtt", vtt([(0, 5, "Wolfram\x1b[2J", "gondola \x9b2J one")]))
    write(tmp_path / f"in/{name}.md", "The gondola \x1b]0;NOTES\x07 is late.")
    write_recording(tmp_path / f"in/{name}.ogg")
    results = [run("import", tmp_path / "in", "--verbose", archive=archive)]
    [listed] = json.loads(run("list", "--json", archive=archive).stdout)
    commands = (
        ["list"],
        ["list", "--json"],
        ["search", "gondola"],
        ["files", listed["id"]],
        ["remove", listed["id"]],
    )
    results += [run(*command, "--verbose", archive=archive) for command in commands]
    assert not [r for r in results if re.search("[\x07\x1b\x9b]", r.stdout + r.stderr)]
    log = [
        line
        for r in results
        for line in r.stderr.splitlines()
        if re.match(r"\d{4}-.* meetscope", line)
    ]
    assert len(log) > 10
    assert not re.search("(?i)zanzibar|wolfram|gondola", "".join(log))
