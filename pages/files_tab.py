"""A meeting's files, within its Edit: seeing them, and putting right what an import paired wrongly."""

import html
from collections.abc import Callable

import streamlit as st

from meetscope import MeetscopeError
from meetscope.pages import state
from meetscope.pages.access import is_shared
from meetscope.pages.parts import labelled, making_a_change
from meetscope.results import FileInfo, MeetingInfo

_STATES = {
    "in use": "in use",
    "spare": "not in use",
    "detached": "detached: not searched, played or exported",
    "missing": "moved, deleted or overwritten",
}


def show_files(meeting: MeetingInfo, key: str) -> None:
    archive = state.archive()
    files = archive.files(meeting)
    others = labelled(one for one in archive.meetings() if one.id != meeting.id)
    versions = sum(file.kind == "transcript" and file.state != "detached" for file in files)
    for file in files:
        _file(meeting, file, others, has_other_versions=versions > 1)
    if versions > 1:
        st.caption("Talk that only another version has is added to the one in use.")

    with st.expander("Add a recording, chat log or notes"), st.form(f"add {key}", border=False):
        uploads = st.file_uploader("Files to add", accept_multiple_files=True)
        path = (
            ""
            if is_shared()
            else st.text_input(
                "Or a recording on this computer, which stays where it is",
                placeholder="The full path of an audio or video file",
            )
        )
        if st.form_submit_button("Add"):
            with making_a_change():
                if path.strip():
                    archive.edit(meeting, recording=path.strip("\"' "))
                with archive.receiving([(one.name, one.getbuffer()) for one in uploads]) as folder:
                    reports = archive.add_upload(folder, into=meeting, analyse=False)
                if refused := [one for one in reports if one.status in ("failed", "skipped")]:
                    raise MeetscopeError("\n".join(f"{one.file}: {one.detail}." for one in refused))
    if others:
        with (
            st.expander("Join a meeting that is the same as this one"),
            st.form(f"join {key}", border=False),
        ):
            other = _choose(others, "The other meeting", f"other {key}")
            st.caption(
                "Its transcript becomes a version of this one, and its files and edits come along."
            )
            if st.form_submit_button("Join") and other:
                with making_a_change():
                    archive.join(meeting, other)


def _file(
    meeting: MeetingInfo,
    file: FileInfo,
    others: dict[str, MeetingInfo],
    *,
    has_other_versions: bool,
) -> None:
    archive, is_transcript = state.archive(), file.kind == "transcript"
    facts = filter(None, [f"{file.kind.capitalize()}, {_STATES[file.state]}", file.remark])
    place = "" if is_shared() else file.path
    actions: dict[str, Callable[[], object]] = {}
    if file.state == "detached":
        actions["Attach"] = lambda: archive.move(file.id, meeting)
    elif not is_transcript or has_other_versions:
        if is_transcript and file.state == "spare":
            actions["Use"] = lambda: archive.edit(meeting, seen=meeting, version=file.id)
        if is_transcript:
            actions["Split off"] = lambda: archive.split(file.id)
        actions["Detach"] = lambda: archive.detach(file.id)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f'<p class="row"><bdi title="{html.escape(place)}">{html.escape(file.name)}</bdi>'
            f"<small>{html.escape('. '.join(facts))}</small></p>"
        )
        pressed = [
            act for label, act in actions.items() if st.button(label, key=f"{label} {file.id}")
        ]
        if others and not is_transcript:
            with st.popover("Move"):
                target = _choose(others, "To the meeting", f"target {file.id}")
                if (
                    st.button("Move it there", key=f"move {file.id}", disabled=not target)
                    and target
                ):
                    pressed.append(lambda: archive.move(file.id, target))
    for act in pressed:
        with making_a_change():
            act()


def _choose(meetings: dict[str, MeetingInfo], label: str, key: str) -> MeetingInfo | None:
    chosen = st.selectbox(label, meetings, None, key=key, placeholder="Choose a meeting", width=420)
    return meetings.get(chosen or "")
