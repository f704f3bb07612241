"""The titles that people give to chapters. Each names its chapter by the second at which it starts."""

from collections.abc import Mapping

from msgspec.structs import replace

from meetscope.errors import ConflictError
from meetscope.meeting.assemble import tidy
from meetscope.storage.catalogue import Entry
from meetscope.storage.log import Change
from meetscope.storage.store import Store
from meetscope.structure.recap import Chapter
from meetscope.times import clock_text

_DRIFT = 60.0
"""Seconds by which other edits may move a boundary, and its title with it."""


def with_titles(found: list[Chapter], titles: Mapping[str, str], offset: float) -> list[Chapter]:
    """A chapter that someone has named stays one, even if the analysis no longer finds it."""
    chapters, named = found, dict[float, str]()
    for second, title in titles.items():
        start = int(second) + offset
        if near := _starting_near(chapters, start):
            named[near.start] = title
        elif title and chapters and chapters[0].start < start < chapters[-1].end:
            chapters, named[start] = _cut_at(chapters, start), title
    return [replace(one, title=named.get(one.start) or one.title) for one in chapters]


def rename(
    store: Store, entry: Entry, chapters: list[Chapter], second: int, title: str
) -> int | None:
    """An empty title brings Meetscope's own back."""
    if not (chapter := _starting_near(chapters, second + entry.offset)):
        raise ConflictError("That chapter is no longer there. Nothing was saved.")
    if tidy(title) == chapter.title:
        return None
    change = Change(entry.number, "chapter_titles", str(second), tidy(title))
    return store.edit(f"Renamed the chapter at {clock_text(chapter.start)}", [change])


def _starting_near(chapters: list[Chapter], time: float) -> Chapter | None:
    near = (one for one in chapters if abs(one.start - time) < _DRIFT and time < one.end)
    return min(near, key=lambda one: abs(one.start - time), default=None)


def _cut_at(chapters: list[Chapter], time: float) -> list[Chapter]:
    place = sum(chapter.start < time for chapter in chapters) - 1
    whole = chapters[place]
    before = [line for line in whole.key_lines if line.start < time]
    after = [line for line in whole.key_lines if line.start >= time]
    return [
        *chapters[:place],
        replace(whole, end=time, key_lines=before),
        replace(whole, start=time, returns_to=None, key_lines=after),
        *(
            replace(one, returns_to=one.returns_to + 1)
            if one.returns_to is not None and one.returns_to > place
            else one
            for one in chapters[place + 1 :]
        ),
    ]
