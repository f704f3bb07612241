"""Changing a meeting's details, speakers and timing."""

from pathlib import Path, PurePath

import streamlit as st

from meetscope.importing import editing
from meetscope.pages import state
from meetscope.pages.access import can_edit, is_shared
from meetscope.pages.parts import making_a_change, notice
from meetscope.storage import voices
from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.storage.edits import Role
from meetscope.times import clock_text, local_time, parse_time

_ROLES: dict[str, Role | None] = {
    "A person": None,
    "A room with several people": "room",
    "A bot, left out of analyses": "bot",
}


@st.dialog("Edit meeting", width="medium")
def edit_dialog(entry: Entry) -> None:
    sections = {
        "Details": _details,
        "Speakers": _speakers,
        "Timing": _timing,
        "Files": _files,
        "Remove": _remove,
    }
    for tab, section in zip(st.tabs(list(sections)), sections.values(), strict=True):
        with tab:
            section(entry)


def _details(entry: Entry) -> None:
    archive = state.archive()
    with st.form("details", border=False):
        title = st.text_input("Title", entry.title)
        with st.container(horizontal=True):
            day = st.date_input(
                "Date (a guess)" if entry.date_is_guess else "Date",
                entry.day,
                local_time("1970-01-01"),
                format="YYYY-MM-DD",
            )
            options = archive.catalogue.series
            place = options.index(entry.series) if entry.series in options else None
            series = st.selectbox(
                "Series",
                options,
                place,
                placeholder="None. Choose, or type a new one",
                accept_new_options=True,
            )
        with st.container(horizontal=True):
            url = st.text_input("Link to a recording on the web", entry.url, placeholder="https://")
            offset = st.number_input(
                "Transcript starts at second",
                value=entry.url_offset,
                step=1.0,
                format="%.0f",
                width=190,
            )
        if st.form_submit_button("Save", type="primary"):
            with making_a_change():
                editing.set_details(
                    archive.store,
                    entry.number,
                    title=title if title != entry.title else None,
                    date=day.isoformat() if day != entry.day else None,
                    series=(series or "") if (series or "") != entry.series else None,
                    url=url,
                    url_offset=offset,
                )


def _speakers(entry: Entry) -> None:
    if not entry.talk:
        st.write(
            "This transcript names nobody. Point at a line and press its pencil to say who spoke."
        )
        return
    archive = state.archive()
    old = st.selectbox("Speaker", entry.speakers)
    suggested = voices.suggested_names(archive.store, entry.number).get(old)
    if suggested:
        notice(f"This sounds like {suggested}.")
    with st.form(f"speaker {old}", border=False):
        others = [
            name
            for name in dict.fromkeys([*entry.speakers, *archive.catalogue.people])
            if name != old
        ]
        new = st.selectbox(
            "New name",
            others,
            others.index(suggested) if suggested in others else None,
            placeholder="Type a name, or choose someone to merge with",
            accept_new_options=True,
        )
        everywhere = not is_anonymous(old) and st.checkbox(
            "In every meeting, and in those imported later"
        )
        role = _ROLES[
            st.radio("This is", _ROLES, list(_ROLES.values()).index(entry.roles.get(old)))
        ]
        if st.form_submit_button("Save speaker", type="primary"):
            with making_a_change():
                for other in archive.catalogue if everywhere else [entry]:
                    if old in other.talk and role != entry.roles.get(old):
                        editing.set_role(archive.store, other.number, old, role)
                if new and everywhere:
                    editing.rename_everywhere(archive.store, old, new)
                elif new:
                    editing.rename_speaker(archive.store, entry.number, old, new)
    if voices.has_voice_print(archive.store, old) and st.button("Erase this person's voice prints"):
        with making_a_change():
            voices.forget_voice(archive.store, old)


def _timing(entry: Entry) -> None:
    store = state.archive().store
    edits = store.edits(entry.number)
    shown = (
        [clock_text(max(time + edits.shift, 0)) for time in edits.trim] if edits.trim else ["", ""]
    )
    with st.form("timing", border=False):
        with st.container(horizontal=True):
            start = st.text_input("The meeting starts at", shown[0], placeholder="0:00")
            end = st.text_input("and ends at", shown[1], placeholder=clock_text(entry.duration))
        st.caption(
            "What lies outside is left out of search, analyses and exports. Clear both to bring it back."
        )
        shift = st.number_input(
            "Move the transcript later by (seconds)",
            value=edits.shift,
            step=0.5,
            help="Negative moves it earlier.",
        )
        if st.form_submit_button("Save timing", type="primary"):
            with making_a_change():
                span = parse_time(start or "0"), parse_time(end) if end else entry.duration
                if [start, end] != shown:
                    editing.trim(store, entry.number, span if start or end else None)
                editing.shift_transcript(store, entry.number, shift)


def _files(entry: Entry) -> None:
    store = state.archive().store
    versions = {version.digest: version.file for version in store.versions(entry.number)}
    in_use = store.version_in_use(entry.number)

    def label(digest: str) -> str:
        return f"{list(versions).index(digest) + 1}. {PurePath(versions[digest]).name}"

    with st.form("files", border=False):
        chosen = st.selectbox(
            "Transcript in use",
            versions,
            list(versions).index(in_use),
            label,
            disabled=len(versions) < 2,
        )
        old = entry.recording.path if entry.recording else ""
        path = (
            old
            if is_shared()
            else st.text_input(
                "Recording on this computer",
                old,
                placeholder="The full path of an audio or video file",
            )
        )
        if st.form_submit_button("Save files", type="primary"):
            with making_a_change():
                if chosen != in_use:
                    editing.use_version(store, entry.number, chosen)
                if path and path != old:
                    editing.relink(store, entry.number, Path(path.strip("\"' ")))


def _remove(entry: Entry) -> None:
    st.write(
        "This takes the meeting, your edits and every trace of its words out of the archive, "
        "along with a recording that was uploaded. Your own files stay where they are."
    )
    if st.button("Remove this meeting", disabled=not st.checkbox("I am sure")) and can_edit():
        with st.spinner("Removing"):
            state.archive().remove(entry)
        st.switch_page(st.session_state["pages"]["meetings"])
