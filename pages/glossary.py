"""The glossary, as a table. Each row is saved as soon as it is whole, so that none is left behind."""

import pandas as pd
import streamlit as st

from meetscope import MeetscopeError
from meetscope.pages import state
from meetscope.pages.access import require_editing
from meetscope.pages.parts import making_a_change, notice

_COLUMNS = ("Term", "Heard as")
_MOST_PROBLEMS = 10


def show_glossary() -> None:
    st.subheader("Glossary", anchor=False)
    st.caption(
        "Automatic transcripts garble names. A search for either column finds both. "
        "Rows are saved as you go."
    )
    key = f"glossary {st.session_state.get('glossary files', 0)}"
    _table(key)
    if file := st.file_uploader("Or add a file with these two columns", key=f"{key} file"):
        with making_a_change():
            archive, problems = state.archive(), list[str]()
            archive.edit_glossary(archive.read_glossary(file.getvalue(), problems.append))
            st.session_state["glossary problems"] = problems[:_MOST_PROBLEMS]
            st.session_state["glossary files"] = st.session_state.get("glossary files", 0) + 1
    for problem in st.session_state.get("glossary problems", []):
        notice(problem, is_problem=True)


def _table(key: str) -> None:
    archive, session = state.archive(), st.session_state
    # It stays as it was first drawn while it is open, whatever others save meanwhile.
    if key not in session:
        session["glossary drawn"] = session["glossary saved"] = archive.glossary()
    table = st.data_editor(
        pd.DataFrame(session["glossary drawn"] or [("", "")], columns=_COLUMNS, dtype=str),
        column_config={name: st.column_config.TextColumn(default="") for name in _COLUMNS},
        num_rows="dynamic",
        hide_index=True,
        key=key,
    )
    rows = [(term.strip(), other.strip()) for term, other in table.fillna("").to_numpy()]
    pairs, saved = [row for row in rows if all(row)], set(session["glossary saved"])
    try:
        if set(pairs) != saved:
            require_editing()
            archive.edit_glossary([pair for pair in pairs if pair not in saved], saved - set(pairs))
            session["glossary saved"] = pairs
    except MeetscopeError as error:
        notice(str(error), is_problem=True)
    for row in rows:
        if any(row) and not all(row):
            notice(f"“{''.join(row)}” is saved once both its cells are filled.")
