"""Downloading a meeting for someone who has nothing installed."""

import re

import streamlit as st

from meetscope.pages import state
from meetscope.pages.parts import component
from meetscope.results import MeetingInfo
from meetscope.times import clock_text

_CLIP_SECONDS = 45


@st.dialog("Share", width="medium")
def share_dialog(meeting: MeetingInfo) -> None:
    here = st.query_params.get("t", "")
    now = float(here) if re.fullmatch(r"\d+(\.\d+)?", here) else 0.0
    start = max(min(now, meeting.duration - 5), meeting.trim[0] or 0)
    stretch = {
        "start": clock_text(start),
        "end": clock_text(min(start + _CLIP_SECONDS, meeting.duration)),
    }
    component("share", "lists")(data=state.archive().views.sharing(meeting) | stretch, key="share")
