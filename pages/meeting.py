"""One meeting: the player, with its timeline, transcript, recap and matrices."""

from functools import lru_cache
from typing import Any

import streamlit as st

from meetscope.importing import editing
from meetscope.indexing.archive import Archive
from meetscope.pages import state
from meetscope.pages.access import can_edit
from meetscope.pages.edit_dialog import edit_dialog
from meetscope.pages.parts import component, listed, making_a_change, notice
from meetscope.pages.share_dialog import share_dialog
from meetscope.sharing import View
from meetscope.sharing.links import meeting_href
from meetscope.sharing.match_view import match_view
from meetscope.sharing.view import meeting_view
from meetscope.storage.catalogue import Entry
from meetscope.times import date_text

_PENALTIES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0)


def show() -> None:
    archive = state.archive()
    entry = archive.catalogue.by_id.get(st.query_params.get("id", ""))
    if entry is None:
        notice("That meeting is not in this archive. It may have been removed.")
        st.page_link(
            st.session_state["pages"]["meetings"], label="All meetings", icon=":material/list:"
        )
        return
    st.set_page_config(f"{entry.title} · Meetscope")
    facts = listed(entry)
    previous, following = map(_linked, archive.catalogue.neighbours(entry))
    with st.container(horizontal=True, vertical_alignment="center"):
        component("heading", "lists")(
            data=facts | {"previous": previous, "next": following}, key="heading"
        )
        text = st.text_input(
            "Search this meeting",
            key="find",
            bind="query-params",
            placeholder="Search this meeting",
            label_visibility="collapsed",
            icon=":material/search:",
            width=250,
            autocomplete="off",
        )
        wants_to_share = st.button("Share", icon=":material/ios_share:")
        wants_to_edit = can_edit() and st.button("Edit", icon=":material/edit:")

    penalty = st.session_state.get(f"penalty {entry.id}")
    state_of_it = archive.state_of(entry)
    view = _view(entry.id, state_of_it, penalty)
    data = (
        view
        | match_view(archive, entry, view, text.strip())
        | {
            "version": f"{entry.id} {state_of_it} {penalty} {text} {facts['source']}",
            "source": facts["source"],
            "hasVideo": facts["hasVideo"],
            "notices": [*_about_the_recording(archive, entry), *view["notices"]],
            "isInApp": True,
            "canEdit": can_edit(),
        }
    )
    result = component("player", "player")(data=data, key="player", on_edit_change=lambda: None)
    if len(entry.talk) > 1:
        _penalty_slider(entry, view["penalty"])
    if result.edit:
        with making_a_change():
            _apply(archive, entry, result.edit)
    if wants_to_share:
        share_dialog(entry)
    if wants_to_edit:
        edit_dialog(entry)


@lru_cache(maxsize=16)
def _view(id_: str, _state: int, penalty: float | None) -> View:
    archive = state.archive()
    entry = archive.catalogue.find(id_)
    return meeting_view(archive, entry, penalty) | {
        "related": list(map(_linked, archive.related(entry)))
    }


def _linked(entry: Entry | None) -> View | None:
    return (
        None
        if entry is None
        else {
            "title": entry.title,
            "date": date_text(entry.date),
            "href": meeting_href(entry),
        }
    )


def _about_the_recording(archive: Archive, entry: Entry) -> list[str]:
    if archive.playable(entry):
        return []
    if entry.recording is None:
        return [] if entry.url else ["No recording: a click moves the transcript."]
    if archive.is_being_converted(entry):
        return ["The recording is being converted for the browser. Reload in a while."]
    return ["The recording has been moved or deleted." + " Relink it under Edit." * can_edit()]


def _penalty_slider(entry: Entry, default: float) -> None:
    options = sorted({default, *_PENALTIES})
    with st.expander("Adjust the dashed lines", width=520):
        st.select_slider(
            "How clear a change in the pattern of turns must be (λ)",
            options,
            default,
            key=f"penalty {entry.id}",
            help="The penalty weight of BIC segmentation. Lower finds more. The paper uses 1.",
        )


def _apply(archive: Archive, entry: Entry, edit: dict[str, Any]) -> None:
    store, number = archive.store, entry.number
    match edit:
        case {"action": "correct", "line": int(line), "text": str(text), "speaker": str(speaker)}:
            editing.correct(store, number, line, text, speaker)
        case {"action": "bookmark", "time": int(time) | float(time), "note": str(note)}:
            editing.add_bookmark(store, number, time, note)
        case {"action": "remove bookmark", "time": int(time) | float(time)}:
            editing.remove_bookmark(store, number, time)
        case {"action": "rename chapter", "start": int(start) | float(start), "title": str(title)}:
            editing.rename_chapter(store, number, start, title)
