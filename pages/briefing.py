"""What has been ticked, in order, to be taken away. The browser keeps the ticks, and asks for the rest."""

from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from meetscope import MeetscopeError
from meetscope.pages import state
from meetscope.pages.parts import component


def show() -> None:
    component("briefing", "briefing")(key="briefing")


async def route(request: Request) -> Response:
    """With a format, the file; else what the page draws."""
    asked, archive = await request.json(), state.archive()

    def answer() -> Response:
        if "format" not in asked:
            return JSONResponse(archive.views.briefing(asked["ticks"]))
        picks = filter(None, archive.views.picks(asked["ticks"]))
        data = archive.briefing(picks, asked["format"], title=asked["title"])
        return Response(data, media_type="application/octet-stream")

    try:
        return await run_in_threadpool(answer)
    except (MeetscopeError, OSError) as error:
        return PlainTextResponse(str(error), HTTPStatus.CONFLICT)
