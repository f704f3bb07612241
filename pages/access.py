"""Who may come in. One guard stands before every route: pages, websocket, uploads and recordings."""

import asyncio
import hashlib
import hmac
import os
import secrets
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import parse_qs, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from meetscope import MeetscopeError

PASSWORD_VARIABLE, READ_ONLY_VARIABLE = "MEETSCOPE_PASSWORD", "MEETSCOPE_READ_ONLY"
SHORTEST_PASSWORD = 8
_HEADERS = {
    # The browser itself then refuses any request to another host.
    "Content-Security-Policy": (
        "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SIGNED_OUT = "You have been signed out. Sign in again in another tab, and then try again here."
_SIGN_IN = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Meetscope</title>
<link rel="icon" href="data:,"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>:root {{ color-scheme: light dark; font: 16px system-ui }}
input, button {{ font: inherit; padding: 8px }}
form {{ display: grid; gap: 10px; width: 260px; margin: 22vh auto }}</style>
<form method="post"><h1>Meetscope</h1><label for="password">{prompt}</label>
<input id="password" name="password" type="password" autofocus required><button>Sign in</button></form>"""


def in_app(address: str) -> str:
    """Addresses are written from the app's root, which behind a proxy has a path of its own."""
    root = st.get_option("server.baseUrlPath").strip("/")
    return f"/{root}{address}" if root else address


def is_shared() -> bool:
    """Visitors may be on other machines, and must not name paths on this one."""
    return bool(os.environ.get(PASSWORD_VARIABLE))


def can_edit() -> bool:
    return not os.environ.get(READ_ONLY_VARIABLE)


def require_editing() -> None:
    if not can_edit():
        raise MeetscopeError("This archive is open for reading only.")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._password = os.environ.get(PASSWORD_VARIABLE, "")
        self._session = secrets.token_urlsafe(32)
        self._one_guess_at_a_time = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        connection = HTTPConnection(scope)
        is_welcome = _is_same_origin(connection) and (bool(self._password) or _is_local(connection))
        session = connection.cookies.get(_cookie_name(connection), "")
        if is_welcome and (not self._password or _equal(session, self._session)):
            return await self._app(scope, receive, send_with_headers)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        refusal = PlainTextResponse(
            "Meetscope answers only its own pages, at localhost.", HTTPStatus.BAD_REQUEST
        )
        response = await self._sign_in(Request(scope, receive)) if is_welcome else refusal
        return await response(scope, receive, send_with_headers)

    async def _sign_in(self, request: Request) -> Response:
        # What an open page asks for by itself. Sec-Fetch-Mode would tell, but only over HTTPS.
        if "referer" in request.headers and "html" not in request.headers.get("accept", ""):
            return PlainTextResponse(_SIGNED_OUT, HTTPStatus.UNAUTHORIZED)
        if request.method != "POST" or int(request.headers.get("content-length") or 2**20) > 4096:
            was_in = _cookie_name(request) in request.cookies
            prompt = (
                "Meetscope has restarted. Sign in again with the password."
                if was_in
                else "Password"
            )
            return HTMLResponse(_SIGN_IN.format(prompt=prompt), HTTPStatus.UNAUTHORIZED)
        typed = parse_qs((await request.body()).decode(errors="replace")).get("password", [""])[0]
        async with self._one_guess_at_a_time:
            if not _equal(typed, self._password):
                await asyncio.sleep(1)
                return HTMLResponse(
                    _SIGN_IN.format(prompt="That is not the password."), HTTPStatus.UNAUTHORIZED
                )
        here = (
            "/"
            + request.url.path.lstrip("/\\")
            + (f"?{request.url.query}" if request.url.query else "")
        )
        response = RedirectResponse(here, HTTPStatus.SEE_OTHER)
        response.set_cookie(
            _cookie_name(request),
            self._session,
            path=in_app("/"),
            httponly=True,
            samesite="lax",
            secure=request.url.scheme == "https",
        )
        return response


def _cookie_name(connection: HTTPConnection) -> str:
    """A browser keeps one cookie of a name for all of a host's ports, so each server has its own."""
    server = connection.headers.get("host", "") + in_app("/")
    return f"meetscope_session_{hashlib.sha256(server.encode()).hexdigest()[:8]}"


def _equal(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode())


def _is_same_origin(connection: HTTPConnection) -> bool:
    """Checked here, because Streamlit asks a web service for this machine's address when it checks."""
    origin = connection.headers.get("origin")
    return origin is None or origin.partition("://")[2] == connection.headers.get("host")


def _is_local(connection: HTTPConnection) -> bool:
    """The Host header is what stops another site from pointing its own name at 127.0.0.1."""
    try:
        host = urlsplit(f"//{connection.headers.get('host', '')}").hostname
        is_near = connection.client is not None and ip_address(connection.client.host).is_loopback
    except ValueError:
        return False
    return is_near and host in ("localhost", "127.0.0.1", "::1")
