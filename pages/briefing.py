"""What has been ticked, in order, to be taken away. The browser keeps the ticks, and asks for the rest."""

from meetscope.pages.parts import component


def show() -> None:
    component("briefing", "briefing")(key="briefing")
