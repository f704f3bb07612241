"""The command line's contract, through real processes."""

import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from meetscope import Archive
from tests.helpers import add, run, run_json, vtt, write, write_recording

MRT = """<?xml version="1.0"?><!DOCTYPE Meeting SYSTEM "{dtd}">
<Meeting Session="{name}" DateTimeStamp="2001-02-03-1400"><Transcript StartTime="0" EndTime="9">
<Segment StartTime="1" EndTime="3" Participant="me001">Invented talk about {name}.</Segment></Transcript></Meeting>"""
NXT = '<root><w starttime="1" endtime="2">Invented</w><w starttime="2" endtime="2" punc="true">.</w></root>'


def test_the_contract(tmp_path):
    archive = tmp_path / "archive"
    write(tmp_path / "in/Orchard 2026-03-02.vtt", vtt())
    write(tmp_path / "in/broken.srt", "nothing")
    result = run(
        "import", tmp_path / "in", "--archive", archive, archive=tmp_path / "unused", check=False
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"broken\.srt: it has no timed cues", result.stderr)

    [listed] = run_json("list", "--json", archive=archive)
    assert listed.items() >= {"title": "Orchard", "date": "2026-03-02", "duration": 145}.items()
    assert sorted(listed["speakers"]) == ["Ines Moreau", "Karl Brandt"]
    [hit] = run_json(
        "search",
        "-frost irrigation",
        "--json",
        "--by",
        "meeting",
        "--limit",
        "3",
        "--speaker",
        "karl",
        archive=archive,
    )
    assert (
        hit.items()
        >= {"meeting": listed["id"], "title": "Orchard", "start": 140, "end": 145}.items()
    )
    assert hit["score"] > 0
    assert "irrigation pump" in hit["text"]
    lines = run(
        "search",
        "-",
        "--json",
        "--mode",
        "keyword",
        archive=archive,
        input="apricots\n\nzebra\nheaters\n",
    ).stdout
    assert [len(json.loads(line)) for line in lines.splitlines()] == [1, 0, 0, 2]

    exported = run_json("export", listed["id"], "--format", "json", archive=archive)
    assert exported["utterances"][0] == {
        "id": Archive(archive).read("Orchard")[0].id,
        "speaker": "Ines Moreau",
        "start": 2,
        "end": 6,
        "text": "The frost took half of the apricots.",
    }
    assert (
        exported["turn_boundaries"],
        exported["chapters"][0]["start"],
        exported["chapters"][-1]["end"],
    ) == ([], 0, 145)
    assert [(w["start"], w["end"]) for w in exported["hot_spots"]["windows"]] == [
        (s, s + 60) for s in range(0, 91, 15)
    ]
    assert 0 < exported["hot_spots"]["threshold"] < 1
    assert "No meeting has the id" in run("export", "nothing", archive=archive, check=False).stderr
    refusal = run(
        "export",
        "Orchard",
        "-o",
        tmp_path / "in/Orchard 2026-03-02.vtt",
        archive=archive,
        check=False,
    )
    assert "was imported" in refusal.stderr


def test_without_the_encoder_keyword_search_works_and_says_so(tmp_path):
    offline = {"HF_HUB_CACHE": str(tmp_path / "no models"), "HF_HUB_OFFLINE": "1"}
    result = run(
        "import", write(tmp_path / "a.vtt", vtt()), archive=tmp_path / "archive", env=offline
    )
    assert "keyword alone" in result.stderr
    assert (
        run_json(
            "search", "what about the pump?", "--json", archive=tmp_path / "archive", env=offline
        )[0]["start"]
        == 140
    )


@pytest.fixture
def mirror(tmp_path):
    """The corpora's home, on loopback. It breaks off its first answer for each recording."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, first = (
                tmp_path / "site" / self.path[1:],
                int(re.sub(r"\D", "", self.headers.get("Range", "0"))),
            )
            requests.append((path.name, first))
            if not path.is_file():
                return self.send_error(404)
            data = path.read_bytes()[first:]
            self.send_response(206)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return self.wfile.write(data[:5000] if path.suffix == ".wav" and not first else data)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    address = f"http://127.0.0.1:{server.server_port}/"
    members = {
        "ICSICorpusAnnotations/ICSI_original_transcripts.zip": {
            f"transcripts/{n}.mrt": MRT.format(name=n, dtd=f"{address}a.dtd")
            for n in ("Bmr005", "Bed002")
        },
        "AMICorpusAnnotations/ami_public_manual_1.6.2.zip": {
            f"words/{n}.words.xml": NXT for n in ("ES2004a.A", "ES2004a.B", "IS1000a.A")
        },
    }
    for name, files in members.items():
        with zipfile.ZipFile(write(tmp_path / "site" / name, ""), "w") as package:
            for member, text in files.items():
                package.writestr(member, text)
    for name in (
        "ICSIsignals/NXT/Bmr005.interaction.wav",
        "AMICorpusMirror/amicorpus/ES2004a/audio/ES2004a.Mix-Headset.wav",
    ):
        write_recording(tmp_path / "site" / name, codec="pcm_s16le")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield {"MEETSCOPE_CORPUS_MIRROR": address, "no_proxy": "127.0.0.1"}, requests
    server.shutdown()


def test_fetch_goes_on_past_a_missing_recording(tmp_path, mirror):
    (env, _), archive = mirror, tmp_path / "archive"
    result = run("fetch", "icsi", "Bed002", "--audio", archive=archive, env=env, check=False)
    assert result.returncode == 1
    assert re.search("failed +Bed002.interaction.wav: .* 404", result.stderr)
    assert [one["title"] for one in run_json("list", "--json", archive=archive)] == ["Bed002"]


@pytest.mark.parametrize(("corpus", "name"), [("icsi", "Bmr005"), ("ami", "ES2004a")])
def test_fetch_resumes_and_imports(tmp_path, mirror, corpus, name):
    (env, requests), archive = mirror, tmp_path / "archive"
    assert (
        "to resume"
        in run("fetch", corpus, name, "--audio", archive=archive, env=env, check=False).stderr
    )
    run("fetch", corpus, name.lower(), "--audio", archive=archive, env=env)
    [listed] = run_json("list", "--json", archive=archive)
    assert listed["title"] == name
    assert listed["recording"].endswith(".wav")
    # The zip once, the recording twice, and never the address in the DOCTYPE.
    assert [first for _, first in requests] == [0, 0, 5000]
    assert (
        "no meeting called"
        in run("fetch", corpus, "nope", archive=archive, env=env, check=False).stderr
    )


def test_only_a_command_that_adds_makes_an_archive(tmp_path):
    typo = run("list", "--archive", tmp_path / "Typo", archive=tmp_path / "unused", check=False)
    assert (typo.returncode, "There is no archive in" in typo.stderr) == (1, True)
    assert run_json("outcomes", "--json", archive=tmp_path / "still to be filled") == []
    assert list(tmp_path.iterdir()) == []


def test_pipes_carry_every_letter_whatever_the_code_page(tmp_path):
    archive, windows = tmp_path / "archive", {"PYTHONIOENCODING": "cp1252"}
    add(Archive(archive), write(tmp_path / "Łódź.vtt", vtt([(1, 5, "Ola", "Jedziemy do Łodzi.")])))
    found = run("search", "-", "--mode", "keyword", archive=archive, env=windows, input="Łodzi\n")
    assert "Łódź" in run("list", archive=archive, env=windows).stdout
    assert "Łodzi" in found.stdout
