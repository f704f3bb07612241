"""The Streamlit app and its routes: `meetscope serve`, or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from meetscope.pages import state
from meetscope.pages.access import Guard
from meetscope.pages.frame import show_app


def recording(request: Request) -> Response:
    """Looked up by meeting id, never by path. FileResponse streams, and honours Range."""
    archive = state.archive()
    entry = archive.catalogue.by_id.get(request.path_params["id"])
    if playable := entry and archive.playable(entry):
        return FileResponse(playable[0], media_type=playable[1])
    return PlainTextResponse("No such recording.", 404)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    state.warm_up()
    yield
    state.jobs().stop_all()


def main() -> None:
    show_app()


app = st.App(
    main,
    routes=[Route("/recordings/{id}", recording)],
    middleware=[Middleware(Guard)],
    lifespan=lifespan,
)
