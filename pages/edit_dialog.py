"""Changing a meeting's details, speakers and timing.

Every form is drawn from the meeting as it was when the dialog opened. So what others save meanwhile
never resets what is being typed, and only what differs from that is saved.
"""

import datetime
import uuid
from dataclasses import dataclass
from typing import Any

import streamlit as st

from meetscope import ConflictError, MeetscopeError
from meetscope.pages import state
from meetscope.pages.files_tab import show_files
from meetscope.pages.history import show_edits
from meetscope.pages.parts import making_a_change, notice
from meetscope.results import MeetingInfo
from meetscope.times import clock_text, local_time, parse_clock

_ROLES = {
    "person": "A person",
    "room": "A room with several people",
    "bot": "A bot, left out of analyses",
}


@dataclass(frozen=True)
class _Opening:
    meeting: MeetingInfo
    speakers: dict[str, dict[str, Any]]
    people: list[str]
    series: list[str]
    key: str
    """Sets its widgets apart from those of an opening that was dismissed unsaved."""


def open_edit_dialog(meeting: MeetingInfo) -> None:
    archive = state.archive()
    speakers = archive.views.speakers(meeting)
    _dialog(_Opening(meeting, speakers, archive.people(), archive.series(), uuid.uuid4().hex))


@st.dialog("Edit meeting", width="medium")
def _dialog(opening: _Opening) -> None:
    if opening.meeting.id not in state.archive():
        notice("Someone has just removed this meeting, so nothing was saved.", is_problem=True)
        return
    sections = {
        "Details": _details,
        "Speakers": _speakers,
        "Timing": _timing,
        "Files": lambda opening: show_files(opening.meeting, opening.key),
        "History": _history,
        "Remove": _remove,
    }
    for tab, section in zip(st.tabs(list(sections)), sections.values(), strict=True):
        with tab:
            try:
                section(opening)
            except MeetscopeError as error:
                notice(str(error), is_problem=True)


def _details(opening: _Opening) -> None:
    meeting, shown_day = opening.meeting, local_time(opening.meeting.date).date()
    with st.form(f"details {opening.key}", border=False):
        title = st.text_input("Title", meeting.title)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = "Date (a guess)" if meeting.date_is_guess else "Date"
            day = st.date_input(label, shown_day, local_time("1970-01-01"), format="YYYY-MM-DD")
            is_confirmed = meeting.date_is_guess and st.checkbox("This date is right")
        with st.container(horizontal=True):
            series = st.text_input("Series", meeting.series or "", placeholder="None")
            others = [name for name in opening.series if name != meeting.series]
            joined = st.selectbox(
                "Or move it to", others, None, placeholder="Another series", disabled=not others
            )
        with st.container(horizontal=True):
            url = st.text_input(
                "Link to a recording on the web", meeting.url or "", placeholder="https://"
            )
            offset = st.number_input(
                "Transcript starts at second",
                value=meeting.url_offset,
                step=1.0,
                format="%g",
                width=190,
            )
        if st.form_submit_button("Save", type="primary"):
            details: dict[str, Any] = {"title": title, "series": joined or series, "url": url}
            if day != shown_day or is_confirmed:
                details["date"] = _on_day(meeting.date, day) if day else ""
            with making_a_change():
                state.archive().edit(meeting, seen=meeting, url_offset=offset, **details)


def _on_day(date: str, day: datetime.date) -> str:
    """The time of day, if it is known, stays."""
    return (
        datetime.datetime.combine(day, local_time(date).time()) if "T" in date else day
    ).isoformat()


def _speakers(opening: _Opening) -> None:
    if not opening.speakers:
        st.write(
            "This transcript names nobody. Point at a line and press its pencil to say who spoke."
        )
        return
    archive = state.archive()
    old = st.selectbox("Speaker", opening.speakers, key=f"speaker {opening.key}")
    known = opening.speakers[old]
    if known["soundsLike"]:
        notice(f"This sounds like {known['soundsLike']}.")
    with st.form(f"speaker {old} {opening.key}", border=False):
        others = [
            name for name in dict.fromkeys([*opening.speakers, *opening.people]) if name != old
        ]
        with st.container(horizontal=True):
            typed = st.text_input("New name", known["soundsLike"] or "")
            chosen = st.selectbox("Or merge with", others, None, placeholder="Someone else")
        role: Any = st.radio(
            "This is", _ROLES, list(_ROLES).index(known["role"]), _ROLES.__getitem__
        )
        everywhere = not known["isAnonymous"] and st.checkbox(
            "In every meeting, and in those imported later"
        )
        if st.form_submit_button("Save speaker", type="primary"):
            scope, name = (
                None if everywhere else opening.meeting,
                chosen or " ".join(typed.split()) or old,
            )
            is_role_meant = role != known["role"] or (everywhere and name == old)
            with making_a_change():
                role_now = archive.views.speakers(opening.meeting).get(old, known)["role"]
                if is_role_meant and role_now not in (known["role"], role):
                    raise ConflictError(
                        f"Someone else has just marked “{old}” as a {role_now}. Nothing was saved."
                    )
                archive.rename(old, name, meeting=scope)
                if is_role_meant:
                    archive.set_role(name, role, meeting=scope)
    if known["hasVoicePrint"] and st.button("Erase this person's voice prints"):
        with making_a_change():
            archive.forget_voice(old)


def _timing(opening: _Opening) -> None:
    meeting = opening.meeting
    shown = ["" if time is None else clock_text(time) for time in meeting.trim]
    with st.form(f"timing {opening.key}", border=False):
        with st.container(horizontal=True):
            typed = (
                st.text_input("The meeting starts at", shown[0], placeholder="0:00"),
                st.text_input("and ends at", shown[1], placeholder="Its end"),
            )
        st.caption(
            "What lies outside is left out of search, analyses and exports. Clear a time to bring it back."
        )
        shift = st.number_input(
            "Move the transcript later by (seconds)",
            value=meeting.shift,
            step=0.5,
            help="Negative moves it earlier.",
        )
        if st.form_submit_button("Save timing", type="primary"):
            with making_a_change():
                start, end = (
                    exact if text == was else parse_clock(text) if text.strip() else None
                    for text, was, exact in zip(typed, shown, meeting.trim, strict=True)
                )
                state.archive().edit(meeting, seen=meeting, trim=(start, end), shift=shift)


def _history(opening: _Opening) -> None:
    show_edits(state.archive().history(opening.meeting), with_titles=False)


def _remove(opening: _Opening) -> None:
    st.write(
        "This takes the meeting, your edits and every trace of its words out of the archive, "
        "along with a recording that was uploaded. It cannot be undone. Your own files stay where they are."
    )
    if st.button(
        "Remove this meeting", disabled=not st.checkbox("I am sure", key=f"sure {opening.key}")
    ):
        with making_a_change():
            with st.spinner("Removing"):
                state.archive().remove(opening.meeting)
            st.switch_page(st.session_state["pages"]["meetings"])
