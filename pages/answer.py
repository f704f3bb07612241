"""The answer above a question's hits, and the prose that a connected model writes from quotations."""

import html
from collections.abc import Iterator

import streamlit as st

from meetscope import Archive, MeetscopeError
from meetscope.pages.parts import component, notice
from meetscope.pages.search_filters import where_searched
from meetscope.results import Answer, SearchFilters

_REMEMBERED = 20


def show_answer(
    archive: Archive, answer: Answer, filters: SearchFilters, *, with_prose: bool
) -> None:
    if not answer.citations:
        return notice(f"Nothing {where_searched(filters)} seems to answer that.")
    if problem := archive.language_model_problem:
        notice(problem)
    prose = st.container() if archive.language_model else None
    show_quotations(archive, answer, "Answer", is_numbered=prose is not None)
    if prose and with_prose:
        with prose:
            show_prose(archive, answer, archive.write_answer(answer))
    return None


def show_quotations(archive: Archive, answer: Answer, heading: str, *, is_numbered: bool) -> None:
    data = {
        "heading": heading,
        "others": answer.question and "May also bear on it",
        "query": answer.question,
        "quotations": archive.views.quotations(answer),
        "isNumbered": is_numbered,
    }
    component("answer", "lists")(data=data, key="answer")


def show_prose(archive: Archive, source: Answer, drafts: Iterator[str]) -> None:
    """`source` is what it is written from: a page that is drawn again does not ask again."""
    written: dict[Answer, str] = st.session_state.setdefault("prose", {})
    slot, model = st.empty(), archive.language_model
    assert model
    sent = "Your question and the quotations" if source.question else "The quotations"
    label = f"Written by {model.name}, which may be wrong. {sent} below were sent to {model.host}."

    def show(text: str) -> None:
        slot.html(
            f'<p class="prose"><bdi>{html.escape(text)}</bdi><small>{html.escape(label)}</small></p>'
        )

    show(written.get(source, "…"))
    try:
        if source not in written:
            text = ""
            for text in drafts:
                show(text)
            written[source] = text
    except MeetscopeError as error:
        with slot:
            notice(str(error))
    for old in list(written)[:-_REMEMBERED]:
        del written[old]
