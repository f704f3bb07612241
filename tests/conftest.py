import json
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.language.encoder import load_encoder
from meetscope.language.models import ModelUnavailableError
from tests.helpers import SHARED, add, require, vtt, write

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def orchard(archive, tmp_path):
    add(archive, write(tmp_path / "calls" / "Orchard 2026-03-02.vtt", vtt()))
    return archive.meetings()[0]


@pytest.fixture(scope="session")
def encoder():
    try:
        return load_encoder()
    except ModelUnavailableError as error:
        return require(False, str(error))


@pytest.fixture(scope="session")
def sample(tmp_path_factory, encoder):
    """The sample archive with every analysis. Tests must not change it."""
    archive = Archive(tmp_path_factory.mktemp("sample"))
    add(archive, SAMPLE)
    archive.analyse()
    return archive


def _unpacked(corpus, wanted, folder):
    packed = SHARED / "corpora" / f"{corpus}.tar.xz"
    require(packed.exists(), f"needs the {corpus.upper()} corpus in ../shared/corpora")
    with tarfile.open(packed) as tar:
        for member in tar:
            if any(name in member.name for name in wanted):
                tar.extract(member, folder, filter="data")
    return folder / corpus


@pytest.fixture(scope="session")
def icsi(tmp_path_factory):
    return _unpacked(
        "icsi", ["Bmr00", "Bed00", "Bro00", "preambles"], tmp_path_factory.mktemp("corpus")
    )


@pytest.fixture(scope="session")
def ami(tmp_path_factory):
    return _unpacked("ami", ["words/ES2004a", "meetings.xml"], tmp_path_factory.mktemp("corpus"))


@pytest.fixture(autouse=True)
def small_speech_models(monkeypatch):
    """So that no test that comes across a recording downloads the large defaults."""
    monkeypatch.setenv("MEETSCOPE_SPEECH_MODEL", "openai/whisper-tiny")
    monkeypatch.setenv("MEETSCOPE_SPEAKER_MODEL", "none")


@pytest.fixture
def model_server(monkeypatch):
    """A connected model. Sends each of `pieces`: text as a chunk, bytes as they are, and a number as seconds of silence."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            own.requests.append(
                (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            own.headers = self.headers
            self.send_response(own.status)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for piece in own.pieces:
                if isinstance(piece, float):
                    time.sleep(piece)
                    continue
                chunk = {"choices": [{"index": 0, "delta": {"content": piece}}]}
                self.wfile.write(
                    piece if isinstance(piece, bytes) else f"data: {json.dumps(chunk)}\n\n".encode()
                )

        def log_message(self, *_):
            pass

    own = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    own.requests, own.pieces, own.status, own.handle_error = [], [], 200, lambda *_: None
    threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("MEETSCOPE_LLM_URL", f"http://127.0.0.1:{own.server_port}")
    monkeypatch.setenv("MEETSCOPE_LLM_MODEL", "tiny")
    yield own
    own.shutdown()
    own.server_close()
