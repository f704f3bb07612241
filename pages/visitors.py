"""Telling browsers apart, so that each sees its own imports, even after a reload or a restart."""

import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "meetscope_visitor"


def visitor() -> str:
    """Without cookies, a visitor lasts as long as their tab."""
    of_the_tab = st.session_state.setdefault("visitor", secrets.token_hex())
    return str(st.context.cookies.get(_COOKIE) or of_the_tab)


class Visitors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    lasting = "Max-Age=31536000; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", f"{_COOKIE}={secrets.token_hex()}; {lasting}")
            await send(message)

        is_new = scope["type"] == "http" and _COOKIE not in HTTPConnection(scope).cookies
        await self._app(scope, receive, send_with_cookie if is_new else send)
