"""What surrounds every page: navigation, styles, and errors in plain words."""

import streamlit as st

from meetscope import MeetscopeError
from meetscope.assets import WEB, bundle
from meetscope.pages import (
    actions,
    briefing,
    history,
    importing,
    meeting,
    meetings,
    people,
    person,
    search,
    state,
    topics,
)
from meetscope.pages.access import can_edit, is_shared
from meetscope.pages.parts import component, notice

_SAMPLE_BADGE = (
    '<p class="sample">Synthetic sample'
    "<span>: an invented team, voiced by text-to-speech</span></p>"
)


def show_app() -> None:
    logo = (WEB / "logo.svg").read_text(encoding="utf-8")
    st.set_page_config("Meetscope", logo, layout="wide")
    st.logo(logo, size="large")
    pages = {
        "search": st.Page(search.show, title="Search", icon=":material/search:", default=True),
        "topics": st.Page(
            topics.show, title="Topics", icon=":material/timeline:", url_path="topics"
        ),
        "meetings": st.Page(
            meetings.show, title="Meetings", icon=":material/list:", url_path="meetings"
        ),
        "actions": st.Page(
            actions.show, title="Actions", icon=":material/task_alt:", url_path="actions"
        ),
        "people": st.Page(people.show, title="People", icon=":material/group:", url_path="people"),
        "briefing": st.Page(
            briefing.show, title="Briefing", icon=":material/checklist:", url_path="briefing"
        ),
        "person": st.Page(person.show, title="Person", url_path="person", visibility="hidden"),
        "prepare": st.Page(
            actions.show_agenda, title="The next meeting", url_path="prepare", visibility="hidden"
        ),
        "meeting": st.Page(meeting.show, title="Meeting", url_path="meeting", visibility="hidden"),
    }
    if can_edit():
        pages["history"] = st.Page(
            history.show, title="History", icon=":material/history:", url_path="history"
        )
        pages["import"] = st.Page(
            importing.show, title="Import", icon=":material/upload:", url_path="import"
        )
    st.session_state["pages"] = pages
    page = st.navigation(list(pages.values()), position="top")
    st.html(f"<style>{bundle.styles('app')}</style>")
    component("navigation", "lists")(data={"hasPassword": is_shared()}, key="navigation")
    try:
        if state.archive().is_sample:
            st.html(_SAMPLE_BADGE)
        page.run()
    except (MeetscopeError, OSError) as error:
        notice(str(error), is_problem=True)
