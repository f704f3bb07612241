"""The Streamlit app and its routes: `meetscope serve`, or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from meetscope.pages import state
from meetscope.pages.access import Guard
from meetscope.pages.frame import show_app
from meetscope.pages.routes import ROUTES, UnderTheRoot
from meetscope.pages.visitors import Visitors


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    state.warm_up()
    yield
    state.jobs().stop_all()


def main() -> None:
    show_app()


app = st.App(
    main,
    routes=[UnderTheRoot(route) for route in ROUTES],
    middleware=[Middleware(Guard), Middleware(Visitors)],
    lifespan=lifespan,
)
