"""What the browser asks for directly: recordings, downloads, more of a hit, and the player's edits."""

import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from meetscope import Archive, MeetscopeError
from meetscope.choices import Format
from meetscope.pages import state
from meetscope.pages.access import in_app, require_editing
from meetscope.results import Edit, Line, Outcome, SearchFilters
from meetscope.times import clock_text

Answer = Callable[[str, dict[str, Any], Request], Response]


def _recording(id_: str, _: object, request: Request) -> Response:
    """Looked up by meeting id, never by path. FileResponse streams, and honours Range."""
    if playable := state.archive().views.playable(id_, takes_ogg="ogg" in request.query_params):
        return FileResponse(playable.path, media_type=playable.media_type)
    return PlainTextResponse("No such recording.", HTTPStatus.NOT_FOUND)


def _download(id_: str, form: dict[str, Any], _: Request) -> Response:
    """The form is sent as it stands at the click, so that the file is always what was on screen."""
    meeting, start = state.archive().meeting(id_), form.get("start")
    if start is not None and form["offset"] != state.archive().views.heading(id_)["offset"]:
        raise MeetscopeError(
            "Someone has just moved this transcript, so those times hold other words. "
            "Reload the page."
        )
    data = state.archive().export(
        meeting,
        format_ := Format(form["format"]),
        start=start,
        end=form.get("end"),
        highlights=form["highlights"],
        bookmarks=form["bookmarks"],
    )
    title = re.sub(r"[^\w -]+", "", meeting.title).strip()[:80] or "meeting"
    part = " highlights" if form["highlights"] else ""
    if start is not None:
        part = f" from {clock_text(start).replace(':', '.')}"
    name = f"{meeting.date[:10]} {title}{part}.{format_}"
    return Response(data, headers={"File-Name": quote(name)}, media_type="application/octet-stream")


def _every_hit(id_: str, search: dict[str, Any], _: Request) -> Response:
    archive = state.archive()
    filters = SearchFilters(
        [archive.meeting(id_)], search["speaker"], search["hot"], search["exact"]
    )
    return JSONResponse(archive.views.every_hit(search["query"], filters))


def _matches(id_: str, search: dict[str, Any], _: Request) -> Response:
    return JSONResponse(state.archive().views.matches(id_, search["text"]))


def _context(id_: str, hit: dict[str, Any], _: Request) -> Response:
    return JSONResponse(state.archive().views.context(id_, hit["time"], hit["query"]))


def _recurrences(id_: str, *_: object) -> Response:
    return JSONResponse(state.archive().views.chapter_links(id_))


def _outcomes(id_: str, *_: object) -> Response:
    return JSONResponse(state.archive().views.outcome_rows(id_))


def _edit(id_: str, edit: dict[str, Any], _: Request) -> Response:
    require_editing()
    made = _made(state.archive(), id_, edit)
    state.after_edit()
    return JSONResponse(msgspec.to_builtins(made))


def _made(archive: Archive, id_: str, edit: dict[str, Any]) -> Edit | None:
    match edit:
        case {"action": "correct", "seen": seen, "text": str(text), "speaker": str(speaker)}:
            return archive.correct(id_, Line(**seen), text=text, speaker=speaker)
        case {"action": "bookmark", "time": int(time) | float(time), "note": str(note)}:
            return archive.add_bookmark(id_, time, note)
        case {"action": "remove bookmark", "id": str(bookmark)}:
            return archive.remove_bookmark(id_, bookmark)
        case {"action": "rename chapter", "id": str(chapter), "title": str(title)}:
            return archive.rename_chapter(id_, chapter, title)
        case {"action": "mark outcome", "line": str(line), "kind": str(kind)}:
            return archive.mark_outcome(id_, line, kind)
        case {"action": "edit outcome", "seen": seen, "details": dict(details)}:
            return archive.edit_outcome(id_, msgspec.convert(seen, Outcome), **details)
        case {"action": "dismiss outcome", "id": str(outcome)}:
            return archive.dismiss_outcome(id_, outcome)
        case {"action": "restore outcome", "id": str(outcome)}:
            return archive.restore_outcome(id_, outcome)
        case {"action": "add outcome", "details": dict(details)}:
            return archive.add_outcome(id_, **details)
        case {"action": "tick off", "ids": list(actions)}:
            return archive.tick_off(*actions)
        case {"action": "undo", "id": int(earlier)}:
            return archive.undo(earlier)
    raise MeetscopeError("This page is out of date. Reload it.")


def _about_a_meeting(answer: Answer) -> Callable[[Request], Awaitable[Response]]:
    async def route(request: Request) -> Response:
        if (id_ := request.path_params["id"]) not in state.archive():
            return PlainTextResponse(
                "That meeting is no longer in the archive.", HTTPStatus.NOT_FOUND
            )
        body = await request.json() if request.method == "POST" else {}
        return await _explained(lambda: answer(id_, body, request))

    return route


async def _briefing_route(request: Request) -> Response:
    """With a format, the file; else what the page draws."""
    asked, archive = await request.json(), state.archive()

    def answer() -> Response:
        if "format" not in asked:
            return JSONResponse(archive.views.briefing(asked["ticks"]))
        picks = filter(None, archive.views.picks(asked["ticks"]))
        data = archive.briefing(picks, asked["format"], title=asked["title"])
        return Response(data, media_type="application/octet-stream")

    return await _explained(answer)


async def _explained(answer: Callable[[], Response]) -> Response:
    try:
        return await run_in_threadpool(answer)
    except (MeetscopeError, OSError) as error:
        return PlainTextResponse(str(error), HTTPStatus.CONFLICT)


class UnderTheRoot(Route):
    """Streamlit moves only its own routes to `server.baseUrlPath`, which it reads after these are made."""

    def __init__(self, route: Route) -> None:
        super().__init__(route.path, route.endpoint, methods=route.methods)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches({**scope, "root_path": in_app("")})


ROUTES = [
    Route("/recordings/{id}", _about_a_meeting(_recording)),
    Route("/downloads/{id}", _about_a_meeting(_download), methods=["POST"]),
    Route("/hits/{id}", _about_a_meeting(_every_hit), methods=["POST"]),
    Route("/matches/{id}", _about_a_meeting(_matches), methods=["POST"]),
    Route("/context/{id}", _about_a_meeting(_context), methods=["POST"]),
    Route("/recurrences/{id}", _about_a_meeting(_recurrences), methods=["POST"]),
    Route("/briefings", _briefing_route, methods=["POST"]),
    Route("/outcomes/{id}", _about_a_meeting(_outcomes), methods=["POST"]),
    Route("/edits/{id}", _about_a_meeting(_edit), methods=["POST"]),
]
