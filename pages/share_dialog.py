"""Downloading a meeting for someone who has nothing installed."""

import re
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from meetscope.errors import MeetscopeError
from meetscope.pages import state
from meetscope.pages.parts import notice
from meetscope.sharing.export import Export, export
from meetscope.sharing.formats import Format
from meetscope.sharing.view import HIGHLIGHT_MINUTES
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text, parse_time

_CLIP_SECONDS = 45


@st.dialog("Share", width="medium")
def share_dialog(entry: Entry) -> None:
    has_sound = state.archive().playable(entry) is not None
    media = {"Audio": Format.AUDIO} if has_sound else {}
    media |= (
        {"Video": Format.VIDEO}
        if has_sound and entry.recording and entry.recording.has_video
        else {}
    )
    page, clip, text = st.tabs(["A page that plays offline", "A clip", "Notes and transcript"])
    with page:
        st.write(
            "One file with the player, the timeline and the transcript. It opens in any browser."
        )
        minutes = _highlights("page", "The whole meeting")
        _button("Download page", entry, Export(Format.PAGE, minutes), is_main=True)
    with clip:
        if not media:
            st.write("This meeting has no recording here to cut from.")
        else:
            _clip(entry, media)
    with text, st.container(horizontal=True):
        address = urlsplit(st.context.url or "")
        _button(
            "Notes with time links",
            entry,
            Export(Format.NOTES, app_address=f"{address.scheme}://{address.netloc}"),
            is_main=True,
        )
        has_words = state.archive().meeting(entry).has_words
        for format_ in [Format.VTT, Format.SRT, Format.CSV] * has_words + [
            Format.RTTM,
            Format.JSON,
        ]:
            _button(format_.upper(), entry, Export(format_))


def _clip(entry: Entry, media: dict[str, Format]) -> None:
    minutes, span = _highlights("clip", "A stretch"), None
    if not minutes:
        here = st.query_params.get("t", "")
        now = (
            min(float(here), max(entry.duration - 5, 0))
            if re.fullmatch(r"[\d]+(\.\d+)?", here)
            else 0.0
        )
        with st.container(horizontal=True):
            start = st.text_input("From", clock_text(now))
            end = st.text_input("To", clock_text(min(now + _CLIP_SECONDS, entry.duration)))
        try:
            span = parse_time(start), parse_time(end)
        except MeetscopeError as error:
            return notice(str(error), is_problem=True)
        if not span[0] < min(span[1], entry.duration):
            return notice(
                "A clip must start within the meeting, and end after it starts.", is_problem=True
            )
    with st.container(horizontal=True):
        for name, format_ in media.items():
            _button(
                f"Download {name.lower()}",
                entry,
                Export(format_, minutes, span),
                is_main=format_ is Format.AUDIO,
            )
    return None


def _highlights(key: str, otherwise: str) -> int | None:
    choices = {otherwise: None} | {f"Best {minutes} min": minutes for minutes in HIGHLIGHT_MINUTES}
    return choices[
        st.radio(
            "What to include",
            choices,
            key=f"share {key}",
            horizontal=True,
            label_visibility="collapsed",
        )
    ]


def _button(label: str, entry: Entry, what: Export, *, is_main: bool = False) -> None:
    make = partial(export, state.archive(), entry, what)
    st.download_button(
        label,
        make,
        what.file_name(entry),
        on_click="ignore",
        type="primary" if is_main else "secondary",
    )
