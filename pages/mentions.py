"""The chart of a query's mentions over the archive's dates."""

from collections import Counter
from datetime import date, timedelta

import streamlit as st


def show_mentions(meetings: list[tuple[date, int]]) -> None:
    """Each meeting's day and count, oldest first."""
    mentioned = [(day, count) for day, count in meetings if count]
    first, last = meetings[0][0], meetings[-1][0]
    if not mentioned or first == last:
        return
    import plotly.graph_objects as go

    days = max((last - first).days // 30, 1)
    bars: Counter[date] = Counter()
    for day, count in mentioned:
        bars[day - timedelta((day - first).days % days)] += count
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
                "range": [first - timedelta(days), last + timedelta(days)],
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
    st.caption(f"Said in {len(mentioned)} of {len(meetings)} meetings.")
