"""Safe by default, however the app is started; and a password on every route when others are let in."""

import http.client
import socket
import sys
from urllib.parse import urlsplit

import pytest

from tests.helpers import COMMAND, ROOT, get, run, serving

WEBSOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a" * 22 + "==",
}
STARTS = {
    "serve": ([*COMMAND, "serve"], "--port"),
    "streamlit run": (
        [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")],
        "--server.port",
    ),
}


def ask(address, path, headers=None, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", urlsplit(address).port, timeout=20)
    connection.request("POST" if body else "GET", path, body, headers or {})
    return connection.getresponse()


@pytest.mark.parametrize("start", STARTS)
def test_safe_by_default(sample, tmp_path, start):
    command, port_option = STARTS[start]
    entry = sample.meetings()[0]
    with serving(
        command, {"MEETSCOPE_ARCHIVE": sample.folder}, port_option, cwd=tmp_path
    ) as address:
        part = get(f"{address}/recordings/{entry.id}", {"Range": "bytes=100-199"})
        assert (part.status, part.read()) == (
            206,
            sample.views.playable(entry, takes_ogg=False)[0].read_bytes()[100:200],
        )
        assert get(f"{address}/recordings/archive.sqlite").status == 404
        for path in ("/", "/_stcore/health", f"/recordings/{entry.id}"):
            assert ask(address, path).status == 200
            assert ask(address, path, {"Host": "elsewhere.test"}).status == 400
        assert ask(address, "/_stcore/stream", WEBSOCKET).status == 101
        for foreign in ({"Host": "elsewhere.test"}, {"Origin": "http://elsewhere.test"}):
            assert ask(address, "/_stcore/stream", WEBSOCKET | foreign).status == 403
        # A server on every interface would answer at this other loopback address too.
        with socket.socket() as client:
            client.settimeout(2)
            assert client.connect_ex(("127.0.0.2", urlsplit(address).port)) != 0


def test_others_are_let_in_only_with_a_password(sample):
    refusal = run("serve", "--host", "127.0.0.2", archive=sample.folder, check=False, timeout=30)
    assert "MEETSCOPE_PASSWORD" in refusal.stderr
    paths = ["/", "/meetings", "/_stcore/health", f"/recordings/{sample.meetings()[0].id}"]
    with serving(
        [*COMMAND, "serve"],
        {"MEETSCOPE_ARCHIVE": sample.folder, "MEETSCOPE_PASSWORD": "open sesame"},
    ) as address:
        name = ask(address, "/", body="password=open+sesame").getheader("Set-Cookie").split("=")[0]
        forged = {"Cookie": f"{name}=guess"}
        assert {
            ask(address, path, headers).status for path in paths for headers in ({}, forged)
        } == {401}
        assert ask(address, "/_stcore/stream", WEBSOCKET | forged).status == 403
        assert ask(address, "/", body="password=wrong").getheader("Set-Cookie") is None
        welcome = ask(address, "/meetings?with=x", body="password=open+sesame")
        assert welcome.getheader("Location") == "/meetings?with=x"
        cookie = {"Cookie": welcome.getheader("Set-Cookie").split(";")[0]}
        assert {ask(address, path, cookie).status for path in paths} == {200}
        assert ask(address, "/_stcore/stream", WEBSOCKET | cookie).status == 101
        elsewhere = ask(address, "/", {"Host": "127.0.0.1:1"}, "password=open+sesame")
        assert not elsewhere.getheader("Set-Cookie").startswith(f"{name}=")
