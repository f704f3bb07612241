"""The glossary, as a table."""

import pandas as pd
import streamlit as st

from meetscope import MeetscopeError
from meetscope.pages import state
from meetscope.pages.parts import making_a_change, notice

_COLUMNS = ("Term", "Heard as")
Pair = tuple[str, str]


def show_glossary() -> None:
    archive, session = state.archive(), st.session_state
    st.subheader("Glossary", anchor=False)
    st.caption("Automatic transcripts garble names. A search for either column finds both.")
    # The table stays as it was first drawn while it is open, whatever others save meanwhile.
    key = f"glossary {session.get('glossary saves', 0)}"
    if key not in session:
        session["glossary seen"] = archive.glossary()
    seen: list[Pair] = session["glossary seen"]
    unfinished: list[Pair] = session.get("glossary unfinished", [])
    with st.form("glossary", border=False):
        table = st.data_editor(
            pd.DataFrame([*unfinished, *seen] or [("", "")], columns=_COLUMNS, dtype=str),
            column_config={name: st.column_config.TextColumn(default="") for name in _COLUMNS},
            num_rows="dynamic",
            hide_index=True,
            key=key,
        )
        file = st.file_uploader("Or add a file with these two columns", key=f"{key} file")
        is_saved = st.form_submit_button("Save glossary")
    if is_saved:
        typed = [(term.strip(), other.strip()) for term, other in table.fillna("").to_numpy()]
        with making_a_change():
            _save(typed, seen, file.getvalue() if file else None)
    for problem in session.get("glossary problems", []):
        notice(problem, is_problem=True)


def _save(typed: list[Pair], seen: list[Pair], file: bytes | None) -> None:
    """A row with an empty cell stays in the table, and the others are saved."""
    archive, session = state.archive(), st.session_state
    pairs = [row for row in typed if all(row)]
    unfinished = [row for row in typed if any(row) and not all(row)]
    problems = [
        f"“{term or other}” is saved once both its cells are filled." for term, other in unfinished
    ]
    try:
        pairs += archive.read_glossary(file, on_problem=problems.append) if file else []
    except MeetscopeError as error:
        problems.append(str(error))
    archive.edit_glossary([pair for pair in pairs if pair not in seen], set(seen) - set(pairs))
    session["glossary unfinished"], session["glossary problems"] = unfinished, problems[:10]
    session["glossary saves"] = session.get("glossary saves", 0) + 1
