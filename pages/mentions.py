"""The chart of a query's mentions over the archive's dates."""

from collections import Counter
from datetime import date, timedelta

import streamlit as st

from meetscope.storage.catalogue import Entry


def show_mentions(entries: list[Entry], counts: dict[int, int]) -> None:
    mentioned = [entry for entry in entries if entry.number in counts]
    if not mentioned or entries[0].day == entries[-1].day:
        return
    import plotly.graph_objects as go

    span = (entries[-1].day - entries[0].day).days
    days = max(span // 30, 1)
    bars: Counter[date] = Counter()
    for entry in mentioned:
        bars[entry.day - timedelta((entry.day - entries[0].day).days % days)] += counts[
            entry.number
        ]
    figure = go.Figure(
        go.Bar(
            x=list(bars),
            y=list(bars.values()),
            width=days * 0.85 * 86_400_000,
            marker_color="#7c7ff0",
            hovertemplate="%{y} from %{x|%-d %b %Y}<extra></extra>",
        ),
        {
            "height": 190,
            "margin": {"l": 0, "r": 0, "t": 4, "b": 0},
            "xaxis": {
                "range": [entries[0].day - timedelta(days), entries[-1].day + timedelta(days)],
                "fixedrange": True,
                "nticks": 4,
            },
            "yaxis": {
                "fixedrange": True,
                "tickformat": "d",
                "dtick": max(max(bars.values()) // 3, 1),
            },
        },
    )
    st.markdown("**When it came up**", help="Half-minutes in which all of your words are said")
    st.plotly_chart(figure, config={"displayModeBar": False})
    st.caption(f"Said in {len(mentioned)} of {len(entries)} meetings.")
