"""The Streamlit app and its routes: `meetscope serve`, or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from meetscope.pages import state
from meetscope.pages.access import Guard, in_app
from meetscope.pages.frame import show_app
from meetscope.pages.routes import ROUTES


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    state.warm_up()
    yield
    state.jobs().stop_all()


def main() -> None:
    show_app()


routes = [Route(in_app(route.path), route.endpoint, methods=route.methods) for route in ROUTES]
app = st.App(main, routes=routes, middleware=[Middleware(Guard)], lifespan=lifespan)
