"""What a connected model failed to write. A page that is drawn again does not wait for it again."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import streamlit as st

from meetscope import MeetscopeError


@contextmanager
def unless_it_failed(source: Hashable) -> Iterator[None]:
    """Raises the error of the last try to write from this source, if there was one in this tab."""
    failures: dict[Hashable, str] = st.session_state.setdefault("not written", {})
    if source not in failures:
        try:
            yield
            return
        except MeetscopeError as error:
            failures[source] = f"{error} Reload the page to try again."
    raise MeetscopeError(failures[source])


def tried_once(source: Hashable, drafts: Iterator[str]) -> Iterator[str]:
    with unless_it_failed(source):
        yield from drafts
