"""The chart of a query's mentions over the archive's dates."""

import html
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

import streamlit as st

from meetscope.results import MeetingInfo, Mentions
from meetscope.times import local_time

_BARS_ACROSS, _FORMS_SHOWN = 70, 8


def show_mentions(text: str, mentions: Sequence[Mentions], searched: Sequence[MeetingInfo]) -> None:
    """The mentions and the meetings are oldest first."""
    if not mentions:
        return
    st.markdown(
        "**When it came up**",
        help="Each time that it is said. Several words count once when all are said within 30 seconds.",
    )
    first, last = _day(searched[0]), _day(searched[-1])
    if first < last:
        _chart(mentions, first, last)
    counts = {
        "Said": [one.said for one in mentions if one.said],
        "Heard as something else": [one.misheard for one in mentions if one.misheard],
    }
    among = _counted(len(searched), "meeting")
    lines = [
        f"{how} {'once' if sum(own) == 1 else _counted(sum(own), 'time')}, in {len(own)} of {among}."
        for how, own in counts.items()
        if own
    ]
    typed = {word.strip('"?') for word in (text.casefold(), *text.casefold().split())}
    if len(forms := _forms(mentions)) > 1 or not typed.issuperset(forms):
        listed = [f"{form} ({count:,})" for form, count in forms.most_common(_FORMS_SHOWN)]
        lines.insert(1, f"As {', '.join(listed)}{'…' if len(forms) > _FORMS_SHOWN else '.'}")
    st.html(f'<p class="counts">{"<br>".join(map(html.escape, lines))}</p>')


def _forms(mentions: Sequence[Mentions]) -> Counter[str]:
    forms: Counter[str] = Counter()
    for one in mentions:
        forms.update(dict(one.forms))
    return forms


def _chart(mentions: Sequence[Mentions], first: date, last: date) -> None:
    import plotly.graph_objects as go

    said: Counter[date] = Counter()
    misheard: Counter[date] = Counter()
    for one in mentions:
        said[_day(one)] += one.said
        misheard[_day(one)] += one.misheard
    days = max((last - first).days / _BARS_ACROSS, 0.85)
    bars = [
        go.Bar(
            name=name,
            x=list(+counts),
            y=list((+counts).values()),
            width=days * 86_400_000,
            marker={"color": colour, "line": {"width": 0}},
            hovertemplate=f"{name}: %{{y}} on %{{x|%-d %b %Y}}<extra></extra>",
        )
        for name, counts, colour in (
            ("Said", said, "#7c7ff0"),
            ("Heard as something else", misheard, "#d99a00"),
        )
    ]
    margin = timedelta(int(days) + 1)
    layout = {
        "height": 210,
        "barmode": "stack",
        "showlegend": misheard.total() > 0,
        "legend": {
            "orientation": "h",
            "y": 1.02,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "margin": {"l": 0, "r": 0, "t": 4, "b": 0},
        "xaxis": {"range": [first - margin, last + margin], "fixedrange": True, "nticks": 4},
        "yaxis": {
            "fixedrange": True,
            "tickformat": "d",
            "dtick": max(max((said + misheard).values()) // 3, 1),
        },
    }
    st.plotly_chart(go.Figure(bars, layout), config={"displayModeBar": False})


def _day(one: Mentions | MeetingInfo) -> date:
    return local_time(one.date).date()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
