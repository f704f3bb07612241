"""The filters and the order beside the search box."""

from collections.abc import Collection

import streamlit as st

from meetscope import Archive, MeetscopeError
from meetscope.choices import Order
from meetscope.pages.parts import date_filters, labelled
from meetscope.results import SearchFilters

_ORDERS = {"Best first": Order.BEST, "Newest first": Order.NEWEST, "Oldest first": Order.OLDEST}


def choose_filters(archive: Archive, series: str) -> SearchFilters:
    """Raises MeetscopeError, after drawing them, if one names what is no longer there."""
    authors, by_label = archive.views.authors(), labelled(archive.meetings())
    active = sum(
        name in st.query_params for name in ("speaker", "in", "since", "until", "hot", "exact")
    )
    with st.popover(
        f"Filters ({active})" if active else "Filters", icon=":material/tune:", key="filters"
    ):
        speaker = _choice("Said by", authors, "Anyone", "speaker")
        meeting = _choice("In", by_label, "Any meeting", "in")
        since, until = date_filters()
        hot = st.toggle("Only in hot spots", key="hot", bind="query-params")
        exact = st.toggle(
            "Only my words, not similar meaning",
            key="exact",
            bind="query-params",
            help="Okapi BM25 over 30-second excerpts",
        )
    order = st.selectbox(
        "Order", _ORDERS, key="order", bind="query-params", label_visibility="collapsed", width=140
    )
    for name, known in ((speaker, authors), (meeting, by_label)):
        if name and name not in known:
            raise MeetscopeError(
                f"“{name}” has been renamed or removed. Change or clear it under Filters."
            )
    among = None
    if series or since or until or meeting:
        passing = archive.meetings(series=series, since=since, until=until)
        among = [one for one in passing if not meeting or one.id == by_label[meeting].id]
    return SearchFilters(among, speaker, hot_only=hot, exact=exact, order=_ORDERS[order])


def where_searched(filters: SearchFilters) -> str:
    is_filtered = filters.among is not None or filters.speaker or filters.hot_only
    return "that passes your filters" if is_filtered else "in the archive"


def _choice(label: str, names: Collection[str], placeholder: str, key: str) -> str:
    """A name in the address stays chosen when it is gone, or Streamlit would drop it in silence."""
    options = dict.fromkeys([*names, *filter(None, st.query_params.get_all(key))])
    chosen = st.selectbox(
        label, options, index=None, placeholder=placeholder, key=key, bind="query-params"
    )
    return chosen or ""
